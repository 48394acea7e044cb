//! Changing settings in `iris.toml` without disturbing the rest.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::allow::Subject;
use super::rules::DenyRule;
use crate::text;

/// A dotted key such as `audit.cooldown` and its value; `None` removes the key.
pub type Setting = (&'static str, Option<Value>);

/// `source` with the settings applied. It must have parsed as a policy.
pub fn apply(source: &str, settings: &[Setting]) -> String {
    edited(source, |document| {
        for (key, value) in settings {
            set(document, key, value.clone());
        }
    })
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
    edited(source, |document| {
        let gate = document.entry("gate").or_insert(Item::Table(Table::new()));
        let none_yet = if gate.is_table() {
            Item::ArrayOfTables(ArrayOfTables::new())
        } else {
            toml_edit::value(Array::new())
        };
        let list = gate
            .as_table_like_mut()
            .map(|gate| gate.entry(list).or_insert(none_yet));
        match list {
            Some(Item::ArrayOfTables(tables)) => tables.push(entry),
            Some(Item::Value(Value::Array(items))) => items.push(entry.into_inline_table()),
            _ => {}
        }
    })
}

fn edited(source: &str, change: impl FnOnce(&mut DocumentMut)) -> String {
    let Ok(mut document) = source.parse::<DocumentMut>() else {
        return source.to_owned();
    };
    let unchanged = document.to_string();
    change(&mut document);
    let edited = document.to_string();
    if edited == unchanged {
        return source.to_owned();
    }
    let bom = if source.starts_with(text::BOM) {
        text::BOM
    } else {
        ""
    };
    bom.to_owned()
        + &edited
            .replace("\r\n", "\n")
            .replace('\n', text::newline_of(source))
}

fn set(document: &mut DocumentMut, key: &str, value: Option<Value>) {
    let mut sections = key.split('.');
    let name = sections.next_back().unwrap_or(key);
    let mut holder = document.as_item_mut();
    for section in sections {
        let empty = if holder.is_inline_table() {
            Item::Value(InlineTable::new().into())
        } else {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        };
        let Some(table) = holder.as_table_like_mut() else {
            return;
        };
        if value.is_none() && !table.contains_key(section) {
            return;
        }
        holder = table.entry(section).or_insert(empty);
    }
    let Some(table) = holder.as_table_like_mut() else {
        return;
    };
    match (table.get_mut(name).and_then(Item::as_value_mut), value) {
        (Some(old), Some(new)) if same(old, &new) => {}
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(name, Item::Value(new))),
        (_, None) => drop(table.remove(name)),
    }
}

fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => false,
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
