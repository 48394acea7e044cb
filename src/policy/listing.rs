//! What a file sets for the gate, one line a rule, in the file's own keys.

use super::allow::AllowRule;
use super::gate::Gate;
use super::rules::DenyRule;

/// A rule that `base` sets the same is left out.
pub fn rules(gate: &Gate, base: &Gate) -> Vec<String> {
    let mut lines = Vec::new();
    for (rule, action) in &gate.rules {
        if *action != base.action(*rule) {
            lines.push(format!("{}: {action}", rule.name()));
        }
    }
    lines.extend(gate.deny.iter().map(denial));
    for (key, paths) in [
        ("secret_paths", &gate.secret_paths),
        ("protected_paths", &gate.protected_paths),
    ] {
        lines.extend(paths.iter().map(|path| format!("{key}: {path}")));
    }
    lines
}

/// The entries of `gate` that `next` lacks, exceptions too.
pub fn dropped(gate: &Gate, next: &Gate) -> Vec<String> {
    let entries = |gate: &Gate| {
        let mut lines = rules(gate, &Gate::default());
        lines.extend(gate.allow.iter().map(exception));
        lines
    };
    let kept = entries(next);
    let mut lines = entries(gate);
    lines.retain(|line| !kept.contains(line));
    lines
}

fn exception(entry: &AllowRule) -> String {
    let fields = entry.subject.fields().into_iter();
    let start = format!("allow: {}", entry.rule.name());
    fields.fold(start, |line, (_, value)| format!("{line} {value}"))
}

fn denial(rule: &DenyRule) -> String {
    let words = rule.subcommand.iter().chain(&rule.args);
    let start = format!("deny: {}{}", rule.program, rule.tool);
    words.fold(start, |line, word| format!("{line} {word}"))
}
