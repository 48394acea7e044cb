//! Claude Code's tools.

use serde_json::Value;

use crate::error::Result;
use crate::gate::Act;
use crate::host::tools::{Does, ToolSpec, Tools, Whereabouts, outbound, text_field, writes};

pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("Bash", Does::Shell("command"))
        .tried()
        .for_auditor()
        .output_at("/stdout"),
    ToolSpec::new("Monitor", Does::Custom(monitor)),
    ToolSpec::new("Write", Does::Write("file_path", "content")).tried(),
    ToolSpec::new("Edit", Does::Write("file_path", "new_string")).tried(),
    ToolSpec::new("MultiEdit", Does::Custom(multi_edit)),
    ToolSpec::new("NotebookEdit", Does::Write("notebook_path", "new_source")),
    ToolSpec::new("WebFetch", Does::SendArguments)
        .tried()
        .output_at("/result"),
    ToolSpec::new("WebSearch", Does::SendArguments).output_at("/results"),
    ToolSpec::new("mcp__*", Does::SendArguments).tried_as("mcp__server__tool"),
    ToolSpec::new("Read", Does::Read("file_path")).for_auditor(),
    ToolSpec::new("Grep", Does::NothingThatMatters).for_auditor(),
    ToolSpec::new("Glob", Does::NothingThatMatters).for_auditor(),
]);

fn monitor(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut acts = vec![Act::shell(text_field(input, "command")?)];
    if !input["ws"].is_null() {
        acts.push(outbound("Monitor", &input["ws"]));
    }
    Ok(acts)
}

fn multi_edit(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let edits = input["edits"].as_array().into_iter().flatten();
    let content: String = edits
        .filter_map(|edit| edit["new_string"].as_str())
        .collect();
    Ok(writes(text_field(input, "file_path")?, &content))
}
