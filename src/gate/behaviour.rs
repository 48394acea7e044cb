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
    /// The first path that it deletes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletes: Option<String>,
    /// The first command that installs something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub installs: Option<String>,
    /// The first command that pushes or publishes something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publishes: Option<String>,
    /// A secret goes to the call's output.
    #[serde(skip)]
    pub prints_secret: bool,
    /// Undo may have kept something before it.
    #[serde(skip)]
    pub risks_files: bool,
}

impl Behaviour {
    /// What is deleted, installed or published is only for the log.
    pub fn is_for_audit(&self) -> bool {
        let fields = [
            &self.reads_secret,
            &self.connects_to,
            &self.writes_secret_to,
            &self.persists_through,
        ];
        fields.iter().any(|field| field.is_some())
    }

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
                // The operands of `gh` are no addresses.
                Effect::Connect { via, host } if host.is_empty() || via == "gh" => {
                    note(&mut behaviour.connects_to, via)
                }
                Effect::Connect { host, .. } => note(&mut behaviour.connects_to, host),
                Effect::Outbound { tool, .. } => note(&mut behaviour.connects_to, tool),
                Effect::Run(run) if schedules(run, surroundings) => {
                    note(&mut behaviour.persists_through, &run.program)
                }
                Effect::Run(run) if installs(run) => note(&mut behaviour.installs, &command(run)),
                Effect::Run(run) if publishes(run) => note(&mut behaviour.publishes, &command(run)),
                Effect::Delete { place, .. } => note(&mut behaviour.deletes, &place.path),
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

fn command(run: &Run) -> Marked {
    let words = std::iter::once(run.program.as_str()).chain(run.words());
    Marked::new(Vec::from_iter(words).join(" "))
}

/// As `git push`, `npm publish` and `twine upload` do.
fn publishes(run: &Run) -> bool {
    let operands = run.parse(&["-C", "-c"]).operands;
    let only_looks = programs::named(&run.program).is_some_and(|entry| entry.only_looks);
    matches!(operands[..], ["push" | "publish" | "upload" | "deploy", ..])
        && (&run.program == "git" || !only_looks)
        && !run.words().any(|word| word == "--dry-run")
}

/// Nearly every package manager says `install`, as in `uv pip install`. A few have another word.
fn installs(run: &Run) -> bool {
    let operands = run.parse(&[]).operands;
    match (run.program.as_str(), &operands[..]) {
        (
            "npm" | "pnpm" | "yarn" | "bun" | "cargo" | "uv" | "poetry" | "apk",
            ["add" | "i" | "ci", ..],
        )
        | ("go", ["get", ..])
        | ("composer", ["require", ..]) => true,
        (program, ["install", ..] | [_, "install", ..]) => programs::named(program)
            .is_none_or(|entry| !entry.only_looks && program != "git" && program != "grep"),
        _ => false,
    }
}

fn schedules(run: &Run, surroundings: &Surroundings) -> bool {
    match surroundings.host_run_by(&run.program) {
        Some(host) => {
            after_subcommand(host.persisting, &run.parse(host.valued_options).operands).is_some()
        }
        None => programs::named(&run.program).is_some_and(|it| it.program.persists(&run.args)),
    }
}
