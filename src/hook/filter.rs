//! The filter around a shell command: it puts the values of masks back as the command starts, and
//! masks its output as that comes. The host sees neither value. `host/shell_filter.rs` says how a
//! host comes to start it.

use std::os::unix::process::CommandExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::Command;

use super::filtered_calls::words_of;
use super::invocation::Invocation;
use crate::error::{AtPath, Result};
use crate::host::shell_filter::Reach;
use crate::host::shell_filter::{self, SCRIPT};
use crate::host::{Caller, FILTER, Host};
use crate::i18n::{notice, t};
use crate::journal::session_notes::Note;
use crate::masks::{self, Concealer, Finder, Language, Restorer, Stream, Unquotable, Vault};
use crate::policy::Policy;
use crate::sensitive::Detector;
use crate::site::Workspace;
use crate::sys::relay::{self, Input};
use crate::text;

/// In the place of a command, from a host that attaches the filter by itself: it asks for a file with
/// the lines that start it, and then says that its shells read that.
const STARTUP: &str = "startup";
const ATTACHED: &str = "attached";
/// In the place of a command, for the output of a job that a command has left in the background.
const JOB: &str = "job";
const JOB_PRINTING_SECRET: &str = "job-printing-secret";
/// As a shell exits when it finds a command and cannot run it.
const NOT_RUN: u8 = 126;

/// `arguments` are the conversation, and then a shell and its flags.
pub fn run(host: &dyn Host, policy: &Policy, arguments: &[String]) -> u8 {
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let (conversation, words) = arguments.split_first().unwrap_or((&"", &[]));
    let invocation = Invocation::new(host, &FILTER, policy, caller(host, conversation));
    let outcome = match *words {
        [shell, flags] => invocation.run_filtered(shell, flags),
        [STARTUP] => invocation.print_startup_file().map(|()| 0),
        [ATTACHED] => invocation.note_filter(Reach::Everywhere).map(|()| 0),
        [job @ (JOB | JOB_PRINTING_SECRET)] => {
            let concealer = Concealer::new(invocation.vault_for_filter());
            let relayed =
                |filter: relay::Filter| relay::pass_input(&host.installation().env, filter);
            let passed = invocation.masking(concealer, job != JOB, relayed);
            passed.map(|()| 0).at(Path::new(job))
        }
        _ => Err(notice!("hook-usage").into()),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("{}", t!("command-not-run", cause = error));
        NOT_RUN
    })
}

fn caller(host: &dyn Host, conversation: &str) -> Caller {
    let installation = host.installation();
    let session = installation.live_test().unwrap_or(conversation);
    let directory = installation.env.directory().unwrap_or(Path::new(""));
    Caller {
        workspace: Workspace(directory.display().to_string()),
        cwd: directory.display().to_string(),
        session: session.to_owned(),
        conversation: session.to_owned(),
        synthetic: installation.is_in_live_test(),
        ..Caller::default()
    }
}

impl Invocation<'_> {
    /// A subagent's shell is not told its conversation, so each has a file that names it.
    fn print_startup_file(&self) -> Result<()> {
        let notes = self.session_notes();
        let lines = shell_filter::startup(
            self.host.installation(),
            &text::shell_word(&self.caller.session),
            true,
        );
        notes.set(Note::Startup, &lines)?;
        print!("{}", notes.path(Note::Startup).display());
        Ok(())
    }

    fn run_filtered(&self, shell: &str, flags: &str) -> Result<u8> {
        let script = self.host.installation().env.var(SCRIPT);
        let script = script.ok_or_else(|| notice!("hook-usage"))?;
        let mut command = Command::new(shell);
        command.arg(flags).env_remove(SCRIPT);
        if self.host.spec().abilities.filters_by_variable && !relay::is_started_by_host() {
            return Err(command.arg(script).exec()).at(Path::new(shell));
        }
        let vault = self.vault_for_filter();
        let (restored, mut given) = with_values(script, vault.as_ref())?;
        command.arg(restored);
        if !self.policy.guards.tool_output {
            return Err(command.exec()).at(Path::new(shell));
        }
        let printing = (vault.iter().flat_map(Vault::commands_printing_secret))
            .find(|command| shell_filter::is_wrapped_in(command, script));
        let prints_secret = printing.is_some();
        // A key file often has no final line break, and other output then runs on from its key.
        for text in self.texts_of(words_of(printing.unwrap_or_default())) {
            let last = Detector::default().find_in_secret(&text).pop();
            let unended = last.filter(|hit| hit.span.end == text.len());
            given.extend(unended.map(|hit| text[hit.span].to_owned()));
        }
        let mut concealer = Concealer::new(vault);
        concealer.recall_values(given);
        let mut successor = Command::new(self.host.store().binary());
        successor.env_remove(SCRIPT);
        successor.args(self.host.installation().hook_arguments(FILTER.name));
        successor.args([
            &*self.caller.conversation,
            if prints_secret {
                JOB_PRINTING_SECRET
            } else {
                JOB
            },
        ]);
        let relayed = |filter: relay::Filter| relay::run(command, filter, successor);
        self.masking(concealer, prints_secret, relayed)
            .at(Path::new(shell))
    }

    /// It stores every value, since the hooks have another environment.
    fn vault_for_filter(&self) -> Option<Vault> {
        let open = || Vault::open(self.vaults(), &self.caller.conversation, Vec::new());
        let mut vault = self.keeps_values().then(|| self.attempt(open()))??;
        if self.host.sandbox_directory().is_some() {
            // In a read-only sandbox the gate has made it.
            let _ = vault.create();
        }
        Some(vault)
    }

    /// Has `relay` pass output through a filter that masks it.
    fn masking<T>(
        &self,
        concealer: Concealer,
        prints_secret: bool,
        relay: impl FnOnce(relay::Filter) -> T,
    ) -> T {
        let detector = self.guard_detector(&concealer);
        let find: Finder = if prints_secret {
            Detector::find_in_secret
        } else {
            Detector::find
        };
        let mut stream = Some(Stream::new(detector, find, concealer));
        relay(&mut |input| {
            let Some(open) = &mut stream else {
                return Vec::new();
            };
            let masked = panic::catch_unwind(AssertUnwindSafe(|| {
                let masked = match input {
                    Input::Bytes(bytes) => open.push(bytes),
                    Input::Pause => open.pause(),
                    Input::End => open.finish(),
                    Input::Exit => open.finish_for_now(),
                    Input::HandOver => open.state(),
                    Input::TakeOver(state) => open.resume(state),
                };
                // Where a sandbox forbids this, the hook after the call looks for the values.
                let _ = open.concealer.finish();
                masked
            }));
            masked.unwrap_or_else(|_| {
                stream = None;
                format!("\n{}\n", t!("output-withheld", cause = t!("limit-panic"))).into_bytes()
            })
        })
    }
}

/// The script with its values, and the forms in which those were put into it.
fn with_values(script: &str, vault: Option<&Vault>) -> Result<(String, Vec<String>)> {
    let has_passed = |id| vault.is_some_and(|vault| vault.has_passed(id));
    if let Some(mask) = masks::find(script).find(|mask| mask.has_id() && !has_passed(mask.id)) {
        return Err(notice!("mask-not-passed", mask = &script[mask.span]).into());
    }
    let mut restorer = Restorer::new(vault);
    let restored = restorer.text(script, Language::Shell);
    let restored = restored.map_err(|Unquotable(mask)| notice!("mask-unquotable", mask))?;
    Ok((restored, Vec::from_iter(restorer.forms)))
}
