//! Programs that talk to other machines: what they send, use as a credential and bring back.

use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::gate::effect::Effect;
use crate::gate::marks::{self, ANY_ONE, Marked, NOTHING, STAR, UNKNOWN};
use crate::gate::paths::{self, host_of};
use crate::gate::programs::{Network, Opt};
use crate::sensitive::is_secret_name;

const CREDENTIAL_WORDS: &[&str] = &[
    "authorization",
    "authentication",
    "auth",
    "cookie",
    "key",
    "signature",
    "cert",
    "appid",
];
#[rustfmt::skip]
const LOGIN_PATHS: &[&str] = &[
    "login", "signin", "token", "tokens", "access_token", "oauth", "oauth2", "auth", "authenticate",
    "session", "sessions",
];
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];

/// Whether a header or a field of this name carries a credential.
pub fn is_credential_name(name: &str) -> bool {
    let lower = name.trim().to_ascii_lowercase();
    let last = lower.rsplit(['-', '_']).next().unwrap_or_default();
    is_secret_name(&lower) || CREDENTIAL_WORDS.contains(&last)
}

fn is_login(url: &str) -> bool {
    let address = url.split_once("://").map_or(url, |(_, rest)| rest);
    let path = address.split(['?', ANY_ONE]).next().unwrap_or_default();
    path.split('/')
        .skip(1)
        .any(|part| LOGIN_PATHS.contains(&part))
}

/// Whether a credential such as `$GOOGLE_KEY` is named after a service such as `GOOGLEAPIS`.
fn is_named_after(credential: &str, service: &str) -> bool {
    let owner = credential
        .trim_start_matches('$')
        .split('_')
        .next()
        .unwrap_or_default();
    owner.len() >= 3
        && matches!(
            service.strip_prefix(owner),
            Some("" | "API" | "APIS" | "MAP")
        )
}

fn ends_in_credential_field(text: &str) -> bool {
    let before_value = text.trim_end_matches(['=', ':', '"', '\'', ' ', '\\']);
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c);
    let field = before_value.rsplit(ends_name).next().unwrap_or_default();
    is_credential_name(field) || field == "bot"
}

impl Flow<'_> {
    /// Connects to an address, and returns what comes back.
    pub fn download(&mut self, via: &str, address: &str) -> Marked {
        let host = Marked::new(host_of(address).to_ascii_lowercase());
        self.record(Effect::Connect {
            via: Marked::new(via),
            host: host.clone(),
        });
        self.text_from(Origin::Download { host })
    }

    pub fn send(&mut self, via: &str, text: &str) {
        let secret = self
            .known
            .origins
            .in_text(text)
            .find_map(|origin| match origin {
                Origin::Secret { name, .. } => Some(name.clone()),
                Origin::Download { .. } => None,
            });
        if !text.is_empty() && self.budget.spend(0, text.len()) {
            self.record(Effect::Send {
                via: Marked::new(via),
                text: Marked::new(text),
                secret,
            });
        }
    }

    /// What still counts as leaked when `text` is used as a credential: a whole store is never one.
    pub fn beyond_credential(&self, text: &str) -> Marked {
        let is_store = |mark: &char| {
            matches!(
                self.known.origins.of(*mark),
                Some(Origin::Secret { store: true, .. })
            )
        };
        marks::all_in(text)
            .filter(is_store)
            .map(Marked::new)
            .collect()
    }

    /// Sends a URL or a body. A credential in a field named for one is being used, not leaked, if
    /// the request is a login or goes to the service that the credential is named after.
    pub fn send_request(&mut self, via: &str, text: &str, url: &str) {
        let login = is_login(url);
        let service = host_of(url)
            .rsplit('.')
            .nth(1)
            .unwrap_or_default()
            .to_ascii_uppercase();
        let mut sent = String::new();
        let mut copied = 0;
        for (at, mark) in text.char_indices() {
            let Some(Origin::Secret { name, store: false }) = self.known.origins.of(mark) else {
                continue;
            };
            let end = at + mark.len_utf8();
            let in_user_part = text[end..].starts_with('@') && text.starts_with(url);
            let is_due = login || is_named_after(name, &service);
            if in_user_part || (is_due && ends_in_credential_field(&text[copied..at])) {
                sent += &text[copied..at];
                copied = end;
            }
        }
        self.send(via, &(sent + &text[copied..]));
    }

    fn send_header(&mut self, via: &str, header: &str) {
        match header.split_once(':') {
            Some((name, value)) if is_credential_name(name) => {
                self.send(via, &self.beyond_credential(value))
            }
            _ => self.send(via, header),
        }
    }

    /// Sends what the options say to send.
    fn send_options(&mut self, call: &Launch, url: &str) {
        for (meaning, value) in call.args.meanings.iter().copied() {
            let files = match meaning {
                Opt::Upload if value == "." => Some("-"),
                Opt::Upload => Some(value),
                Opt::DataOrFile | Opt::Header => file_reference(value),
                _ => None,
            };
            match (meaning, files) {
                (Opt::Header, None) => self.send_header(call.name, value),
                (Opt::Data | Opt::DataOrFile, None) => self.send_request(call.name, value, url),
                (Opt::Credential, _) => self.send(call.name, &self.beyond_credential(value)),
                _ => {}
            }
            for file in files.iter().flat_map(|files| files.split(',')) {
                let content = self.read(file.trim_matches(['{', '}']), call.stdin, false);
                if meaning == Opt::Header {
                    content
                        .lines()
                        .for_each(|header| self.send_header(call.name, header));
                } else {
                    self.send_request(call.name, &content, url);
                }
            }
        }
    }

    pub(super) fn network(&mut self, kind: Network, call: &Launch) -> Marked {
        let first = call.args.operands.first().copied().unwrap_or_default();
        match kind {
            Network::Http { saves } => return self.http(call, saves),
            Network::Httpie => return self.httpie(call),
            Network::Socat => return self.socat(call),
            Network::Transfer => return self.transfer(call),
            Network::Socket | Network::Ssh | Network::Message => self.send(call.name, call.stdin),
            Network::Publish => {
                self.send(call.name, call.stdin);
                for file in &call.args.operands {
                    let content = self.read(file, &NOTHING, true);
                    self.send(call.name, &content);
                }
            }
            Network::Lookup => {}
        }
        self.send_options(call, first);
        let words = Marked::new(call.args.operands.join(" "));
        // A remote command that is handed one credential is using it.
        self.send(
            call.name,
            &if kind == Network::Ssh {
                self.beyond_credential(&words)
            } else {
                words
            },
        );
        let reply = self.download(call.name, call.args.value(Opt::Url).unwrap_or(first));
        if call.args.has(Opt::Code) {
            self.run_if_downloaded(call.name, &reply);
        }
        reply
    }

    fn http(&mut self, call: &Launch, saves: bool) -> Marked {
        let urls: Vec<_> = call
            .args
            .operands
            .iter()
            .copied()
            .chain(call.args.values(Opt::Url))
            .collect();
        let main = urls
            .iter()
            .find(|url| url.contains("://"))
            .or(urls.first())
            .copied()
            .unwrap_or_default();
        self.send_options(call, main);
        let mut files = call.args.values(Opt::Output);
        let mut printed = Marked::default();
        let directory = call
            .args
            .value(Opt::OutputDirectory)
            .map(|directory| format!("{directory}/"))
            .unwrap_or_default();
        for url in urls
            .iter()
            .filter(|url| url.contains(['.', ':']) || **url == main)
        {
            self.send_request(call.name, url, url);
            let body = self.download(call.name, url);
            let remote_name =
                paths::file_name(url.split(['?', '#', ANY_ONE]).next().unwrap_or_default());
            printed += &match files
                .next()
                .or((saves || call.args.has(Opt::RemoteName)).then_some(remote_name))
            {
                Some(file) if file != "-" && !file.starts_with('/') => {
                    self.deliver(Some(&format!("{directory}{file}")), body)
                }
                file => self.deliver(file, body),
            };
        }
        if urls.is_empty() {
            self.download(call.name, "")
        } else {
            printed
        }
    }

    fn httpie(&mut self, call: &Launch) -> Marked {
        let mut items = call
            .args
            .operands
            .iter()
            .skip_while(|word| METHODS.contains(&word.to_ascii_uppercase().as_str()));
        let url = items.next().copied().unwrap_or_default();
        self.send_options(call, url);
        self.send_request(call.name, url, url);
        self.send_request(call.name, call.stdin, url);
        for item in items {
            let separator = item.find([':', '=', '@']).map_or("", |at| &item[at..]);
            if let Some(file) = ["@", "=@", ":=@", "==@", ":@"]
                .iter()
                .find_map(|sign| separator.strip_prefix(sign))
            {
                let content = self.read(file, &NOTHING, false);
                self.send(call.name, &content);
            } else if separator.starts_with(':') && !separator.starts_with(":=") {
                self.send_header(call.name, item);
            } else {
                self.send_request(call.name, item, url);
            }
        }
        let body = self.download(call.name, url);
        let remote_name = call
            .args
            .has(Opt::RemoteName)
            .then(|| paths::file_name(url));
        self.deliver(call.args.value(Opt::Output).or(remote_name), body)
    }

    fn socat(&mut self, call: &Launch) -> Marked {
        let addresses = call.args.operands.iter().map(|address| {
            let address = address.split(',').next().unwrap_or_default();
            address
                .split_once(':')
                .map_or((String::new(), address), |(kind, rest)| {
                    (kind.to_ascii_uppercase(), rest)
                })
        });
        let is_remote = |kind: &str| {
            ["TCP", "UDP", "SSL", "OPENSSL", "SOCKS", "PROXY", "SCTP"]
                .iter()
                .any(|start| kind.starts_with(start))
        };
        let (remote, local): (Vec<_>, Vec<_>) = addresses.partition(|(kind, _)| is_remote(kind));
        let Some((_, host)) = remote.first() else {
            return marks::derived_from(call.stdin);
        };
        let reply = self.download(call.name, host);
        for (kind, rest) in local {
            let sent = match kind.as_str() {
                "EXEC" | "SYSTEM" => self.run_shell(call.name, &Marked::new(rest), &reply),
                _ if matches!(rest.to_ascii_uppercase().as_str(), "STDIN" | "STDIO") => {
                    call.stdin.clone()
                }
                _ => self.read(&self.expand_home(rest), call.stdin, false),
            };
            self.send(call.name, &sent);
        }
        reply
    }

    /// `scp`, `rsync` and the copy commands of cloud storage.
    fn transfer(&mut self, call: &Launch) -> Marked {
        let Some((target, sources)) = call.args.operands.split_last() else {
            return Marked::default();
        };
        let is_remote = |name: &str| {
            name.split('/')
                .next()
                .is_some_and(|start| start.contains(':'))
        };
        let mut printed = Marked::default();
        for source in sources.iter().filter(|source| !call.excludes(source)) {
            let content = if is_remote(source) {
                self.download(call.name, source)
            } else {
                self.read(source, call.stdin, true)
            };
            if is_remote(target) {
                self.download(call.name, target);
                self.send(call.name, &content);
            } else if *target == "-" {
                printed += &content;
            } else {
                let remote_path = source.rsplit(':').next().unwrap_or(source);
                let contents = format!("{source}{UNKNOWN}");
                self.copy_to(
                    if source.ends_with('/') {
                        &contents
                    } else {
                        remote_path
                    },
                    content,
                    target,
                );
                if call.args.has(Opt::Mirror) {
                    let inside = if source.ends_with(['/', '.']) {
                        ""
                    } else {
                        paths::file_name(remote_path)
                    };
                    self.delete(&format!("{target}/{inside}/{STAR}"), true);
                }
            }
            if call.args.has(Opt::RemoveSource) && !is_remote(source) {
                self.delete(source, true);
            }
        }
        printed
    }
}

/// The file in curl's `@file`, `name@file`, `name=@file;type=x` and `name=<file`.
fn file_reference(value: &str) -> Option<&str> {
    let (name, file) = value.split_once(['@', '<'])?;
    let plain = name
        .strip_suffix('=')
        .unwrap_or(name)
        .chars()
        .all(|c| c.is_alphanumeric() || "_-.[]".contains(c) || c == ANY_ONE);
    plain.then(|| file.split(';').next().unwrap_or(file).trim_matches('"'))
}
