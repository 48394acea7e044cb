//! JSON, edited through a concrete syntax tree so that its layout survives.

use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use jsonc_parser::{ParseOptions, ast, common::Ranged};
use serde_json::Value;

use super::operation::{Operation, built};
use super::refusal::Refusal;
use crate::i18n::t;
use crate::text::line_at;

/// Strictly, as hosts read it: a comment or a trailing comma makes them drop the file.
pub fn read(text: &str) -> Result<Value, Refusal> {
    if text.trim().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_str(text).map_err(|error| Refusal::Invalid {
        line: error.line(),
        cause: cause(text, &error),
    })
}

fn cause(text: &str, error: &serde_json::Error) -> String {
    // The parser would only say what it expected in the comment's place.
    let line = text.split('\n').nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
    if rest.is_some_and(|rest| rest.starts_with("//") || rest.starts_with("/*")) {
        return t!("json-comment");
    }
    let words = error.to_string();
    words.split(" at line ").next().unwrap_or(&words).to_owned()
}

/// For the settings of a host that allows comments and trailing commas.
pub fn read_commented(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(crate::text::without_bom(text), &ParseOptions::default())
        .ok()
}

fn syntax(text: &str) -> Option<ast::Value<'_>> {
    jsonc_parser::parse_to_ast(text, &Default::default(), &ParseOptions::default())
        .ok()?
        .value
}

pub fn line(text: &str, path: &[&str]) -> Option<usize> {
    let root = syntax(text)?;
    let found = path.iter().try_fold(&root, |value, key| match value {
        ast::Value::Array(array) => array.elements.get(key.parse::<usize>().ok()?),
        other => Some(&other.as_object()?.get(key)?.value),
    })?;
    Some(line_at(text, found.start()))
}

pub fn repeated_key(text: &str, key: &str) -> Option<(String, usize)> {
    let root = syntax(text)?;
    let properties = &root.as_object()?.properties;
    let mut written = properties.iter().filter(|it| it.name.as_str() == key);
    let first = written.next()?.value.as_object();
    let mut inner = first.into_iter().flat_map(|object| &object.properties);
    let mut seen = std::collections::HashSet::new();
    let repeated = written
        .next()
        .or_else(|| inner.find(|it| !seen.insert(it.name.as_str())))?;
    let line = line_at(text, repeated.start());
    Some((repeated.name.as_str().to_owned(), line))
}

pub fn splice(text: &str, path: &[&str], operation: Operation) -> Option<String> {
    if text.trim().is_empty() {
        return Some(serde_json::to_string_pretty(&built(path, operation)?).ok()? + "\n");
    }
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    edit(&root.value()?, path, operation)?;
    Some(root.to_string())
}

fn edit(node: &CstNode, path: &[&str], operation: Operation) -> Option<()> {
    let Some((key, rest)) = path.split_first() else {
        let Operation::Append(item) = operation else {
            return None;
        };
        node.as_array()?.append(input(item));
        return Some(());
    };
    let removes_here = rest.is_empty() && matches!(operation, Operation::Remove);
    if let Some(array) = node.as_array() {
        let element = array.elements().into_iter().nth(key.parse().ok()?)?;
        if removes_here {
            element.remove();
            return Some(());
        }
        return edit(&element, rest, operation);
    }
    let object = node.as_object()?;
    match object.get(key) {
        None => drop(object.append(key, input(&built(rest, operation)?))),
        Some(property) if removes_here => property.remove(),
        Some(property) => {
            let value = property.value()?;
            let sets_here = rest.is_empty() && matches!(operation, Operation::Set(_));
            if !sets_here && value.as_null_keyword().is_none() {
                return edit(&value, rest, operation);
            }
            property.set_value(input(&built(rest, operation)?));
        }
    }
    Some(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, it)| (key.clone(), input(it)));
            CstInputValue::Object(fields.collect())
        }
    }
}
