//! The auditor can see this machine, knows its job, has a model, and does not audit itself.

use super::Subject;
use crate::finding::{Check, Finding, Repair};
use crate::host::Host;
use crate::host::hermes::entries::AUDIT;
use crate::host::hermes::{Hermes, auditor};
use crate::i18n::notice;

pub const BACKEND: Check = Check::new("auditor-backend", Repair::Safe);
pub const SKILL: Check = Check::new("auditor-skill", Repair::Safe);
pub const RECURSION: Check = Check::new("auditor-recursion", Repair::Safe);
pub const MODEL: Check = Check::new("auditor-model", Repair::Manual);

pub fn check_exists(hermes: &Hermes, name: &str) -> Option<Finding> {
    let command = format!("iris-setup doctor --fix --accept-hooks{}", hermes.flags());
    (!hermes.profile(name).directory.is_dir())
        .then(|| SKILL.fail(name, notice!("auditor-missing", auditor = name, command = command)))
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let (site, command) = (subject.name(), format!("iris-setup doctor --fix{}", subject.hermes.flags()));
    let elsewhere = subject.profile.backend().filter(|(backend, _)| backend != "local");
    let backend = elsewhere.map(|(backend, place)| {
        BACKEND.fail(site, notice!("auditor-backend", backend = backend, place = place, command = command))
    });
    let skill = auditor::skill_directory(&subject.profile)
        .is_none()
        .then(|| SKILL.fail(site, notice!("auditor-skill", command = command)));
    let own_audit = subject.entries.iter().find(|entry| entry.is(&AUDIT));
    let recursion = own_audit.map(|entry| {
        RECURSION.fail(site, notice!("auditor-recursion", place = subject.place_of(entry), command = command))
    });
    let mut findings =
        [BACKEND.ok_unless(site, backend), SKILL.ok_unless(site, skill), RECURSION.ok_unless(site, recursion)].concat();
    if subject.policy.audit.model != Some(false) {
        let donor = subject.receipt.protected().find(|name| subject.hermes.has_model(name));
        let command = match donor {
            Some(name) => format!("iris-setup install -p {name} --auditor-model-from {name}{}", subject.hermes.flags()),
            None => format!("hermes -p {site} model"),
        };
        let missing =
            (!subject.hermes.has_model(site)).then(|| MODEL.warn(site, notice!("auditor-model", command = command)));
        findings.extend(MODEL.ok_unless(site, missing));
    }
    findings
}
