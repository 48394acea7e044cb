//! `doctor`, with `--fix`, `--live` and `--explain`.

use serde_json::json;

use crate::cli::args::{Common, Doctor};
use crate::cli::output::Output;
use crate::cli::targets::Target;
use crate::cli::{AllWell, change, findings, prompt, targets};
use crate::doctor::{self, Diagnosis};
use crate::error::{Error, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::i18n::{notice, t};
use crate::install::Goal;
use crate::text;

pub fn run(common: &Common, options: &Doctor, output: &mut Output) -> AllWell {
    if let Some(id) = &options.explain {
        return explain(id, output);
    }
    if options.fix {
        prompt::require_mandate(common)?;
    }
    let mut all = Vec::new();
    for target in targets::present(common)? {
        let host = &*target.host;
        let examine = || doctor::examine(host, &target.sites, common.auditor.as_deref());
        let mut diagnosis = examine();
        if options.fix && repair(common, output, &target, &diagnosis)? && !common.dry_run {
            diagnosis = examine();
        }
        for site in diagnosis.protected.iter().filter(|_| options.live) {
            let spinner =
                indicatif::ProgressBar::new_spinner().with_message(t!("live-running", site = text::printable(site)));
            spinner.enable_steady_tick(std::time::Duration::from_millis(100));
            diagnosis.findings.extend(doctor::live::prove(host, site));
            spinner.finish_and_clear();
        }
        output.detector = host.detector(&host.current_site());
        findings::show(output, host, &diagnosis.findings, options.verbose);
        all.extend(diagnosis.findings);
    }
    if options.fix {
        say_what_is_left(output, &all);
    }
    Ok(findings::conclude(output, &all, options.strict))
}

/// Repairing is installing again, to the sites that have something that installing mends.
fn repair(common: &Common, output: &mut Output, target: &Target, diagnosis: &Diagnosis) -> Result<bool> {
    let problems = || diagnosis.findings.iter().filter(|finding| finding.status <= Status::Warn);
    let mendable: Vec<_> = problems().filter(|finding| finding.repair != Repair::Manual).collect();
    let blocks_writing =
        |finding: &&Finding| finding.failed() && text::listed("config managed policy receipt", finding.id);
    let stuck: Vec<_> = problems().filter(blocks_writing).map(|finding| finding.site.as_str()).collect();
    if mendable.is_empty() || stuck.contains(&"") {
        return Ok(false);
    }
    let concerns = |site: &String| mendable.iter().any(|finding| finding.site == *site || finding.site.is_empty());
    let sites =
        diagnosis.protected.iter().filter(|site| concerns(site) && !stuck.contains(&site.as_str())).cloned().collect();
    let settings = Vec::from_iter(common.auditor.as_deref().map(|name| ("setup.auditor", Some(name.into()))));
    let goal = Goal { sites, consent: common.accept_hooks, local_auditor: true, settings, ..Goal::default() };
    let changed = change::converge(common, output, &*target.host, goal)?;
    output.raw("");
    Ok(changed)
}

fn say_what_is_left(output: &Output, findings: &[Finding]) {
    let mut left: Vec<_> = findings
        .iter()
        .filter(|finding| finding.failed() && finding.repair != Repair::Safe)
        .map(|finding| (finding.id, finding.repair))
        .collect();
    left.dedup();
    for (id, repair) in left {
        output.paragraph("", &t!(if repair == Repair::Manual { "left-for-you" } else { "left-for-consent" }, id = id));
    }
}

fn explain(id: &str, output: &mut Output) -> AllWell {
    let catalogue = doctor::catalogue();
    let checks: Vec<&Check> = catalogue.iter().copied().filter(|check| id == "all" || check.id == id).collect();
    if checks.is_empty() {
        let ids = || catalogue.iter().map(|check| check.id);
        let known = text::closest(id, ids()).map_or_else(|| ids().collect::<Vec<_>>().join(", "), str::to_owned);
        return Err(Error::usage(notice!("explain-unknown", id = id, known = known)));
    }
    if id == "all" {
        output.line(&t!("troubleshooting"));
    }
    for check in checks {
        let repair = t!(match check.repair {
            Repair::Safe => "repair-safe",
            Repair::WithConsent => "repair-consent",
            Repair::Manual => "repair-manual",
        });
        output.heading(&format!("{}{}", if id == "all" { "\n## " } else { "" }, check.id));
        output.paragraph("", &format!("\n{}\n\n{} {repair}", check.text("about"), check.text("fix")));
        output.extend(
            "checks",
            [json!({"id": check.id, "about": check.text("about"), "fix": check.text("fix"), "repair": repair})],
        );
    }
    Ok(true)
}
