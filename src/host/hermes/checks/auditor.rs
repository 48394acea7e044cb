//! The auditor can see this machine, knows its job, has a model, and does not audit itself.

use crate::finding::{Check, Finding, Repair};
use crate::host::hermes::auditor;
use crate::host::hermes::examined::Examined;
use crate::host::hermes::hooks::AUDIT;
use crate::host::hermes::profile::{ForeignBackend, Hermes};
use crate::i18n::notice;

pub const BACKEND: Check = Check::new("auditor-backend", Repair::Safe);
pub const SKILL: Check = Check::new("auditor-skill", Repair::Safe);
pub const RECURSION: Check = Check::new("auditor-recursion", Repair::Safe);
pub const MODEL: Check = Check::new("auditor-model", Repair::Manual);

pub fn check_exists(hermes: &Hermes, name: &str, renamed: Option<String>) -> Option<Finding> {
    if hermes.profile(name).directory.is_dir() {
        return None;
    }
    if let Some(now) = renamed {
        let command = hermes.installation.command_line("install");
        let notice = notice!("auditor-renamed", auditor = name, now, command);
        return Some(SKILL.fail(notice).manual());
    }
    let command = hermes
        .installation
        .command_line("doctor --fix --accept-hooks");
    Some(SKILL.fail(notice!("auditor-missing", auditor = name, command)))
}

pub fn check(examined: &Examined) -> Vec<Finding> {
    let command = examined.command_line("doctor --fix");
    let backend = match examined.profile.foreign_backend() {
        Ok(None) => BACKEND.ok(),
        Ok(Some(ForeignBackend { name, place })) => {
            BACKEND.fail(notice!("auditor-backend", backend = name, place, command))
        }
        Err(error) => BACKEND.unknown(error),
    };
    let skill = match auditor::has_skill(&examined.profile) {
        Ok(true) => SKILL.ok(),
        Ok(false) => SKILL.fail(notice!("auditor-skill", command)),
        Err(error) => SKILL.unknown(error),
    };
    let recursion = match examined.registered.entry_of(AUDIT.hook) {
        None => RECURSION.ok(),
        Some(entry) => {
            let place = examined.registered.place_of(entry);
            RECURSION.fail(notice!("auditor-recursion", place, command))
        }
    };
    let mut findings = vec![backend, skill, recursion];
    if examined.request.policy.audit.model != Some(false) {
        findings.push(check_model(examined));
    }
    findings
}

fn check_model(examined: &Examined) -> Finding {
    if examined.profile.has_model() {
        return MODEL.ok();
    }
    let mut protected = examined.request.receipt.protected();
    let command = match protected.find(|site| examined.hermes.profile(&site.0).has_model()) {
        Some(donor) => {
            examined.command_line(&format!("install -p {donor} --auditor-model-from {donor}"))
        }
        None => format!("hermes -p {} model", examined.profile.name),
    };
    MODEL.warn(notice!("auditor-model", command))
}
