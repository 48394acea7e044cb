//! Hooks can leave a record, have not been failing, and know the secrets that they are to mask.

use std::time::Duration;

use super::examination::Examination;
use crate::error::Result;
use crate::finding::{Check, Finding, Repair};
use crate::i18n::notice;
use crate::journal::{self, faults};
use crate::sys::clock;

pub const LOG: Check = Check::new("log", Repair::Manual);
pub const FAULT: Check = Check::new("fault", Repair::Manual);
pub const SECRETS: Check = Check::new("secrets", Repair::Manual);
const REPORTED_FOR: Duration = Duration::from_secs(86_400);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Err(error) = journal::require_usable(examination.host.store()) {
        findings.push(LOG.fail(error.notice));
    }
    findings.extend(recent_faults(examination).unwrap_or_else(|error| vec![FAULT.unknown(error)]));
    findings
        .extend(unread_secrets(examination).unwrap_or_else(|error| vec![SECRETS.unknown(error)]));
    findings
}

fn recent_faults(examination: &Examination) -> Result<Vec<Finding>> {
    let command = examination.command_line("log --event fault");
    let mut findings = Vec::new();
    for faults::Fault { hook, time, cause } in faults::latest(examination.host.store())? {
        if hook != faults::LOG && clock::since(time) < REPORTED_FOR {
            let notice = notice!(
                "hook-failed",
                when = clock::ago(time),
                cause = cause,
                command = command
            );
            findings.push(FAULT.warn(notice).about(&hook));
        }
    }
    Ok(findings)
}

fn unread_secrets(examination: &Examination) -> Result<Vec<Finding>> {
    let host = examination.host;
    let workspaces = host.workspaces(&examination.site_names())?;
    let errors = workspaces
        .iter()
        .filter_map(|workspace| host.dotenv(workspace).err());
    Ok(errors
        .map(|error| SECRETS.warn(notice!("secrets-unread", cause = error)))
        .collect())
}
