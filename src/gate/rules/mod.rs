//! The rules: each looks at one effect and says what about it offends.

mod broad_delete;
mod cloud;
mod context;
mod custom;
mod database;
mod destructive;
mod disk;
mod exfil;
mod git;
mod machine;
mod offence;
mod own_command;
mod publish;
mod read_only;
mod remote_exec;
mod requests;
mod settings;
mod tamper;

use strum::VariantArray;

use super::effect::{Effect, Located};
use super::marks::{self, Marked};
use super::paths::{self, Place};
use super::surroundings::Surroundings;
use super::throwaway;
use super::violation::{Trigger, Violation};
use crate::i18n::notice;
use crate::policy::{self, Action, RuleId, Subject};
use crate::text;
pub use context::RuleContext;
pub use database::emptied_database_file;
pub use git::{Discard, git_discard};
use offence::Offence;
pub use read_only::only_looks;

/// Past this many the call is refused as `limit`: nobody would allow them one by one.
const MOST_VIOLATIONS: usize = 16;
const LONGEST_MESSAGE: usize = 200;

/// What about an effect breaks the rule, if anything does.
fn check(rule: RuleId, effect: &Effect, context: &RuleContext) -> Option<Offence> {
    if let Effect::Unsaved {
        place,
        cause,
        rule: own,
    } = effect
    {
        let trigger = notice!("trigger-unsaved", path = place.path, cause);
        return (*own == rule).then(|| Offence::at(trigger, place));
    }
    match rule {
        RuleId::Exfil => exfil::check(effect, context),
        RuleId::RemoteExec => remote_exec::check(effect, context),
        RuleId::BroadDelete => broad_delete::check(effect, context),
        RuleId::Disk => disk::check(effect),
        RuleId::Tamper => tamper::check(effect, context),
        RuleId::Unsaved => None,
        RuleId::Git => git::check(effect, context),
        RuleId::Database => database::check(effect, context),
        RuleId::Cloud => cloud::check(effect),
        RuleId::Machine => machine::check(effect, context),
        RuleId::Publish => publish::check(effect, context),
        RuleId::Custom => custom::check(effect, context),
        // It is about a whole call: see `dead_masks.rs`.
        RuleId::MaskedWrite => None,
        RuleId::ReadOnly => read_only::check(effect, context),
        RuleId::Limit => match effect {
            Effect::Unjudged { cause } => Some(Offence::inexact(cause.clone())),
            _ => None,
        },
    }
}

pub fn apply(
    effects: &[&Located],
    last_directory: Option<&Place>,
    surroundings: &Surroundings,
    policy: &policy::Gate,
) -> Vec<Violation> {
    let context = RuleContext::new(surroundings, policy, last_directory);
    let mut violations: Vec<Violation> = Vec::new();
    for action in [Action::Block, Action::Ask] {
        let rules = RuleId::VARIANTS.iter().copied();
        for rule in rules.filter(|rule| policy.action(*rule) == action) {
            let mut previous: Option<Violation> = None;
            for (index, located) in effects.iter().enumerate() {
                let Some(offence) = check(rule, &located.effect, &context) else {
                    continue;
                };
                let script = located.script.as_deref();
                let is_persons = script.is_some_and(|script| script.is_persons);
                if matches!(rule, RuleId::Database | RuleId::Cloud)
                    && throwaway::is_of_a_test(effects, index)
                {
                    continue;
                }
                let action = if is_persons || offence.only_asks {
                    Action::Ask
                } else {
                    action
                };
                let mut violation = violation(rule, action, offence, located, surroundings);
                violation.subject = violation
                    .subject
                    .and_then(|subject| with_directory(subject, located, effects, &context));
                let is_new = !previous.is_some_and(|previous| is_same_copy(&previous, &violation))
                    && !violations.iter().any(|known| is_same(known, &violation));
                previous = Some(violation.clone());
                if !is_new || is_allowed(&violation, &context) {
                    continue;
                }
                if violations.len() >= MOST_VIOLATIONS && is_persons {
                    continue;
                }
                if violations.len() == MOST_VIOLATIONS {
                    let cause = notice!("limit-violations", limit = MOST_VIOLATIONS);
                    violations.push(Violation::unjudged(cause));
                    return violations;
                }
                violations.push(violation);
            }
        }
    }
    violations.sort_by_key(|violation| std::cmp::Reverse(violation.action));
    violations
}

fn violation(
    rule: RuleId,
    action: Action,
    offence: Offence,
    located: &Located,
    surroundings: &Surroundings,
) -> Violation {
    let shown = |text: &str| safe_to_show(&Marked::new(text), surroundings);
    let mut notice = offence.trigger;
    for (_, value) in &mut notice.values {
        *value = shown(value);
    }
    let message = offence.message.map(|text| shown(&Marked::from_raw(&text)));
    // A project's message is a stranger's text, and is kept apart from our own words.
    let (own_message, project_message) = if offence.is_from_project_file {
        (None, message)
    } else {
        (message, None)
    };
    let script = located.script.as_ref();
    let trigger = Trigger {
        notice,
        postscript: own_message.map(|text| notice!("verbatim", text)),
        script: script.map(|it| (shown(&it.path), it.line, it.checksum.clone())),
    };
    let mut subject = offence.subject.filter(|it| *it != Subject::default());
    if let (Some(subject), Some(script)) = (&mut subject, script) {
        subject.checksum = script.checksum.clone();
    }
    // What is masked, cut off or unknown is not shown, and so is in no subject.
    let is_shown = |subject: &Subject| {
        let mut values = subject.fields().into_iter().map(|(_, value)| value);
        values.all(|value| !marks::has_any(value) && trigger.shows(value))
    };
    Violation {
        project_file: None,
        project_message: project_message.map(|message| text::clip(&message, LONGEST_MESSAGE)),
        rule,
        action,
        subject: subject.filter(is_shown),
        is_own_allow: offence.is_own_allow,
        trigger,
        span: located.span.clone(),
    }
}

/// Adds the directory to a command's subject. `None` if the command runs on another machine, in an
/// unknown directory or with exported variables: then only the exact call can be allowed.
fn with_directory(
    mut subject: Subject,
    located: &Located,
    effects: &[&Located],
    context: &RuleContext,
) -> Option<Subject> {
    if matches!(&located.effect, Effect::Run(run) if run.is_elsewhere) {
        return None;
    }
    let directory = match &located.directory {
        Some(directory) if !subject.command.is_empty() => directory,
        _ => return Some(subject),
    };
    let sets_variables = effects
        .iter()
        .any(|other| matches!(other.effect, Effect::Export { .. }));
    let is_lost =
        marks::has_any(&directory.path) || (directory.guessed && directory.path != context.cwd);
    if sets_variables || is_lost {
        return None;
    }
    if !directory.guessed {
        subject.directory = directory.path.to_string();
    }
    Some(subject)
}

pub fn is_same(one: &Violation, other: &Violation) -> bool {
    // A download is noted as run both as a shell's text and as the command in it.
    let is_one_download = one.rule == RuleId::RemoteExec && one.span == other.span;
    one.rule == other.rule
        && one.subject == other.subject
        && (one.subject.is_some() || is_one_download || one.trigger == other.trigger)
}

/// The walk takes a copy's target both for a file and for a directory.
fn is_same_copy(first: &Violation, second: &Violation) -> bool {
    let (Some(file), Some(inside)) = (&first.subject, &second.subject) else {
        return false;
    };
    first.rule == RuleId::Tamper
        && first.span == second.span
        && !file.path.is_empty()
        && paths::is_inside(&inside.path, &file.path)
}

fn is_allowed(violation: &Violation, context: &RuleContext) -> bool {
    let Some(subject) = &violation.subject else {
        return false;
    };
    let surroundings = context.surroundings;
    let entries = context.policy.allow.iter();
    entries
        .filter(|entry| entry.rule == violation.rule)
        .any(|entry| {
            let mut allowed = entry.subject.clone();
            if allowed.checksum.is_empty() {
                allowed.checksum = subject.checksum.clone();
            }
            if allowed.directory.is_empty() {
                allowed.directory = subject.directory.clone();
            }
            if !allowed.path.is_empty() {
                let written = Marked::from_raw(&allowed.path);
                let place = match written.strip_prefix('~') {
                    Some(rest) => Place::exact(&[&surroundings.home, rest].concat()),
                    None => Place::exact(&written),
                };
                let links = &surroundings.links;
                let spellings = [
                    links.resolve(&place.path),
                    links.resolve_directory_of(&place.path),
                ];
                if spellings.iter().any(|real| **real == *subject.path) {
                    allowed.path = subject.path.clone();
                }
            }
            allowed == *subject
        })
}

/// One line with no marks, no secrets and nothing that a terminal would obey.
pub fn safe_to_show(trigger: &Marked, surroundings: &Surroundings) -> String {
    let detector = surroundings.detector.clone().with_personal_data(false);
    text::printable(&text::one_line(&detector.excerpt(&trigger.shown(), 400)))
}
