//! Changing settings in `iris.toml` without disturbing the rest.

use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use crate::text;

/// A dotted key such as `audit.cooldown` and its value; `None` removes the key.
pub type Setting = (&'static str, Option<Value>);

/// `source` with the settings applied. It must have parsed as a policy.
pub fn apply(source: &str, settings: &[Setting]) -> String {
    let Ok(mut document) = source.parse::<DocumentMut>() else {
        return source.to_owned();
    };
    let unchanged = document.to_string();
    for (key, value) in settings {
        set(&mut document, key, value.clone());
    }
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
