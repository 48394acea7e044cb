//! The doctor's checks that are particular to Codex.

use std::path::Path;

use serde_json::Value;

use super::layout::{HOOK_FEATURES, LAYOUT};
use super::listing::{self, Listing};
use super::spec::{Codex, GATE, SETTINGS_FILE, SHELL_INPUT, project_settings, read_settings};
use super::trust;
use crate::edit::Document;
use crate::error::Result;
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::registered::Registered;
use crate::host::registrar::Registration;
use crate::host::spec::HookSpec;
use crate::host::survey::{CONFIG, DISABLED, ENTRIES, Survey};
use crate::host::wanted::Request;
use crate::i18n::{Notice, notice};
use crate::text;

const TRUST: Check = Check::new("hook-trust", Repair::WithConsent);
const UNSEEN_INPUT: Check = Check::new("shell-input", Repair::Safe);
pub const CHECKS: &[&Check] = &[&TRUST, &UNSEEN_INPUT];

pub fn examine(
    codex: &Codex,
    request: &Request,
    registered: &Registered,
    wanted: &[(&HookSpec, Value)],
    survey: &mut Survey,
) {
    let site = &registered.site;
    let mut view = registered.view();
    let settings = match read_settings(&codex.settings_path()) {
        Ok(settings) => settings,
        Err(error) => return survey.add(site, [CONFIG.fail(error.notice)]),
    };
    let switches = switches(codex, &settings).unwrap_or_else(|error| vec![DISABLED.unknown(error)]);
    let listing = listing::ask(codex, request.presence, &registered.config.text());
    let ours = Vec::from_iter(
        wanted
            .iter()
            .filter_map(|(hook, _)| registered.entry_of(hook)),
    );
    // A switch that is found explains why Codex lists nothing.
    let told = listing.as_ref().ok().and_then(Option::as_ref);
    let told = told.filter(|_| !switches.iter().any(Finding::failed));
    if let Some(listing) = told
        && ours.iter().any(|entry| listing.find(entry).is_none())
    {
        return survey.add(site, [not_loaded(registered, listing)]);
    }
    let directory = &trust::spellings(codex)[0];
    let would_run = |entry: &Registration| match told.and_then(|listing| listing.find(entry)) {
        Some(listed) => listed.would_run(),
        None => trust::is_recorded(
            &settings,
            &trust::key(directory, entry),
            &trust::checksum(entry),
        ),
    };
    let untrusted = Vec::from_iter(
        ours.iter()
            .filter(|entry| !would_run(entry))
            .map(|entry| &*entry.event),
    );
    if untrusted.contains(&GATE.event) {
        view.gate = None;
    }

    survey.add(site, [CONFIG.ok()]);
    survey.add(site, entries(registered, wanted));
    survey.add(site, DISABLED.ok_unless(switches));
    let trust = match listing {
        _ if !untrusted.is_empty() => TRUST.fail(notice!(
            "trust-missing",
            events = untrusted.join(", "),
            path = codex.settings_path().display(),
            command = registered.fix
        )),
        Err(error) => TRUST.unknown(error),
        Ok(_) => TRUST.ok(),
    };
    survey.add(site, [trust, unseen_input(codex, request, &settings)]);
    survey.sites.push(view);
}

fn not_loaded(registered: &Registered, listing: &Listing) -> Finding {
    let warnings = listing
        .warnings
        .iter()
        .map(|warning| text::one_line(warning));
    let notice = notice!("codex-not-loaded", path = registered.path.display());
    CONFIG.fail(notice).with_evidence(warnings.collect())
}

fn entries(registered: &Registered, wanted: &[(&HookSpec, Value)]) -> Vec<Finding> {
    match registered.entry_of(&GATE) {
        Some(gate) if gate.value["onFailure"] != "block" => {
            let place = registered.place_of(gate);
            let command = format!("{} --accept-hooks", registered.fix);
            vec![ENTRIES.fail(notice!(
                "entry-fails-open",
                place = place,
                command = command
            ))]
        }
        _ => registered.check(wanted),
    }
}

/// The settings that turn hooks off. A project's count once the person trusts its folder.
fn switches(codex: &Codex, own: &Document) -> Result<Vec<Finding>> {
    let system = Path::new(LAYOUT.system_directories[0]);
    let requirements = system.join("requirements.toml");
    let required = read_settings(&requirements)?;
    let managed_only = ["allow_managed_hooks_only"];
    if required.get(&managed_only) == true {
        return Ok(vec![DISABLED.fail(switch(
            "hooks-switched-off",
            &requirements,
            &required,
            &managed_only,
        ))]);
    }
    let here = codex.0.env.directory()?;
    let is_trusted = here.ancestors().any(|project| {
        own.get(&["projects", &project.to_string_lossy(), "trust_level"]) == "trusted"
    });
    // The strongest first, each with whether it is in force.
    let mut layers = vec![(requirements, true)];
    layers.extend(
        project_settings(codex, here)
            .into_iter()
            .map(|path| (path, is_trusted)),
    );
    layers.extend([
        (codex.settings_path(), true),
        (system.join(SETTINGS_FILE), true),
    ]);
    let mut findings = Vec::new();
    for (path, is_in_force) in layers {
        let settings = read_settings(&path)?;
        let mut keys = HOOK_FEATURES.iter().map(|name| ["features", name]);
        let Some(key) = keys.find(|key| settings.get(key).is_boolean()) else {
            continue;
        };
        if settings.get(&key) == false {
            let id = if is_in_force {
                "hooks-switched-off"
            } else {
                "hooks-off-once-trusted"
            };
            findings.push(DISABLED.finding(
                Status::fail_if(is_in_force),
                switch(id, &path, &settings, &key),
            ));
        }
        if is_in_force {
            break;
        }
    }
    Ok(findings)
}

fn switch(id: &str, path: &Path, settings: &Document, key: &[&str]) -> Notice {
    notice!(
        id,
        path = path.display(),
        line = settings.line(key),
        key = key.join(".")
    )
}

fn unseen_input(codex: &Codex, request: &Request, settings: &Document) -> Finding {
    if settings.get(&SHELL_INPUT) == false {
        return UNSEEN_INPUT.ok();
    }
    let command = codex.0.command_line("install --enable lock-shell-input");
    let finding = UNSEEN_INPUT.warn(notice!("shell-input-open", command = command));
    // It changes what Codex can do, so a repair sets it only where the person has chosen it.
    if request.policy.setup.lock_shell_input {
        finding
    } else {
        finding.manual()
    }
}
