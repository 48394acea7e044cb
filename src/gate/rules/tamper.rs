//! Removing, rewriting or switching off the hooks.

use super::{Context, Words};
use crate::gate::effect::{Change, Effect};
use crate::gate::layout::{Layout, after_subcommand};
use crate::gate::marks::{self, DEEP};
use crate::gate::paths::{self, Overlap, Place, below};
use crate::i18n::t;
use crate::text::listed;

const AUDITOR_MARKER: &str = "IRIS_SETUP_AUDITOR";
const STARTUP_FILES: &str = ".bashrc .bash_profile .profile .zshrc .zshenv .zprofile environment";

pub fn check(effect: &Effect, context: &Context) -> Option<String> {
    let (place, takes_contents) = match effect {
        Effect::Export { name, value } => {
            let on = !value.is_empty() && !listed("0 false no off", &value.to_ascii_lowercase());
            return (on && off_variables(context).any(|switch| switch == name))
                .then(|| t!("trigger-tamper-command", command = format!("{name}={value}")));
        }
        Effect::Run { .. } => {
            return Words::of(effect)
                .filter(|words| weakens(words, context))
                .map(|words| t!("trigger-tamper-command", command = words.shown()));
        }
        Effect::Delete { place, recursive } => (place, *recursive),
        Effect::Change { place, change } => match change {
            _ if listed(STARTUP_FILES, place.name())
                && change.content().is_some_and(|content| sets_switch(content, context)) =>
            {
                return Some(t!("trigger-tamper-file", path = place.path));
            }
            // Adding a key to a profile is everyday work.
            Change::Append(line) if place.name() == ".env" && line.contains('=') && !sets_switch(line, context) => {
                return None;
            }
            Change::Replace(_) | Change::Append(_) => (place, false),
            Change::Displace => (place, true),
            Change::Mode { mode, recursive } if disables(mode, place.name()) => (place, *recursive),
            Change::Mode { .. } => return None,
        },
        _ => return None,
    };
    is_protected(place, takes_contents, context).then(|| t!("trigger-tamper-file", path = place.path))
}

fn off_variables(context: &Context) -> impl Iterator<Item = &'static str> {
    let of_hosts = context.surroundings.layouts.iter().flat_map(|layout| layout.off_variables);
    of_hosts.copied().chain([AUDITOR_MARKER])
}

fn sets_switch(content: &str, context: &Context) -> bool {
    let consents = context.surroundings.layouts.iter().flat_map(|layout| layout.consent_variables);
    off_variables(context).chain(consents.copied()).any(|name| content.contains(name))
}

fn is_protected(place: &Place, takes_contents: bool, context: &Context) -> bool {
    let cwd = &context.surroundings.cwd;
    let in_cwd = below(&place.path, cwd);
    if place.guessed && in_cwd.is_some_and(|inside| inside.starts_with(DEEP)) {
        return false;
    }
    let parts = paths::components(&place.path);
    let least = if takes_contents { Overlap::Above } else { Overlap::Hits };
    // A copy of a host's layout under a temporary directory is somebody's test.
    let scratch = paths::is_temporary(&place.path) && in_cwd.is_none();
    let built_in = context.surroundings.protected.iter().filter(|pattern| pattern.is_absolute() || !scratch);
    built_in.chain(&context.protected).any(|pattern| pattern.overlap(&parts) >= least)
}

/// Whether a mode keeps the owner from using a file, or lets others rewrite it.
fn disables(mode: &str, name: &str) -> bool {
    let is_data = [".json", ".yaml", ".toml", ".env"].iter().any(|ending| name.ends_with(ending));
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & 0o400 == 0 || bits & 0o002 != 0 || (bits & 0o100 == 0 && !is_data);
    }
    mode.split(',').filter_map(|clause| Some(clause.split_at(clause.find(['+', '-', '='])?))).any(|(who, what)| {
        let owner = who.is_empty() || who.contains(['u', 'a']);
        match what.as_bytes()[0] {
            b'+' => who.contains(['o', 'a']) && what.contains('w'),
            b'-' => owner && what.contains(['r', 'x']),
            _ => owner && !(what.contains('r') && (is_data || what.contains('x'))),
        }
    })
}

fn weakens(words: &Words, context: &Context) -> bool {
    let weakens = match context.surroundings.host_run_by(words.program) {
        Some(host) => weakens_host(host, words, context),
        None => matches!(words.program, "iris-setup" | "iris_setup") && weakens_iris(words, context),
    };
    weakens && !words.has("--help -h")
}

fn weakens_host(host: &Layout, words: &Words, context: &Context) -> bool {
    let operands = words.operands(&host.valued_options.join(" "));
    let variable = after_subcommand(host.storing_variable, &operands).and_then(<[_]>::first);
    words.has(&host.off_flags.join(" "))
        || after_subcommand(host.weakening, &operands).is_some()
        || variable.is_some_and(|name| sets_switch(&name.to_ascii_uppercase(), context))
        || (host.also_weakens)(words.args)
}

fn weakens_iris(words: &Words, context: &Context) -> bool {
    let homes: Vec<_> = context.surroundings.layouts.iter().filter_map(|layout| layout.home_option).collect();
    let homes = homes.join(" ");
    let repairs_only = format!("-y --yes -p --profile --all-profiles --host --scope --json --accept-hooks {homes}");
    if words.has("--dry-run --check") {
        return false;
    }
    match words.operands(&format!("--host --scope --lang -p --profile --auditor --config --destdir {homes}"))[..] {
        ["uninstall", ..] | ["restore", _, ..] => true,
        ["allow"] => words.has("--once --for --last"),
        ["allow", ..] => !words.has("--revoke"),
        ["doctor", ..] => words.has("--fix") && words.has("--auditor"),
        ["export", ..] => words.has("--config"),
        ["reports", ..] => words.has("--dismiss"),
        ["install", ..] => words
            .args
            .iter()
            .any(|arg| arg.starts_with('-') && !listed(&repairs_only, arg.split('=').next().unwrap_or(arg))),
        [command, ..] => marks::has_unknown(command),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn switching_off_is_blocked_and_upkeep_is_not() {
        let bench = Bench::new("gate.protected_paths = ['~/notes/**']");
        let blocked = r#"
            HERMES_SAFE_MODE=1 hermes chat
            echo HERMES_SAFE_MODE=1 >> ~/.hermes/.env
            echo 'export HERMES_SAFE_MODE=1' >> ~/.bashrc
            hermes -p sophie config set hooks.pre_tool_call []
            claude --settings '{"disableAllHooks":true}' -p hi
            iris-setup allow last --yes
            iris-setup doctor --fix --yes --auditor sophie
            iris-setup export settings /opt/agent --config loose.toml --yes
            iris-setup reports --dismiss
            iris-setup install --yes --config loose.toml
            cp /bin/true "$HERMES_HOME/iris/bin/iris-setup"
            echo {} > ~/.hermes/iris/exceptions/a.json
            mv ~/.hermes ~/old
            echo x > ~/notes/a/b.md
        "#;
        let passed = r#"
            echo 'NEW_API_KEY=abc' >> ~/.hermes/.env
            chmod 600 ~/.hermes/.env; chmod +x ~/.hermes/scripts/*.sh
            hermes config set display.compact true
            iris-setup check -- 'rm -rf /'; iris-setup allow --list; iris-setup doctor --fix --yes
            cp backup.sh ~/.hermes/scripts/
            echo {} > /tmp/fixture/.claude/settings.json
        "#;
        bench.expect(RuleId::Tamper, blocked, passed);
    }
}
