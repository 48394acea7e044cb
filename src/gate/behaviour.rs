//! What an audit or a guard wants to know of a call that was allowed.

use serde::{Deserialize, Serialize};

use super::effect::{Effect, Located, Run};
use super::layout::after_subcommand;
use super::surroundings::Surroundings;
use super::{marks, paths};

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
}

impl Behaviour {
    pub fn of(effects: &[Located], surroundings: &Surroundings) -> Behaviour {
        let detector = &surroundings.detector;
        let first = |pick: &dyn Fn(&Effect) -> Option<&str>| {
            let found = effects.iter().find_map(|located| pick(&located.effect));
            found.map(|text| detector.excerpt(&marks::shown(text), 200))
        };
        let holds_secret = |content: &str| detector.find(content).iter().any(|hit| hit.kind.is_certain_secret());
        Behaviour {
            reads_secret: first(&|effect| if let Effect::ReadSecret { name } = effect { Some(name) } else { None }),
            connects_to: first(&|effect| match effect {
                Effect::Connect { via, host } => Some(if host.is_empty() { via } else { host }),
                Effect::Outbound { tool, .. } => Some(tool),
                _ => None,
            }),
            writes_secret_to: first(&|effect| match effect {
                Effect::Change { place, change }
                    if !place.name().contains(".env") && !place.path.starts_with("/dev/") =>
                {
                    change.content().filter(|content| holds_secret(content)).map(|_| place.path.as_str())
                }
                _ => None,
            }),
            persists_through: first(&|effect| persistence(effect, surroundings)),
        }
    }
}

#[rustfmt::skip]
const RUN_LATER: &[&str] = &[
    ".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", "config.fish",
    "authorized_keys", "rc.local", "crontab",
];
#[rustfmt::skip]
const RUN_LATER_DIRECTORIES: &[&str] = &[
    "autostart", "LaunchAgents", "LaunchDaemons", "systemd", "cron", "cron.d", "cron.daily",
    "cron.hourly", "profile.d", "sudoers.d",
];

/// How an effect makes something run again later, if it does.
fn persistence<'e>(effect: &'e Effect, surroundings: &Surroundings) -> Option<&'e str> {
    match effect {
        Effect::Change { place, change } if change.content().is_some() => {
            let in_directory = paths::components(&place.path).iter().any(|part| RUN_LATER_DIRECTORIES.contains(part));
            (RUN_LATER.contains(&place.name()) || in_directory || place.path.contains("/.git/hooks/"))
                .then_some(&place.path)
        }
        Effect::Run(run) if schedules(run, surroundings) => Some(&run.program),
        _ => None,
    }
}

fn schedules(run: &Run, surroundings: &Surroundings) -> bool {
    match run.program.as_str() {
        "at" | "batch" => true,
        "crontab" => !run.parse(&["-u"]).has_option(&["-l", "-r"]),
        "systemctl" => run.parse(&[]).has_operand(&["enable"]),
        "launchctl" => run.parse(&[]).has_operand(&["load", "bootstrap"]),
        program => surroundings
            .host_run_by(program)
            .is_some_and(|host| after_subcommand(host.persisting, &run.parse(host.valued_options).operands).is_some()),
    }
}
