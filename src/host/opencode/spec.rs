//! What is true of OpenCode wherever it is installed.

use std::path::PathBuf;

use crate::error::Result;
use crate::gate::{Layout, MasksKept};
use crate::host::config::drop_in::NoEntries;
use crate::host::installation::Installation;
use crate::host::spec::{Abilities, HookKind, HookSpec, HostSpec, UnhookedFiles};
use crate::host::wire::file_tools;
use crate::host::wire::tools::{Does, ToolSpec, Tools, local, sending, shell_with_workdir};
use crate::sys::fs;

pub const PLUGIN_FILE: &str = "plugins/iris-setup.js";
pub const PLUGIN_DIRECTORIES: [&str; 2] = ["plugins", "plugin"];

/// A project's `config.json` is none of OpenCode's.
pub const PROJECT_SETTINGS: [&str; 2] = ["opencode.json", "opencode.jsonc"];

pub const GATE: HookSpec = HookSpec::at("tool.execute.before", HookKind::Gate);

/// An MCP server's tools have no prefix, and so count among those that are not listed.
pub const TOOLS: Tools = Tools(&[
    ToolSpec::new("bash", Does::Custom(shell_with_workdir)),
    ToolSpec::new("write", Does::Custom(file_tools::write)),
    ToolSpec::new("edit", Does::Custom(file_tools::write)),
    ToolSpec::new("apply_patch", Does::Custom(file_tools::patch)),
    ToolSpec::new("read", Does::Custom(file_tools::read)),
    ToolSpec::new("grep", Does::Custom(file_tools::search)),
    sending("webfetch"),
    sending("websearch"),
    local("glob"),
    local("lsp"),
    // These hand work to an agent, whose own calls reach the gate.
    local("task"),
    local("skill"),
    // These keep the session's books, or speak to the person.
    local("todowrite"),
    local("question"),
]);

pub const LAYOUT: Layout = Layout {
    directory: ".config/opencode",
    project_directory: Some(".opencode"),
    home_variable: "XDG_CONFIG_HOME",
    below_variable: Some("opencode"),
    stays_at_home: true,
    system_directories: &["/etc/opencode"],
    // Any plugin runs inside the host, and can change a call after the gate has passed it.
    protected: &[
        "iris",
        "plugins",
        "plugin",
        "tools",
        "tool",
        "opencode.json",
        "opencode.jsonc",
        "config.json",
    ],
    settings_files: &["opencode.json", "opencode.jsonc", "config.json"],
    reads_comments: true,
    guarded_keys: &["plugin", "permission"],
    data: &["skills", "agents", "commands"],
    other_stores: &[(".local/share/opencode", &["auth.json", "mcp-auth.json"])],
    off_variables: &["OPENCODE_PURE"],
    program: "opencode",
    npm_package: Some("opencode-ai"),
    valued_options: &["-m", "--model", "--agent", "--title", "--prompt"],
    off_flags: &["--pure"],
    ..Layout::EMPTY
};

pub static SPEC: HostSpec = HostSpec {
    id: "opencode",
    title: "OpenCode",
    lowest_version: "1.17.11",
    layout: &LAYOUT,
    registrar: &NoEntries,
    hooks: &[
        &GATE,
        &HookSpec::at("tool.execute.after", HookKind::ToolDone),
        &HookSpec::at("chat.message", HookKind::Turn),
        &HookSpec::at("messages.transform", HookKind::ModelRequest),
        // The plugin works these two out from other events.
        &HookSpec::at("text.complete", HookKind::Answer),
        &HookSpec::at("subagent.stop", HookKind::ChildStop),
        &HookSpec::at("session.start", HookKind::SessionStart),
        &HookSpec::at("session.idle", HookKind::TurnEnd),
    ],
    tools: TOOLS,
    abilities: Abilities {
        rewrites_input: true,
        keeps_new_input: true,
        rewrites_prompts: true,
        tells_person: true,
        knows_shell_directory: true,
        masks_kept: MasksKept(&["task", "skill", "todowrite", "question"]),
        ..Abilities::NONE
    },
    options: &[],
    own_keys: &[],
    unhooked_files: UnhookedFiles::NONE,
    session_variable: "OPENCODE_PID",
    shell_variable: "IRIS_SETUP_IN_SHELL",
    auditor_variables: &[],
};

pub struct OpenCode(pub Installation);

impl OpenCode {
    /// Where it would read settings from, in the present directory.
    pub fn settings_files(&self) -> Result<Vec<PathBuf>> {
        let env = &self.0.env;
        let mut files = Vec::from_iter(
            LAYOUT
                .settings_files
                .iter()
                .map(|name| self.0.root.join(name)),
        );
        let projects = env.directory()?.ancestors();
        let directories =
            projects.flat_map(|it| [it.to_owned(), it.join(LAYOUT.directory_in_project())]);
        for directory in directories.chain(env.var("OPENCODE_CONFIG_DIR").map(PathBuf::from)) {
            files.extend(PROJECT_SETTINGS.map(|name| directory.join(name)));
        }
        files.extend(env.var("OPENCODE_CONFIG").map(PathBuf::from));
        Ok(files)
    }

    /// The files that it would load beside ours, in the present directory.
    pub fn other_plugins(&self) -> Result<Vec<PathBuf>> {
        let projects = self.0.env.directory()?.ancestors();
        let mut directories = vec![self.0.root.clone()];
        directories.extend(projects.map(|project| project.join(LAYOUT.directory_in_project())));
        let mut plugins = Vec::new();
        for directory in directories {
            for name in PLUGIN_DIRECTORIES {
                plugins.extend(fs::list_ending(&directory.join(name), ".js")?);
                plugins.extend(fs::list_ending(&directory.join(name), ".ts")?);
            }
        }
        plugins.retain(|path| *path != self.0.root.join(PLUGIN_FILE));
        Ok(plugins)
    }
}
