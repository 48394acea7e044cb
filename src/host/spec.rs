//! What is true of a host wherever it is installed.

use super::config::registrar::{Registrar, Registration};
use super::wire::tools::Tools;
use crate::gate::{Act, Layout, MasksKept};

pub struct HostSpec {
    /// As in `--host`.
    pub id: &'static str,
    pub title: &'static str,
    /// The oldest on which the tests of `tests/hosts` pass. `docs/contributing/hosts.md` says what fails before.
    pub lowest_version: &'static str,
    pub layout: &'static Layout,
    pub registrar: &'static dyn Registrar,
    pub hooks: &'static [&'static HookSpec],
    pub tools: Tools,
    pub abilities: Abilities,
    /// Those of the hosts' command-line options that it takes.
    pub options: &'static [&'static str],
    /// The keys of `iris.toml` that no other host reads.
    pub own_keys: &'static [&'static str],
    pub unhooked_files: UnhookedFiles,
    /// Set in the shells that its agent starts.
    pub session_variable: &'static str,
    /// Set in those shells and not for its hooks, so a hook that has it runs under an agent. Empty
    /// if its plugin tells us.
    pub shell_variable: &'static str,
    /// What its auditor needs of the environment. A trailing `*` stands for any ending.
    pub auditor_variables: &'static [&'static str],
}

/// What a host sends the model past every hook. Each path is looked for in its own directory and,
/// unless it starts with `/`, in a session's and all above. One that ends in `/` is a tree of
/// Markdown files, and a `*` is any directory.
pub struct UnhookedFiles {
    /// Sent unasked.
    pub instructions: &'static [&'static str],
    /// Sent once the skill or command is called whose name stands for `NAME`.
    pub skills: &'static [&'static str],
    /// Sent to the subagent whose kind a file names in its `name:` line.
    pub subagents: &'static [&'static str],
    /// The calls that have it read the instructions of a subdirectory which they touch.
    pub nested_after: fn(&Act) -> bool,
}

impl UnhookedFiles {
    pub const NONE: UnhookedFiles = UnhookedFiles {
        instructions: &[],
        skills: &[],
        subagents: &[],
        nested_after: |_| false,
    };
}

/// What a host can do, and what it does by default.
pub struct Abilities {
    /// It can put a call to the person.
    pub asks: bool,
    pub rewrites_input: bool,
    /// The model is then shown the call as it was rewritten, so only our filter may put a
    /// secret back.
    pub echoes_new_input: bool,
    /// A secret in a prompt is masked. Otherwise the prompt is stopped.
    pub rewrites_prompts: bool,
    /// It shows the person what a hook has to say to them.
    pub tells_person: bool,
    /// Its model can type into a running shell, which no hook sees, unless a setting forbids it.
    pub has_unseen_input: bool,
    /// A command can still be running when the turn has ended, and no hook has heard of that.
    pub calls_outlast_turns: bool,
    /// It can send a subagent back to work.
    pub sends_back: bool,
    /// Context that a hook adds reaches the model as a system message.
    pub context_has_system_authority: bool,
    /// Its model can audit finished work.
    pub has_auditor: bool,
    pub audits_with_model: bool,
    /// A payload's directory is the shell's own, and not just the agent process's.
    pub knows_shell_directory: bool,
    /// Its sites are profiles: the person names them, and each is a workspace too.
    pub has_profiles: bool,
    /// It keeps a call as it was rewritten, and would show the model that in later requests.
    pub keeps_new_input: bool,
    /// It gets our filter through variables, which a command's own shells may inherit.
    pub filters_by_variable: bool,
    /// It sends the model a file that a prompt or its instructions name after an `@`.
    pub attaches_mentions: bool,
    /// It looks for an edit's old text before any hook can put a value back there.
    pub matches_edits_first: bool,
    pub masks_kept: MasksKept,
}

#[derive(Debug, PartialEq)]
pub struct HookSpec {
    /// As in `iris-setup hook HOST NAME`.
    pub name: &'static str,
    /// The host's name for the moment at which it fires.
    pub event: &'static str,
    pub kind: HookKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HookKind {
    /// Decides on a call, and so must block when it cannot work.
    Gate,
    ToolDone,
    ToolFailed,
    /// Can replace a tool's output, where another hook records the call.
    ToolOutput,
    /// Sees the results of a turn's calls, and can stop the request that would carry them.
    BatchDone,
    Turn,
    ChildStop,
    SessionStart,
    TurnEnd,
    ModelRequest,
    /// A slash command of ours.
    Command,
    /// Can change what the person is shown of the model's answer.
    Answer,
    /// The files that the host would attach to an answer in a chat.
    Attachments,
}

impl HostSpec {
    pub fn hook(&self, name: &str) -> Option<&'static HookSpec> {
        self.hooks.iter().copied().find(|hook| hook.name == name)
    }

    pub fn has_hook(&self, kind: HookKind) -> bool {
        self.hooks.iter().any(|hook| hook.kind == kind)
    }

    /// The name under which hooks record that they fired. Without profiles, a hook cannot tell
    /// which site registered it.
    pub fn heartbeat_name<'a>(&self, profile: &'a str) -> &'a str {
        if self.abilities.has_profiles {
            profile
        } else {
            self.id
        }
    }

    pub fn takes(&self, option: &str) -> bool {
        self.options.contains(&option)
    }
}

impl Abilities {
    pub const NONE: Abilities = Abilities {
        asks: false,
        rewrites_input: false,
        echoes_new_input: false,
        rewrites_prompts: false,
        tells_person: false,
        has_unseen_input: false,
        calls_outlast_turns: false,
        sends_back: false,
        context_has_system_authority: false,
        has_auditor: false,
        audits_with_model: false,
        knows_shell_directory: false,
        has_profiles: false,
        keeps_new_input: false,
        filters_by_variable: false,
        attaches_mentions: false,
        matches_edits_first: false,
        masks_kept: MasksKept(&[]),
    };
}

impl HookSpec {
    pub const fn new(name: &'static str, event: &'static str, kind: HookKind) -> HookSpec {
        HookSpec { name, event, kind }
    }

    /// One that is named after its event.
    pub const fn at(event: &'static str, kind: HookKind) -> HookSpec {
        HookSpec::new(event, event, kind)
    }

    pub fn is_gate(&self) -> bool {
        self.kind == HookKind::Gate
    }

    /// Whether an entry runs this hook at its event.
    pub fn is_run_by(&self, entry: &Registration) -> bool {
        entry.event == self.event && entry.hook.as_deref() == Some(self.name)
    }

    /// Whether its failure must stop what it was to judge or to mask.
    pub fn fails_closed(&self) -> bool {
        use HookKind::{BatchDone, Gate, ToolDone, Turn};
        matches!(self.kind, Gate | ToolDone | BatchDone | Turn)
    }

    pub fn sees_tool_calls(&self) -> bool {
        matches!(
            self.kind,
            HookKind::Gate | HookKind::ToolDone | HookKind::ToolFailed
        )
    }
}
