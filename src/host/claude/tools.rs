//! Claude Code's tools.

use serde_json::Value;

use super::edits;
use crate::error::Result;
use crate::gate::Act;
use crate::host::tools::{Does, ToolSpec, Tools, Whereabouts, outbound, text_field};

pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("Bash", Does::Shell("command"))
        .tried()
        .for_auditor()
        .output_at("/stdout"),
    ToolSpec::new("Monitor", Does::Custom(monitor)),
    ToolSpec::new("Write", Does::Custom(edits::write)).tried(),
    ToolSpec::new("Edit", Does::Custom(edits::write)).tried(),
    ToolSpec::new("MultiEdit", Does::Custom(edits::edits_of_one_file)),
    ToolSpec::new("NotebookEdit", Does::Custom(edits::write)),
    ToolSpec::new("WebFetch", Does::SendArguments)
        .tried()
        .output_at("/result"),
    ToolSpec::new("WebSearch", Does::SendArguments).output_at("/results"),
    ToolSpec::new("mcp__*", Does::SendArguments).tried_as("mcp__server__tool"),
    ToolSpec::new("Read", Does::Custom(edits::read)).for_auditor(),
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
