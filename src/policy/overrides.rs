//! `[hosts.NAME]`: what differs for one host. A value there takes the place of the common one, and
//! a list adds to the common list.

use serde_json::{Map, Value};
use toml_edit::Item;

use super::defaults;
use crate::edit::toml;

/// One host's policy file.
pub struct OfHost<'a> {
    pub host: &'a str,
    /// The keys that no other host reads. They stay outside `[hosts]`.
    pub own_keys: &'a [&'static str],
    pub source: &'a str,
}

/// Each host has its own memory file, so this is never common to them.
pub const INSTRUCTIONS_FILE: &str = "guards.instructions_file";

fn read(source: &str) -> Value {
    toml_edit::de::from_str(source).unwrap_or_default()
}

/// What `source` says for a host, as one table with no `hosts`.
pub(super) fn for_host(source: &str, host: &str) -> Value {
    let mut policy = read(source);
    let own = take(&mut policy, "hosts")[host].take();
    overlay(&mut policy, own);
    policy
}

fn overlay(below: &mut Value, above: Value) {
    match (below, above) {
        (_, Value::Null) => {}
        (Value::Object(below), Value::Object(above)) => {
            for (key, value) in above {
                overlay(below.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(below), Value::Array(above)) => below.extend(above),
        (below, above) => *below = above,
    }
}

/// Removes a dotted key, and returns its value.
fn take(table: &mut Value, key: &str) -> Value {
    let (path, name) = key.rsplit_once('.').unwrap_or(("", key));
    let mut sections = path.split_terminator('.');
    let holder = sections.try_fold(table, |table, section| table.get_mut(section));
    let taken = holder.and_then(|holder| holder.as_object_mut()?.shift_remove(name));
    taken.unwrap_or_default()
}

/// A policy without the keys that are not compared. A default counts the same, written or not.
fn comparable(policy: Value, hosts: &[OfHost]) -> Value {
    let mut whole = read(&defaults::written_out());
    overlay(&mut whole, policy);
    let own_keys = hosts.iter().flat_map(|host| host.own_keys);
    for key in own_keys.chain(&["version", "setup", "hosts"]) {
        take(&mut whole, key);
    }
    whole
}

/// `source`, changed so that it says for each of the hosts what that host's own file does. What
/// they agree on is common, and the rest goes under `[hosts]`.
pub fn combine(source: &str, hosts: &[OfHost]) -> String {
    let meaning = |text, host| comparable(for_host(text, host), hosts);
    let wanted = Vec::from_iter(hosts.iter().map(|it| meaning(it.source, it.host)));
    let written = read(source);
    let old = comparable(written.clone(), hosts);
    let mut new = common(&Vec::from_iter(&wanted), &old);
    take(&mut new, INSTRUCTIONS_FILE);
    let mut pairs = hosts.iter().zip(&wanted);
    let says_so = pairs.all(|(it, wanted)| meaning(source, it.host) == *wanted);
    let is_as_wanted = says_so && take(&mut old.clone(), INSTRUCTIONS_FILE).is_null();
    toml::edited(source, |document| {
        if !is_as_wanted {
            toml::rewrite(document, &[], &old, &new);
            for (OfHost { host, .. }, wanted) in hosts.iter().zip(&wanted) {
                let (old, new) = (&written["hosts"][host], beyond(wanted, &new));
                toml::rewrite(document, &["hosts", host], old, &new);
            }
        }
        if let Some(Item::Table(hosts)) = document
            .get_mut("hosts")
            .filter(|_| written["hosts"].is_null())
        {
            hosts.set_position(Some(isize::MAX));
        }
        for it in hosts {
            let (mut old, mut new) = (written.clone(), for_host(it.source, it.host));
            for key in it.own_keys {
                let path = Vec::from_iter(key.split('.'));
                toml::rewrite(document, &path, &take(&mut old, key), &take(&mut new, key));
                toml::set(document, &[&["hosts", it.host], &path[..]].concat(), None);
            }
        }
    })
}

/// The items that all lists have and, where values differ, the commonest. A host that is added
/// later gets this, so a tie goes to the stricter value, and then to the `usual` one.
fn common(values: &[&Value], usual: &Value) -> Value {
    match values {
        _ if values.iter().any(|value| value.is_null()) => Value::Null,
        [Value::Object(first), ..] => table(first, |key, _| {
            let inner = values.iter().map(|value| &value[key]);
            common(&Vec::from_iter(inner), &usual[key])
        }),
        [Value::Array(first), ..] => {
            let is_in_all = |item: &&Value| values.iter().all(|list| has(list, item));
            first.iter().filter(is_in_all).cloned().collect()
        }
        _ => {
            let votes = |value: &&&Value| values.iter().filter(|other| other == value).count();
            let commonest = values.iter().rev();
            let commonest =
                commonest.max_by_key(|value| (votes(value), strictness(value), **value == usual));
            commonest.copied().cloned().unwrap_or_default()
        }
    }
}

fn strictness(value: &Value) -> u8 {
    match (value.as_bool(), value.as_str()) {
        (Some(true), _) | (_, Some("block" | "on" | "enforce")) => 2,
        (_, Some("ask")) => 1,
        _ => 0,
    }
}

/// What a host has to say for itself, given what is common.
fn beyond(wanted: &Value, common: &Value) -> Value {
    match wanted {
        _ if wanted == common => Value::Null,
        Value::Object(keys) => table(keys, |key, value| beyond(value, &common[key])),
        Value::Array(items) if common.is_array() => {
            let own = Vec::from_iter(items.iter().filter(|item| !has(common, item)).cloned());
            Some(own).filter(|own| !own.is_empty()).into()
        }
        _ => wanted.clone(),
    }
}

fn has(list: &Value, item: &Value) -> bool {
    list.as_array().is_some_and(|items| items.contains(item))
}

/// The table with each value changed. Nulls are left out, and a table of nothing is null.
fn table(keys: &Map<String, Value>, change: impl Fn(&str, &Value) -> Value) -> Value {
    let changed = keys
        .iter()
        .map(|(key, value)| (key.clone(), change(key, value)));
    let kept = Map::from_iter(changed.filter(|(_, value)| !value.is_null()));
    Some(kept).filter(|kept| !kept.is_empty()).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::policy::{Policy, drift};

    const HOSTS: [&str; 3] = ["a", "b", "c"];

    fn combined(sources: &[String]) -> String {
        let hosts = HOSTS.iter().zip(sources).map(|(host, source)| OfHost {
            host,
            own_keys: if *host == "b" { &["audit.daily"] } else { &[] },
            source,
        });
        combine(&sources[0], &Vec::from_iter(hosts))
    }

    #[test]
    fn what_differs_becomes_an_override_and_comments_stay() {
        let deny = |program: &str| format!("\n# why\n[[gate.deny]]\nprogram = \"{program}\"\n");
        let sources = [
            format!(
                "# mine\n[gate.rules]\ngit = \"block\"\n{}{}",
                deny("x"),
                deny("y")
            ),
            format!("[audit]\ndaily = \"0 9 * * *\"\n{}", deny("y")),
            format!("{}{}", crate::assets::DEFAULT_POLICY, deny("y")),
        ];
        let expected = "# mine\n[gate.rules]\ngit = \"ask\"\n\n# why\n[[gate.deny]]\nprogram = \"y\"\n\n\
            [hosts.a.gate.rules]\ngit = \"block\"\n\n[[hosts.a.gate.deny]]\nprogram = \"x\"\n\n\
            [audit]\ndaily = \"0 9 * * *\"\n";
        assert_eq!(combined(&sources), expected);
    }

    fn policies() -> impl Strategy<Value = String> {
        let lines = vec![
            "gate.mode = 'observe'",
            "gate.trusted_hosts = ['a.example', 'b.example']",
            "gate.secret_paths = []",
            "gate.rules.git = 'block'",
            "gate.rules.disk = false",
            "gate.credentials.A_TOKEN = []",
            "gate.credentials.B_TOKEN = ['b.example']",
            "gate.deny = [{program = 'npm', args = ['publish']}, {program = 'make'}]",
            "gate.allow = [{rule = 'broad-delete', path = '/srv'}]",
            "audit.timeout = 60",
            "guards.kinds.email = true",
            "guards.instructions_file = '/x/AGENTS.md'",
        ];
        (subsequence(lines, 1..=12), any::<bool>()).prop_map(|(lines, is_other)| match is_other {
            true => lines
                .join("\r\n")
                .replace("b.ex", "c.ex")
                .replace("make", "just"),
            false => lines.join("\n"),
        })
    }

    proptest! {
        #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]
        #[test]
        fn each_host_keeps_its_meaning(sources in prop::collection::vec(policies(), 3)) {
            let one = combined(&sources);
            for (host, source) in HOSTS.iter().zip(&sources) {
                let [before, after] = [source, &one].map(|text| Policy::parse_for(host, text, "".as_ref()).unwrap());
                prop_assert_eq!(drift::keys(&before, &after), [""; 0], "{}", one);
            }
            prop_assert_eq!(combined(&[one.clone(), one.clone(), one.clone()]), one);
        }
    }
}
