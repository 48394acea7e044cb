//! Changing settings in `iris.toml` without disturbing the rest.

use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::allow::{AllowRule, Subject};
use crate::edit::toml::{edited, push, rewrite, set};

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

/// `source` with a setting under `[hosts.<host>]`. `None` removes the common key too.
pub fn apply_for(source: &str, host: &str, (key, value): &Setting) -> String {
    edited(source, |document| {
        set(document, &below_host(host, key), value.clone());
        if value.is_none() {
            set(document, &Vec::from_iter(key.split('.')), None);
        }
    })
}

/// `source` with nothing left that is for this host alone.
pub fn without_host(source: &str, host: &str, own_keys: &[&'static str]) -> String {
    let source = edited(source, |document| set(document, &["hosts", host], None));
    let removals = Vec::from_iter(own_keys.iter().map(|key| (*key, None)));
    apply(&source, &removals)
}

fn below_host<'a>(host: &'a str, key: &'a str) -> Vec<&'a str> {
    let path = ["hosts", host].into_iter();
    path.chain(key.split('.')).collect()
}

/// `source`, with those of these keys that it lacks as they are in `other`.
pub fn filled_from(source: &str, other: &str, keys: &[&'static str]) -> String {
    let value = |text: &str, key: &str| {
        let document: DocumentMut = text.parse().ok()?;
        let mut names = key.split('.');
        let item = names.try_fold(document.as_item(), |item, name| item.get(name));
        item?.as_value().cloned()
    };
    let lacking = keys.iter().filter(|key| value(source, key).is_none());
    let found = lacking.filter_map(|key| Some((*key, Some(value(other, key)?))));
    apply(source, &Vec::from_iter(found))
}

/// `source` with one more entry in `gate.allow`, in the form in which that is written.
pub fn allowing(source: &str, rule: &str, subject: &Subject) -> String {
    let entry = Table::from_iter([("rule", rule)].into_iter().chain(subject.fields()));
    edited(source, |document| push(document, &["gate", "allow"], entry))
}

/// `source` without these entries in `gate.allow`, also under `[hosts]`.
pub fn revoking(source: &str, revoked: &[AllowRule]) -> String {
    let whole: Json = toml_edit::de::from_str(crate::text::without_bom(source)).unwrap_or_default();
    let hosts = whole["hosts"].as_object().into_iter().flatten();
    let of_hosts = hosts.map(|(host, _)| below_host(host, "gate.allow"));
    edited(source, |document| {
        for path in of_hosts.chain([vec!["gate", "allow"]]) {
            let old = path.iter().fold(&whole, |value, key| &value[key]);
            let stays = |entry: &&Json| {
                !AllowRule::deserialize(*entry).is_ok_and(|it| revoked.contains(&it))
            };
            match Vec::from_iter(old.as_array().into_iter().flatten().filter(stays).cloned()) {
                staying if staying.is_empty() && old[0].is_object() => set(document, &path, None),
                staying if staying.is_empty() => {}
                staying => rewrite(document, &path, old, &staying.into()),
            }
        }
    })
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
