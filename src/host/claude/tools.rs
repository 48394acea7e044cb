//! Claude Code's tools.

use serde_json::Value;

use crate::error::Result;
use crate::gate::Act;
use crate::host::wire::file_tools;
use crate::host::wire::tools::{
    Does, ToolSpec, Tools, Whereabouts, local, outbound, sending, text_field,
};

pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("Bash", Does::Shell("command"))
        .tried()
        .for_auditor()
        .output_at("/stdout"),
    ToolSpec::new("Monitor", Does::Custom(monitor)),
    ToolSpec::new("Write", Does::Custom(file_tools::write)).tried(),
    ToolSpec::new("Edit", Does::Custom(file_tools::write)).tried(),
    ToolSpec::new("MultiEdit", Does::Custom(file_tools::edits_of_one_file)),
    ToolSpec::new("NotebookEdit", Does::Custom(file_tools::write)),
    sending("WebFetch").tried().output_at("/result"),
    sending("WebSearch").output_at("/results"),
    sending("mcp__*").tried_as("mcp__server__tool"),
    ToolSpec::new("Read", Does::Custom(file_tools::read)).for_auditor(),
    ToolSpec::new("Grep", Does::Custom(file_tools::read)).for_auditor(),
    local("Glob").for_auditor(),
    // Read as POSIX shell, which finds what the two write alike.
    ToolSpec::new("PowerShell", Does::Shell("command")).output_at("/stdout"),
    // These reach a server.
    sending("ReadMcpResourceTool").output_at("/contents"),
    sending("ReadMcpResourceDirTool"),
    sending("Artifact"),
    sending("Projects"),
    sending("PushNotification"),
    sending("RemoteTrigger"),
    // These hand work to an agent, whose own calls reach the gate.
    local("Agent"),
    local("Task"),
    local("Workflow"),
    local("Skill"),
    local("SendMessage"),
    local("CronCreate"),
    local("ScheduleWakeup"),
    // These keep the session's books.
    local("CronDelete"),
    local("CronList"),
    local("TaskCreate"),
    local("TaskGet"),
    local("TaskList"),
    local("TaskOutput"),
    local("TaskStop"),
    local("TaskUpdate"),
    local("TodoWrite"),
    local("BashOutput"),
    local("KillShell"),
    local("ListAgents"),
    local("ReadNotifications"),
    local("EnterPlanMode"),
    local("ExitPlanMode"),
    local("EnterWorktree"),
    local("ExitWorktree"),
    local("ToolSearch"),
    local("LSP"),
    local("ListMcpResourcesTool"),
    local("RefreshMcpTools"),
    local("WaitForMcpServers"),
    // These speak to the person, or to the program that runs the session.
    local("AskUserQuestion"),
    local("SendUserMessage"),
    local("ReportFindings"),
    local("StructuredOutput"),
    local("ProposeGoal"),
    local("propose_skills"),
    local("OfferChromeSetup"),
    local("ShowOnboardingRolePicker"),
]);

/// The JSON pointer of the text to fence in a tool's output. Claude Code discards a replacement
/// of another shape, and our masks with it, so a record is never turned into text as a whole.
pub fn fence_at(name: &str, output: &Value) -> Option<&'static str> {
    let pointer = TOOLS.find(name).map_or("", |tool| tool.output_at);
    let would_reshape = pointer.is_empty() && output.is_object() && !name.starts_with("mcp__");
    (!would_reshape).then_some(pointer)
}

fn monitor(input: &Value, _: &Whereabouts) -> Result<Vec<Act>> {
    let mut acts = vec![Act::shell(text_field(input, "command")?)];
    if !input["ws"].is_null() {
        acts.push(outbound("Monitor", &input["ws"]));
    }
    Ok(acts)
}
