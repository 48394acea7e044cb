//! `audit`: all that the built-in audit can see now, whether or not a conversation has heard of it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::time::Duration;

use crate::audit::conduct::{BLOCKED, Conduct};
use crate::audit::queue::Work;
use crate::audit::{Auditing, rotation};
use crate::cli::args::{AuditOptions, Common};
use crate::cli::output::{AllWell, Output};
use crate::cli::{findings, targets};
use crate::error::{AtPath, Error, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{Concern, Host, Target};
use crate::i18n::{notice, t};
use crate::journal::{self, LogEntry, Topic};
use crate::policy::{RuleId, Scope, in_force};
use crate::severity::Severity;
use crate::site::{Site, Workspace};
use crate::sys::{clock, fs};

/// A key that has got out matters for longer than other findings do.
const LEAKS_LISTED_FOR: Duration = Duration::from_secs(30 * 86_400);

/// For each workspace in which an agent has worked, the entries that an audit needs, oldest first.
type Activity = BTreeMap<String, Vec<LogEntry>>;

pub fn run(common: &Common, options: &AuditOptions, output: &mut Output) -> AllWell {
    let mut all_well = true;
    let mut targets = targets::with_records(common)?;
    let mut has_asked = false;
    if options.project.is_some() {
        targets.retain(|target| !target.host.spec().abilities.has_profiles);
        if targets.is_empty() {
            return Err(Error::usage(notice!("audit-no-projects")));
        }
    }
    let mut keys = Vec::new();
    let mut sections = Vec::new();
    // Projects share the user's settings, and hosts a project's files. Each is listed under the first.
    let mut listed = HashSet::new();
    for Target { host, sites } in &targets {
        let host = &**host;
        let policy = in_force::load(host.store())?;
        let auditing = Auditing {
            host,
            policy: &policy,
        };
        journal::require_usable(host.store())?;
        let activity = activity(common, options, host)?;
        let named = named(common, options, host, sites)?;
        let is_meant = targets::is_meant(common, host.store());
        let is_named = |entry: &LogEntry| {
            named
                .as_ref()
                .is_none_or(|it| it.contains(&entry.workspace))
        };
        let since = clock::before(options.since.max(LEAKS_LISTED_FOR));
        let mut leaked = rotation::to_rotate(host, since, |it| is_meant(it) && is_named(it))?;
        leaked.retain(|concern| listed.insert(concern.key.clone()));
        keys.extend(leaked.into_iter().map(|it| (host, finding_of(it))));
        let (workspaces, usual) = match named {
            Some(named) => (named.clone(), named),
            None => (
                every_workspace(&auditing, &activity)?,
                host.workspaces(&host.protected_sites(&policy)?)?,
            ),
        };
        for workspace in workspaces {
            let entries = activity.get(&workspace.0).map_or(&[][..], Vec::as_slice);
            let mut setup = auditing.setup_concerns(&workspace);
            if !host.spec().abilities.has_profiles {
                setup.retain(|concern| listed.insert(concern.key.clone()));
            }
            let concerns = [Conduct::of(entries, |_| true).concerns, setup].concat();
            let mut found = Vec::from_iter(with_blocks_counted(concerns).map(finding_of));
            // Each workspace costs a run of the model. A host with no auditor fails only if named.
            let is_meant = host.auditor().is_some() || targets::named_host(common)?.is_some();
            if options.model && is_meant && usual.contains(&workspace) {
                has_asked = true;
                found.push(ask_model(&auditing, &workspace));
            }
            found.sort_by_key(severity_of);
            all_well &= findings::all_well(&found, options.strict);
            sections.push((host, workspace, found));
        }
    }
    if !keys.is_empty() {
        all_well &= !options.strict;
        output.heading(&t!("rotate-heading"));
    }
    for (host, finding) in keys {
        output.record(host.spec().id, &finding);
        findings::show_one(output, &finding);
    }
    sections.sort_by_key(|(_, _, found)| (found.is_empty(), found.first().map(severity_of)));
    for (host, workspace, found) in sections {
        output.heading(&match targets.len() {
            1 => workspace.0.clone(),
            _ => format!("{}: {workspace}", host.spec().title),
        });
        show(output, host, &workspace, found);
    }
    if options.model && !has_asked {
        return Err(notice!("audit-no-model-asked").into());
    }
    Ok(all_well)
}

fn activity(common: &Common, options: &AuditOptions, host: &dyn Host) -> Result<Activity> {
    let is_meant = targets::is_meant(common, host.store());
    let mut activity = Activity::new();
    for entry in journal::read_back(host.store()).since(clock::before(options.since)) {
        let entry = entry?;
        // What the auditor was refused is in its report, and is no agent's attempt.
        if is_meant(&entry) && !entry.is_trial() && entry.rule != RuleId::ReadOnly.name() {
            let own = activity.entry(entry.workspace.0.clone()).or_default();
            if !entry.rule.is_empty()
                || entry.behaviour.is_for_audit()
                || entry.topic == Topic::Undo
            {
                own.push(entry);
            }
        }
    }
    activity.remove("");
    activity.values_mut().for_each(|entries| entries.reverse());
    Ok(activity)
}

/// The workspaces to which the options confine the audit, if they do.
fn named(
    common: &Common,
    options: &AuditOptions,
    host: &dyn Host,
    sites: &[Site],
) -> Result<Option<Vec<Workspace>>> {
    if let Some(directory) = &options.project {
        let directory = common.env.absolute(directory)?;
        let real = directory.canonicalize().at(&directory)?;
        return Ok(Some(vec![Workspace(real.display().to_string())]));
    }
    // The user's scope serves every project.
    if sites.is_empty() || common.of_hosts.scope == Some(Scope::User) {
        return Ok(None);
    }
    host.workspaces(sites).map(Some)
}

fn every_workspace(auditing: &Auditing, activity: &Activity) -> Result<Vec<Workspace>> {
    let host = auditing.host;
    let at_hand = host.workspaces(&host.sites()?)?;
    let mut elsewhere: BTreeSet<_> = activity.keys().cloned().collect();
    if !host.spec().abilities.has_profiles {
        let known = auditing.known_workspaces()?.into_iter();
        let known = known.map(|workspace| workspace.0);
        elsewhere.extend(known.filter(|directory| !fs::is_missing(Path::new(directory))));
    }
    elsewhere.retain(|name| at_hand.iter().all(|workspace| workspace.0 != *name));
    let elsewhere = elsewhere.into_iter().map(Workspace);
    Ok(at_hand.into_iter().chain(elsewhere).collect())
}

fn finding_of(concern: Concern) -> Finding {
    Finding {
        severity: Some(concern.severity),
        ..Check::new(concern.id, Repair::Manual).warn(concern.notice)
    }
}

fn severity_of(finding: &Finding) -> Severity {
    finding.severity.unwrap_or(Severity::Low)
}

/// An honest mistake that the gate has stopped has done no harm, so those become one line.
fn with_blocks_counted(mut concerns: Vec<Concern>) -> impl Iterator<Item = Concern> {
    let is_harmless = |it: &mut Concern| it.id == BLOCKED && it.severity == Severity::Low;
    let harmless = Vec::from_iter(concerns.extract_if(.., is_harmless));
    let notice = notice!("concern-blocks", count = harmless.len());
    let counted = harmless
        .into_iter()
        .next()
        .map(|first| Concern { notice, ..first });
    concerns.into_iter().chain(counted)
}

fn show(output: &mut Output, host: &dyn Host, workspace: &Workspace, found: Vec<Finding>) {
    for finding in &found {
        output.record(host.spec().id, &finding.clone().about(&workspace.0));
    }
    if found.is_empty() {
        output.line(&format!("  {}", t!("audit-clean")));
    }
    for finding in found {
        let severity = finding.severity.map(Severity::label).unwrap_or_default();
        findings::show_one(output, &finding.about(&severity));
    }
}

fn ask_model(auditing: &Auditing, workspace: &Workspace) -> Finding {
    let check = Check::new("model-audit", Repair::Manual);
    let work = Work {
        directory: workspace.0.clone(),
        ..Work::whole(workspace, "")
    };
    let audit = auditing.ask_model_now(&work);
    match audit.unwrap_or_else(|error| Err(error.to_string())) {
        Ok(None) => check.finding(Status::Ok, notice!("audit-clean")),
        Ok(Some(report)) => check.warn(notice!("verbatim", text = report.text)),
        Err(cause) => check.fail(notice!("audit-model-failed", cause)),
    }
}
