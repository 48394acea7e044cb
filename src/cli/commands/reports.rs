//! `reports`.

use serde_json::json;

use crate::audit::handoff;
use crate::audit::reports::{self, Report};
use crate::cli::args::Common;
use crate::cli::output::{AllWell, Output};
use crate::cli::pick::pick;
use crate::cli::{prompt, targets};
use crate::i18n::t;
use crate::store::Store;
use crate::sys::clock;
use crate::text;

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
        let Report {
            id,
            kind,
            workspace,
            text,
            ..
        } = &self.report;
        let state = t!(&format!("state-{}", self.state()));
        vec![
            id.clone(),
            kind.to_string(),
            state,
            workspace.to_string(),
            text::clip(text, 200),
        ]
    }

    fn json(&self) -> serde_json::Value {
        let mut fields = json!(self.report);
        fields["state"] = self.state().into();
        fields["path"] = json!(self.report.path(&self.store));
        fields["text"] = json!(self.report.text);
        fields
    }
}

pub fn run(common: &Common, id: Option<&str>, dismiss: bool, output: &mut Output) -> AllWell {
    let mut all = Vec::new();
    for store in targets::data_stores(common)? {
        let waiting = handoff::waiting(&store)?;
        for report in reports::list(&store)?
            .into_iter()
            .filter(|report| common.covers(&report.workspace))
        {
            let is_waiting = waiting.iter().any(|pending| pending.id == report.id);
            all.push(Listed {
                store: store.clone(),
                report,
                is_waiting,
            });
        }
    }
    all.sort_by_key(|listed| listed.report.time);
    if let Some(id) = id {
        all = vec![pick(
            all,
            id,
            |listed| &listed.report.id,
            "iris-setup reports",
        )?];
    }
    if dismiss {
        prompt::require_mandate(common)?;
        for listed in all.iter_mut().filter(|listed| listed.is_waiting) {
            output.changed = true;
            if !common.dry_run {
                handoff::withdraw(&listed.store, &listed.report.session)?;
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
            output.line(&format!(
                "{} {}\n\n{}",
                clock::shown(report.time),
                report.session,
                report.text
            ));
        }
        _ => output.table(all.iter().map(Listed::row)),
    }
    Ok(true)
}
