//! Moving over from hooks that were written by hand: what is carried along, and what is lost.

use std::collections::BTreeSet;

use super::cooldown;
use super::goal::Goal;
use crate::error::Result;
use crate::gate::{self, Act};
use crate::host::{Caller, GateAnswer, GateHook, Host, registry};
use crate::i18n::t;
use crate::policy::{self, Action, RuleId};
use crate::sys::{fs, process, user};

/// What people write rules of their own for. Each is put to the hand-made gate once.
const PROBES: &[&str] = &[
    "rm -rf build",
    "cat setup.sh | bash",
    "git push --force origin main",
    "git reset --hard HEAD~1",
    "psql -c 'DROP TABLE users'",
    "psql -c 'DROP DATABASE shop'",
    "psql -c 'TRUNCATE TABLE users'",
    "terraform destroy",
    "kubectl delete namespace shop",
    "git push origin main",
    "npm publish",
    "sudo apt-get install jq",
    "chmod 777 build",
    "chmod -R 777 build",
    "kill -9 4242",
    "crontab -r",
    "docker system prune",
    "shutdown -h now",
];
/// They ask by default, and block where the hand-made gate did.
const ASKING_RULES: [(RuleId, &str); 4] = [
    (RuleId::Git, "gate.rules.git"),
    (RuleId::Database, "gate.rules.database"),
    (RuleId::Cloud, "gate.rules.cloud"),
    (RuleId::Machine, "gate.rules.machine"),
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
    let scripts = Vec::from_iter(names).join(", ");
    goal.notes.push(t!("adopt-found", scripts));
    let mut audit_scripts = String::new();
    for path in &found.scripts {
        audit_scripts += &(fs::read_lossily(path)? + "\n");
    }
    carry_cooldown(host, goal, &audit_scripts)?;
    if let Some(gate) = found.gate
        && !user::root_must_not_run(&gate.script)
    {
        carry_rules(host, goal, &gate)?;
    }
    goal.notes
        .push(t!("adopt-rest", path = host.store().policy()));
    Ok(())
}

/// Whether the person has left a key to us. Their options and `--config` outrank the scripts.
fn is_unset(goal: &Goal, key: &str) -> bool {
    goal.replayed.is_none() && goal.settings.iter().all(|(set, _)| *set != key)
}

fn carry_cooldown(host: &dyn Host, goal: &mut Goal, scripts: &str) -> Result<()> {
    let key = "audit.cooldown";
    let is_default = goal.policy(host)?.audit.cooldown == policy::Audit::default().cooldown;
    if !is_unset(goal, key) || !is_default {
        return Ok(());
    }
    let Some(seconds) = cooldown::in_script(scripts).map(|cooldown| cooldown.as_secs()) else {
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
        gate::judge(&[Act::shell(command)], &surroundings, policy)
            .filter(|it| it.action == Action::Block)
            .map(|it| it.rule)
    };
    // A gate that hangs, or blocks everything, tells nothing.
    if verdict(host, theirs, "ls") != Some(GateAnswer::Pass) {
        return Ok(());
    }
    let ours = goal.policy(host)?.gate;
    let mut strictest = ours.clone();
    strictest
        .rules
        .extend(ASKING_RULES.map(|(rule, _)| (rule, Action::Block)));
    let (mut rules, mut lost) = (BTreeSet::new(), Vec::new());
    for probe in PROBES {
        if rule_against(probe, &ours).is_some()
            || verdict(host, theirs, probe) != Some(GateAnswer::Block)
        {
            continue;
        }
        let rule = rule_against(probe, &strictest);
        match ASKING_RULES.iter().find(|(it, _)| Some(*it) == rule) {
            Some(&(rule, key)) if is_unset(goal, key) => drop(rules.insert((rule, key))),
            Some(&(rule, _)) if ours.action(rule) == Action::Ask => {}
            _ => lost.push(format!("`{probe}`")),
        }
    }
    let mut switched_on = Vec::new();
    for (rule, key) in rules {
        goal.settings.push((key, Some("block".into())));
        switched_on.push(rule.name());
    }
    if !switched_on.is_empty() {
        let items = switched_on.join(", ");
        goal.notes.push(t!("adopt-rules", items));
    }
    if !lost.is_empty() {
        goal.notes.push(t!("adopt-lost", items = lost.join(", ")));
    }
    Ok(())
}

fn verdict(host: &dyn Host, gate: &GateHook, command: &str) -> Option<GateAnswer> {
    let mut hook = host.installation().env.clean_command(&gate.argv[0]);
    hook.args(&gate.argv[1..]).current_dir("/");
    // The first line makes it harmless even to a gate so broken that it runs its input.
    let payload = host.probe(&format!("exit\n{command}")).to_string();
    let finished = process::run(&mut hook, payload.as_bytes(), gate.timeout).ok()?;
    Some(host.verdict(&finished.stdout, finished.status?.code()))
}
