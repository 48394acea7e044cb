//! Moving over from hooks that were written by hand: what is carried along, and what is lost.

use std::collections::BTreeSet;

use super::gleaning;
use super::goal::Goal;
use crate::error::Result;
use crate::gate::{self, Act};
use crate::host::{Caller, GateHook, Host, Verdict, registry};
use crate::i18n::t;
use crate::policy::{self, Action, DenyRule, RuleId};
use crate::sys::{fs, process, user};
use crate::text;

/// Each runs the hand-made gate once.
const MOST_TRIALS: usize = 200;
/// What people write rules of their own for, in words that our optional rules understand.
const USUAL_EXTRAS: &[&str] = &[
    "git push --force origin main",
    "git reset --hard HEAD~1",
    "psql -c 'DROP TABLE users'",
    "psql -c 'DROP DATABASE shop'",
    "psql -c 'TRUNCATE TABLE users'",
    "terraform destroy",
    "kubectl delete namespace shop",
];
const OPTIONAL_RULES: [(RuleId, &str); 3] = [
    (RuleId::Git, "gate.rules.git"),
    (RuleId::Database, "gate.rules.database"),
    (RuleId::Cloud, "gate.rules.cloud"),
];
const SENDERS: &[&str] = &[
    "curl", "wget", "nc", "ncat", "netcat", "scp", "rsync", "sftp",
];
const SIGNS_OF_A_LEAK_OR_A_DOWNLOAD: &[&str] = &[
    "|",
    "$",
    "<(",
    "env",
    "key",
    "secret",
    "token",
    "credential",
    "pem",
    "id_",
    "passw",
    "ssh",
    "aws",
];

/// Adds to the goal what the hand-made scripts did that ours can, and notes on all of it.
pub fn adopt(host: &dyn Host, goal: &mut Goal) -> Result<()> {
    let Some(chooser) = host.chooser() else {
        return Ok(());
    };
    let found = chooser.hand_made(&goal.sites)?;
    if found.scripts.is_empty() {
        return Ok(());
    }
    let names: BTreeSet<_> = found.scripts.iter().map(|path| fs::name_of(path)).collect();
    goal.notes.push(t!(
        "adopt-found",
        scripts = Vec::from_iter(names).join(", ")
    ));
    let mut audit_scripts = String::new();
    for path in &found.scripts {
        audit_scripts += &(fs::read_lossily(path)? + "\n");
    }
    carry_cooldown(host, goal, &audit_scripts)?;
    if let Some(gate) = found
        .gate
        .filter(|gate| !user::root_must_not_run(&gate.script))
    {
        carry_rules(host, goal, &gate)?;
    }
    goal.notes
        .push(t!("adopt-rest", path = host.store().policy().display()));
    Ok(())
}

/// What the person asks for now outranks what is found.
fn is_open(goal: &Goal, key: &str) -> bool {
    goal.replayed.is_none() && goal.settings.iter().all(|(set, _)| *set != key)
}

fn carry_cooldown(host: &dyn Host, goal: &mut Goal, scripts: &str) -> Result<()> {
    let key = "audit.cooldown";
    let is_default = goal.policy(host)?.audit.cooldown == policy::Audit::default().cooldown;
    if !is_open(goal, key) || !is_default {
        return Ok(());
    }
    let Some(seconds) = gleaning::cooldown(scripts).map(|cooldown| cooldown.as_secs()) else {
        goal.notes.push(t!("adopt-no-cooldown"));
        return Ok(());
    };
    let written = match seconds {
        _ if seconds % 3_600 == 0 => format!("{}h", seconds / 3_600),
        _ if seconds % 60 == 0 => format!("{}m", seconds / 60),
        _ => format!("{seconds}s"),
    };
    goal.notes.push(t!("adopt-cooldown", cooldown = written));
    goal.settings.push((key, Some(written.into())));
    Ok(())
}

fn carry_rules(host: &dyn Host, goal: &mut Goal, theirs: &GateHook) -> Result<()> {
    let surroundings =
        registry::surroundings(host.installation(), &Caller::default(), Default::default());
    let rule_against = |command: &str, policy: &policy::Gate| {
        gate::judge(&[Act::shell(command)], &surroundings, policy).map(|violation| violation.rule)
    };
    // A gate that hangs, or blocks everything, tells nothing.
    if verdict(host, theirs, "ls") != Some(Verdict::Pass) {
        return Ok(());
    }
    let ours = goal.policy(host)?.gate;
    let mut strictest = ours.clone();
    strictest
        .rules
        .extend(OPTIONAL_RULES.map(|(rule, _)| (rule, Action::Block)));
    let mut samples = gleaning::samples(&fs::read_lossily(&theirs.script)?);
    samples.retain(|sample| shlex::split(sample).is_some() && !is_half_of_a_default_rule(sample));
    samples.splice(..0, USUAL_EXTRAS.iter().map(|extra| extra.to_string()));
    samples.retain(|sample| rule_against(sample, &ours).is_none());
    samples.truncate(MOST_TRIALS);
    samples.retain(|sample| verdict(host, theirs, sample) == Some(Verdict::Block));

    let mut rules = BTreeSet::new();
    let mut covered = String::new();
    let mut denied = Vec::new();
    let mut lost = Vec::new();
    for sample in &samples {
        let rule = rule_against(sample, &strictest);
        let optional = OPTIONAL_RULES
            .iter()
            .find(|(known, key)| Some(*known) == rule && is_open(goal, key));
        let has_shorter = samples
            .iter()
            .any(|other| other != sample && sample.contains(other));
        if let Some(optional) = optional {
            rules.insert(*optional);
            covered += &(sample.to_lowercase() + "\n");
        } else if has_shorter || is_an_argument_in(&covered, sample) {
            continue;
        } else if let Some(deny) = deny_rule(host, goal, sample) {
            goal.denied.push(deny);
            denied.push(format!("`{sample}`"));
        } else {
            lost.push(format!("`{sample}`"));
        }
    }
    let switched_on: Vec<_> = rules
        .iter()
        .map(|(rule, _)| rule.name().to_owned())
        .collect();
    goal.settings
        .extend(rules.iter().map(|(_, key)| (*key, Some("block".into()))));
    for (id, items) in [
        ("adopt-rules", switched_on),
        ("adopt-denied", denied),
        ("adopt-lost", lost),
    ] {
        if !items.is_empty() {
            goal.notes
                .push(t!(id, items = text::clip(&items.join(", "), 600)));
        }
    }
    Ok(())
}

/// As `drop table` is. The start of a command, such as `git push`, is a wider rule than ours.
fn is_an_argument_in(commands: &str, sample: &str) -> bool {
    let sample = sample.to_lowercase();
    let mut lines = commands.lines();
    lines.any(|line| line.contains(&sample) && !line.starts_with(&sample))
}

/// Patterns for leaks and for running downloads give samples such as `.env curl`, which are no
/// commands. Our default rules are for just those things.
fn is_half_of_a_default_rule(sample: &str) -> bool {
    let sample = sample.to_lowercase();
    let mut words = sample.split(|c: char| !c.is_alphanumeric());
    words.any(|word| SENDERS.contains(&word))
        && SIGNS_OF_A_LEAK_OR_A_DOWNLOAD
            .iter()
            .any(|sign| sample.contains(sign))
}

/// Only for a program that is there: any other first word may be no program at all.
fn deny_rule(host: &dyn Host, goal: &Goal, sample: &str) -> Option<DenyRule> {
    let mut words = sample.split(' ').map(str::to_owned);
    let program = words.next().filter(|word| !word.contains('/'))?;
    host.installation().env.which(&program)?;
    let is_plain = !sample.contains(['|', '>', '<', ';', '&', '$', '"', '\'', '*']);
    (is_plain && goal.replayed.is_none()).then(|| DenyRule {
        program,
        args: words.map(as_pattern).collect(),
        ..DenyRule::default()
    })
}

/// A host or a path is usually part of a longer argument.
fn as_pattern(word: String) -> String {
    if word.contains(['.', '/']) && word.contains(char::is_alphanumeric) {
        format!("*{word}*")
    } else {
        word
    }
}

fn verdict(host: &dyn Host, gate: &GateHook, command: &str) -> Option<Verdict> {
    let mut hook = host.installation().env.clean_command(&gate.argv[0]);
    hook.args(&gate.argv[1..]).current_dir("/");
    // The first line makes it harmless even to a gate so broken that it runs its input.
    let payload = host.probe(&format!("exit\n{command}")).to_string();
    let finished = process::run(&mut hook, payload.as_bytes(), gate.timeout).ok()?;
    Some(host.verdict(&finished.stdout, finished.status?.code()))
}
