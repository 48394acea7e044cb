//! Other programs that load Claude Code's settings, and so call our hooks. Who calls decides the
//! words of a reply, and never the verdict.

use serde_json::{Value, json};

use super::spec::PROMPT;
use crate::error::Result;
use crate::gate::Act;
use crate::host::spec::HookSpec;
use crate::host::wire::event::DuplicateEvent;
use crate::host::wire::file_tools;
use crate::host::wire::payload::Payload;
use crate::host::wire::reply::Reply;
use crate::host::wire::tools::Does::{Custom, Shell};
use crate::host::wire::tools::{ToolSpec, Tools, Whereabouts, local, text_field};

/// Those of their tools that Claude Code does not have under the same name.
pub const TOOLS: Tools = Tools(&[
    // Cursor
    ToolSpec::new("Shell", Custom(shell_in_directory)),
    ToolSpec::new("StrReplace", Custom(file_tools::write)),
    ToolSpec::new("Delete", Custom(file_tools::write)),
    // Copilot CLI
    ToolSpec::new("write_bash", Shell("input")),
    local("read_bash"),
    local("stop_bash"),
    local("list_bash"),
    local("read_agent"),
    local("write_agent"),
    local("list_agents"),
    local("skill"),
    local("sql"),
    local("rg"),
    local("fetch_copilot_cli_documentation"),
    // VS Code
    ToolSpec::new("run_in_terminal", Shell("command")),
    ToolSpec::new("send_to_terminal", Shell("command")),
    ToolSpec::new("create_file", Custom(file_tools::write)),
    ToolSpec::new("insert_edit_into_file", Custom(file_tools::write)),
    ToolSpec::new("replace_string_in_file", Custom(file_tools::write)),
    ToolSpec::new("edit_notebook_file", Custom(file_tools::write)),
    ToolSpec::new(
        "multi_replace_string_in_file",
        Custom(file_tools::edits_of_many_files),
    ),
    ToolSpec::new("apply_patch", Custom(file_tools::patch)),
    ToolSpec::new("read_file", Custom(file_tools::read)),
    local("list_dir"),
    local("create_directory"),
    local("file_search"),
    local("grep_search"),
    local("semantic_search"),
    local("get_errors"),
    local("get_changed_files"),
    local("get_terminal_output"),
    local("manage_todo_list"),
    local("runSubagent"),
    local("runTests"),
]);

fn shell_in_directory(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let field = |name| text_field(input, name);
    let directories = [field("working_directory")?, field("cwd")?];
    let workdir = directories.into_iter().find(|path| !path.is_empty());
    Ok(vec![Act::Shell {
        command: field("command")?.into(),
        workdir: workdir.map(str::to_owned),
    }])
}

/// A caller that needs more than Claude Code's reply. VS Code does not.
#[derive(Clone, Copy, PartialEq)]
pub enum Guest {
    Cursor,
    Copilot,
}

impl Guest {
    /// Copilot may have hooks of ours too. Its payloads have a timestamp, and those of a Claude
    /// Code that it has started have none.
    pub fn duplicate(self, payload: &Payload) -> Option<DuplicateEvent> {
        if self != Guest::Copilot {
            return None;
        }
        Some(DuplicateEvent::Copy {
            host: "copilot",
            session: payload.session_id.clone()?,
            time: payload.timestamp.as_ref()?.as_str()?.parse().ok()?,
        })
    }

    /// The fields that go beside Claude Code's. They never replace those, because a Claude Code
    /// that was started from Copilot's shell looks like Copilot.
    pub fn fields(self, hook: &HookSpec, reply: &Reply) -> Value {
        match self {
            Guest::Cursor => cursor_fields(hook, reply),
            Guest::Copilot => copilot_fields(hook, reply),
        }
    }
}

fn cursor_fields(hook: &HookSpec, reply: &Reply) -> Value {
    match reply {
        Reply::Block(reason) | Reply::Refuse { reason, .. } if hook.is_gate() => {
            json!({"permission": "deny", "user_message": reason, "agent_message": reason})
        }
        Reply::Block(reason) if *hook == PROMPT => {
            json!({"continue": false, "user_message": reason})
        }
        Reply::Replace { value, .. } if hook.is_gate() => json!({"updated_input": value}),
        _ => json!({}),
    }
}

fn copilot_fields(hook: &HookSpec, reply: &Reply) -> Value {
    match (reply, reply.to_model()) {
        (Reply::Block(reason) | Reply::Refuse { reason, .. }, _) if hook.is_gate() => {
            json!({"permissionDecision": "deny", "permissionDecisionReason": reason})
        }
        (Reply::Ask { question, .. }, _) => {
            json!({"permissionDecision": "ask", "permissionDecisionReason": question})
        }
        (Reply::Replace { value, .. }, _) if hook.is_gate() => json!({"modifiedArgs": value}),
        (Reply::Say { .. }, Some(context)) => json!({"additionalContext": context}),
        _ => json!({}),
    }
}
