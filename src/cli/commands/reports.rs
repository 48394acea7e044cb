//! `reports`.

use serde_json::json;

use crate::audit::reports::{self, Report};
use crate::audit::{Auditing, handoff};
use crate::cli::args::Common;
use crate::cli::output::{AllWell, Output};
use crate::cli::pick::pick;
use crate::cli::{prompt, targets};
use crate::error::Result;
use crate::host::Target;
use crate::i18n::t;
use crate::policy::in_force::InForce;
use crate::severity::Severity;
use crate::store::Store;
use crate::sys::clock;
use crate::text;

/// A model audit may take this long after the built-in one.
const SAME_WORK: jiff::SignedDuration = jiff::SignedDuration::from_mins(10);

struct Listed {
    store: Store,
    report: Report,
    is_waiting: bool,
}

impl Listed {
    fn state(&self) -> &'static str {
        if self.is_waiting { "waiting" } else { "closed" }
    }

    fn row(&self) -> Vec<String> {
        let report = &self.report;
        let state = t!(&format!("state-{}", self.state()));
        let severity = report.severity().map(Severity::label);
        let mut worst = report.findings().first().copied().unwrap_or_default();
        if severity.is_some() {
            worst = worst.split_once("] ").map_or(worst, |(_, finding)| finding);
        }
        vec![
            report.id.clone(),
            clock::shown(report.time),
            severity.unwrap_or_default(),
            t!(&format!("source-{}", report.kind)),
            state,
            report.workspace.to_string(),
            text::clip(worst, 200),
        ]
    }

    fn json(&self) -> serde_json::Value {
        let mut fields = json!(self.report);
        fields["state"] = self.state().into();
        fields["severity"] = json!(self.report.severity());
        fields["path"] = json!(self.report.path(&self.store));
        fields["text"] = json!(self.report.text);
        fields
    }
}

pub fn run(common: &Common, id: Option<&str>, dismiss: bool, output: &mut Output) -> AllWell {
    if !common.dry_run {
        collect_daily(common, output)?;
    }
    let mut all = Vec::new();
    for store in targets::data_stores(common)? {
        let waiting = handoff::waiting(&store)?;
        let mut reports = reports::list(&store)?;
        reports.retain(|report| common.covers(&report.workspace) || report.is_daily());
        for report in reports {
            let is_waiting = waiting.iter().any(|pending| pending.id == report.id);
            all.push(Listed {
                store: store.clone(),
                report,
                is_waiting,
            });
        }
    }
    all.sort_by_key(|listed| listed.report.time);
    if id == Some("last") {
        put_gravest_last(&mut all);
    }
    if let Some(id) = id {
        all = vec![pick(all, id, |listed| &listed.report.id, "reports")?];
    }
    if dismiss {
        prompt::require_yes(common)?;
        for listed in all.iter_mut().filter(|listed| listed.is_waiting) {
            output.changed = true;
            if !common.dry_run {
                handoff::withdraw(&listed.store, &[&listed.report.id])?;
                listed.is_waiting = false;
            }
        }
    }
    output.extend("reports", all.iter().map(Listed::json));
    match &all[..] {
        _ if output.json => {}
        [] => output.line(&t!("no-reports")),
        [Listed { store, report, .. }] if id.is_some() => {
            output.line(&report.path(store).to_string_lossy());
            let time = clock::shown(report.time);
            output.line(&format!("{time} {}\n\n{}", report.session, report.text));
        }
        _ => output.table(all.iter().map(Listed::row)),
    }
    Ok(true)
}

/// One piece of work can get several reports, and `last` means the gravest of those.
fn put_gravest_last(all: &mut [Listed]) {
    let Some(latest) = all.last().map(|it| it.report.clone()) else {
        return;
    };
    let is_of_same_work = |it: &&Listed| {
        it.report.session == latest.session
            && latest.time.duration_since(it.report.time) < SAME_WORK
    };
    let earlier = all.len() - all.iter().rev().take_while(is_of_same_work).count();
    all[earlier..]
        .sort_by_key(|it| std::cmp::Reverse(it.report.severity().unwrap_or(Severity::Low)));
}

/// The reports that are there are listed even if this fails.
fn collect_daily(common: &Common, output: &Output) -> Result<()> {
    for Target { host, .. } in targets::present(common)? {
        let auditing = Auditing {
            host: &*host,
            policy: &InForce::of(host.store()).policy,
        };
        if let Err(error) = auditing.collect_daily() {
            output.warn(&error.notice);
        }
    }
    Ok(())
}
