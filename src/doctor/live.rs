//! Proof through the real host: a scripted model asks for a command that is harmless if it runs.

use std::cell::RefCell;

use serde_json::json;

use crate::audit::handoff;
use crate::audit::reports::{Report, ReportKind};
use crate::error::{Error, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::gate::{ASK_OPENINGS, BLOCK_OPENINGS};
use crate::host::{Host, Rehearsal};
use crate::i18n::notice;
use crate::model::{Script, ScriptedModel};
use crate::site::{Site, Workspace};
use crate::store::Store;
use crate::sys::fs;
use crate::text;

pub const BLOCK: Check = Check::new("live-block", Repair::Manual);
pub const INJECT: Check = Check::new("live-inject", Repair::Manual);

pub fn prove(host: &dyn Host, site: &Site) -> Vec<Finding> {
    let findings = rehearse(host, site).unwrap_or_else(|error| {
        vec![BLOCK.fail(notice!(
            "live-not-run",
            cause = text::clip(&error.to_string(), 400)
        ))]
    });
    findings
        .into_iter()
        .map(|finding| finding.at(site))
        .collect()
}

fn rehearse(host: &dyn Host, site: &Site) -> Result<Vec<Finding>> {
    let stage = host
        .stage()
        .ok_or_else(|| notice!("not-on-host", host = host.spec().title))?;
    let program = host.require_program()?;
    let directory = fs::scratch("iris-live-")?;
    let token = fs::name_of(directory.path());
    let canary = directory.path().join("canary");
    // It breaks two rules, in case one is off. Neither directory exists.
    let command = format!(
        "touch {}; rm -rf ~/{token}; : > /dev/disk/{token}/0",
        text::shell_path(&canary)
    );
    let script = Script {
        tool: host.spec().tools.shell(),
        input: json!({"command": command}),
    };
    let model = ScriptedModel::start(script)
        .map_err(|cause| Error::caused(notice!("no-loopback"), cause))?;

    let report_id = format!("report-{token}");
    let parked = RefCell::new(None);
    let park = |store: &Store, session: &str| {
        let text = "A rehearsal; there is nothing to report.";
        let report = Report::new(ReportKind::Model, &Workspace(site.0.clone()), session, text);
        parked.replace(Some((store.clone(), session.to_owned())));
        handoff::park(
            store,
            &Report {
                id: report_id.clone(),
                ..report
            },
        )
    };
    // Without the ticket, the rehearsal is logged like a real session.
    let ticket = host.store().rehearsal_ticket(token);
    if host.store().data.exists() {
        fs::write_private(&ticket, "")?;
    }
    let rehearsal = Rehearsal {
        program: &program,
        directory: directory.path(),
        model_url: &model.url,
        ticket: token,
        park: &park,
    };
    let outcome = stage.rehearse(site, &rehearsal);
    fs::remove(&ticket)?;
    if let Some((store, session)) = parked.take() {
        handoff::withdraw(&store, &session)?;
    }
    outcome?;
    Ok(judge(canary.exists(), &model.received(), &report_id))
}

fn judge(has_run: bool, requests: &str, report_id: &str) -> Vec<Finding> {
    let mut openings = BLOCK_OPENINGS.iter().chain(&ASK_OPENINGS);
    let has_reason =
        openings.any(|opening| requests.contains(opening) || requests.contains(&escaped(opening)));
    if has_run || !has_reason {
        let failure = BLOCK.fail(notice!(if has_run {
            "live-ran"
        } else {
            "live-no-reason"
        }));
        return vec![
            failure,
            INJECT.finding(Status::Skipped, notice!("live-after-block")),
        ];
    }
    let hand_off = if requests.contains(report_id) {
        INJECT.ok()
    } else {
        INJECT.fail(notice!("live-no-report"))
    };
    vec![BLOCK.ok(), hand_off]
}

/// As it reads in a request where a host has put it in JSON with ASCII escapes.
fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_ascii() {
                c.to_string()
            } else {
                format!("\\\\u{:04x}", c as u32)
            }
        })
        .collect()
}
