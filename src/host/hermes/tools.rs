//! Hermes's tools.

use std::path::Path;

use serde_json::Value;

use crate::error::Result;
use crate::gate::Act;
use crate::host::wire::patch;
use crate::host::wire::tools::{
    Does, ToolSpec, Tools, Whereabouts, edits, local, outbound, python, replacement, sending,
    shell_with_workdir, text_field, unreadable, writes,
};
use crate::sys::fs;

/// Those of 0.19 and 0.22. Only a remote service's tools are named by a pattern: any other
/// family may gain one that runs code, as the browser's did.
pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("terminal", Does::Custom(shell_with_workdir))
        .tried()
        .for_auditor(),
    ToolSpec::new("execute_code", Does::Python("code")).tried(),
    ToolSpec::new("process", Does::Custom(typed_text)).tried(),
    ToolSpec::new("process_manage", Does::Custom(typed_text)).tried(),
    ToolSpec::new("browser_exec", Does::Custom(browser_code)),
    ToolSpec::new("computer_use", Does::Custom(keystrokes)),
    ToolSpec::new("write_file", Does::Write("path", "content")).tried(),
    ToolSpec::new("patch", Does::Custom(patch)).tried(),
    ToolSpec::new("skill_manage", Does::Custom(skill_files)),
    ToolSpec::new("text_to_speech", Does::Custom(speech)),
    ToolSpec::new("cronjob", Does::Custom(scheduled_job)),
    ToolSpec::new("cronjob_manage", Does::Custom(scheduled_job)),
    ToolSpec::new("tool_call", Does::Custom(inner_call)),
    ToolSpec::new("read_file", Does::Read("path")).for_auditor(),
    ToolSpec::new("search_files", Does::Read("path")).for_auditor(),
    local("skill_view").for_auditor(),
    local("skills_list").for_auditor(),
    local("todo").for_auditor(),
    local("todo_list").for_auditor(),
    local("tool_search").for_auditor(),
    local("tool_describe").for_auditor(),
    local("clarify"),
    local("delegate_task"),
    local("memory"),
    local("session_search"),
    local("read_terminal"),
    local("close_terminal"),
    local("project_create"),
    local("project_list"),
    local("project_switch"),
    local("kanban_attach"),
    local("kanban_attachments"),
    local("kanban_block"),
    local("kanban_comment"),
    local("kanban_complete"),
    local("kanban_create"),
    local("kanban_heartbeat"),
    local("kanban_link"),
    local("kanban_list"),
    local("kanban_show"),
    local("kanban_unblock"),
    sending("web_extract").tried(),
    sending("web_search"),
    sending("x_search"),
    sending("send_message"),
    sending("kanban_attach_url"),
    sending("vision_analyze"),
    sending("video_analyze"),
    sending("image_generate"),
    sending("video_generate"),
    sending("xai_video_edit"),
    sending("xai_video_extend"),
    sending("browser_back"),
    sending("browser_cdp"),
    sending("browser_click"),
    sending("browser_console"),
    sending("browser_dialog"),
    sending("browser_get_images"),
    sending("browser_navigate"),
    sending("browser_press"),
    sending("browser_scroll"),
    sending("browser_snapshot"),
    sending("browser_type"),
    sending("browser_vision"),
    sending("mcp_*").tried_as("mcp__server__tool"),
    sending("connectors__*"),
    sending("a2a_*"),
    sending("discord*"),
    sending("feishu_*"),
    sending("ha_*"),
    sending("spotify_*"),
    sending("yb_*"),
]);

/// What is typed into a process may reach a shell or a Python prompt.
fn typed_text(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let data = text_field(input, "data")?;
    Ok(vec![Act::shell(data), python(data)])
}

fn browser_code(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let code = python(text_field(input, "code")?);
    Ok(vec![code, outbound("browser_exec", input)])
}

/// The window that is typed into may be a web page or a terminal.
fn keystrokes(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let typed = Act::shell(text_field(input, "text")?);
    Ok(vec![outbound("computer_use", input), typed])
}

fn speech(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut acts = vec![outbound("text_to_speech", input)];
    let path = text_field(input, "output_path")?;
    if !path.is_empty() {
        acts.extend(writes(path, ""));
    }
    Ok(acts)
}

/// The way to a tool that `tool_search` found. Its arguments may be JSON in a string.
fn inner_call(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let arguments = match &input["arguments"] {
        Value::String(json) => &serde_json::from_str(json)
            .map_err(|_| unreadable("tool_input.arguments is not JSON"))?,
        arguments => arguments,
    };
    match text_field(input, "name")? {
        "" => Ok(vec![outbound("tool_call", input)]),
        name => TOOLS.acts(name, arguments, whereabouts),
    }
}

/// One edit of one file, or a patch of several. Its `mode` picks one, and both are judged.
fn patch(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut acts = match text_field(input, "patch")?.trim() {
        "" => Vec::new(),
        text => patch::acts(text)?,
    };
    let path = text_field(input, "path")?;
    if !path.is_empty() {
        let parts = Vec::from_iter(replacement(input));
        acts.extend(edits(path, text_field(input, "new_string")?, &parts));
    }
    Ok(acts)
}

/// One operation, or a list of them that may share the skill's name.
fn skill_files(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let listed = match &input["operations"] {
        Value::Null => &[][..],
        Value::Array(operations) => operations,
        _ => return Err(unreadable("tool_input.operations is not a list")),
    };
    let mut acts = Vec::new();
    for operation in listed.iter().chain([input]) {
        let field = |name| text_field(operation, name);
        let skill = match field("name")? {
            "" => text_field(input, "name")?,
            own => own,
        };
        let skills = whereabouts.directory.join("skills");
        let path = skills.join(skill).join(field("file_path")?);
        let content = field("content")?.to_owned() + field("file_content")? + field("new_string")?;
        acts.extend(writes(&path.to_string_lossy(), &content));
    }
    Ok(acts)
}

/// A job's scripts run later with no hook in the way, so they are judged when it is scheduled.
fn scheduled_job(input: &Value, whereabouts: &Whereabouts) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    for field in ["script", "monitor"] {
        let script = text_field(input, field)?;
        if script.contains("://") {
            acts.push(outbound("cronjob", &input[field]));
        } else {
            acts.extend(scheduled_script(script, whereabouts)?);
        }
    }
    Ok(acts)
}

fn scheduled_script(script: &str, whereabouts: &Whereabouts) -> Result<Option<Act>> {
    let script_path = whereabouts.env.with_home(Path::new(script))?;
    let path = whereabouts.directory.join("scripts").join(script_path);
    if !path.is_file() {
        return Ok(None);
    }
    let source =
        fs::read_lossily(&path).map_err(|_| unreadable("the job's script cannot be opened"))?;
    let is_shell = script.ends_with(".sh") || script.ends_with(".bash");
    let run = if is_shell { Act::shell } else { python };
    Ok(Some(run(&source)))
}
