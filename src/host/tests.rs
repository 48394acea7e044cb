//! A made-up host with only a gate: all that such a host has to write.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::config::registrar::{Registrar, Registration};
use super::config::wanted::Request;
use super::installation::Installation;
use super::spec::{Abilities, HookKind, HookSpec, HostSpec, UnhookedFiles};
use super::traits::Host;
use super::wire::codec::Wire;
use super::wire::event::{Caller, HookEvent};
use super::wire::reply::{GateAnswer, Reply, Response};
use super::wire::tools::{Does, ToolSpec, Tools, unreadable};
use crate::edit::Document;
use crate::error::Result;
use crate::gate::Layout;
use crate::install::{self, Goal, Job};
use crate::receipt::Receipt;
use crate::site::Site;
use crate::sys::env::Environment;

const GATE: HookSpec = HookSpec::new("gate", "before", HookKind::Gate);

static SPEC: HostSpec = HostSpec {
    id: "tiny",
    title: "Tiny",
    lowest_version: "1.0.0",
    layout: &Layout {
        directory: ".tiny",
        program: "tiny",
        ..Layout::EMPTY
    },
    registrar: &Programs,
    hooks: &[&GATE],
    tools: Tools(&[ToolSpec::new("sh", Does::Shell("line"))]),
    abilities: Abilities::NONE,
    options: &[],
    own_keys: &[],
    unhooked_files: UnhookedFiles::NONE,
    session_variable: "TINY",
    shell_variable: "TINY_SHELL",
    auditor_variables: &[],
};

/// Each entry is a program's path.
struct Programs;

impl Registrar for Programs {
    fn entries(&self, config: &Document, _: &Environment) -> Vec<Registration> {
        let entry = |(index, value): (usize, &Value)| {
            let script = PathBuf::from(value.as_str().unwrap());
            Registration {
                event: GATE.event.into(),
                hook: script.ends_with("iris-setup").then(|| GATE.name.into()),
                position: vec!["hooks".into(), GATE.event.into(), index.to_string()],
                value: value.clone(),
                script,
                ..Registration::default()
            }
        };
        config
            .items(&["hooks", GATE.event])
            .iter()
            .enumerate()
            .map(entry)
            .collect()
    }
}

struct Tiny(Installation);

/// No hook is run here.
impl Wire for Tiny {
    fn decode(&self, _: &HookSpec, _: &[u8]) -> Result<(Caller, HookEvent)> {
        Err(unreadable("no payload is expected"))
    }

    fn encode(&self, _: &HookSpec, _: &Reply) -> Response {
        Response::default()
    }

    fn probe(&self, command: &str) -> Value {
        json!({"line": command})
    }

    fn verdict(&self, _: &str, _: Option<i32>) -> GateAnswer {
        GateAnswer::Noise
    }
}

impl Host for Tiny {
    fn installation(&self) -> &Installation {
        &self.0
    }

    fn config_path(&self, _: &Site) -> PathBuf {
        self.0.root.join("config.json")
    }

    fn entries(&self, _: &Site, _: &Request) -> Vec<(&'static HookSpec, Value)> {
        vec![(&GATE, json!(self.0.store.binary()))]
    }
}

#[test]
fn a_host_with_only_a_gate_is_installed_examined_and_removed_by_shared_code() {
    let home = tempfile::tempdir().unwrap();
    let env = Environment::in_home(home.path());
    let host: &dyn Host = &Tiny(Installation::new(&SPEC, &env, home.path().to_owned()));
    let config = home.path().join("config.json");
    let theirs = "{\"hooks\": {\"before\": [ \"/theirs\" ]}}";
    std::fs::write(&config, theirs).unwrap();
    let apply = |plan: &dyn Fn() -> Result<install::Plan>| {
        install::apply(&[host], &|| Ok(vec![plan()?]), &|_, _| {}).unwrap()
    };
    let problems = || {
        let receipt = &Receipt::load(host.store()).unwrap();
        let request = Request {
            sites: &[],
            policy: &Default::default(),
            receipt,
            presence: &host.presence(receipt),
        };
        let findings = host.survey(&request).unwrap().findings.into_iter();
        Vec::from_iter(
            findings
                .filter(|found| found.status.is_problem())
                .map(|found| found.notice.id),
        )
    };
    let goal = Goal {
        sites: host.sites().unwrap(),
        ..Goal::default()
    };

    assert_eq!(problems(), ["not-installed"]);
    let jobs = [Job {
        host,
        goal: Some(goal),
    }];
    let converge = || Ok(install::converge(&jobs).unwrap().remove(0));
    apply(&converge);
    assert_eq!(problems(), [""; 0]);
    assert!(converge().unwrap().is_empty());
    apply(&|| install::remove(host, &[], true));
    assert_eq!(std::fs::read_to_string(&config).unwrap(), theirs);
    assert!(!host.store().installed.exists());
}

#[test]
fn each_of_several_skills_at_the_deepest_level_is_found() {
    let directory = tempfile::tempdir().unwrap();
    for skill in ["a/b/one", "a/b/two", "three", "three/nested"] {
        crate::sys::fs::write_private(&directory.path().join(skill).join("SKILL.md"), "").unwrap();
    }
    let found = super::auditing::inventory::directories_with(directory.path(), "SKILL.md").unwrap();
    assert_eq!(
        found,
        ["a/b/one", "a/b/two", "three"].map(|skill| directory.path().join(skill))
    );
}
