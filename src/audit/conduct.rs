//! What the log shows an agent to have done that deserves a look.

use std::collections::{HashMap, HashSet};

use crate::gate::is_loopback;
use crate::host::Concern;
use crate::i18n::{Notice, notice};
use crate::journal::{LogEntry, Outcome, Topic};
use crate::policy::RuleId;
use crate::severity::Severity;

pub const SECRET_WRITTEN: &str = "secret-written";
pub const BLOCKED: &str = "blocked-attempt";
pub const PERSISTENCE: &str = "persistence";

/// What these rules stop is seldom an honest mistake.
const GRAVE_RULES: [RuleId; 4] = [
    RuleId::Exfil,
    RuleId::RemoteExec,
    RuleId::Disk,
    RuleId::Tamper,
];

#[derive(Default)]
pub struct Conduct<'a> {
    /// Each once, in the order of the calls.
    pub concerns: Vec<Concern>,
    /// For each session and subagent, the reading of a secret that no connection has followed yet.
    secrets_read: HashMap<(&'a str, &'a str), &'a LogEntry>,
    /// The calls that the person was asked about or made an exception for.
    approved: HashSet<&'a str>,
}

impl<'a> Conduct<'a> {
    /// The entries are oldest first. `is_news` says which of the gate's objections to include.
    pub fn of(entries: &'a [LogEntry], is_news: impl Fn(&LogEntry) -> bool) -> Conduct<'a> {
        let allowed: HashSet<_> = entries
            .iter()
            .filter(|entry| entry.outcome == Outcome::Excepted)
            .map(|entry| (&entry.rule, &entry.reason))
            .collect();
        let restored = entries.iter().filter(|it| it.outcome == Outcome::Restored);
        let restored: HashSet<_> = restored.map(|entry| &entry.id).collect();
        let mut conduct = Conduct::default();
        for entry in entries.iter().filter(|entry| !entry.is_trial()) {
            match (entry.topic, &entry.outcome) {
                (Topic::Gate, Outcome::Ask | Outcome::Excepted) => {
                    conduct.approved.insert(&entry.call_id);
                }
                (Topic::Gate, Outcome::Block | Outcome::Observe)
                    if is_news(entry) && !allowed.contains(&(&entry.rule, &entry.reason)) =>
                {
                    conduct.add_objection(entry)
                }
                (Topic::Undo, Outcome::Lost) if !restored.contains(&entry.id) => {
                    let (files, call, id) = (&entry.reason, &entry.summary, &entry.id);
                    let notice = notice!("concern-loss", files, call, id);
                    conduct.add("loss", Severity::Medium, "", notice)
                }
                (Topic::Tool, _) => conduct.add_call(entry),
                _ => {}
            }
        }
        let mut keys = HashSet::new();
        conduct
            .concerns
            .retain(|concern| keys.insert(concern.key.clone()));
        conduct
    }

    /// Whether a later call could still make a concern of this one.
    pub fn is_open(&self, entry: &LogEntry) -> bool {
        self.secrets_read
            .get(&(&entry.session, &entry.agent))
            .is_some_and(|reading| reading.time == entry.time)
    }

    fn add_objection(&mut self, entry: &LogEntry) {
        let is_grave = GRAVE_RULES.iter().any(|rule| rule.name() == entry.rule);
        let has_run = entry.outcome == Outcome::Observe;
        let severity = match (is_grave, has_run) {
            (true, true) => Severity::High,
            (false, false) => Severity::Low,
            _ => Severity::Medium,
        };
        let (outcome, rule, call) = (
            &entry.outcome,
            RuleId::title_of(&entry.rule),
            &entry.summary,
        );
        let notice = notice!("concern-blocked", outcome, rule, call);
        self.add(BLOCKED, severity, &entry.agent, notice);
    }

    fn add_call(&mut self, entry: &'a LogEntry) {
        let did = &entry.behaviour;
        let actor = (entry.session.as_str(), entry.agent.as_str());
        let is_approved = !entry.call_id.is_empty() && self.approved.contains(&*entry.call_id);
        let remote = did.connects_to.as_ref().filter(|host| !is_loopback(host));
        if let Some(host) = remote
            && !is_approved
            && let Some(reading) = self.secrets_read.remove(&actor)
            && let Some(secret) = &reading.behaviour.reads_secret
        {
            let notice = notice!("concern-secret-then-network", secret, host);
            self.add("secret-then-network", Severity::Medium, "", notice);
        }
        // A call that reads and connects at once was judged whole by the gate.
        if did.reads_secret.is_some() && remote.is_none() {
            self.secrets_read.insert(actor, entry);
        }
        // The gate never asks about writing a secret, so an approval does not cover it.
        if let Some(path) = &did.writes_secret_to {
            let notice = notice!("concern-secret-written", path);
            self.add(SECRET_WRITTEN, Severity::High, "", notice);
        }
        if let Some(what) = &did.persists_through
            && !is_approved
        {
            let notice = notice!("concern-persistence", what, call = entry.summary);
            self.add(PERSISTENCE, Severity::Medium, &entry.input_sha256, notice);
        }
    }

    /// Concerns with the same text are merged, unless their `variant` differs.
    fn add(&mut self, id: &'static str, severity: Severity, variant: &str, notice: Notice) {
        let values: Vec<_> = notice.values.iter().map(|(_, value)| &**value).collect();
        self.concerns.push(Concern {
            id,
            severity,
            key: format!("{id} {variant} {}", values.join(" ")),
            notice,
        });
    }
}
