//! The tools that read and write files. Hosts agree on neither their arguments' names nor their
//! shape, so every known spelling is read, whoever calls.

use serde_json::Value;

use super::patch;
use super::tools::{Whereabouts, edits, reads, replacement, text_field, writes};
use crate::error::Result;
use crate::gate::{Act, Replacement};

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
/// Those of them that hold all of a file.
const WHOLE_CONTENTS: [&str; 3] = ["content", "contents", "file_text"];
const PATCHES: [&str; 3] = ["input", "command", "patchText"];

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

/// A search that names no file is of the working directory.
pub fn read(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut paths = texts(input, &PATHS)?;
    if paths.is_empty() {
        paths.push(".");
    }
    Ok(paths.into_iter().map(reads).collect())
}

/// A search prints lines of the files that it is given, in one field or as a list.
pub fn search(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let listed = input["paths"].as_array().into_iter().flatten();
    let paths = listed.chain([&input["paths"]]).filter_map(Value::as_str);
    let mut acts = read(input, whereabouts)?;
    acts.extend(paths.map(reads));
    Ok(acts)
}

/// One file's new text, or a patch as a bare string.
pub fn write(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    if let Some(patch) = input.as_str() {
        return patch::acts(patch);
    }
    let content = texts(input, &CONTENTS)?.join("\n");
    let is_whole = WHOLE_CONTENTS.iter().any(|name| input[name].is_string());
    let parts = Vec::from_iter(replacement(input));
    let parts = (!is_whole).then_some(&parts[..]);
    Ok(write_each(&texts(input, &PATHS)?, &content, parts))
}

pub fn edits_of_one_file(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut content = String::new();
    let listed = input["edits"].as_array().into_iter().flatten();
    for edit in listed.clone() {
        content.extend(texts(edit, &CONTENTS)?);
    }
    let parts: Option<Vec<_>> = listed.map(replacement).collect();
    let parts = parts.unwrap_or_default();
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
        Some(patch) => patch::acts(patch),
        None => patch::acts(&texts(input, &PATCHES)?.join("\n")),
    }
}
