//! What is true of Codex wherever it is installed.

use std::path::{Path, PathBuf};

use super::entries::{HooksFile, ID};
use super::layout::LAYOUT;
use crate::edit::{Document, Format};
use crate::error::Result;
use crate::gate::MasksKept;
use crate::host::config::registrar::read_document;
use crate::host::installation::Installation;
use crate::host::spec::{Abilities, HookKind, HookSpec, HostSpec, UnhookedFiles};
use crate::host::wire::file_tools;
use crate::host::wire::tools::{Does, ToolSpec, Tools, local, sending};

pub const HOOKS_FILE: &str = "hooks.json";
pub const SETTINGS_FILE: &str = "config.toml";
/// While it is on, the model can type into a shell that it has started.
pub const SHELL_INPUT: [&str; 2] = ["features", "unified_exec_tty"];

pub const GATE: HookSpec = HookSpec::at("PreToolUse", HookKind::Gate);

pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("Bash", Does::Shell("command")).tried(),
    ToolSpec::new("apply_patch", Does::Custom(file_tools::patch)).tried(),
    sending("mcp__*").tried_as("mcp__server__tool"),
    ToolSpec::new("view_image", Does::Custom(file_tools::read)),
    // It fires no hook in the versions that we know.
    ToolSpec::new("write_stdin", Does::Shell("chars")),
    // These hand work to an agent, whose own calls reach the gate.
    local("spawn_agent"),
    local("send_input"),
    local("wait_agent"),
    local("resume_agent"),
    local("close_agent"),
    local("list_agent_models"),
    // Newer models have those in a namespace, which Codex joins to a name with nothing between.
    local("collaboration*"),
    // These keep the session's books, or speak to the person.
    local("update_plan"),
    local("create_goal"),
    local("get_goal"),
    local("update_goal"),
    local("request_user_input*"),
    local("clock*"),
    local("wait"),
    local("list_mcp_resource*"),
]);

pub static SPEC: HostSpec = HostSpec {
    id: ID,
    title: "Codex",
    lowest_version: "0.177.3",
    layout: &LAYOUT,
    registrar: &HooksFile,
    hooks: &[
        &GATE,
        &HookSpec::at("PostToolUse", HookKind::ToolDone),
        &HookSpec::at("UserPromptSubmit", HookKind::Turn),
        &HookSpec::at("SubagentStop", HookKind::ChildStop),
        &HookSpec::at("SessionStart", HookKind::SessionStart),
        &HookSpec::at("Stop", HookKind::TurnEnd),
    ],
    tools: TOOLS,
    abilities: Abilities {
        rewrites_input: true,
        tells_person: true,
        has_unseen_input: true,
        calls_outlast_turns: true,
        filters_by_variable: true,
        sends_back: true,
        context_has_system_authority: true,
        knows_shell_directory: true,
        masks_kept: MasksKept(&[
            "spawn_agent",
            "send_input",
            "collaboration*",
            "update_plan",
            "create_goal",
            "update_goal",
            "request_user_input*",
        ]),
        ..Abilities::NONE
    },
    options: &["--accept-hooks"],
    own_keys: &["setup.lock_shell_input"],
    unhooked_files: UnhookedFiles {
        instructions: &["AGENTS.md", "AGENTS.override.md"],
        skills: &[
            ".agents/skills/NAME/SKILL.md",
            ".codex/skills/NAME/SKILL.md",
            "/skills/NAME/SKILL.md",
            "/plugins/cache/*/*/*/skills/NAME/SKILL.md",
        ],
        ..UnhookedFiles::NONE
    },
    session_variable: "CODEX_THREAD_ID",
    shell_variable: "CODEX_THREAD_ID",
    auditor_variables: &[],
};

pub struct Codex(pub Installation);

impl Codex {
    pub fn hooks_path(&self) -> PathBuf {
        self.0.root.join(HOOKS_FILE)
    }

    pub fn settings_path(&self) -> PathBuf {
        self.0.root.join(SETTINGS_FILE)
    }
}

/// A file that is not there is empty.
pub fn read_settings(path: &Path) -> Result<Document> {
    read_document(Format::Toml, path)
}
