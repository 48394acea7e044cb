//! Secrets in text: where they are, which position they are in, and where they are sent.

use super::knowledge::Origin;
use super::state::Flow;
use crate::catalogue::services;
use crate::gate::addresses::{self, host_of, without_scheme};
use crate::gate::effect::{Effect, Form, HostSource, Secret};
use crate::gate::marks::{self, ANY_ONE, BREAK, Marked};
use crate::sensitive::{DataKind, is_secret_name};

#[rustfmt::skip]
const CREDENTIAL_WORDS: &[&str] = &[
    "authorization", "authentication", "auth", "cookie", "key", "signature", "sig", "cert", "appid",
    "jwt", "bearer", "pw", "pwd", "session",
];
/// As in `appsecret` and `serviceKey`.
const CREDENTIAL_ENDINGS: &[&str] = &["key", "token", "secret", "password"];
#[rustfmt::skip]
const LOGIN_PATHS: &[&str] = &[
    "login", "signin", "token", "tokens", "access_token", "oauth", "oauth2", "auth", "authenticate",
    "session", "sessions",
];
/// How far before a value its field's name is looked for.
const LONGEST_LABEL: usize = 120;

/// Whether a header or a field of this name carries a credential.
pub fn is_credential_name(name: &str) -> bool {
    let name = name.trim();
    let lower = name.to_ascii_lowercase();
    let last = lower.rsplit(['-', '_']).next().unwrap_or_default();
    is_secret_name(name)
        || CREDENTIAL_WORDS.contains(&last)
        || CREDENTIAL_ENDINGS.iter().any(|word| last.ends_with(word))
}

fn is_login(url: &str) -> bool {
    let path = without_scheme(url).split(['?', ANY_ONE]).next();
    let mut parts = path.unwrap_or_default().split('/').skip(1);
    parts.any(|part| LOGIN_PATHS.contains(&part))
}

/// Whether what follows is the value of a form, query or JSON field that is named for a
/// credential. A sentence such as `my token: ` is no field.
fn opens_credential_field(text: &str) -> bool {
    let mut starts = text.len().saturating_sub(LONGEST_LABEL)..text.len();
    let text = starts.find_map(|at| text.get(at..)).unwrap_or_default();
    let text = ["Bearer ", "Basic ", "token "]
        .iter()
        .find_map(|scheme| text.strip_suffix(scheme))
        .unwrap_or(text);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let is_padding = |c: char| c.is_whitespace() || "\"'\\".contains(c);
    let before_value = text.trim_end_matches(is_padding);
    if let Some(label) = before_value.strip_suffix(':') {
        // As in `{"token": `.
        let label = label.trim_end_matches(is_padding);
        let before = label.trim_end_matches(is_in_name);
        before.trim_end_matches(is_padding).ends_with(['{', ','])
            && is_credential_name(&label[before.len()..])
    } else if let Some(label) = before_value.strip_suffix('=') {
        // As in `?token=` and `user[token]=`.
        let label = label.trim_end_matches(['=', ']']);
        let before = label.trim_end_matches(is_in_name);
        (before.is_empty() || before.ends_with(['?', '&', '[', ANY_ONE, BREAK]))
            && is_credential_name(&label[before.len()..])
    } else {
        false
    }
}

impl Flow<'_> {
    /// The text with a mark in the place of each secret that is spelt out in it. A token of no
    /// known service is most often that of the host that it is typed for, and counts only with
    /// `any_token`.
    pub(super) fn with_literals_marked(&mut self, text: &str, any_token: bool) -> Marked {
        if text.chars().all(|c| marks::is_unknown(c) || c == '\n') {
            return Marked::new(text);
        }
        let detector = &self.surroundings.detector;
        let mut marked = String::new();
        let mut copied = 0;
        for hit in detector.find(text) {
            if !hit.kind.is_certain_secret() {
                continue;
            }
            // Hits that overlap are joined, so the value may be only a part of this one.
            let found = &text[hit.span.clone()];
            let parts = || std::iter::once(found).chain(found.split(|c| "&\"' ,;@=".contains(c)));
            let name = parts().find_map(|part| detector.name_of(part));
            let issuer = parts().find_map(services::issuer_of);
            if hit.kind == DataKind::Token && issuer.is_none() && !any_token {
                continue;
            }
            let is_key = hit.kind == DataKind::PrivateKey || found.contains("PRIVATE KEY-----");
            marked += &text[copied..hit.span.start];
            marked += &self.text_from(Origin::Secret(Secret {
                name: Marked::from_raw(&name.map(|name| format!("${name}")).unwrap_or_default()),
                form: if is_key {
                    Form::PrivateKey
                } else {
                    Form::Credential
                },
                issuer: issuer.map(|service| service.name()),
            }));
            marked.extend(marks::all_in(found));
            copied = hit.span.end;
        }
        Marked::new(marked + &text[copied..])
    }

    /// What a program makes of its input: unknown text that holds the same secrets.
    pub fn derived(&mut self, input: &str) -> Marked {
        marks::derived_from(&self.with_literals_marked(input, false))
    }

    /// The text as the value of something that is named for a credential. A whole store is never
    /// one.
    pub fn presented(&mut self, text: &str) -> Marked {
        self.present_where(text, |_, _| true)
    }

    /// Marks as presented each credential for which `is_due(text before, text after)` holds.
    fn present_where(&mut self, text: &str, is_due: impl Fn(&str, &str) -> bool) -> Marked {
        let text = self.with_literals_marked(text, false);
        if !marks::has_any(&text) {
            return text;
        }
        let text = self.recalled(text);
        let mut presented = String::with_capacity(text.len());
        let mut is_in_value = false;
        for (at, c) in text.char_indices() {
            // Several marks in a row are one value.
            is_in_value = marks::is_unknown(c)
                && (is_in_value || is_due(&text[..at], &text[at + c.len_utf8()..]));
            match self.known.origins.of(c) {
                Some(Origin::Secret(secret)) if is_in_value && secret.form == Form::Credential => {
                    presented += &self.text_from(Origin::Secret(Secret {
                        form: Form::Presented,
                        ..secret.clone()
                    }));
                }
                _ => presented.push(c),
            }
        }
        Marked::new(presented)
    }

    /// Sends text to an address, or with an empty one to whoever reads what `via` sends.
    pub fn send(&mut self, via: &str, address: &str, text: &str) {
        if text.is_empty() || !self.budget.spend(0, text.len()) {
            return;
        }
        let origins = self.derived(text);
        let unsearched = self
            .known
            .origins
            .in_text(&origins)
            .find_map(|origin| match origin {
                Origin::Unsearched(what) => Some(what.clone()),
                _ => None,
            });
        if let Some(what) = unsearched {
            let via = Marked::new(via);
            self.record(Effect::SendDoubtful {
                via,
                what,
                is_fixture: false,
            });
        }
        let origins = self.recalled(origins);
        let secrets = self.secrets_in(&origins);
        if secrets.is_empty() {
            return;
        }
        let host = self.with_literals_marked(host_of(address), false);
        let host_from = self.source_of_host(&host);
        for secret in secrets {
            // Looking a secret up as a name tells it to whoever answers.
            let is_the_host =
                addresses::is_unknown(&host) && self.secrets_in(&host).contains(&secret);
            self.record(Effect::Send {
                via: Marked::new(via),
                host: Marked::new(if is_the_host { "" } else { &host }.to_ascii_lowercase()),
                secret,
                host_from,
            });
        }
    }

    fn source_of_host(&self, host: &str) -> HostSource {
        let origins = || {
            self.known
                .origins
                .in_text(host)
                .filter(|_| addresses::is_unknown(host))
        };
        let is_downloaded = |origin: &Origin| {
            matches!(origin, Origin::Download { .. }) || !self.note_of(origin).downloads.is_empty()
        };
        let is_own_line = |(path, line): &(String, String)| {
            self.note(path).is_some_and(|it| it.has_written(line))
        };
        let mut settings = self
            .surroundings
            .configured_hosts()
            .iter()
            .filter(|it| it.host == host)
            .peekable();
        match () {
            () if origins().any(is_downloaded) => HostSource::Download,
            () if origins().any(|it| matches!(it, Origin::File { .. })) => HostSource::File,
            () if settings.peek().is_some()
                && settings.all(|it| it.source.as_ref().is_some_and(is_own_line)) =>
            {
                HostSource::OwnSetting
            }
            () => HostSource::Command,
        }
    }

    pub(super) fn secrets_in(&self, text: &str) -> Vec<Secret> {
        let origins = self.known.origins.in_text(text);
        origins
            .filter_map(|origin| match origin {
                Origin::Secret(secret) => Some(secret.clone()),
                _ => None,
            })
            .collect()
    }

    /// Sends a request's URL. One that is a credential itself, as a webhook's is, is being used.
    pub fn send_url(&mut self, via: &str, url: &str) {
        let marked = self.with_literals_marked(url, false);
        let marked = self.recalled(marked);
        let rest = marked.trim_start_matches(|c| marks::is_unknown(c) || c == '\n');
        let address = &marked[..marked.len() - rest.len()];
        let is_credential = |secret: &Secret| secret.form == Form::Credential;
        if !address.is_empty()
            && host_of(rest).is_empty()
            && self.secrets_in(address).iter().all(is_credential)
        {
            let (unknown, is_secret) = (Marked::unknown(), !self.secrets_in(address).is_empty());
            return self.send_body(via, if is_secret { &unknown } else { url }, rest);
        }
        let text = self.present_where(&marked, |before, after| {
            let is_in_user_part = before.len() < 4 * LONGEST_LABEL
                && !without_scheme(before).contains(['/', '?', ANY_ONE])
                && after.chars().find(|c| matches!(c, '/' | '?' | '@')) == Some('@');
            // Where Telegram, and servers that stand in for it, take a token.
            is_in_user_part || before.ends_with("/bot") || opens_credential_field(before)
        });
        self.send(via, url, &text);
    }

    pub fn send_body(&mut self, via: &str, url: &str, body: &str) {
        // What a program has made of a login's fields no longer shows their names.
        let is_opaque_login = is_login(url) && body.trim().chars().all(marks::is_unknown);
        let text = self.present_where(body, |before, _| {
            is_opaque_login || opens_credential_field(before)
        });
        self.send(via, url, &text);
    }

    pub(super) fn send_header(&mut self, via: &str, url: &str, header: &str) {
        match header.split_once(':') {
            Some((name, value)) if is_credential_name(name) => {
                self.send_credential(via, url, value)
            }
            _ => self.send(via, url, header),
        }
    }

    pub(super) fn send_credential(&mut self, via: &str, address: &str, text: &str) {
        let text = self.presented(text);
        self.send(via, address, &text);
    }
}
