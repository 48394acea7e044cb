//! The services of `data/services/`.

use std::ops::RangeInclusive;

include!(concat!(env!("OUT_DIR"), "/services.rs"));

/// One that nobody hosts themselves, so that its credentials belong on known hosts.
pub struct Service {
    /// Words in the name of a variable that holds its credential. The first names the service.
    variables: &'static str,
    /// Each with its subdomains.
    hosts: &'static str,
    /// An agent's settings may send its key to any server that speaks its protocol.
    pub serves_models: bool,
    /// The page on which its keys are revoked. Empty if it is not known.
    pub revoke: &'static str,
}

/// How some service's tokens begin.
pub struct Prefix {
    pub text: &'static str,
    /// The shortest rest that is issued after it.
    pub shortest: usize,
    /// What that may hold beside letters, digits, `_` and `-`.
    pub also: &'static str,
    /// Names begin so too, as they do with `re_`.
    pub is_a_word: bool,
    /// Its place in `SERVICES`, if only that service's tokens begin so.
    issuer: Option<usize>,
}

/// A token that a prefix alone does not tell.
pub struct Shape {
    /// How many letters and digits it begins with. That rules out most shapes unread.
    pub head: RangeInclusive<usize>,
    pub parts: &'static [Part],
}

pub enum Part {
    Text(&'static str),
    /// The letter of an alphabet, and the fewest and the most characters.
    Run(u8, usize, usize),
}

/// With one of these in its name, a credential is for something that stands in front of a service,
/// or that the service calls.
#[rustfmt::skip]
const NOT_THE_SERVICE: &[&str] = &[
    "AZURE", "PROXY", "GATEWAY", "ENTERPRISE", "COMPATIBLE", "COMPAT", "WEBHOOK", "SIGNING",
    "VERIFY", "MCP", "BRIDGE", "RELAY", "BYPASS", "FOUNDRY",
];

fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
}

impl Service {
    pub fn name(&self) -> &'static str {
        self.variables.split(' ').next().unwrap_or_default()
    }

    pub fn is_in_name(&self, name: &str) -> bool {
        let is_own = |word: &str| {
            self.variables
                .split(' ')
                .any(|own| own.eq_ignore_ascii_case(word))
        };
        words_of(name).any(is_own)
    }

    pub fn has_host(&self, host: &str) -> bool {
        self.hosts.split(' ').any(|domain| {
            host.strip_suffix(domain)
                .is_some_and(|start| start.is_empty() || start.ends_with('.'))
        })
    }
}

/// The services that a variable, a file or a command is named after.
pub fn named_in(name: &str) -> impl Iterator<Item = &'static Service> {
    // Cloudflare Access stands in front of the person's own hosts.
    let is_for_another = name.contains("ACCESS_CLIENT")
        || words_of(name).any(|word| NOT_THE_SERVICE.contains(&&*word.to_ascii_uppercase()));
    SERVICES
        .iter()
        .filter(move |service| !is_for_another && service.is_in_name(name))
}

/// The prefixes with which these bytes begin, the longest first.
pub fn prefixes_of(bytes: &[u8]) -> impl Iterator<Item = &'static Prefix> {
    let head = bytes.get(..3).unwrap_or_default();
    let head_of = |prefix: &Prefix| &prefix.text.as_bytes()[..3];
    let first = PREFIXES.partition_point(|prefix| head_of(prefix) > head);
    let alike = PREFIXES[first..]
        .iter()
        .take_while(move |prefix| head_of(prefix) == head);
    alike.filter(|prefix| bytes.starts_with(prefix.text.as_bytes()))
}

/// The service that issues tokens of this shape.
pub fn issuer_of(token: &str) -> Option<&'static Service> {
    let is_bot_token = token
        .split_once(":AA")
        .is_some_and(|(bot, _)| bot.len() >= 8 && bot.bytes().all(|byte| byte.is_ascii_digit()));
    if is_bot_token {
        return named_in("TELEGRAM").next();
    }
    let prefix = prefixes_of(token.as_bytes()).next()?;
    Some(&SERVICES[prefix.issuer?])
}
