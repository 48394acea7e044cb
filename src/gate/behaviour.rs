//! What an audit or a guard wants to know of a call that was allowed.

use serde::{Deserialize, Serialize};

use super::addresses::is_loopback;
use super::effect::{Effect, Located, Run};
use super::layout::after_subcommand;
use super::paths::Place;
use super::startup;
use super::surroundings::Surroundings;
use crate::catalogue::programs;
use crate::gate::marks::Marked;
use crate::sensitive::Detector;

/// What is worth remembering about a call that was allowed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Behaviour {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reads_secret: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connects_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes_secret_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persists_through: Option<String>,
    /// A secret goes to the call's output.
    #[serde(skip)]
    pub prints_secret: bool,
    /// Undo may have kept something before it.
    #[serde(skip)]
    pub risks_files: bool,
}

impl Behaviour {
    pub fn of(effects: &[Located], surroundings: &Surroundings) -> Behaviour {
        let mut behaviour = Behaviour::default();
        let note = |field: &mut Option<String>, text: &Marked| {
            field.get_or_insert_with(|| surroundings.detector.excerpt(&text.shown(), 200));
        };
        let is_persons = |it: &&Located| it.script.as_ref().is_some_and(|script| script.is_persons);
        for located in effects.iter().filter(|it| !is_persons(it)) {
            // A call to this machine must not hide a later one to another.
            if let Effect::Connect { .. } | Effect::Outbound { .. } = located.effect {
                behaviour.connects_to.take_if(|host| is_loopback(host));
            }
            match &located.effect {
                Effect::ReadSecret { name } => note(&mut behaviour.reads_secret, name),
                Effect::Connect { via, host } if host.is_empty() => {
                    note(&mut behaviour.connects_to, via)
                }
                Effect::Connect { host, .. } => note(&mut behaviour.connects_to, host),
                Effect::Outbound { tool, .. } => note(&mut behaviour.connects_to, tool),
                Effect::Run(run) if schedules(run, surroundings) => {
                    note(&mut behaviour.persists_through, &run.program)
                }
                Effect::Change { place, change } => {
                    let Some(content) = change.content() else {
                        continue;
                    };
                    if behaviour.writes_secret_to.is_none()
                        && misplaces_secret(place, content, &surroundings.detector)
                    {
                        note(&mut behaviour.writes_secret_to, &place.path);
                    }
                    if startup::runs_later(place) {
                        note(&mut behaviour.persists_through, &place.path);
                    }
                }
                _ => {}
            }
        }
        behaviour
    }
}

fn misplaces_secret(place: &Place, content: &str, detector: &Detector) -> bool {
    !place.name().contains(".env")
        && !place.path.starts_with("/dev/")
        && detector.finds_certain_secret(content)
}

fn schedules(run: &Run, surroundings: &Surroundings) -> bool {
    match surroundings.host_run_by(&run.program) {
        Some(host) => {
            after_subcommand(host.persisting, &run.parse(host.valued_options).operands).is_some()
        }
        None => programs::named(&run.program).is_some_and(|it| it.program.persists(&run.args)),
    }
}
