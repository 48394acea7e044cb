//! What is true of Hermes wherever it is installed.

use super::entries::ConfigYaml;
use super::hooks::{AUDIT, GATE, INJECT, RECORD};
use super::layout::LAYOUT;
use super::tools::TOOLS;
use crate::gate::MasksKept;
use crate::host::spec::{Abilities, HookKind, HookSpec, HostSpec, UnhookedFiles};

pub static SPEC: HostSpec = HostSpec {
    id: "hermes",
    title: "Hermes Agent",
    lowest_version: "0.19.0",
    layout: &LAYOUT,
    registrar: &ConfigYaml,
    hooks: &[
        GATE.hook,
        AUDIT.hook,
        INJECT.hook,
        RECORD.hook,
        // The plugin calls these.
        &HookSpec::new("start", "pre_llm_call", HookKind::SessionStart),
        &HookSpec::new("result", "transform_tool_result", HookKind::ToolOutput),
        &HookSpec::new("request", "llm_request", HookKind::ModelRequest),
        &HookSpec::new("command", "/iris", HookKind::Command),
        &HookSpec::new("answer", "transform_llm_output", HookKind::Answer),
        &HookSpec::new("attachments", "transform_llm_output", HookKind::Attachments),
    ],
    tools: TOOLS,
    abilities: Abilities {
        asks: true,
        rewrites_prompts: true,
        tells_person: true,
        has_auditor: true,
        audits_with_model: true,
        has_profiles: true,
        masks_kept: MasksKept(&["delegate_task", "todo", "todo_list"]),
        ..Abilities::NONE
    },
    options: &[
        "--hermes-home",
        "--profile",
        "--all-profiles",
        "--auditor",
        "--accept-hooks",
        "--create-profile",
        "--local-auditor",
        "--auditor-model-from",
        "--daily-audit",
        "--no-plugin",
        "--plugin",
    ],
    own_keys: &[
        "setup.profiles",
        "setup.all_profiles",
        "setup.except_profiles",
        "setup.former_auditors",
        "setup.auditor",
        "setup.local_auditor",
        "setup.model_from",
        "setup.plugin",
        "audit.daily",
    ],
    unhooked_files: UnhookedFiles::NONE,
    session_variable: "HERMES_SESSION_ID",
    shell_variable: "",
    auditor_variables: &["HERMES_DISABLE_LAZY_INSTALLS"],
};
