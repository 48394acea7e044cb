//! `iris allow` and the other requests that are typed in a conversation.

use std::cell::RefCell;
use std::collections::HashMap;

use super::invocation::Invocation;
use crate::audit::digest;
use crate::audit::summary::Summary;
use crate::chat_request::Request;
use crate::doctor::{self, Lapse, Standing};
use crate::error::Result;
use crate::finding::Status;
use crate::host::{Caller, Reply, registry};
use crate::i18n::{notice, t};
use crate::journal::outbox::Address;
use crate::journal::{LogEntry, owners};
use crate::sys::{clock, process};

/// Whether an entry of the log is from the conversation or the chat in which a request is made.
pub type Filter<'a> = &'a dyn Fn(&LogEntry) -> bool;

impl Invocation<'_> {
    /// A slash command, which comes with no session.
    pub fn command(&self, words: &str) -> Reply {
        let known = RefCell::new(HashMap::new());
        let is_ours = |entry: &LogEntry| {
            let mut known = known.borrow_mut();
            let conversation = known.entry(entry.conversation().to_owned());
            entry.workspace == self.caller.workspace
                && *conversation.or_insert_with_key(|it| self.is_of_this_chat(it))
        };
        let answer = match Request::of_words(words) {
            Some(request) => self.answer(&request, &is_ours),
            None => Ok(t!("chat-usage", command = self.command_name())),
        };
        Reply::Say {
            to_model: None,
            to_person: Some(answer.unwrap_or_else(|error| error.to_string())),
        }
    }

    /// A scheduled job has no owner, and belongs to the chat that it reports to.
    pub fn is_of_this_chat(&self, conversation: &str) -> bool {
        let store = self.host.store();
        let owner = self.attempt(owners::of(store, conversation)).flatten();
        let address = || self.attempt(Address::of(store, conversation)).flatten();
        match (&self.caller.sender, owner) {
            (None, owner) => owner.is_none(),
            (Some(sender), Some(owner)) => owner.chat == sender.owner.chat,
            (Some(sender), None) => {
                let addresses = address().zip(self.caller.address.as_ref());
                sender.may_see(None) || addresses.is_some_and(|(its, own)| its.is_same_chat(own))
            }
        }
    }

    /// A prompt that is a request never reaches the model, unless it has allowed something.
    pub fn requested(&self, request: &Request) -> Reply {
        // While the host that was refused runs, another that claims its session is not it.
        let is_from_its_host = |pid| Some(pid) == process::parent() || !process::is_running(pid);
        let is_ours = |entry: &LogEntry| {
            entry.session == self.caller.session && entry.pid.is_none_or(is_from_its_host)
        };
        match (request, self.answer(request, &is_ours)) {
            (Request::Allow { .. }, Ok(answer)) => Reply::Say {
                to_model: Some(t!("chat-retry")),
                to_person: Some(answer),
            },
            (Request::Send, Ok(answer)) => Reply::Say {
                to_model: Some(t!("chat-go-on")),
                to_person: Some(answer),
            },
            (_, Ok(answer)) => self.in_place_of_prompt(answer),
            (_, Err(error)) => self.in_place_of_prompt(error.to_string()),
        }
    }

    /// Where a prompt is masked and never stopped, the model passes the answer on.
    fn in_place_of_prompt(&self, answer: String) -> Reply {
        if !self.host.spec().abilities.rewrites_prompts {
            return Reply::Block(answer);
        }
        Reply::Say {
            to_model: Some(t!("chat-answered")),
            to_person: Some(answer),
        }
    }

    pub fn command_name(&self) -> &str {
        self.caller.chat_command.unwrap_or("iris")
    }

    fn answer(&self, request: &Request, is_ours: Filter) -> Result<String> {
        match *request {
            Request::Losses => self.list_losses(),
            Request::Undo {
                id,
                ref paths,
                is_confirmed,
            } => self.bring_back(id, paths, is_confirmed),
            Request::Allow { id, period } => self.allow(id, period, is_ours),
            Request::Blocks => self.list_blocks_and_exceptions(is_ours),
            Request::Revoke(id) => self.revoke(id, is_ours),
            Request::Summary => self.summary(is_ours),
            Request::Send => self
                .require_a_person()
                .and_then(|()| self.release_request()),
            Request::Status => self.status(is_ours),
            Request::Reports => {
                self.attempt(self.auditing().collect_daily());
                let sender = self.caller.sender.as_ref();
                digest::latest(self.host.store(), &self.caller.workspace, sender)
            }
        }
    }

    pub fn require_a_person(&self) -> Result<()> {
        if !self.caller.may_decide || registry::inside_other_agent(self.host.installation()) {
            return Err(notice!("chat-not-a-person").into());
        }
        Ok(())
    }

    /// In a messenger, what other people's chats have met is not this sender's to know.
    fn summary(&self, is_ours: Filter) -> Result<String> {
        let Caller {
            workspace, sender, ..
        } = &self.caller;
        let keep = |entry: &LogEntry| {
            entry.workspace == *workspace && (sender.is_none() || is_ours(entry))
        };
        let summary = Summary::of(std::slice::from_ref(self.host.store()), None, false, keep)?;
        let mut lines = Vec::from_iter(summary.sections().flat_map(|(_, lines)| lines));
        lines.extend(lines.is_empty().then(|| t!("no-entries")));
        let heading = t!("summary-since", time = clock::shown(summary.since));
        Ok(format!("{heading}\n{}", lines.join("\n")))
    }

    fn status(&self, is_ours: Filter) -> Result<String> {
        let findings = doctor::examine(self.host, &[], None, None).findings;
        let mut lines = vec![t!(match Standing::of(&findings) {
            Standing::Proven => "verdict-proven",
            Standing::Configured => "verdict-configured",
            Standing::Unprotected if findings.iter().any(|finding| finding.failed()) =>
                "chat-unprotected",
            Standing::Unprotected => "verdict-observing",
        })];
        lines[0] += &format!(" {}", t!("verdict-covers", hosts = self.host.spec().title));
        if Standing::of(&findings) == Standing::Configured {
            let command = self.host.installation().command_line("doctor --live");
            let mut proofs = findings
                .iter()
                .filter(|it| it.id == "proof" && it.status != Status::Ok);
            lines.extend(proofs.next().map(|it| it.notice.message()));
            lines.push(t!("verdict-prove", command));
        }
        lines.extend(Lapse::among(self.host, findings).map(|lapse| lapse.message));
        let Caller {
            workspace, sender, ..
        } = &self.caller;
        let is_counted = |entry: &LogEntry| {
            entry.workspace == *workspace
                && !entry.is_trial()
                && (sender.is_none() || is_ours(entry))
        };
        let blocks = self.latest_blocks(&is_counted)?.len();
        let exceptions = self.exceptions(is_ours)?.len() + self.lasting_exceptions(is_ours)?.len();
        lines.push(t!("chat-counts", blocks, exceptions));
        Ok(lines.join("\n"))
    }
}
