//! The edits, and what each means for a value.

use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    Append(&'a Value),
    Set(&'a Value),
    Remove,
}

/// Does to a value what the splice must do to the text. On a wrong shape, says how much of the
/// path was left.
pub fn change(value: &mut Value, path: &[&str], operation: Operation) -> Result<(), usize> {
    if value.is_null() {
        *value = if path.is_empty() {
            json!([])
        } else {
            json!({})
        };
    }
    match (path, operation, value) {
        ([], Operation::Set(new), value) => *value = new.clone(),
        ([], Operation::Append(item), Value::Array(items)) => items.push(item.clone()),
        ([key], Operation::Remove, Value::Object(fields)) => drop(fields.shift_remove(*key)),
        ([key, rest @ ..], _, Value::Object(fields)) => {
            change(fields.entry(*key).or_insert(Value::Null), rest, operation)?
        }
        ([key, rest @ ..], _, Value::Array(items)) => {
            let index = key.parse().ok().filter(|index| *index < items.len());
            let index = index.ok_or(path.len())?;
            match operation {
                Operation::Remove if rest.is_empty() => drop(items.remove(index)),
                _ => change(&mut items[index], rest, operation)?,
            }
        }
        _ => return Err(path.len()),
    }
    Ok(())
}

/// What an operation leaves where nothing of `path` existed.
pub fn built(path: &[&str], operation: Operation) -> Option<Value> {
    let mut value = match operation {
        Operation::Append(item) => json!([item]),
        Operation::Set(value) => value.clone(),
        Operation::Remove => return None,
    };
    for key in path.iter().rev() {
        value = json!({*key: value});
    }
    Some(value)
}
