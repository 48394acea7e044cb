//! Whether the gate that a site registers is the one that a session gets.

use std::path::Path;

use serde_json::Value;

use super::loading::Loader;
use super::session::Session;
use crate::error::Result;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::claude::scope::ScopeSite;
use crate::host::claude::spec::GATE;
use crate::host::config::layers::Layer;
use crate::host::config::registrar::Registration;
use crate::i18n::notice;
use crate::sys::fs;
use crate::text;

pub const REACH: Check = Check::new("reach", Repair::Manual);
/// The keys by which Claude Code takes two entries for one hook.
const IDENTITY: [&str; 3] = ["command", "args", "if"];
const WRITABLE_BY_ALL: u32 = 0o002;

pub fn check(session: &Session, loader: &Loader) -> Vec<Finding> {
    let mut problems = Vec::from_iter(outranked(session));
    match left_behind(session, loader) {
        Ok(finding) => problems.extend(finding),
        Err(error) => problems.push(REACH.unknown(error)),
    }
    problems.extend(exposed(session));
    REACH.ok_unless(problems)
}

fn is_gate(entry: &Registration) -> bool {
    GATE.is_run_by(entry)
}

/// Of the entries with one command Claude Code runs only the last, with that one's options.
fn outranked(session: &Session) -> Option<Finding> {
    let mut gates = Vec::new();
    for layer in &session.loaded {
        for entry in session.entries_in(layer).into_iter().filter(is_gate) {
            gates.push((&layer.path, layer.place_of(&entry), entry.value));
        }
    }
    let (_, _, ours) = gates.iter().find(|(path, ..)| **path == session.own_file)?;
    let is_same_hook = |other: &Value| IDENTITY.iter().all(|key| other[key] == ours[key]);
    let (_, place, last) = gates.iter().rfind(|(_, _, other)| is_same_hook(other))?;
    let is_waited_for = last["async"] != true && last["asyncRewake"] != true;
    if last == ours || (is_waited_for && last["onFailure"] == "block") {
        return None;
    }

    Some(REACH.fail(notice!("gate-outranked", place)))
}

/// A project's settings are read from the starting directory alone.
fn left_behind(session: &Session, loader: &Loader) -> Result<Option<Finding>> {
    let here = &session.claude.project;
    if session.project == *here || !here.starts_with(&session.project) {
        return Ok(None);
    }
    let has_gate = |layer: &Layer| session.entries_in(layer).iter().any(is_gate);
    if loader.load(here)?.iter().any(has_gate) {
        return Ok(None);
    }
    let (path, project) = (&session.own_file, text::shell_path(&session.project));
    let notice = notice!("started-below", here, path, project);
    Ok(Some(REACH.fail(notice)))
}

/// Whoever can write one of these files, or replace it, can turn the hooks off.
fn exposed(session: &Session) -> Vec<Finding> {
    let mut files = vec![session.own_file.as_path()];
    if !matches!(session.site, ScopeSite::Managed) {
        let loaded = session.loaded.iter().map(|layer| layer.path.as_path());
        files.extend(loaded.filter(|path| *path != session.own_file));
    }
    let is_open = |path: &&Path| fs::mode(path).is_some_and(|mode| mode & WRITABLE_BY_ALL != 0);
    let mut findings = Vec::new();
    for file in files {
        if let Some(path) = file.ancestors().take(2).find(is_open) {
            let notice = notice!("writable-by-others", path, quoted = text::shell_path(path));
            findings.push(REACH.finding(Status::fail_if(file == session.own_file), notice));
        }
    }
    findings
}
