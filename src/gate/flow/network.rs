//! Programs that talk to other machines: what they send, use as a credential and bring back.

use super::knowledge::Origin;
use super::state::{Flow, Launch};
use crate::catalogue::{Network, Opt};
use crate::gate::addresses::{host_of, without_query};
use crate::gate::effect::Effect;
use crate::gate::marks::{ANY_ONE, Marked, NOTHING, STAR, UNKNOWN};
use crate::gate::paths;

const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
/// How the types of socat's network addresses start.
const SOCAT_REMOTE: &[&str] = &["TCP", "UDP", "SSL", "OPENSSL", "SOCKS", "PROXY", "SCTP"];

impl Flow<'_> {
    /// Connects to an address, and returns what comes back.
    pub fn download(&mut self, via: &str, address: &str) -> Marked {
        let host = Marked::new(host_of(address).to_ascii_lowercase());
        self.record(Effect::Connect {
            via: Marked::new(via),
            host: host.clone(),
        });
        self.text_from(Origin::Download {
            host,
            address: Marked::new(address),
        })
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
                (Opt::Header, None) if call.name == "gh" => {
                    self.send_header(call.name, "api.github.com", value)
                }
                (Opt::Header, None) => self.send_header(call.name, url, value),
                (Opt::Data | Opt::DataOrFile, None) => self.send_data(call.name, url, value),
                (Opt::Credential, _) => self.send_credential(call.name, url, value),
                _ => {}
            }
            for file in files.iter().flat_map(|files| files.split(',')) {
                let content = self.read(file.trim_matches(['{', '}']), call.stdin, false);
                self.send_if_database(call.name, url, &content);
                if meaning == Opt::Header {
                    content
                        .lines()
                        .for_each(|header| self.send_header(call.name, url, header));
                } else {
                    self.send_data(call.name, url, &content);
                }
            }
        }
    }

    /// `method` is empty where an option has it.
    fn note_request(&mut self, call: &Launch, url: &str, method: &str) {
        let names_method =
            |option: &str| option.ends_with('X') || matches!(option, "--request" | "--method");
        let named = call
            .args
            .options
            .iter()
            .rfind(|(option, _)| names_method(option));
        let method = named.map_or(method, |(_, value)| value);
        let data = call
            .args
            .meanings
            .iter()
            .filter(|(it, _)| matches!(it, Opt::Data | Opt::DataOrFile));
        let body = data
            .map(|(_, value)| *value)
            .filter(|value| *value != method);
        let body = Vec::from_iter(body.chain([call.stdin.as_str()])).join(";");
        self.request(method, url, &body);
    }

    pub fn request(&mut self, method: &str, url: &str, body: &str) {
        if !method.is_empty() || !body.is_empty() || url.contains("query=") {
            let method = if method.is_empty() { "POST" } else { method };
            let [method, url, body] =
                [method, url, &crate::text::clip(body, 4_096)].map(Marked::new);
            self.record(Effect::Request { method, url, body });
        }
    }

    /// With no URL it is a message for people to read, which has no fields.
    fn send_data(&mut self, via: &str, url: &str, data: &str) {
        if url.is_empty() {
            self.send(via, url, data);
        } else {
            self.send_body(via, url, data);
        }
    }

    pub(super) fn network(&mut self, kind: Network, call: &Launch) -> Marked {
        let first = call.first_operand().unwrap_or_default();
        let address = call.args.value(Opt::Url).unwrap_or(first);
        let words = Marked::new(call.args.operands.join(" "));
        match kind {
            Network::Http { saves } => return self.http(call, saves),
            Network::Httpie => return self.httpie(call),
            Network::Socat => return self.socat(call),
            Network::Transfer => return self.transfer(call),
            Network::Login => {
                let registry = if first.is_empty() { "docker.io" } else { first };
                self.send_options(call, registry);
                self.send_credential(call.name, registry, call.stdin);
                return Marked::unknown();
            }
            Network::Socket => {
                self.send_options(call, address);
                self.send(call.name, address, call.stdin);
                self.send_if_database(call.name, address, call.stdin);
                self.send_url(call.name, address);
                for word in call.args.operands.iter().filter(|word| **word != address) {
                    self.send(call.name, address, word);
                }
            }
            Network::Ssh => {
                self.send(call.name, address, call.stdin);
                // A remote command that is handed one credential is using it.
                self.send_credential(call.name, address, &words);
                let command = call.args.operands.get(1..).unwrap_or_default();
                let text = Marked::new(command.join(" "));
                self.run_elsewhere(call.name, true, |flow| {
                    flow.run_text(call.name, &text, call.stdin)
                });
            }
            Network::Publish | Network::Message | Network::Lookup => {
                self.send_options(call, "");
                self.send(call.name, "", &words);
                if kind != Network::Lookup {
                    self.send(call.name, "", call.stdin);
                    self.send_if_database(call.name, "", call.stdin);
                } else if let Some(api) = forge_api(call.name) {
                    self.note_request(
                        call,
                        &format!("{api}/{}", first.trim_start_matches('/')),
                        "",
                    );
                }
                if kind == Network::Publish {
                    for file in &call.args.operands {
                        let content = self.read(file, &NOTHING, true);
                        let content = self.with_holdings(content, Some(call));
                        self.send_if_database(call.name, "", &content);
                        self.send(call.name, "", &content);
                    }
                }
            }
        }
        let reply = self.download(call.name, address);
        if call.args.has(Opt::Code) {
            self.run_if_downloaded(call.name, &reply);
        }
        reply
    }

    fn http(&mut self, call: &Launch, saves: bool) -> Marked {
        let mut urls = call.args.operands.clone();
        urls.extend(call.args.values(Opt::Url));
        let Some(main) = urls.iter().find(|url| url.contains("://")).or(urls.first()) else {
            self.send_options(call, &Marked::unknown());
            return self.download(call.name, "");
        };
        let mut files = call.args.values(Opt::Output);
        let mut printed = Marked::default();
        let directory = call.args.value(Opt::OutputDirectory);
        let directory = directory.map(|it| format!("{it}/")).unwrap_or_default();
        let keeps_name = saves || call.args.has(Opt::RemoteName);
        for url in urls
            .iter()
            .filter(|url| url.contains(['.', ':']) || *url == main)
        {
            // A bare number is the value of an option that the table lacks.
            if url == main || url.parse::<f32>().is_err() {
                self.send_options(call, url);
            }
            self.send_url(call.name, url);
            self.note_request(call, url, "");
            let body = self.download(call.name, url);
            let remote_name = keeps_name.then(|| paths::file_name(without_query(url)));
            printed += &match files.next().or(remote_name) {
                Some(file) if file != "-" && !file.starts_with('/') => {
                    self.deliver(Some(&format!("{directory}{file}")), body)
                }
                file => self.deliver(file, body),
            };
        }
        printed
    }

    fn httpie(&mut self, call: &Launch) -> Marked {
        let is_method = |word: &str| METHODS.contains(&&*word.to_ascii_uppercase());
        let mut items = call.args.operands.iter().skip_while(|word| is_method(word));
        let url = &match items.next().copied().unwrap_or_default() {
            short if short.starts_with(':') => format!("localhost{short}"),
            url => url.to_owned(),
        };
        self.send_options(call, url);
        self.send_url(call.name, url);
        self.send_body(call.name, url, call.stdin);
        self.send_if_database(call.name, url, call.stdin);
        self.note_request(
            call,
            url,
            call.first_operand()
                .filter(|it| is_method(it))
                .unwrap_or_default(),
        );
        for item in items {
            let separator = item.find([':', '=', '@']).map_or("", |at| &item[at..]);
            let mut signs = ["@", "=@", ":=@", "==@", ":@"].iter();
            if let Some(file) = signs.find_map(|sign| separator.strip_prefix(sign)) {
                let content = self.read(file, &NOTHING, false);
                self.send_if_database(call.name, url, &content);
                self.send(call.name, url, &content);
            } else if separator.starts_with(':') && !separator.starts_with(":=") {
                self.send_header(call.name, url, item);
            } else {
                self.send_body(call.name, url, item);
            }
        }
        let body = self.download(call.name, url);
        let keeps_name = call.args.has(Opt::RemoteName);
        let remote_name = keeps_name.then(|| paths::file_name(url));
        self.deliver(call.args.value(Opt::Output).or(remote_name), body)
    }

    fn socat(&mut self, call: &Launch) -> Marked {
        let addresses = call.args.operands.iter().map(|address| {
            let address = address.split(',').next().unwrap_or_default();
            let (kind, rest) = address.split_once(':').unwrap_or(("", address));
            (kind.to_ascii_uppercase(), rest)
        });
        let is_remote = |kind: &str| SOCAT_REMOTE.iter().any(|start| kind.starts_with(start));
        let (remote, local): (Vec<_>, Vec<_>) = addresses.partition(|(kind, _)| is_remote(kind));
        let Some((_, host)) = remote.first() else {
            return self.derived(call.stdin);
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
            self.send(call.name, host, &sent);
        }
        reply
    }

    /// `scp`, `rsync` and the copy commands of cloud storage.
    fn transfer(&mut self, call: &Launch) -> Marked {
        let Some((target, sources)) = call.args.operands.split_last() else {
            return Marked::default();
        };
        // As in `host:path`, and not in `./a:b`.
        let is_remote = |name: &str| name.chars().find(|c| matches!(c, ':' | '/')) == Some(':');
        let mut printed = Marked::default();
        for source in sources.iter().filter(|source| !call.excludes(source)) {
            let content = if is_remote(source) {
                self.download(call.name, source)
            } else {
                self.read(source, call.stdin, true)
            };
            if is_remote(target) {
                self.download(call.name, target);
                let content = self.with_holdings(content, Some(call));
                self.send(call.name, target, &content);
            } else if *target == "-" {
                printed += &content;
            } else {
                let remote_path = source.rsplit(':').next().unwrap_or(source);
                let name = match source.ends_with('/') {
                    true => &format!("{source}{UNKNOWN}"),
                    false => remote_path,
                };
                let content = match call.args.has(Opt::Exclude) {
                    true => self.with_holdings(content, Some(call)),
                    false => content,
                };
                self.copy_to(name, content, target);
                if call.args.has(Opt::Mirror) {
                    let inside = if source.ends_with(['/', '.']) {
                        ""
                    } else {
                        paths::file_name(remote_path)
                    };
                    let contents = format!("{target}/{inside}/{STAR}");
                    let mirror = (self.place(source), self.located(&self.place(&contents)));
                    self.known.mirrors.push(mirror);
                    self.delete(&contents, true);
                }
            }
            if call.args.has(Opt::RemoveSource) && !is_remote(source) {
                self.delete(source, true);
            }
        }
        printed
    }
}

/// Where the `api` subcommand of a forge's tool sends its request.
fn forge_api(program: &str) -> Option<&'static str> {
    match program {
        "gh" => Some("api.github.com"),
        "glab" => Some("gitlab.com/api/v4"),
        _ => None,
    }
}

/// The file in curl's `@file`, `name@file`, `name=@file;type=x` and `name=<file`.
fn file_reference(value: &str) -> Option<&str> {
    let (name, file) = value.split_once(['@', '<'])?;
    let is_in_name = |c: char| c.is_alphanumeric() || "_-.[]".contains(c) || c == ANY_ONE;
    let plain = name
        .strip_suffix('=')
        .unwrap_or(name)
        .chars()
        .all(is_in_name);
    plain.then(|| file.split(';').next().unwrap_or(file).trim_matches('"'))
}
