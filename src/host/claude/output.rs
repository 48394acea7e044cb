//! A tool's output, and how much of it Claude Code delivers.

use serde_json::Value;

use super::tools::{self, TOOLS};
use crate::host::wire::event::Output;
use crate::i18n::t;

/// Of a longer output the model gets a path and a preview of 2 KB.
const SHELL_ROOM: usize = 30_000;
const OTHER_ROOM: usize = 50_000;
/// What is shown of an output that the host has cut, with room left for masks and tags.
const START_SHOWN: usize = 25_000;

pub fn read(tool: &str, mut value: Value) -> Output {
    name_saved_output(&mut value);
    let is_shell = tool == TOOLS.shell();
    Output {
        fence_at: tools::fence_at(tool, &value),
        room: Some(if is_shell { SHELL_ROOM } else { OTHER_ROOM }),
        value,
        ..Output::default()
    }
}

/// With `persistedOutputPath` the model would get a preview, whatever we put in `stdout`.
fn name_saved_output(output: &mut Value) {
    let Some(fields) = output.as_object_mut() else {
        return;
    };
    let Some(Value::String(path)) = fields.shift_remove("persistedOutputPath") else {
        return;
    };
    let size = fields.shift_remove("persistedOutputSize");
    let size = size.and_then(|size| size.as_u64());
    let size = size.or_else(|| Some(std::fs::metadata(&path).ok()?.len()));
    let size = size.map_or("?".into(), |size| size.to_string());
    let note = t!("output-saved", path, size);
    let stdout = output["stdout"].as_str().unwrap_or_default();
    let start: String = stdout.chars().take(START_SHOWN).collect();
    // Half a secret would not be recognised.
    let whole_words = start
        .rsplit_once(['\n', ' ', ','])
        .map_or(&*start, |(words, _)| words);
    output["stdout"] = format!("{note}\n{whole_words}").into();
}
