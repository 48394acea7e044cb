//! What is true of Claude Code wherever it is installed.

use super::entries::{ID, Settings};
use super::layout::LAYOUT;
use super::tools::TOOLS;
use crate::gate::MasksKept;
use crate::host::spec::{Abilities, HookKind, HookSpec, HostSpec, UnhookedFiles};

pub const GATE: HookSpec = HookSpec::at("PreToolUse", HookKind::Gate);
pub const SKILL_GATE: HookSpec = HookSpec::at("PreSkillShellCommand", HookKind::Gate);
pub const TOOL_DONE: HookSpec = HookSpec::at("PostToolUse", HookKind::ToolDone);
pub const TOOL_FAILED: HookSpec = HookSpec::at("PostToolUseFailure", HookKind::ToolFailed);
pub const PROMPT: HookSpec = HookSpec::at("UserPromptSubmit", HookKind::Turn);
pub const CHILD_STOP: HookSpec = HookSpec::at("SubagentStop", HookKind::ChildStop);

pub static SPEC: HostSpec = HostSpec {
    id: ID,
    title: "Claude Code",
    lowest_version: "2.1.332",
    layout: &LAYOUT,
    registrar: &Settings,
    hooks: &[
        &GATE,
        &SKILL_GATE,
        &TOOL_DONE,
        &TOOL_FAILED,
        &HookSpec::at("PostToolBatch", HookKind::BatchDone),
        &PROMPT,
        &CHILD_STOP,
        &HookSpec::at("SessionStart", HookKind::SessionStart),
        &HookSpec::at("Stop", HookKind::TurnEnd),
        &HookSpec::at("MessageDisplay", HookKind::Answer),
    ],
    tools: TOOLS,
    abilities: Abilities {
        asks: true,
        rewrites_input: true,
        tells_person: true,
        has_auditor: true,
        sends_back: true,
        context_has_system_authority: true,
        knows_shell_directory: true,
        attaches_mentions: true,
        matches_edits_first: true,
        masks_kept: MasksKept(&[
            "Agent",
            "Task*",
            "Workflow",
            "Skill",
            "SendMessage",
            "CronCreate",
            "ScheduleWakeup",
            "TodoWrite",
            "ExitPlanMode",
            "AskUserQuestion",
            "ProposeGoal",
            "WebFetch.prompt",
        ]),
        ..Abilities::NONE
    },
    options: &["--scope", "--destdir", "--export"],
    own_keys: &["setup.scope"],
    unhooked_files: UnhookedFiles {
        instructions: &[
            "CLAUDE.md",
            "CLAUDE.local.md",
            "AGENTS.md",
            ".claude/CLAUDE.md",
            ".claude/rules/",
            "/rules/",
        ],
        skills: &[
            ".claude/skills/NAME/SKILL.md",
            ".claude/commands/NAME.md",
            "/skills/NAME/SKILL.md",
            "/commands/NAME.md",
            "/plugins/cache/*/*/*/skills/NAME/SKILL.md",
            "/plugins/cache/*/*/*/commands/NAME.md",
        ],
        subagents: &[
            ".claude/agents/",
            "/agents/",
            "/plugins/cache/*/*/*/agents/",
        ],
        nested_after: |_| true,
    },
    session_variable: "CLAUDECODE",
    shell_variable: "CLAUDE_CODE_EXECPATH",
    auditor_variables: &[
        "ANTHROPIC_*",
        "CLAUDE_CONFIG_DIR",
        "CLAUDE_CODE_OAUTH_TOKEN",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "CLAUDE_CODE_USE_BEDROCK",
        "CLAUDE_CODE_USE_VERTEX",
        "AWS_PROFILE",
        "AWS_REGION",
        "CLOUD_ML_REGION",
    ],
};
