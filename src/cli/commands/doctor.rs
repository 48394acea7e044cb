//! `doctor`, with `--fix`, `--live` and `--explain`.

use serde_json::{Value, json};

use crate::cli::args::{Common, DoctorOptions};
use crate::cli::output::{AllWell, Output};
use crate::cli::{change, conclusion, findings, prompt, targets, unprotected};
use crate::doctor::{self, Diagnosis, Prover, Reference};
use crate::error::{Error, ErrorKind, Result};
use crate::finding::{Finding, Repair};
use crate::host::{Host, Target};
use crate::i18n::{notice, t};
use crate::install::Goal;
use crate::policy::{Scope, Setup};
use crate::site::Site;
use crate::sys::fs;
use crate::text;

pub fn run(common: &Common, options: &DoctorOptions, output: &mut Output) -> AllWell {
    if let Some(id) = &options.explain {
        return explain(id, output);
    }
    if options.fix {
        prompt::require_yes(common)?;
    }
    let reference = common.config.as_deref().map(Reference::read).transpose();
    let reference = reference.map_err(|error| error.of_kind(ErrorKind::Usage))?;
    let common = &match &reference {
        Some(reference) => aimed_by(&reference.policy.setup, common)?,
        None => common.clone(),
    };
    output.field("version", json!(env!("CARGO_PKG_VERSION")));
    let auditor = common.of_hosts.auditor.as_deref();
    let live: Option<Prover> = options.live.then_some(conclusion::prove);
    let mut targets = targets::present(common)?;
    let mut left_out = Vec::new();
    if common.is_for_several_hosts() {
        targets.extend(targets::left_out(common, &targets)?);
    } else if targets::named_host(common)?.is_none() {
        left_out = targets::left_out(common, &targets)?;
    }
    let mut all = Vec::new();
    for Target { host, sites } in &targets {
        let host = &**host;
        if options.fix {
            let diagnosis = doctor::examine(host, sites, auditor, None);
            repair(common, output, host, diagnosis)?;
        }
        let mut diagnosis = doctor::examine(host, sites, auditor, live);
        if let Some(reference) = &reference {
            diagnosis.findings.push(match common.of_hosts.scope {
                Some(Scope::Project) => reference.compare_with_project(host),
                _ => reference.compare_with_policy(host),
            });
        }
        output.extend("installations", [description(host, &diagnosis)]);
        if let Ok(workspace) = host.current_workspace() {
            output.detector = host.best_detector(&workspace);
        }
        findings::show(output, host, &diagnosis.findings, options.verbose);
        all.push((host, diagnosis.findings));
    }
    if options.fix {
        say_what_is_left(output, all.iter().flat_map(|(_, found)| found));
    }
    unprotected::name(output, &left_out);
    if targets::named_host(common)?.is_none() {
        unprotected::name_in_other_homes(output, &targets);
    }
    Ok(conclusion::conclude(common, output, &all, options.strict))
}

/// A file that names a host and a scope is about that installation, as it is for `install`.
fn aimed_by(setup: &Setup, common: &Common) -> Result<Common> {
    let mut common = common.clone();
    if common.hosts.is_empty() {
        common.hosts = Vec::from_iter(targets::hosts_meant(&common, setup)?);
    }
    if targets::named_host(&common)?.is_some_and(|host| host.spec.takes("--scope")) {
        let scope_alone = Setup {
            scope: setup.scope,
            ..Setup::default()
        };
        common.of_hosts = common.of_hosts.replaying(&scope_alone);
    }
    Ok(common)
}

/// What a fleet's inventory wants to know. A policy that cannot be read is among the findings.
fn description(host: &dyn Host, diagnosis: &Diagnosis) -> Value {
    let policy = host.store().policy();
    json!({
        "host": host.spec().id,
        "host_version": diagnosis.host_version,
        "installed_version": diagnosis.installed_version,
        "policy": policy.display().to_string(),
        "policy_sha256": fs::read(&policy).ok().flatten().map(text::sha256),
    })
}

/// Repairing is installing again, to the sites that have something that installing mends.
fn repair(
    common: &Common,
    output: &mut Output,
    host: &dyn Host,
    diagnosis: Diagnosis,
) -> Result<()> {
    let (mut mendable, mut obstacles) = (Vec::new(), Vec::new());
    for finding in &diagnosis.findings {
        if finding.status.is_problem() && finding.repair.is_automatic() {
            mendable.push(&finding.site);
        } else if finding.failed() && finding.repair == Repair::First {
            obstacles.push(&finding.site);
        }
    }
    if mendable.is_empty() || obstacles.contains(&&None) {
        return Ok(());
    }
    // A finding with no site is about all of them.
    let concerns = |sites: &[&Option<Site>], site: &Site| {
        sites
            .iter()
            .any(|own| own.as_ref().is_none_or(|own| own == site))
    };
    let mut goal = Goal {
        consent: common.accept_hooks,
        local_auditor: true,
        sites: diagnosis.protected,
        ..Goal::default()
    };
    goal.sites
        .retain(|site| concerns(&mendable, site) && !concerns(&obstacles, site));
    if let Some(name) = &common.of_hosts.auditor {
        goal.settings.push(("setup.auditor", Some(name.into())));
    }
    if change::converge(common, output, &[(host, goal)])?.remove(0)? {
        output.raw("");
    }
    Ok(())
}

fn say_what_is_left<'a>(output: &Output, findings: impl Iterator<Item = &'a Finding>) {
    let mut left: Vec<_> = findings
        .filter(|finding| finding.failed() && finding.repair != Repair::Safe)
        .map(|finding| (finding.id, finding.repair))
        .collect();
    left.dedup();
    for (id, repair) in left {
        let message = if repair.is_automatic() {
            "left-for-consent"
        } else {
            "left-for-you"
        };
        output.paragraph("", &t!(message, id));
    }
}

fn explain(id: &str, output: &mut Output) -> AllWell {
    let catalogue = doctor::catalogue();
    let mut checks = catalogue.clone();
    checks.retain(|check| id == "all" || check.id == id);
    if checks.is_empty() {
        let ids = || catalogue.iter().map(|check| check.id);
        let known = text::closest(id, ids())
            .map_or_else(|| ids().collect::<Vec<_>>().join(", "), str::to_owned);
        return Err(Error::usage(notice!("explain-unknown", id, known)));
    }
    if id == "all" {
        output.line(&t!("troubleshooting"));
    }
    for check in checks {
        let repair = t!(match check.repair {
            Repair::Safe => "repair-safe",
            Repair::WithConsent => "repair-consent",
            Repair::Manual | Repair::First => "repair-manual",
        });
        let lead = if id == "all" { "\n## " } else { "" };
        output.heading(&format!("{lead}{}", check.id));
        let about = check.text("about");
        let fix = check.text("fix");
        output.paragraph("", &format!("\n{about}\n\n{fix} {repair}"));
        let fields = json!({"id": check.id, "about": about, "fix": fix, "repair": repair});
        output.extend("checks", [fields]);
    }
    Ok(true)
}
