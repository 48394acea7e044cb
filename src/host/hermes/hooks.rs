//! Our shell hooks, each a launcher in `scripts/`, and the entries that register them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::host::config::wanted::WantedEntry;
use crate::host::spec::{HookKind, HookSpec};
use crate::policy::Policy;
use crate::receipt::Role;
use crate::{assets, text};

/// The longest that Hermes lets a hook run.
pub const LONGEST_TIMEOUT: u64 = 300;

#[derive(Debug, PartialEq)]
pub struct Launcher {
    pub hook: &'static HookSpec,
    pub script: &'static str,
    pub source: &'static str,
    timeout: u64,
}

pub const GATE: Launcher = Launcher {
    hook: &HookSpec::new("gate", "pre_tool_call", HookKind::Gate),
    script: "iris-guard-pretool.sh",
    source: assets::GATE_LAUNCHER,
    timeout: 15,
};
pub const AUDIT: Launcher = Launcher {
    hook: &HookSpec::new("audit", "subagent_stop", HookKind::ChildStop),
    script: "iris-audit-on-subagent.sh",
    source: assets::AUDIT_LAUNCHER,
    timeout: 30,
};
pub const INJECT: Launcher = Launcher {
    hook: &HookSpec::new("inject", "pre_llm_call", HookKind::Turn),
    script: "iris-inject-pending.sh",
    source: assets::INJECT_LAUNCHER,
    timeout: 10,
};
pub const RECORD: Launcher = Launcher {
    hook: &HookSpec::new("record", "post_tool_call", HookKind::ToolDone),
    script: "iris-record-posttool.sh",
    source: assets::RECORD_LAUNCHER,
    timeout: 10,
};
pub const LAUNCHERS: [&Launcher; 4] = [&GATE, &AUDIT, &INJECT, &RECORD];

/// The script that starts an audit by hand. No entry names it.
pub const WORKER: &str = "iris-audit-worker.sh";

pub fn launchers_for(role: Role, policy: &Policy) -> &'static [&'static Launcher] {
    match role {
        Role::Auditor => &[&GATE],
        Role::Protected if policy.log.tool_calls => &LAUNCHERS,
        Role::Protected => &[&GATE, &AUDIT, &INJECT],
    }
}

pub fn entries(root: &Path, role: Role, policy: &Policy) -> Vec<WantedEntry> {
    let launchers = launchers_for(role, policy).iter();
    launchers
        .map(|launcher| (launcher.hook, launcher.entry(root, policy)))
        .collect()
}

impl Launcher {
    pub fn path(&self, root: &Path) -> PathBuf {
        root.join("scripts").join(self.script)
    }

    pub fn command(&self, root: &Path) -> String {
        text::shell_path(&self.path(root))
    }

    fn entry(&self, root: &Path, policy: &Policy) -> Value {
        let command = self.command(root);
        let waits = *self == AUDIT && policy.audit.wait;
        let timeout = if waits { LONGEST_TIMEOUT } else { self.timeout };
        if !self.hook.is_gate() {
            return json!({"command": command, "timeout": timeout});
        }
        // Versions after 0.19 also block when a hook with `fail_closed` cannot be started.
        json!({"command": command, "timeout": timeout, "fail_closed": true})
    }
}
