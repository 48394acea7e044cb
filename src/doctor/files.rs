//! Our files, compared three ways: what this release would write, what the receipt says was written, and the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Examination;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{OwnFile, Request};
use crate::i18n::notice;
use crate::install::diff;
use crate::sys::fs;
use crate::text;

pub const EXECUTABLE: Check = Check::new("executable", Repair::Safe);
pub const CHECKSUM: Check = Check::new("checksum", Repair::Safe);
pub const PERMISSIONS: Check = Check::new("permissions", Repair::Safe);
pub const OUTDATED: Check = Check::new("outdated", Repair::Safe);
const DIFF_LINES: usize = 24;

pub fn check(examination: &Examination) -> Vec<Finding> {
    let Examination { host, policy, receipt, sites } = examination;
    if sites.is_empty() {
        return Vec::new();
    }
    let names: Vec<_> = sites.iter().map(|site| site.name.clone()).collect();
    let request = Request { sites: &names, policy, receipt, consent: false, now: SystemTime::now(), removing: true };
    let mut files = host.wanted(&request).map(|wanted| wanted.files).unwrap_or_default();
    let uses_binary =
        files.iter().any(|file| file.executable && std::fs::read(&file.path).is_ok_and(|bytes| bytes == *file.bytes));
    let binary = host.store().binary();
    files.push(OwnFile {
        path: binary.clone(),
        site: None,
        bytes: crate::sys::process::own_binary().unwrap_or_default().into(),
        executable: true,
    });

    // What must be there, and whether it must be executable.
    let mut required: BTreeMap<PathBuf, bool> = sites.iter().flat_map(|site| site.programs.iter().cloned()).collect();
    let is_required =
        |file: &&OwnFile| receipt.written(host.root(), &file.path).is_some() || (uses_binary && file.path == binary);
    required
        .extend(files.iter().filter(|file| file.executable).filter(is_required).map(|file| (file.path.clone(), true)));
    let unusable: Vec<_> =
        required.iter().filter_map(|(path, executable)| unusable(examination, path, *executable)).collect();
    let directories = files.iter().filter_map(|file| file.path.parent());
    let policy_path = host.store().policy();
    let mut exposed: Vec<_> = files
        .iter()
        .map(|file| file.path.as_path())
        .chain(directories)
        .chain(policy_path.ancestors().take(2))
        .collect();
    exposed.sort();
    exposed.dedup();
    let exposed = exposed.into_iter().filter(|path| fs::bits_that_let_others_write(path) != 0).map(|path| {
        PERMISSIONS
            .fail("", notice!("writable-by-others", path = path.display(), quoted = text::shell_path(path)))
            .about(fs::name_of(path))
    });
    let mut differing: Vec<_> =
        files.iter().filter_map(|file| difference(examination, file)).chain(other_gates(examination, &files)).collect();
    differing.extend(outdated(examination, &files));
    [EXECUTABLE.ok_unless("", unusable), CHECKSUM.ok_unless("", differing), PERMISSIONS.ok_unless("", exposed)].concat()
}

fn unusable(examination: &Examination, path: &Path, executable: bool) -> Option<Finding> {
    let id = match fs::mode(path) {
        None => "file-missing",
        Some(mode) if executable && (mode & 0o100 == 0 || !fs::is_executable(path)) => "file-not-executable",
        Some(_) => return None,
    };
    Some(
        EXECUTABLE
            .fail("", notice!(id, path = path.display(), command = examination.fix_command()))
            .about(fs::name_of(path)),
    )
}

fn changes(canonical: &[u8], found: &[u8]) -> Vec<String> {
    let (Ok(canonical), Ok(found)) = (std::str::from_utf8(canonical), std::str::from_utf8(found)) else {
        return Vec::new();
    };
    let mut lines = diff::lines(canonical, found);
    if lines.len() > DIFF_LINES {
        lines.splice(DIFF_LINES.., ["…".to_owned()]);
    }
    lines
}

fn difference(examination: &Examination, file: &OwnFile) -> Option<Finding> {
    let found = std::fs::read(&file.path).ok().filter(|found| *found != *file.bytes)?;
    let written = examination.receipt.written(examination.host.root(), &file.path);
    let (status, id) = match written {
        Some(written) if written.sha256 == text::sha256(&found) => return None,
        Some(_) => (Status::Fail, "file-edited"),
        None if file.path == examination.host.store().binary() => return None,
        None => (Status::Warn, "file-hand-made"),
    };
    let command = format!("{}{}", examination.fix_command(), if written.is_none() { " --accept-hooks" } else { "" });
    let finding = CHECKSUM.finding(
        status,
        file.site.as_deref().unwrap_or_default(),
        notice!(id, path = file.path.display(), command = command),
    );
    Some(finding.about(fs::name_of(&file.path)).with_evidence(changes(&file.bytes, &found)))
}

/// Hand-made gates that are not where ours would be.
fn other_gates(examination: &Examination, files: &[OwnFile]) -> Vec<Finding> {
    let mut scripts: Vec<_> =
        examination.sites.iter().filter_map(|site| site.gate.as_ref()).map(|gate| &gate.script).collect();
    scripts.retain(|script| files.iter().all(|file| file.path != **script));
    scripts.dedup();
    let compare =
        |script: &PathBuf| difference(examination, &OwnFile::text(script.clone(), None, crate::assets::GATE_LAUNCHER));
    scripts.into_iter().filter_map(compare).collect()
}

/// Files that are as an earlier release wrote them. Two builds of one release are the same release.
fn outdated(examination: &Examination, files: &[OwnFile]) -> Option<Finding> {
    let (installed, running) = (&examination.receipt.version, env!("CARGO_PKG_VERSION"));
    let superseded = |file: &OwnFile| {
        let written = examination
            .receipt
            .written(examination.host.root(), &file.path)
            .filter(|_| file.path != examination.host.store().binary());
        written.is_some_and(|written| written.sha256 != text::sha256(&file.bytes))
    };
    let notice = |id: &str| notice!(id, installed = installed, running = running, command = examination.fix_command());
    match text::version_numbers(installed).cmp(&text::version_numbers(running)) {
        _ if installed.is_empty() => None,
        std::cmp::Ordering::Greater => Some(OUTDATED.warn("", notice("install-newer")).manual()),
        order => (order.is_lt() || files.iter().any(superseded)).then(|| OUTDATED.warn("", notice("install-outdated"))),
    }
}
