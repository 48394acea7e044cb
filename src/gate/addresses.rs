//! Hosts, as a command names them.

use super::marks;

/// The host in a URL or in `user@host:path`.
pub fn host_of(address: &str) -> &str {
    let mut parts = without_scheme(address).split(['/', '?', '#', '\\', marks::ANY_ONE]);
    let authority = parts.next().unwrap_or_default();
    let with_port = authority.rsplit('@').next().unwrap_or_default();
    match with_port.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => with_port.split(':').next(),
    }
    .unwrap_or_default()
}

pub fn without_scheme(address: &str) -> &str {
    address.split_once("://").map_or(address, |(_, rest)| rest)
}

/// Without the query and the fragment. An unquoted `?` has become a mark.
pub fn without_query(address: &str) -> &str {
    address
        .split(['?', '#', marks::ANY_ONE])
        .next()
        .unwrap_or_default()
}

pub fn is_loopback(host: &str) -> bool {
    let address = host.parse::<std::net::IpAddr>();
    matches!(host, "localhost" | "host.docker.internal")
        || host.ends_with(".localhost")
        || address.is_ok_and(|address| address.is_loopback() || address.is_unspecified())
}

/// This machine, or one on the person's own network.
pub fn is_private(host: &str) -> bool {
    let endings = [".local", ".internal", ".lan", ".home.arpa", ".ts.net"];
    is_loopback(host)
        || host
            .parse()
            .is_ok_and(|address: std::net::Ipv4Addr| address.is_private())
        || endings.iter().any(|ending| host.ends_with(ending))
        || (!host.is_empty() && !host.contains(['.', ':']))
}

/// As `<index-host>` and `{server}` are, which reach nobody.
pub fn is_placeholder(host: &str) -> bool {
    host.contains(['<', '>', '{', '}'])
}

/// Whether the host's owner is unknown, as in `$HOST` but not in `$SUB.example.com`.
pub fn is_unknown(host: &str) -> bool {
    let named = host.trim_end_matches(marks::is_unknown);
    marks::has_unknown(host)
        && (!named.contains('.')
            || named.ends_with('.')
            || named.rsplit('.').take(2).any(marks::has_unknown))
}

/// Whether a list in the policy has the host, by name or as `*.example.com`.
pub fn is_listed(host: &str, list: &[String]) -> bool {
    let names_it = |listed: &String| match listed.to_ascii_lowercase().strip_prefix('*') {
        Some(domain) => domain.starts_with('.') && host.ends_with(domain),
        None => listed.eq_ignore_ascii_case(host),
    };
    !marks::has_any(host) && list.iter().any(names_it)
}

/// The `acme` of `api.acme.com` and of `api.acme.co.kr`.
pub fn owner_of(host: &str) -> &str {
    let mut labels = host.rsplit('.').skip(1);
    match labels.next().unwrap_or_default() {
        "co" | "com" | "go" | "gov" | "or" | "org" | "ne" | "net" | "ac" => {
            labels.next().unwrap_or_default()
        }
        label => label,
    }
}

/// A host that the person's settings name.
pub struct Setting {
    pub name: String,
    pub host: String,
    /// The file and the line that have it, unless it is a variable.
    pub source: Option<(String, String)>,
}

/// `None` unless it is named for an address.
pub fn setting(name: &str, value: &str) -> Option<Setting> {
    let ending = name.rsplit('_').next()?.to_ascii_uppercase();
    let value = value.trim_matches([' ', '"', '\'']);
    let host = host_of(value.split([' ', '"']).next()?);
    (matches!(&*ending, "URL" | "HOST" | "BASE" | "ENDPOINT" | "REGISTRY") && !host.is_empty())
        .then(|| Setting {
            name: name.to_owned(),
            host: host.to_ascii_lowercase(),
            source: None,
        })
}

/// The settings that name an address in a `.env`, INI, YAML or JSON file. Each is for the
/// `services`, if the file is theirs.
pub fn settings_in(path: &str, text: &str, services: &str) -> Vec<Setting> {
    let mut found = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
    {
        found.extend(line.split([',', '{']).filter_map(|entry| {
            // As in `@acme:registry=https://…` and `index-url = …`.
            let (name, value) = entry
                .split_once('=')
                .filter(|_| !services.is_empty())
                .or(entry.split_once(['=', ':']))?;
            let name = name.split_whitespace().last()?.trim_matches('"');
            let name = match services {
                "" => name.to_owned(),
                _ => format!(
                    "{services}_{}",
                    name.replace([':', '-'], "_").replace("repository", "url")
                ),
            };
            Some(Setting {
                source: Some((path.to_owned(), line.to_owned())),
                ..setting(&name, value)?
            })
        }));
    }
    found
}
