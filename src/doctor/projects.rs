//! The `.iris.toml` files that have a say in the current directory.

use std::path::Path;

use super::examination::Examination;
use super::policy::DEAD_ENTRY;
use crate::error::Result;
use crate::finding::{Check, Finding, Repair, Status};
use crate::gate;
use crate::host::{Caller, Host, registry};
use crate::i18n::notice;
use crate::policy::project::{FILE_NAME, ProjectFile};
use crate::policy::{Gate, dead, listing};

pub const PROJECT_RULES: Check = Check::new("project-rules", Repair::Manual);

pub fn check(examination: &Examination) -> Vec<Finding> {
    let own = &examination.policy.gate;
    match files(examination.host) {
        Ok(files) => files.iter().flat_map(|file| examine(file, own)).collect(),
        Err(error) => vec![PROJECT_RULES.unknown(error)],
    }
}

/// Found as the gate finds them, the outermost first.
fn files(host: &dyn Host) -> Result<Vec<ProjectFile>> {
    let installation = host.installation();
    let caller = Caller {
        cwd: installation.env.directory()?.display().to_string(),
        ..Caller::default()
    };
    let surroundings = registry::surroundings(installation, &caller, Default::default());
    let load = |path: &Path| ProjectFile::load(host.store(), path);
    let projects = gate::projects_around(&surroundings, &load);
    Ok(projects.into_iter().map(|project| project.file).collect())
}

fn examine(file: &ProjectFile, own: &Gate) -> Vec<Finding> {
    let path = file.path.display();
    let mistakes = file.mistakes.iter().cloned();
    let mut findings = Vec::from_iter(mistakes.map(|notice| PROJECT_RULES.fail(notice)));
    if let Some(keys) = file.ignored_keys(own) {
        findings.push(PROJECT_RULES.warn(notice!("project-ignored", path, keys)));
    }
    let added = file.additions.over(own);
    let dead = dead::entries(&added).into_iter();
    findings.extend(dead.map(|notice| DEAD_ENTRY.warn(notice).about(FILE_NAME)));
    let mut rules = listing::rules(&added, own);
    if file.additions.enforces {
        rules.insert(0, "mode: enforce".into());
    }
    let notice = if rules.is_empty() {
        notice!("rules-none", path)
    } else {
        notice!("rules-from", path)
    };
    let listed = PROJECT_RULES.finding(Status::Ok, notice);
    findings.push(listed.with_evidence(rules));
    findings
}
