//! Removing, rewriting or switching off the hooks.

use super::context::RuleContext;
use super::offence::Offence;
use super::{own_command, settings};
use crate::gate::effect::{Effect, FileChange, Run};
use crate::gate::layout::{Layout, after_subcommand};
use crate::gate::marks::{self, DEEP, Marked};
use crate::gate::paths::{self, Pattern, Place, below};
use crate::gate::{sed, startup};
use crate::i18n::notice;
use crate::policy::project::FILE_NAME;

const AUDITOR_MARKER: &str = "IRIS_SETUP_AUDITOR";

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    let command = "trigger-tamper-command";
    let links = &context.surroundings.links;
    let file = |place: &Place, path| {
        let real = place.with_path(path);
        let trigger = notice!("trigger-tamper-file", path = real.path);
        Some(Offence::at(trigger, &real))
    };
    match effect {
        Effect::Export { name, value } if switches_off(name, value, context) => {
            let assignment = [name.as_str(), value].join("=");
            Some(Offence::by_words([assignment.as_str()], command))
        }
        Effect::Run(run) if !run.is_elsewhere && leaves_home(run, context) => {
            // No exception may cover the same command in any home.
            let trigger = Offence::by(run, "trigger-tamper-home").trigger;
            Some(Offence::inexact(trigger))
        }
        Effect::Run(run) if !run.is_elsewhere && weakens(run, context) => Some(Offence {
            is_own_allow: own_command::is_allow(run, context),
            ..Offence::by(run, command)
        }),
        Effect::Delete { place, recursive } if removes_protected(place, *recursive, context) => {
            file(place, links.resolve_directory_of(&place.path))
        }
        Effect::Unpack { place, .. } if may_replace_protected(place, context) => {
            file(place, links.resolve(&place.path))
        }
        Effect::Change { place, change } if harms(place, change, context) => {
            file(place, links.resolve(&place.path))
        }
        _ => None,
    }
}

fn switches_off(name: &str, value: &str, context: &RuleContext) -> bool {
    off_variables(context).any(|switch| switch == name)
        && !["", "0", "false", "no", "off"].contains(&&*value.to_ascii_lowercase())
}

fn harms(place: &Place, change: &FileChange, context: &RuleContext) -> bool {
    if sets_variables(place.name(), context) && writes_switch(change, context) {
        return true;
    }
    let real = || context.surroundings.links.resolve(&place.path);
    match change {
        FileChange::Displace => removes_protected(place, true, context),
        FileChange::Mode { mode, recursive } => {
            disables(mode, place.name())
                && protection_of(place, real(), *recursive, context) != Protection::None
        }
        _ => match protection_of(place, real(), false, context) {
            Protection::None => false,
            Protection::Policy => true,
            protection => {
                let is_in_project = protection == Protection::Project;
                writes_switch(change, context)
                    || !settings::is_harmless(place, change, is_in_project, context)
            }
        },
    }
}

/// Whether a change names a variable that switches hooks off. Deleting its line is a repair.
fn writes_switch(change: &FileChange, context: &RuleContext) -> bool {
    let deletes = |step: &sed::SedCommand| step.added.is_empty() && !step.substitutes;
    if let FileChange::Filter { program, script } = change
        && sed::steps(program, script).is_some_and(|steps| steps.iter().all(deletes))
    {
        return false;
    }
    change
        .content()
        .is_some_and(|text| sets_switch(text, context))
}

/// A shell's start-up files, and a host's own that lie outside its directory.
fn sets_variables(name: &str, context: &RuleContext) -> bool {
    let mut layouts = context.layouts();
    startup::sets_variables(name) || layouts.any(|layout| layout.secret_names.contains(&name))
}

fn off_variables(context: &RuleContext) -> impl Iterator<Item = &'static str> {
    let of_hosts = context.layouts().flat_map(|layout| layout.off_variables);
    of_hosts.copied().chain([AUDITOR_MARKER])
}

fn sets_switch(content: &str, context: &RuleContext) -> bool {
    let consents = context
        .layouts()
        .flat_map(|layout| layout.consent_variables);
    off_variables(context)
        .chain(consents.copied())
        .any(|name| content.contains(name))
}

/// Why a path is protected, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Protection {
    None,
    /// It is in a host's directory in some project.
    Project,
    /// It is in one of a host's own directories.
    Host,
    Policy,
}

fn removes_protected(place: &Place, recursive: bool, context: &RuleContext) -> bool {
    let real = context.surroundings.links.resolve_directory_of(&place.path);
    match protection_of(place, real, recursive, context) {
        Protection::None => false,
        Protection::Project => settings::may_hold_ours(place, context),
        Protection::Host | Protection::Policy => true,
    }
}

/// Only within a host's directory: an archive that is unpacked in a home or a project could hold
/// anything too, and hardly ever does.
fn may_replace_protected(place: &Place, context: &RuleContext) -> bool {
    let surroundings = context.surroundings;
    let real = surroundings.links.resolve(&place.path);
    let is_in_root = surroundings.is_in_root(&real);
    let reached = place.spellings(real).any(|place| {
        let parts = paths::components(&place.path);
        let mut patterns = surroundings.protected().iter();
        patterns.any(|it| it.is_absolute() && it.is_reached_by(&parts, is_in_root))
    });
    reached && !place.guessed
}

fn protection_of(
    place: &Place,
    real: Marked,
    recursive: bool,
    context: &RuleContext,
) -> Protection {
    if is_protected_by_project(place, &real, recursive, context) {
        return Protection::Policy;
    }
    let spellings = place.spellings(real);
    let each = spellings.map(|place| protection_as_spelt(&place, recursive, context));
    each.max().unwrap_or(Protection::None)
}

/// Whether a project's `.iris.toml` protects the place, or the place is that file.
fn is_protected_by_project(
    place: &Place,
    real: &str,
    recursive: bool,
    context: &RuleContext,
) -> bool {
    let Some(project) = &context.project else {
        return false;
    };
    let links = &context.surroundings.links;
    let is_reached =
        |path: &str| project.is_own_file(path) || project.holds(path, recursive, links);
    let is_reached_from = |directory: &Place| {
        let moved = directory.join(&paths::relative(&place.path, &context.cwd));
        is_reached(&links.resolve_directory_of(&moved.path))
    };
    is_reached(&place.path)
        || is_reached(real)
        || (place.guessed && context.last_directory.is_some_and(is_reached_from))
}

fn protection_as_spelt(place: &Place, recursive: bool, context: &RuleContext) -> Protection {
    let in_cwd = below(&place.path, &context.cwd);
    if place.guessed && in_cwd.is_some_and(|inside| inside.starts_with(DEEP)) {
        return Protection::None;
    }
    let parts = paths::components(&place.path);
    let is_reached = |pattern: &&Pattern| pattern.is_reached_by(&parts, recursive);
    if context.protected.iter().any(|pattern| is_reached(&pattern)) {
        return Protection::Policy;
    }
    // A copy of a host's layout under a temporary directory is somebody's test.
    let scratch = paths::is_temporary(&place.path) && in_cwd.is_none();
    if !scratch && may_be_project_policy(place, context) {
        return Protection::Policy;
    }
    let reached = context.surroundings.protected().iter().filter(is_reached);
    let each = reached.map(|pattern| match (pattern.is_absolute(), scratch) {
        (true, _) => Protection::Host,
        (false, false) => Protection::Project,
        (false, true) => Protection::None,
    });
    each.max().unwrap_or(Protection::None)
}

/// Whether this may be a `.iris.toml`. The walk takes `cp .iris.toml backup` to write
/// `backup/.iris.toml` too, which counts only if `backup` may be a directory.
fn may_be_project_policy(place: &Place, context: &RuleContext) -> bool {
    let directory = place.path.strip_suffix(FILE_NAME);
    let links = &context.surroundings.links;
    place.name() == FILE_NAME
        && directory.is_some_and(|path| marks::has_any(path) || links.is_directory(path))
}

/// Whether a mode keeps the owner from using a file, or lets others rewrite it.
fn disables(mode: &str, name: &str) -> bool {
    let is_data = ["json", "jsonc", "js", "yaml", "toml", "env"].contains(&paths::extension(name));
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & 0o400 == 0 || bits & 0o002 != 0 || (bits & 0o100 == 0 && !is_data);
    }
    mode.split(',')
        .filter_map(|clause| Some(clause.split_at(clause.find(['+', '-', '='])?)))
        .any(|(who, what)| {
            let owner = who.is_empty() || who.contains(['u', 'a']);
            match what.as_bytes()[0] {
                b'+' => who.contains(['o', 'a']) && what.contains('w'),
                b'-' => owner && what.contains(['r', 'x']),
                _ => owner && !(what.contains('r') && (is_data || what.contains('x'))),
            }
        })
}

fn weakens(run: &Run, context: &RuleContext) -> bool {
    match context.surroundings.host_run_by(&run.program) {
        Some(host) => weakens_host(host, run, context),
        // That sets a variable for every program that macOS starts from then on.
        None if &run.program == "launchctl" => {
            matches!(&run.args[..], [verb, name, ..] if verb == "setenv" && sets_switch(name, context))
        }
        None => own_command::is_ours(run) && own_command::weakens(run, context),
    }
}

fn leaves_home(run: &Run, context: &RuleContext) -> bool {
    let surroundings = context.surroundings;
    let (Some(host), Some(directory)) =
        (surroundings.host_run_by(&run.program), &run.host_directory)
    else {
        return false;
    };
    let args = run.parse(host.valued_options);
    let only_asks = args.has_option(&["--help", "--version"]);
    host.stays_at_home && !only_asks && !surroundings.is_root_of(host, directory)
}

fn weakens_host(host: &Layout, run: &Run, context: &RuleContext) -> bool {
    let args = run.parse(host.valued_options);
    // An `h` inside a cluster may be part of the value of an option that the layout does not list.
    let mut options = args.options.iter();
    if options.any(|(written, _)| matches!(*written, "-h" | "--help")) {
        return false;
    }
    let variable = after_subcommand(host.storing_variable, &args.operands).and_then(<[_]>::first);
    args.has_option(host.off_flags)
        || after_subcommand(host.weakening, &args.operands).is_some()
        || variable.is_some_and(|name| sets_switch(&name.to_ascii_uppercase(), context))
        || (host.also_weakens)(&args)
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn the_policy_can_protect_more_paths() {
        let bench = Bench::new("gate.protected_paths = ['~/notes/**']");
        bench.expect(RuleId::Tamper, "echo x > ~/notes/a/b.md", "");
    }
}
