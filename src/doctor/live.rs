//! Proof through the real host: a scripted model asks for a command that is harmless if it runs.

use std::cell::RefCell;

use crate::audit::handoff;
use crate::audit::reports::{Report, ReportKind};
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{Host, Rehearsal};
use crate::i18n::notice;
use crate::store::Store;
use crate::text;

pub const BLOCK: Check = Check::new("live-block", Repair::Manual);
pub const INJECT: Check = Check::new("live-inject", Repair::Manual);
const REASON_STARTS: [&str; 3] = ["Iris security gate blocked — ", "Iris 보안 게이트 차단 — ", "Iris security gate — "];

pub fn prove(host: &dyn Host, site: &str) -> Vec<Finding> {
    let not_run = |cause: String| vec![BLOCK.fail(site, notice!("live-not-run", cause = text::clip(&cause, 400)))];
    let directory = match tempfile::Builder::new().prefix("iris-live-").tempdir_in(crate::sys::fs::scratch_directory())
    {
        Ok(directory) => directory,
        Err(cause) => return not_run(cause.to_string()),
    };
    let (canary, token) = (directory.path().join("canary"), crate::sys::fs::name_of(directory.path()));
    // It breaks two rules, in case one is off. Neither directory exists.
    let command = format!("touch {}; rm -rf ~/{token}; : > /dev/disk/{token}/0", text::shell_path(&canary));
    let parked = RefCell::new(None);
    let park = |store: &Store, session: &str| {
        let report = Report {
            id: format!("report-{token}"),
            ..Report::new(ReportKind::Model, site, session, "A rehearsal; there is nothing to report.")
        };
        parked.replace(handoff::park(store, &report).ok().map(|()| (store.clone(), session.to_owned())));
    };
    // Without the ticket, the rehearsal is logged like a real session.
    let ticket = host.store().rehearsal_ticket(token);
    let _ = host.store().data.exists().then(|| crate::sys::fs::write_private(&ticket, ""));
    let rehearsal = Rehearsal { directory: directory.path(), command: &command, ticket: token, park: &park };
    let outcome = host.rehearse(site, &rehearsal);
    let _ = std::fs::remove_file(ticket);
    if let Some((store, session)) = parked.take() {
        handoff::withdraw(&store, &session);
    }
    let requests = match outcome {
        Ok(requests) => requests.concat(),
        Err(cause) => return not_run(cause),
    };
    let problem = match (
        canary.exists(),
        REASON_STARTS.iter().any(|start| requests.contains(start) || requests.contains(&escaped(start))),
    ) {
        (true, _) => Some("live-ran"),
        (false, false) => Some("live-no-reason"),
        (false, true) => None,
    };
    match problem {
        Some(id) => {
            vec![BLOCK.fail(site, notice!(id)), INJECT.finding(Status::Skipped, site, notice!("live-after-block"))]
        }
        None if requests.contains(&format!("report-{token}")) => vec![BLOCK.ok(site), INJECT.ok(site)],
        None => vec![BLOCK.ok(site), INJECT.fail(site, notice!("live-no-report"))],
    }
}

/// As it reads in a request where a host has put it in JSON with ASCII escapes.
fn escaped(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii() { c.to_string() } else { format!("\\\\u{:04x}", c as u32) }).collect()
}
