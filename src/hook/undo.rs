//! Undo around a call: the save before it, and the line that tells of a loss.

use std::cell::Cell;
use std::path::Path;

use super::invocation::Invocation;
use super::lifecycle::joined;
use crate::gate::{AtRisk, Unsaved};
use crate::host::{self, HookKind, Reply};
use crate::i18n::t;
use crate::journal::outbox::Address;
use crate::journal::{LogEntry, Outcome, Topic, already_shown, pending_notices};
use crate::markup;
use crate::sys::fs;
use crate::text;
use crate::undo::{CallInfo, Loss, Undo};

const LONGEST_COMMAND: usize = 80;

/// The save for one call. It is made at most once.
pub struct Save<'a> {
    invocation: &'a Invocation<'a>,
    identity: String,
    entry: LogEntry,
    is_made: Cell<bool>,
}

impl Save<'_> {
    /// Returns what could not be kept.
    pub fn make(&self, at_risk: &AtRisk) -> Vec<Unsaved> {
        let invocation = self.invocation;
        if at_risk.targets.is_empty() || self.is_made.replace(true) {
            return Vec::new();
        }
        let Some(undo) = invocation.undo() else {
            return Vec::new();
        };
        let info = invocation.call_info(&self.entry);
        let key = info.key(&self.identity);
        let saving = match invocation.caller.files_are_remote {
            true => undo.unsaved_elsewhere(&info, at_risk),
            false => undo.save(&info, at_risk, invocation.is_real().then_some(&key)),
        };
        if let Some(error) = saving.fault {
            invocation.attempt::<()>(Err(error));
        }
        if saving.is_disk_full {
            invocation.say_once(&t!("undo-disk-full", path = undo.store.root));
        }
        saving.unsaved
    }

    /// For a call that will not run.
    pub fn discard(&self) {
        let invocation = self.invocation;
        if let Some(undo) = invocation.undo().filter(|_| self.is_made.get()) {
            let key = invocation.call_info(&self.entry).key(&self.identity);
            invocation.attempt(undo.forget(&key));
        }
    }
}

impl Invocation<'_> {
    fn undo(&self) -> Option<Undo<'_>> {
        (!self.caller.probe)
            .then(|| self.attempt(host::undo::of(self.host.installation(), self.policy)))?
    }

    /// Whether a call will follow, unlike after a payload that a person or a host's doctor made up.
    fn is_real(&self) -> bool {
        !self.caller.is_by_hand()
            && (!self.caller.synthetic || self.host.installation().is_in_live_test())
    }

    pub fn call_info(&self, entry: &LogEntry) -> CallInfo {
        let caller = &self.caller;
        CallInfo {
            host: self.host.spec().id.to_owned(),
            workspace: caller.workspace.0.clone(),
            conversation: caller.conversation.clone(),
            agent: caller.agent.clone(),
            owner: self.owner(),
            tool: entry.tool.clone(),
            summary: entry.summary.clone(),
            directory: fs::real_path(Path::new(&caller.cwd)),
        }
    }

    /// `entry` is the call's line in the log.
    pub fn save_for(&self, identity: &str, entry: &LogEntry) -> Save<'_> {
        Save {
            invocation: self,
            identity: identity.to_owned(),
            entry: entry.clone(),
            is_made: Cell::new(false),
        }
    }

    /// After a call. Returns what the person is to be told in the reply, if that `is_heard`.
    pub fn settle(&self, identity: &str, goes_on: bool, is_heard: bool) -> Option<String> {
        let undo = self.undo()?;
        let key = self.call_info(&LogEntry::default()).key(identity);
        // A sandbox may have kept a live test's command from deleting its file.
        let goes_on = goes_on || self.host.installation().is_in_live_test();
        let loss = self.attempt(undo.settle(&key, goes_on));
        if !goes_on {
            self.attempt(undo.note_pause(&self.caller.conversation));
        }
        let loss = loss??;
        let line = self.announce(&undo, &loss)?;
        if is_heard {
            return Some(line);
        }
        self.leave_notice(&self.caller.conversation, &line);
        None
    }

    /// Between turns: the calls that were refused by the person, or that run in the background.
    pub fn settle_turn(&self) {
        let Some(undo) = self.undo().filter(|_| !self.caller.synthetic) else {
            return;
        };
        let (spec, conversation) = (self.host.spec(), &self.caller.conversation);
        self.attempt(undo.note_pause(conversation));
        let losses = undo.settle_turn(spec.id, conversation, spec.abilities.calls_outlast_turns);
        for loss in self.attempt(losses).unwrap_or_default() {
            if let Some(line) = self.announce(&undo, &loss)
                && loss.call.host == spec.id
            {
                self.leave_notice(&loss.call.conversation, &line);
            }
        }
    }

    /// The same at a turn's start, on a host that has no hook for its end.
    pub fn settle_last_turn(&self) {
        if !self.host.spec().has_hook(HookKind::TurnEnd) {
            self.settle_turn();
        }
    }

    fn leave_notice(&self, conversation: &str, line: &str) {
        // A job's conversation has no next turn.
        let store = self.host.store();
        self.attempt(
            match self.attempt(Address::of(store, conversation)).flatten() {
                Some(address) => address.post(store, &self.caller.workspace, &markup::inert(line)),
                None => pending_notices::add(store, conversation, line),
            },
        );
    }

    fn say_once(&self, line: &str) {
        let (store, conversation) = (self.host.store(), &self.caller.conversation);
        if !already_shown::contains(store, conversation, line) {
            self.attempt(already_shown::record(store, conversation, line));
            self.leave_notice(conversation, line);
        }
    }

    /// Logs a real loss, and returns the line for the person. Calls that ran side by side can each
    /// have found the same.
    fn announce(&self, undo: &Undo, loss: &Loss) -> Option<String> {
        let first = &loss.real_losses().next()?.entry;
        let (store, call) = (self.host.store(), &loss.call);
        let count = loss.real_losses().count();
        let identity = format!("{count} {:?} {:?}", first.path, first.version);
        if already_shown::contains(store, &call.conversation, &identity) {
            return None;
        }
        self.attempt(already_shown::record(store, &call.conversation, &identity));
        let detector = self.detector();
        let names = detector.excerpt(&loss.names(loss.real_losses(), &undo.home), 400);
        let mut entry = LogEntry {
            id: loss.id.clone(),
            tool: call.tool.clone(),
            summary: call.summary.clone(),
            reason: names.clone(),
            ..self.entry(Topic::Undo, Outcome::Lost)
        };
        if call.conversation != self.caller.conversation {
            (entry.session, entry.agent) = (call.conversation.clone(), call.agent.clone());
            entry.workspace.0 = call.workspace.clone();
        }
        self.log(&entry);
        let what = text::clip(&text::one_line(&loss.title()), LONGEST_COMMAND);
        let when = if loss.is_late { "meanwhile" } else { "now" };
        let mut sentences = vec![t!("undo-line", when, what, names)];
        if loss.real_losses().any(|file| file.is_kept()) {
            let command = self.caller.chat_command.unwrap_or("iris-setup");
            sentences.push(t!("undo-line-command", command, id = loss.id));
        }
        let mut lacking = loss.real_losses().filter(|file| !file.is_kept()).peekable();
        if lacking.peek().is_some() {
            let names = detector.excerpt(&loss.names(lacking, &undo.home), 400);
            sentences.push(t!("undo-not-kept", names));
        }
        Some(sentences.join(" "))
    }
}

/// Adds a line for the person to the reply of a hook after a call.
pub fn with_line(mut reply: Reply, line: Option<String>) -> Reply {
    match &mut reply {
        Reply::Say { to_person, .. } | Reply::Replace { to_person, .. } => {
            *to_person = joined(to_person.take(), line);
            reply
        }
        Reply::Nothing => super::lifecycle::say(None, line),
        _ => reply,
    }
}
