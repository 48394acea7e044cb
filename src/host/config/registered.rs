//! The entries in one site's config, and the checks on them that are the same for every host.

use std::path::PathBuf;

use serde_json::Value;

use super::registrar::Registration;
use super::survey::{DUPLICATE, ENTRIES, EVENT, GateHook, MATCHER, PATH, SiteView};
use crate::edit::Document;
use crate::error::Result;
use crate::finding::{Finding, Status};
use crate::host::installation::Installation;
use crate::host::spec::{HookSpec, HostSpec};
use crate::i18n::{Notice, notice};
use crate::receipt::Role;
use crate::site::Site;

/// Stand for the tools that a later version or a plugin adds.
const UNKNOWN_TOOLS: [&str; 2] = ["SomeNewTool", "some_new_tool"];

pub struct Registered {
    spec: &'static HostSpec,
    pub site: Site,
    pub path: PathBuf,
    pub config: Document,
    pub entries: Vec<Registration>,
    /// The command that repairs this site.
    pub fix: String,
}

impl Registered {
    pub fn read(installation: &Installation, site: &Site, path: PathBuf) -> Result<Registered> {
        let spec = installation.spec;
        let config = spec.registrar.read(&path)?;
        let entries = spec.registrar.entries(&config, &installation.env);
        let fix = if spec.abilities.has_profiles {
            installation.command_line(&format!("doctor --fix -p {site}"))
        } else {
            installation.command_line("doctor --fix")
        };
        Ok(Registered {
            spec,
            site: site.clone(),
            path,
            config,
            entries,
            fix,
        })
    }

    pub fn has_ours(&self) -> bool {
        self.entries.iter().any(Registration::is_ours)
    }

    /// The entries that run a hook at its event.
    pub fn copies_of(&self, hook: &HookSpec) -> impl Iterator<Item = &Registration> {
        self.entries.iter().filter(|entry| hook.is_run_by(entry))
    }

    pub fn entry_of(&self, hook: &HookSpec) -> Option<&Registration> {
        self.copies_of(hook).next()
    }

    pub fn place_of(&self, entry: &Registration) -> String {
        self.place_of_key(&entry.keys())
    }

    pub fn place_of_key(&self, key: &[&str]) -> String {
        format!("{}:{}", self.path.display(), self.config.line(key))
    }

    pub fn missing(&self, event: &str) -> Notice {
        notice!("entry-missing", event, path = self.path, command = self.fix)
    }

    /// Each wanted hook is registered, once, by absolute path, for the tools that it must see.
    pub fn check(&self, wanted: &[(&HookSpec, Value)]) -> Vec<Finding> {
        if !self.has_ours() {
            return vec![ENTRIES.fail(self.missing("hooks"))];
        }
        let problem = |(hook, item): &(&HookSpec, Value)| {
            let finding = match self.entry_of(hook) {
                None => self.absence(hook),
                Some(entry) if entry.script.is_relative() => {
                    let (word, place) = (&entry.script, self.place_of(entry));
                    PATH.fail(notice!("path-ours", word, place, command = self.fix))
                }
                Some(entry) => self.flaw(hook, entry, item)?,
            };
            Some(finding.about(hook.event))
        };
        ENTRIES.ok_unless(wanted.iter().filter_map(problem))
    }

    fn absence(&self, hook: &HookSpec) -> Finding {
        let is_stray = |entry: &&Registration| entry.hook.as_deref() == Some(hook.name);
        let Some(stray) = self.entries.iter().find(is_stray) else {
            return ENTRIES.fail(self.missing(hook.event));
        };
        let (event, meant, place) = (&stray.event, hook.event, self.place_of(stray));
        // Any other name may be an event of the host's.
        EVENT.fail(if event.eq_ignore_ascii_case(meant) {
            notice!("event-misspelt", event, meant, place)
        } else {
            notice!("event-other", event, meant, place, command = self.fix)
        })
    }

    /// What keeps the entry that does a hook's job from doing it for every call, once.
    pub fn weakness(&self, hook: &HookSpec, entry: &Registration) -> Option<Finding> {
        let (registrar, tools) = (self.spec.registrar, self.spec.tools);
        let (place, command) = (|| self.place_of(entry), &self.fix);
        let sees = |tool: &&str| registrar.fires_for(entry, tool);
        let mut missed = Vec::from_iter(tools.samples());
        missed.retain(|tool| hook.sees_tool_calls() && !sees(tool));
        if !missed.is_empty() {
            let status = Status::fail_if(missed.contains(&tools.shell()));
            let (matcher, tools) = (&entry.matcher, missed.join(", "));
            let notice = notice!("matcher-misses", matcher, tools, place = place(), command);
            return Some(MATCHER.finding(status, notice));
        }
        let is_set = |key: &&&str| !matches!(entry.value[key], Value::Null | Value::Bool(false));
        if hook.is_gate() {
            if let Some(key) = registrar.weakening_keys().iter().find(is_set) {
                let notice = notice!("entry-weakened", key, place = place(), command);
                return Some(ENTRIES.fail(notice));
            }
            if !UNKNOWN_TOOLS.iter().all(sees) {
                let notice = notice!("matcher-misses-unknown", place = place(), command);
                return Some(MATCHER.warn(notice));
            }
        }
        let count = self.copies_of(hook).count();
        (count > 1)
            .then(|| DUPLICATE.warn(notice!("entry-duplicate", count, place = place(), command)))
    }

    /// The gravest difference between an entry of ours and `item`, which is what we would write.
    pub fn flaw(&self, hook: &HookSpec, entry: &Registration, item: &Value) -> Option<Finding> {
        let weakness = self.weakness(hook, entry);
        if weakness.as_ref().is_some_and(Finding::failed) {
            return weakness;
        }
        let fails_open = self.fails_open(entry).filter(|_| hook.is_gate());
        (fails_open.or(weakness)).or_else(|| self.difference(entry, item))
    }

    fn fails_open(&self, entry: &Registration) -> Option<Finding> {
        let setting = self.spec.registrar.fail_closed_setting();
        let (key, value) = setting.filter(|(key, value)| entry.value[key] != *value)?;
        // A host that asks for consent may ask again for an entry that has changed.
        let mut command = self.fix.clone();
        if self.spec.takes("--accept-hooks") {
            command += " --accept-hooks";
        }
        let (place, setting) = (self.place_of(entry), format!("\"{key}\": {value}"));
        Some(ENTRIES.fail(notice!("entry-fails-open", place, setting, command)))
    }

    fn difference(&self, entry: &Registration, item: &Value) -> Option<Finding> {
        if self.spec.registrar.is_as_wanted(entry, item) {
            return None;
        }
        let place = self.place_of(entry);
        Some(ENTRIES.warn(notice!("entry-differs", place, command = self.fix)))
    }

    /// What the doctor needs in order to go on, for a site that has our own entries alone.
    pub fn view(&self) -> SiteView {
        let hooks = self.spec.hooks.iter().copied();
        let runnable = |hook| self.copies_of(hook).filter(|it| it.script.is_absolute());
        let gate = hooks.clone().find(|hook| hook.is_gate());
        let gate = gate.and_then(|hook| runnable(hook).next());
        SiteView {
            site: self.site.clone(),
            role: Role::Protected,
            gate: gate.map(GateHook::of),
            entries: hooks.clone().flat_map(runnable).cloned().collect(),
            watched: hooks.collect(),
        }
    }
}
