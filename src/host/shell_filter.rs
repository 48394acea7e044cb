//! Getting our filter around each command of a host's shell, with the command's text left alone: a
//! host matches the person's own rules against that text.
//!
//! The shell reads a few lines of ours as it starts. They replace it with the filter, which runs the
//! same shell and command again.

use super::installation::Installation;
use super::spec::{HookKind, HookSpec};
use crate::{assets, text};

/// `hook HOST filter CONVERSATION SHELL FLAGS`
pub const FILTER: HookSpec = HookSpec::at("filter", HookKind::ToolOutput);
/// The variable with the shell's script. Among the filter's arguments, `pgrep -f` would find it.
pub const SCRIPT: &str = "IRIS_SCRIPT";

/// How the filter stands to a call.
#[derive(Clone, Copy, Default)]
pub struct ShellRoute {
    /// Its shell reads our lines, in a session that has them.
    pub reads_startup: bool,
    /// The host may yet run it in a way that does not, so its masks cannot wait for the filter.
    pub may_skip_startup: bool,
    /// Without the filter, its output can reach the model past our other hooks.
    pub may_escape: bool,
    pub shell: WhichShell,
}

/// On a host where the model can say which shell is to run its command.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum WhichShell {
    #[default]
    Unknown,
    Login,
    Named,
}

/// Which of a session's shells start with the filter.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumString)]
pub enum Reach {
    Nowhere,
    /// The login shell does not, so the model has to name another.
    NamedShells,
    #[strum(serialize = "")]
    Everywhere,
}

/// `conversation` is a shell's word for its id. `is_read_again` if the shell that the filter starts
/// gets these lines too.
pub fn startup(installation: &Installation, conversation: &str, is_read_again: bool) -> String {
    let arguments = installation.hook_arguments(FILTER.name).join(" ");
    let values = [
        ("binary", &*text::shell_path(&installation.store.binary())),
        ("arguments", &format!("{arguments} {conversation}")),
        (
            "marker",
            if is_read_again {
                "export IRIS_FILTERED=1; "
            } else {
                ""
            },
        ),
    ];
    assets::fill(assets::FILTER_STARTUP, &values)
}

/// Whether `command` is what a host has wrapped in `script`. Each host puts it last, and quotes it in
/// its own way, so only words are compared.
pub fn is_wrapped_in(command: &str, script: &str) -> bool {
    // Claude Code closes its input, and then notes the directory.
    let script = script.rsplit_once("&& pwd -P").map_or(script, |it| it.0);
    let [command, script] = [command, script].map(|text| {
        let text = text.replace("/dev/null", "");
        let words = text.split(|c: char| !c.is_alphanumeric());
        Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
    });
    // One word, such as `env`, also ends other commands.
    let is_wrapping = |before: &str| {
        [" eval ", " c ", " fi "]
            .iter()
            .any(|it| before.ends_with(it))
    };
    let before = script.strip_suffix(&command);
    before.is_some_and(|before| command.contains(' ') || before.is_empty() || is_wrapping(before))
}
