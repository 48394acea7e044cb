//! Changing settings in `iris.toml` without disturbing the rest.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::allow::Subject;
use super::rules::DenyRule;
use crate::edit::toml::{edited, push, set};

/// A dotted key such as `audit.cooldown` and its value; `None` removes the key.
pub type Setting = (&'static str, Option<Value>);

/// `source` with the settings applied for every host. It must have parsed as a policy.
pub fn apply(source: &str, settings: &[Setting]) -> String {
    edited(source, |document| {
        let hosts = document.get("hosts").and_then(Item::as_table_like);
        let hosts = hosts.into_iter().flat_map(TableLike::iter);
        let hosts = Vec::from_iter(hosts.map(|(host, _)| host.to_owned()));
        for (key, value) in settings {
            set(document, &Vec::from_iter(key.split('.')), value.clone());
            for host in &hosts {
                set(document, &below_host(host, key), None);
            }
        }
    })
}

fn below_host<'a>(host: &'a str, key: &'a str) -> Vec<&'a str> {
    let path = ["hosts", host].into_iter();
    path.chain(key.split_terminator('.')).collect()
}

/// `source` with these keys as they are in `other`.
pub fn taking_from(source: &str, other: &str, keys: &[&'static str]) -> String {
    let other: DocumentMut = other.parse().unwrap_or_default();
    let value = |key: &str| {
        let item = key
            .split('.')
            .try_fold(other.as_item(), |item, name| item.get(name));
        item?.as_value().cloned()
    };
    apply(
        source,
        &Vec::from_iter(keys.iter().map(|key| (*key, value(key)))),
    )
}

/// `source` with one more entry in `gate.allow`, in the form in which that is written.
pub fn allowing(source: &str, rule: &str, subject: &Subject) -> String {
    let entry = Table::from_iter([("rule", rule)].into_iter().chain(subject.fields()));
    with_entry(source, "allow", entry)
}

/// The same for `gate.deny`.
pub fn denying(source: &str, rule: &DenyRule) -> String {
    let mut entry = Table::from_iter([("program", &rule.program)]);
    if !rule.args.is_empty() {
        entry["args"] = toml_edit::value(Array::from_iter(&rule.args));
    }
    with_entry(source, "deny", entry)
}

/// The part of a policy that a project may hold: what tightens the gate.
pub fn for_a_project(source: &str) -> String {
    let shared = edited(source, |document| {
        document.retain(|key, _| key == "gate");
        let Some(gate) = document.get_mut("gate").and_then(Item::as_table_like_mut) else {
            return;
        };
        keep(gate, |key, item| {
            let is_empty = item.as_array().is_some_and(Array::is_empty);
            !is_empty && ["rules", "deny", "secret_paths", "protected_paths"].contains(&key)
        });
        if let Some(rules) = gate.get_mut("rules").and_then(Item::as_table_like_mut) {
            keep(rules, |_, action| {
                action.as_str() != Some("off") && action.as_bool() != Some(false)
            });
        }
    });
    shared.trim_start_matches(['\r', '\n']).to_owned()
}

fn keep(table: &mut dyn TableLike, is_kept: impl Fn(&str, &Item) -> bool) {
    let unwanted = table.iter().filter(|(key, item)| !is_kept(key, item));
    for key in Vec::from_iter(unwanted.map(|(key, _)| key.to_owned())) {
        table.remove(&key);
    }
}

fn with_entry(source: &str, list: &str, entry: Table) -> String {
    edited(source, |document| push(document, &["gate", list], entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_line_endings_and_equal_values_survive() {
        let source =
            "\u{feff}# mine\r\n[audit]\r\ncooldown = '1h' # often\r\nwait = false # no\r\n";
        assert_eq!(
            apply(
                source,
                &[
                    ("audit.cooldown", Some("1h".into())),
                    ("log.tool_calls", None)
                ]
            ),
            source
        );
        assert_eq!(
            apply(source, &[("audit.wait", Some(true.into()))]),
            source.replace("false", "true")
        );
    }
}
