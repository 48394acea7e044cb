//! Hermes runs a hook without a shell, from wherever it was started.

use super::Subject;
use crate::finding::{Finding, Status};
use crate::host::hermes::entries::{Entry, script_of, words};
use crate::host::survey::PATH;
use crate::i18n::notice;

pub struct Fault {
    pub word: String,
    /// It works as long as `HOME` is what it is now, which in a container or a service it often is not.
    pub runs_anyway: bool,
}

pub fn fault(entry: &Entry) -> Option<Fault> {
    let written = entry.value["command"].as_str()?;
    let script = script_of(written);
    let is_program_on_path = !script.contains(['/', '.']);
    let runs_anyway = script_of(&entry.command).starts_with('/')
        || (script.starts_with('~') && words(written).first() == Some(&script));
    (!script.starts_with('/') && !is_program_on_path).then_some(Fault { word: script, runs_anyway })
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let problems = subject.entries.iter().filter_map(|entry| {
        let Fault { word, runs_anyway } = fault(entry)?;
        let place = subject.place_of(entry);
        if entry.is_ours() {
            let command = subject.fix_command();
            let notice = match runs_anyway {
                true => notice!("path-fragile", word = word, place = place, command = command),
                false => notice!("path-ours", word = word, place = place, command = command),
            };
            return Some(PATH.fail(subject.name(), notice).about(&entry.event));
        }
        let is_the_gate = subject.gate().is_some_and(|gate| std::ptr::eq(gate, entry));
        let status = if is_the_gate { Status::Fail } else { Status::Warn };
        Some(
            PATH.finding(status, subject.name(), notice!("path-foreign", word = word, place = place))
                .manual()
                .about(&entry.event),
        )
    });
    PATH.ok_unless(subject.name(), problems)
}
