//! Settings and variables that turn hooks off, from any scope.

use std::path::Path;

use serde_json::Value;

use super::session::Session;
use crate::edit::{Document, Format};
use crate::error::Result;
use crate::finding::{Check, Finding, Repair};
use crate::host::claude::dependencies;
use crate::host::claude::layout::{LAYOUT, RESTRICTED, SHELL_PREFIX};
use crate::host::claude::scope::ScopeSite;
use crate::host::claude::spec::SPEC;
use crate::host::config::layers::Owner;
use crate::host::config::registrar::is_on;
use crate::host::config::survey::DISABLED;
use crate::i18n::{Notice, notice};
use crate::sys::fs;

pub const MANAGED_ONLY: Check = Check::new("managed-only", Repair::Manual);
/// They say where the binary is. Claude Code ignores them in a project's file.
const HOMES: [&str; 2] = ["HOME", "CLAUDE_CONFIG_DIR"];

/// A value, and the place that sets it.
struct Setting<'a> {
    key: String,
    value: Value,
    /// The file and the line. `None` for the shell's environment.
    place: Option<(&'a Path, usize)>,
}

impl<'a> Setting<'a> {
    fn in_file(path: &'a Path, settings: &Document, key: &[&str]) -> Option<Setting<'a>> {
        let value = settings.get(key);
        (!value.is_null()).then(|| Setting {
            key: key.join("."),
            value: value.clone(),
            place: Some((path, settings.line(key))),
        })
    }

    /// From the strongest of the files that count.
    fn in_session(
        session: &'a Session,
        key: &[&str],
        counts: impl Fn(Owner) -> bool,
    ) -> Option<Setting<'a>> {
        let strongest_first = session.loaded.iter().rev();
        strongest_first
            .filter(|layer| counts(layer.owner))
            .find_map(|layer| Setting::in_file(&layer.path, &layer.settings, key))
    }

    fn in_shell(session: &Session, name: &str) -> Option<Setting<'a>> {
        Some(Setting {
            key: name.into(),
            value: session.claude.installation.env.var(name)?.into(),
            place: None,
        })
    }

    fn is_on(&self) -> bool {
        is_on(&self.value)
    }

    /// The message `id`, or its wording for the shell.
    fn notice(&self, id: &str) -> Notice {
        match self.place {
            Some((path, line)) => notice!(id, key = self.key, path, line),
            None => notice!(format!("shell-{id}"), key = self.key, host = SPEC.title),
        }
    }
}

pub fn check(session: &Session) -> Vec<Finding> {
    let is_managed = session.is_for_managed_hooks();
    let mut problems = Vec::new();
    // Only managed settings can turn managed hooks off, and the administrator's switch spares those.
    let switches = LAYOUT.off_settings.iter();
    for switch in switches.filter(|it| !(is_managed && it.is_administrators)) {
        let needs_administrator = is_managed || switch.is_administrators;
        let counts = |owner| owner == Owner::Administrator || !needs_administrator;
        let setting = Setting::in_session(session, switch.key, counts);
        if let Some(setting) = setting.filter(Setting::is_on) {
            problems.push(match switch.is_administrators {
                true => MANAGED_ONLY.fail(setting.notice("managed-only")),
                false => DISABLED.fail(setting.notice("hooks-disabled")),
            });
        }
    }
    if !is_managed {
        problems.extend(variables(session).unwrap_or_else(|error| vec![DISABLED.unknown(error)]));
    }
    DISABLED.ok_unless(problems)
}

/// A variable in the settings outranks one in `.claude.json`, and that outranks the shell's.
fn variables(session: &Session) -> Result<Vec<Finding>> {
    let claude = session.claude;
    let state_path = dependencies::state_file(claude)?;
    let state = variables_in_state(&state_path)?;
    let in_force = |name: &str| {
        let key = ["env", name];
        Setting::in_session(session, &key, |owner| owner != Owner::Project)
            .or_else(|| Setting::in_file(&state_path, state.as_ref()?, &key))
            .or_else(|| Setting::in_shell(session, name))
    };
    let in_project =
        |name: &str| Setting::in_session(session, &["env", name], |owner| owner == Owner::Project);

    let mut findings = Vec::new();
    let names = LAYOUT.off_variables.iter();
    for name in names.filter(|it| ![RESTRICTED, SHELL_PREFIX].contains(it)) {
        if let Some(setting) = in_force(name).filter(Setting::is_on) {
            findings.push(DISABLED.fail(setting.notice("hooks-disabled")));
        } else if let Some(setting) = in_project(name).filter(Setting::is_on) {
            findings.push(DISABLED.warn(setting.notice("hooks-disabled-by-project")));
        }
    }
    if !matches!(session.site, ScopeSite::Exported(_))
        && let Some(setting) = Setting::in_shell(session, RESTRICTED).filter(Setting::is_on)
    {
        findings.push(DISABLED.fail(setting.notice("hooks-disabled")));
    }
    for name in HOMES {
        let usual = claude.installation.env.var(name).unwrap_or_default();
        let is_elsewhere = |setting: &Setting| {
            setting.value != usual && setting.value.as_str() != claude.config_directory.to_str()
        };
        if let Some(setting) = in_force(name).filter(is_elsewhere) {
            findings.push(DISABLED.fail(setting.notice("hooks-elsewhere")));
        }
    }
    if let Some(setting) = in_project(SHELL_PREFIX).or_else(|| in_force(SHELL_PREFIX))
        && setting.value != ""
    {
        findings.push(DISABLED.warn(setting.notice("hooks-wrapped")));
    }
    Ok(findings)
}

/// `.claude.json`, if it sets any of Claude Code's variables. It can run to megabytes.
fn variables_in_state(path: &Path) -> Result<Option<Document>> {
    let text = fs::read_lossily(path)?;
    if !text.contains("\"CLAUDE_CODE_") {
        return Ok(None);
    }
    // Claude Code takes nothing from one that does not parse.
    Ok(Document::parse(Format::Json, &text).ok())
}
