//! The file tools. The programs that load our entries agree on neither their arguments' names nor
//! their shape, so every known spelling is read, whoever calls.

use serde_json::Value;

use crate::error::Result;
use crate::gate::{Act, Replacement};
use crate::host::tools::{Whereabouts, edits, replacement, text_field, unreadable, writes};

const PATHS: [&str; 4] = ["file_path", "notebook_path", "path", "filePath"];
const CONTENTS: [&str; 9] = [
    "content",
    "contents",
    "file_text",
    "code",
    "new_source",
    "new_string",
    "new_str",
    "newString",
    "newCode",
];
const PATCH_HEADERS: [&str; 4] = [
    "*** Add File:",
    "*** Update File:",
    "*** Delete File:",
    "*** Move to:",
];

/// Those of the fields that are there.
fn texts<'a>(input: &'a Value, names: &[&str]) -> Result<Vec<&'a str>> {
    let mut texts = Vec::new();
    for name in names {
        // VS Code gives a notebook's cell as a list of lines.
        match input[name].as_array() {
            Some(lines) if *name == "newCode" => texts.extend(lines.iter().flat_map(Value::as_str)),
            _ => texts.push(text_field(input, name)?),
        }
    }
    texts.retain(|text| !text.is_empty());
    Ok(texts)
}

fn write_each(paths: &[&str], content: &str, parts: Option<&[Replacement]>) -> Vec<Act> {
    let write = |path: &&str| match parts {
        Some(parts) => edits(path, content, parts),
        None => writes(path, content),
    };
    paths.iter().flat_map(write).collect()
}

pub fn read(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let paths = texts(input, &PATHS)?.into_iter();
    Ok(paths.map(|path| Act::Read { path: path.into() }).collect())
}

/// One file's new text, or a patch as a bare string.
pub fn write(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    if let Some(patch) = input.as_str() {
        return patched(patch);
    }
    let content = texts(input, &CONTENTS)?.join("\n");
    let is_whole = ["content", "contents", "file_text"]
        .iter()
        .any(|name| input[name].is_string());
    let parts = Vec::from_iter(replacement(input));
    Ok(write_each(
        &texts(input, &PATHS)?,
        &content,
        (!is_whole).then_some(&parts),
    ))
}

pub fn edits_of_one_file(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut content = String::new();
    let listed = input["edits"].as_array().into_iter().flatten();
    for edit in listed.clone() {
        content.extend(texts(edit, &CONTENTS)?);
    }
    let parts = listed
        .map(replacement)
        .collect::<Option<Vec<_>>>()
        .unwrap_or_default();
    Ok(write_each(&texts(input, &PATHS)?, &content, Some(&parts)))
}

pub fn edits_of_many_files(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    for edit in input["replacements"].as_array().into_iter().flatten() {
        acts.extend(write(edit, whereabouts)?);
    }
    Ok(acts)
}

pub fn patch(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    match input.as_str() {
        Some(patch) => patched(patch),
        None => patched(text_field(input, "input")?),
    }
}

/// Each file that a patch names, with the lines that it gains.
fn patched(patch: &str) -> Result<Vec<Act>> {
    let mut files: Vec<(&str, String)> = Vec::new();
    for line in patch.lines() {
        let named = PATCH_HEADERS
            .iter()
            .find_map(|header| line.trim_start().strip_prefix(header));
        if let Some(path) = named {
            files.push((path.trim(), String::new()));
        } else if let Some(added) = line.strip_prefix('+')
            && let Some((_, content)) = files.last_mut()
        {
            content.extend([added, "\n"]);
        }
    }
    if files.is_empty() {
        return Err(unreadable("tool_input is not a patch"));
    }
    let acts = files
        .iter()
        .flat_map(|(path, content)| edits(path, content, &[]));
    Ok(acts.collect())
}
