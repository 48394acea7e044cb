//! Hermes's tools.

use std::path::Path;

use serde_json::Value;

use crate::error::Result;
use crate::gate::Act;
use crate::host::tools::{Does, ToolSpec, Tools, Whereabouts, text_field, unreadable, writes};
use crate::sys::fs;

pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("terminal", Does::Custom(terminal))
        .tried()
        .for_auditor(),
    ToolSpec::new("execute_code", Does::Python("code")).tried(),
    ToolSpec::new("process", Does::Custom(typed_text)).tried(),
    ToolSpec::new("write_file", Does::Write("path", "content")).tried(),
    ToolSpec::new("patch", Does::Custom(patch)).tried(),
    ToolSpec::new("skill_manage", Does::Custom(skill_file)),
    ToolSpec::new("cronjob", Does::Custom(scheduled_script)),
    ToolSpec::new("send_message", Does::SendArguments),
    ToolSpec::new("vision_analyze", Does::SendArguments),
    ToolSpec::new("web_*", Does::SendArguments).tried_as("web_extract"),
    ToolSpec::new("browser_*", Does::SendArguments),
    ToolSpec::new("mcp_*", Does::SendArguments).tried_as("mcp__server__tool"),
    ToolSpec::new("read_file", Does::Read("path")).for_auditor(),
    ToolSpec::new("search_files", Does::NothingThatMatters).for_auditor(),
    ToolSpec::new("skill_view", Does::NothingThatMatters).for_auditor(),
    ToolSpec::new("skills_list", Does::NothingThatMatters).for_auditor(),
    ToolSpec::new("todo", Does::NothingThatMatters).for_auditor(),
]);

fn terminal(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let command = text_field(input, "command")?.into();
    let workdir = text_field(input, "workdir")?;
    Ok(vec![Act::Shell {
        command,
        workdir: (!workdir.is_empty()).then(|| workdir.into()),
    }])
}

/// What is typed into a process may reach a shell or a Python prompt.
fn typed_text(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let data = text_field(input, "data")?;
    Ok(vec![
        Act::shell(data),
        Act::Python {
            source: data.into(),
        },
    ])
}

fn patch(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut added = Vec::new();
    let mut paths = Vec::new();
    for line in text_field(input, "patch")?.lines() {
        if let Some(text) = line.strip_prefix('+') {
            added.push(text);
        } else if let Some((_, named)) = line
            .strip_prefix("***")
            .and_then(|rest| rest.split_once(':'))
        {
            paths.extend(named.split("->"));
        }
    }
    added.push(text_field(input, "new_string")?);
    paths.push(text_field(input, "path")?);
    // The added text is looked at once, not once a file.
    let mut content = added.join("\n");
    let paths = paths
        .into_iter()
        .map(str::trim)
        .filter(|path| !path.is_empty());
    Ok(paths
        .flat_map(|path| writes(path, &std::mem::take(&mut content)))
        .collect())
}

fn skill_file(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let field = |name| text_field(input, name);
    let path = whereabouts
        .directory
        .join("skills")
        .join(field("name")?)
        .join(field("file_path")?);
    let content = [
        field("content")?,
        field("file_content")?,
        field("new_string")?,
    ]
    .concat();
    Ok(writes(&path.to_string_lossy(), &content))
}

/// A job's script runs later with no hook in the way, so it is judged when it is scheduled.
fn scheduled_script(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let script = text_field(input, "script")?;
    let path = whereabouts
        .directory
        .join("scripts")
        .join(whereabouts.env.with_home(Path::new(script))?);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let source =
        fs::read_lossily(&path).map_err(|_| unreadable("tool_input.script cannot be opened"))?;
    let is_shell = script.ends_with(".sh") || script.ends_with(".bash");
    Ok(vec![if is_shell {
        Act::shell(&source)
    } else {
        Act::Python { source }
    }])
}
