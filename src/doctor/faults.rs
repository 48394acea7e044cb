//! Hooks can leave a record, have not been failing, and know the secrets that they are to mask.

use std::path::PathBuf;
use std::time::Duration;

use super::examination::Examination;
use crate::error::{AtPath, Error, Result};
use crate::finding::{Check, Finding, Repair};
use crate::i18n::notice;
use crate::journal::{self, faults};
use crate::store::Store;
use crate::sys::{clock, fs};

pub const LOG: Check = Check::new("log", Repair::Manual);
pub const STATE: Check = Check::new("state", Repair::Manual);
pub const FAULT: Check = Check::new("fault", Repair::Manual);
pub const SECRETS: Check = Check::new("secrets", Repair::Manual);
const REPORTED_FOR: Duration = Duration::from_secs(86_400);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Err(error) = journal::require_usable(examination.host.store()) {
        findings.push(LOG.fail(error.notice));
    } else if let Err(error) = require_writable_state(examination.host.store()) {
        findings.push(STATE.fail(notice!("state-unwritable", cause = error)));
    }
    findings.extend(recent_faults(examination).unwrap_or_else(|error| vec![FAULT.unknown(error)]));
    findings
        .extend(unread_secrets(examination).unwrap_or_else(|error| vec![SECRETS.unknown(error)]));
    findings
}

/// A hook that cannot write there cannot leave word of its fault either.
fn require_writable_state(store: &Store) -> Result<()> {
    let mut directories = vec![store.state(), store.reports(), store.pending.clone()];
    let inside = fs::list(&store.state())?;
    directories.extend(inside.into_iter().filter(|path| path.is_dir()));
    if fs::is_missing(&store.state()) {
        directories.push(store.data.clone());
    }
    directories.retain(|path| !fs::is_missing(path));
    let writable = |path: &PathBuf| fs::require_writable(&path.join(".")).at(path);
    directories.iter().try_for_each(writable)
}

fn recent_faults(examination: &Examination) -> Result<Vec<Finding>> {
    let command = examination.command_line("log --event fault");
    let mut findings = Vec::new();
    for faults::Fault { hook, time, cause } in faults::latest(examination.host.store())? {
        if hook != faults::LOG && clock::since(time) < REPORTED_FOR {
            let notice = notice!("hook-failed", when = clock::ago(time), cause, command);
            findings.push(FAULT.warn(notice).about(&hook));
        }
    }
    Ok(findings)
}

fn unread_secrets(examination: &Examination) -> Result<Vec<Finding>> {
    let host = examination.host;
    let workspaces = host.workspaces(&examination.site_names())?;
    let errors = workspaces.iter().filter_map(|it| host.dotenv(it).err());
    let warn = |cause: Error| SECRETS.warn(notice!("secrets-unread", cause));
    Ok(errors.map(warn).collect())
}
