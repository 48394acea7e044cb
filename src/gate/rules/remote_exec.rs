//! Downloaded bytes become a program.

use super::Context;
use crate::gate::effect::Effect;
use crate::gate::marks;
use crate::i18n::t;

pub fn check(effect: &Effect, context: &Context) -> Option<String> {
    let Effect::RunDownload { via, host } = effect else { return None };
    let trusts = |trusted: &String| match trusted.to_ascii_lowercase().strip_prefix('*') {
        Some(domain) => domain.starts_with('.') && host.ends_with(domain),
        None => trusted.eq_ignore_ascii_case(host),
    };
    let trusted = !marks::has_any(host) && context.policy.trusted_hosts.iter().any(trusts);
    (!trusted).then(|| t!("trigger-remote-exec", host = if host.is_empty() { "…" } else { host }, via = via))
}
