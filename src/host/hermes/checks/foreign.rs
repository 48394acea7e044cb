//! Other people's hooks that cannot run. Hermes only logs that, and goes on.

use std::path::Path;

use crate::finding::{Check, Finding, Repair};
use crate::host::config::registrar::Registration;
use crate::host::hermes::entries::{has_inline_code, is_script, needs_shell};
use crate::host::hermes::examined::Examined;
use crate::i18n::{Notice, notice};
use crate::sys::fs;
use crate::text;

pub const FOREIGN: Check = Check::new("foreign-hook", Repair::Manual);

pub fn check(examined: &Examined) -> Vec<Finding> {
    let registered = &examined.registered;
    let foreign = registered.entries.iter().filter(|entry| !entry.is_ours());
    let finding = |entry: &Registration| {
        let notice = problem(entry, || registered.place_of(entry))?;
        Some(FOREIGN.warn(notice).about(&entry.event))
    };
    foreign.filter_map(finding).collect()
}

fn problem(entry: &Registration, place: impl Fn() -> String) -> Option<Notice> {
    if needs_shell(&entry.argv) {
        return Some(notice!("foreign-needs-shell", place = place()));
    }
    // A bare name is looked for on a `PATH` that may not be this one.
    let program = Path::new(entry.argv.first()?);
    let mut files = vec![program];
    if is_script(&entry.script.to_string_lossy()) && !has_inline_code(&entry.argv) {
        files.push(&entry.script);
    }
    let is_gone = |file: &&Path| file.is_absolute() && fs::is_missing(file);
    if let Some(file) = files.into_iter().find(is_gone) {
        return Some(notice!("foreign-missing", path = file, place = place()));
    }
    if program.is_absolute() && !fs::is_executable(program) {
        let (path, place, quoted) = (program, place(), text::shell_path(program));
        return Some(notice!("foreign-not-executable", path, place, quoted));
    }
    None
}
