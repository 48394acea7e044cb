//! `reports`.

use serde_json::json;

use crate::audit::{handoff, reports};
use crate::cli::args::Common;
use crate::cli::output::Output;
use crate::cli::{AllWell, prompt, targets};
use crate::i18n::t;

pub fn run(common: &Common, id: Option<&str>, dismiss: bool, output: &mut Output) -> AllWell {
    let mut all = Vec::new();
    for store in targets::data_stores(common)? {
        let waiting: Vec<_> =
            handoff::waiting(&store).into_iter().flat_map(|(_, reports)| reports).map(|report| report.id).collect();
        for report in reports::list(&store)
            .into_iter()
            .filter(|report| common.profiles.is_empty() || common.profiles.contains(&report.profile))
        {
            let state = if waiting.contains(&report.id) { "waiting" } else { "closed" };
            all.push((store.clone(), state, report));
        }
    }
    all.sort_by_key(|(_, _, report)| report.time);
    if let Some(id) = id {
        all = vec![super::pick(all, id, |(_, _, report)| &report.id, "iris-setup reports")?];
    }
    if dismiss {
        prompt::require_mandate(common)?;
        for (store, state, report) in all.iter_mut().filter(|(_, state, _)| *state == "waiting") {
            output.changed = true;
            if !common.dry_run && handoff::withdraw(store, &report.session).is_some() {
                *state = "closed";
            }
        }
    }
    let described = all.iter().map(|(store, state, report)| {
        json!({"id": report.id, "time": report.time, "kind": report.kind, "profile": report.profile, "session": report.session,
               "state": state, "path": report.path(store), "text": report.text})
    });
    output.extend("reports", described);
    let row = |(_, state, report): &(_, &str, reports::Report)| {
        vec![
            report.id.clone(),
            report.kind.to_string(),
            t!(&format!("state-{state}")),
            report.profile.clone(),
            crate::text::clip(&report.text, 200),
        ]
    };
    match &all[..] {
        _ if output.json => {}
        [] => output.line(&t!("no-reports")),
        [(store, _, report)] if id.is_some() => output.line(&format!(
            "{}\n{} {}\n\n{}",
            report.path(store).display(),
            super::time(report.time),
            report.session,
            report.text
        )),
        _ => output.table(&all.iter().map(row).collect::<Vec<_>>()),
    }
    Ok(true)
}
