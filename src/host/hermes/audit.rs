//! Asking the auditor's profile.

use std::path::Path;
use std::process::Command;

use super::auditor::SKILL;
use super::consent::Allowlist;
use super::daily;
use super::hooks::GATE;
use super::layout::SAFE_MODE_VARIABLE;
use super::profile::{Hermes, Profile};
use super::spec::SPEC;
use super::variables::Variables;
use crate::error::Result;
use crate::host::auditing::auditor::{Answer, Auditor, ScheduledRun};
use crate::host::config::registrar::is_on;
use crate::i18n::notice;
use crate::policy::Policy;
use crate::sys::process::Finished;

/// Lines that Hermes prints among an answer even with `-Q`.
const NOTICES: [&str; 7] = [
    "session_id: ",
    "⚠ tirith security scanner",
    "⏱ Timeout",
    "⚠️  Reached maximum iterations",
    "⚠️  Normalized model",
    "↻ Resumed session",
    "Warning: Unknown toolsets",
];
/// Those of them which say that a check was not made.
const CUT_SHORT: [&str; 2] = ["⏱ Timeout", "⚠️  Reached maximum iterations"];
/// How an error starts that Hermes prints in place of an answer.
const ERRORS: [&str; 4] = [
    "API call failed",
    "Error code: ",
    "Error: Error code",
    "HTTP 4",
];

impl Auditor for Hermes {
    fn command(
        &self,
        program: &Path,
        policy: &Policy,
        prompt: &str,
        _: &Path,
    ) -> Result<(Command, String)> {
        let auditor = self.profile(&policy.setup.auditor);
        if !is_gated(self, &auditor)? {
            return Err(notice!("audit-ungated", auditor = auditor.name).into());
        }
        if let Some(backend) = auditor.foreign_backend()? {
            let (auditor, backend) = (auditor.name, backend.name);
            return Err(notice!("audit-not-local", auditor, backend).into());
        }
        let mut command = self.command_for(program, &auditor);
        command.args(["chat", "-Q", "-s", SKILL, "-t", "terminal,file"]);
        command.args(["--max-turns", "20", "--source", "tool", "-q", prompt]);
        Ok((command, String::new()))
    }

    fn answer(&self, policy: &Policy, finished: Finished) -> Result<Answer> {
        let answer = without_notices(&finished.stdout);
        if finished.succeeded() && !starts_with_any(&answer, &ERRORS) {
            let output = console::strip_ansi_codes(&finished.stdout);
            let lines = output.lines().map(str::trim);
            let refused = lines.filter(|line| starts_with_any(line, &CUT_SHORT));
            return Ok(Answer {
                text: answer,
                refused: refused.map(str::to_owned).collect(),
            });
        }
        let auditor = &policy.setup.auditor;
        if !self.profile(auditor).has_model() {
            return Err(notice!("audit-no-model", auditor).into());
        }
        let said = without_notices(&format!("{}\n{}", finished.stdout, finished.stderr));
        let status = finished.status.unwrap_or_default();
        Err(notice!("audit-exit", words = format!("{said} ({status})")).into())
    }

    fn daily_runs(&self, policy: &Policy, after: &str) -> Result<Vec<ScheduledRun>> {
        daily::runs(&self.profile(&policy.setup.auditor), after)
    }
}

fn is_gated(hermes: &Hermes, auditor: &Profile) -> Result<bool> {
    let allowlist = Allowlist::of(auditor)?;
    let registered = hermes.registered(auditor)?;
    let has_gate = registered.copies_of(GATE.hook).any(|entry| {
        SPEC.registrar.fires_for(entry, "write_file")
            && allowlist.approves(&entry.event, &entry.command)
    });
    // The auditor inherits no switch from us, so only its own files count.
    let in_safe_mode = Variables::of(hermes, auditor)?
        .get(SAFE_MODE_VARIABLE)
        .is_some_and(|switch| switch.origin.is_some() && is_on(&switch.value.as_str().into()));
    Ok(has_gate && !in_safe_mode)
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

fn without_notices(output: &str) -> String {
    let plain = console::strip_ansi_codes(output);
    let is_notice = |line: &str| starts_with_any(line.trim_start(), &NOTICES);
    let lines = plain.lines().filter(|line| !is_notice(line));
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn notices_go_and_warnings_of_the_auditor_stay() {
        let output = concat!(
            "\u{1b}[2m  ⚠ tirith security scanner enabled but not available\u{1b}[0m\r\n\n",
            "  ⏱ Timeout — denying command\n⚠️ a key leaked\n",
        );
        assert_eq!(super::without_notices(output), "⚠️ a key leaked");
    }
}
