//! What is true of Copilot CLI wherever it is installed.

use crate::gate::{Act, Layout, MasksKept, OffSetting};
use crate::host::config::drop_in::NoEntries;
use crate::host::installation::Installation;
use crate::host::spec::{Abilities, HookKind, HookSpec, HostSpec, UnhookedFiles};
use crate::host::wire::file_tools;
use crate::host::wire::tools::{Does, ToolSpec, Tools, local, sending};

pub struct Copilot(pub Installation);

pub const GATE: HookSpec = HookSpec::at("preToolUse", HookKind::Gate);

/// An MCP server's tools have no prefix, and so count among those that are not listed.
pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("bash", Does::Shell("command")),
    ToolSpec::new("write_bash", Does::Shell("input")),
    // Read as POSIX shell, which finds what the two write alike.
    ToolSpec::new("powershell", Does::Shell("command")),
    ToolSpec::new("create", Does::Custom(file_tools::write)),
    ToolSpec::new("edit", Does::Custom(file_tools::write)),
    ToolSpec::new("apply_patch", Does::Custom(file_tools::patch)),
    ToolSpec::new("view", Does::Custom(file_tools::read)),
    ToolSpec::new("grep", Does::Custom(file_tools::search)),
    ToolSpec::new("rg", Does::Custom(file_tools::search)),
    sending("web_fetch"),
    sending("web_search"),
    local("glob"),
    local("read_bash"),
    local("stop_bash"),
    local("list_bash"),
    // These hand work to an agent, whose own calls reach the gate.
    local("task"),
    local("write_agent"),
    local("read_agent"),
    local("list_agents"),
    local("skill"),
    // These keep the session's books, or speak to the person.
    local("sql"),
    local("session_store_sql"),
    local("report_intent"),
    local("ask_user"),
    local("fetch_copilot_cli_documentation"),
]);

pub const LAYOUT: Layout = Layout {
    directory: ".copilot",
    project_directory: Some(".github/copilot"),
    home_variable: "COPILOT_HOME",
    stays_at_home: true,
    system_directories: &["/etc/github-copilot"],
    protected: &[
        "iris",
        "hooks",
        "extensions",
        "settings.json",
        "settings.local.json",
    ],
    protected_in_project: &[".github/hooks", ".github/extensions"],
    settings_files: &["settings.json", "settings.local.json"],
    reads_comments: true,
    guarded_keys: &[
        "hooks",
        "disableAllHooks",
        "enabledFeatureFlags",
        "extensions",
    ],
    off_settings: &[OffSetting::new(&["disableAllHooks"], true)],
    data: &["session-state", "skills", "agents"],
    credential_stores: &["config.json", "mcp-oauth-config", "mcp-secrets"],
    credentials: &[("COPILOT_GITHUB_TOKEN", "GITHUB")],
    program: "copilot",
    valued_options: &["-p", "--prompt", "-i", "--interactive", "--model"],
    off_flags: &["--config-dir"],
    ..Layout::EMPTY
};

pub static SPEC: HostSpec = HostSpec {
    id: "copilot",
    title: "Copilot CLI",
    lowest_version: "1.0.102",
    layout: &LAYOUT,
    registrar: &NoEntries,
    hooks: &[
        &GATE,
        &HookSpec::at("postToolUse", HookKind::ToolDone),
        &HookSpec::at("postToolUseFailure", HookKind::ToolFailed),
        &HookSpec::at("userPromptSubmitted", HookKind::Turn),
        &HookSpec::at("subagentStop", HookKind::ChildStop),
        &HookSpec::at("sessionStart", HookKind::SessionStart),
        &HookSpec::at("agentStop", HookKind::TurnEnd),
    ],
    tools: TOOLS,
    abilities: Abilities {
        asks: true,
        rewrites_input: true,
        echoes_new_input: true,
        rewrites_prompts: true,
        knows_shell_directory: true,
        masks_kept: MasksKept(&[
            "task",
            "write_agent",
            "skill",
            "sql",
            "report_intent",
            "ask_user",
        ]),
        ..Abilities::NONE
    },
    options: &[],
    own_keys: &[],
    unhooked_files: UnhookedFiles {
        instructions: &[
            "AGENTS.md",
            "CLAUDE.md",
            "GEMINI.md",
            ".github/copilot-instructions.md",
            ".github/instructions/",
            "/copilot-instructions.md",
            "/instructions/",
        ],
        skills: &[
            ".github/skills/NAME/SKILL.md",
            ".agents/skills/NAME/SKILL.md",
            ".claude/skills/NAME/SKILL.md",
            "/skills/NAME/SKILL.md",
            "/installed-plugins/*/*/skills/NAME/SKILL.md",
        ],
        subagents: &[".github/agents/", "/agents/"],
        nested_after: |act| matches!(act, Act::Read { .. }),
    },
    session_variable: "COPILOT_AGENT_SESSION_ID",
    shell_variable: "COPILOT_AGENT_SESSION_ID",
    auditor_variables: &[],
};
