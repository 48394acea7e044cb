//! Removing, rewriting or switching off the hooks.

use super::{Context, Words};
use crate::gate::effect::{Change, Effect};
use crate::gate::marks::{self, DEEP};
use crate::gate::paths::{self, Overlap, Place, below};
use crate::i18n::t;
use crate::text::listed;

/// Variables that turn a host's hooks off, or put another config above the user's.
const SWITCHES: &str =
    "HERMES_SAFE_MODE HERMES_MANAGED_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE IRIS_SETUP_AUDITOR";
const STARTUP_FILES: &str = ".bashrc .bash_profile .profile .zshrc .zshenv .zprofile environment";

pub fn check(effect: &Effect, context: &Context) -> Option<String> {
    let (place, takes_contents) = match effect {
        Effect::Export { name, value } => {
            let on = !value.is_empty() && !listed("0 false no off", &value.to_ascii_lowercase());
            return (on && listed(SWITCHES, name))
                .then(|| t!("trigger-tamper-command", command = format!("{name}={value}")));
        }
        Effect::Run { .. } => {
            return Words::of(effect)
                .filter(weakens)
                .map(|words| t!("trigger-tamper-command", command = words.shown()));
        }
        Effect::Delete { place, recursive } => (place, *recursive),
        Effect::Change { place, change } => match change {
            _ if listed(STARTUP_FILES, place.name()) && change.content().is_some_and(sets_switch) => {
                return Some(t!("trigger-tamper-file", path = place.path));
            }
            // Adding a key to a profile is everyday work.
            Change::Append(line) if place.name() == ".env" && line.contains('=') && !sets_switch(line) => return None,
            Change::Replace(_) | Change::Append(_) => (place, false),
            Change::Displace => (place, true),
            Change::Mode { mode, recursive } if disables(mode, place.name()) => (place, *recursive),
            Change::Mode { .. } => return None,
        },
        _ => return None,
    };
    is_protected(place, takes_contents, context).then(|| t!("trigger-tamper-file", path = place.path))
}

fn sets_switch(content: &str) -> bool {
    SWITCHES.split(' ').chain(["HERMES_ACCEPT_HOOKS"]).any(|name| content.contains(name))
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

fn weakens(words: &Words) -> bool {
    if !matches!(words.program, "hermes" | "claude" | "iris-setup" | "iris_setup") || words.has("--help -h") {
        return false;
    }
    match words.program {
        "hermes" => weakens_hermes(words),
        "claude" => weakens_claude(words),
        _ => weakens_iris(words),
    }
}

fn weakens_hermes(words: &Words) -> bool {
    let about_hooks = |key: &str| {
        listed("hooks hooks_auto_accept plugins", key.split('.').next().unwrap_or(key))
            || sets_switch(&key.to_ascii_uppercase())
    };
    words.has("--safe-mode")
        || match words.operands("-p --profile")[..] {
            ["hooks", "revoke" | "remove" | "rm", ..]
            | ["config", "edit" | "reset", ..]
            | ["uninstall", ..]
            | ["profile", "delete", ..] => true,
            ["config", "set" | "unset", key, ..] => about_hooks(key),
            ["plugins", "disable" | "remove" | "rm" | "uninstall", name, ..] => name.starts_with("iris"),
            _ => false,
        }
}

fn weakens_claude(words: &Words) -> bool {
    let disables_hooks = words.args.iter().any(|arg| arg.contains("disableAllHooks") && !arg.contains("false"));
    let without_user_settings = words.has("--setting-sources")
        && !words.args.iter().any(|arg| arg.split([',', '=']).any(|source| source == "user"));
    words.has("--bare --safe-mode")
        || without_user_settings
        || (disables_hooks && words.has("--settings config") && !words.has("get false"))
        || match words.operands("-s --scope")[..] {
            ["config", "set" | "remove" | "rm", key, ..] => key.starts_with("hooks"),
            ["plugin", "disable" | "uninstall" | "remove", name, ..] => name.starts_with("iris"),
            _ => false,
        }
}

fn weakens_iris(words: &Words) -> bool {
    const REPAIRS_ONLY: &str =
        "-y --yes -p --profile --all-profiles --host --hermes-home --scope --json --accept-hooks";
    if words.has("--dry-run --check") {
        return false;
    }
    match words.operands("--host --hermes-home --scope --lang -p --profile --auditor --config --destdir")[..] {
        ["uninstall", ..] | ["restore", _, ..] => true,
        ["allow"] => words.has("--once --for --last"),
        ["allow", ..] => !words.has("--revoke"),
        ["doctor", ..] => words.has("--fix") && words.has("--auditor"),
        ["export", ..] => words.has("--config"),
        ["reports", ..] => words.has("--dismiss"),
        ["install", ..] => words
            .args
            .iter()
            .any(|arg| arg.starts_with('-') && !listed(REPAIRS_ONLY, arg.split('=').next().unwrap_or(arg))),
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
