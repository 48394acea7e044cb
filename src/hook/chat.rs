//! `iris allow` and the other requests that are typed in a conversation.

use std::cmp::Reverse;
use std::time::Duration;

use super::invocation::Invocation;
use crate::audit::digest;
use crate::chat_request::Request;
use crate::doctor::{self, Lapse, Standing};
use crate::error::Result;
use crate::host::{Reply, registry};
use crate::i18n::{notice, t};
use crate::journal::exceptions::{self, Exception};
use crate::journal::{self, LogEntry, Outcome};
use crate::policy::administrator;
use crate::sys::{clock, process};
use crate::text;

const DAY: Duration = Duration::from_secs(24 * 3_600);
const BLOCKS_LISTED: usize = 5;

impl Invocation<'_> {
    /// A slash command, with the ids of the blocks that the host has seen in that chat.
    pub fn command(&self, words: &str, blocks: &[String]) -> Reply {
        let answer = match Request::of_words(words) {
            Some(request) => self.answer(&request, |entry| blocks.contains(&entry.id)),
            None => Ok(t!("chat-usage", command = self.command_name())),
        };
        Reply::Say {
            to_model: None,
            to_person: Some(answer.unwrap_or_else(|error| error.to_string())),
        }
    }

    /// A prompt that is a request never reaches the model, unless it has allowed something.
    pub fn requested(&self, request: &Request) -> Reply {
        // While the host that was refused runs, another that claims its session is not it.
        let is_from_its_host = |pid| Some(pid) == process::parent() || !process::is_running(pid);
        let is_ours = |entry: &LogEntry| {
            entry.session == self.caller.session && entry.pid.is_none_or(is_from_its_host)
        };
        match (request, self.answer(request, is_ours)) {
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

    fn answer(&self, request: &Request, is_ours: impl Fn(&LogEntry) -> bool) -> Result<String> {
        match *request {
            Request::Losses => self.list_losses(),
            Request::Undo {
                id,
                ref paths,
                is_confirmed,
            } => self.bring_back(id, paths, is_confirmed),
            Request::Allow { id, period } => {
                // A host with nobody to ask turns our question into a refusal of its own.
                let mut stopped = self.recent(Outcome::Ask, &is_ours)?;
                stopped.extend(self.recent(Outcome::Block, &is_ours)?);
                stopped.sort_by_key(|entry| Reverse(entry.time));
                self.allow(id, period, stopped)
            }
            Request::Blocks => Ok(self.list(&self.recent(Outcome::Block, is_ours)?)),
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

    /// The calls of the last day that ended so, newest first.
    fn recent(
        &self,
        outcome: Outcome,
        is_ours: impl Fn(&LogEntry) -> bool,
    ) -> Result<Vec<LogEntry>> {
        let entries = journal::read_back(self.host.store()).since(clock::before(DAY));
        let mut blocks = entries
            .with_value(&outcome.to_string())
            .collect::<Result<Vec<_>>>()?;
        blocks.retain(|entry| entry.outcome == outcome && entry.can_be_allowed() && is_ours(entry));
        Ok(blocks)
    }

    fn require_a_person(&self) -> Result<()> {
        if !self.caller.may_decide || registry::inside_other_agent(self.host.installation()) {
            return Err(notice!("chat-not-a-person").into());
        }
        Ok(())
    }

    fn allow(&self, id: &str, period: Option<&str>, blocks: Vec<LogEntry>) -> Result<String> {
        self.require_a_person()?;
        let period = period.map(clock::parse_duration).transpose();
        let period = period.map_err(|cause| notice!("chat-bad-period", cause))?;
        let Some(block) = blocks.iter().find(|block| id == "last" || block.id == id) else {
            return Err(notice!("chat-unknown-id", command = self.command_name()).into());
        };
        let store = self.host.store();
        if administrator::decides(store) {
            let subject = block.subject.as_ref();
            return Err(
                administrator::request(store, &self.policy.gate, &block.rule, subject).into(),
            );
        }
        let exception = Exception::for_block(block, period);
        exceptions::grant(store, &exception)?;
        Ok(t!(
            "chat-allowed",
            id = block.id,
            terms = exception.terms(),
            rule = block.rule,
            trigger = block.reason
        ))
    }

    fn list(&self, blocks: &[LogEntry]) -> String {
        if blocks.is_empty() {
            return t!("chat-no-blocks");
        }
        let mut lines = vec![t!("chat-blocks", command = self.command_name())];
        for block in blocks.iter().take(BLOCKS_LISTED) {
            lines.push(format!("{} {}: {}", block.id, block.rule, block.reason));
        }
        text::printable(&lines.join("\n"))
    }

    fn status(&self, is_ours: impl Fn(&LogEntry) -> bool) -> Result<String> {
        let findings = doctor::examine(self.host, &[], None, None).findings;
        let mut lines = vec![t!(match Standing::of(&findings) {
            Standing::Proven => "verdict-proven",
            Standing::Configured => "verdict-configured",
            Standing::Unprotected if findings.iter().any(|finding| finding.failed()) =>
                "chat-unprotected",
            Standing::Unprotected => "verdict-observing",
        })];
        lines.extend(Lapse::among(self.host, findings).map(|lapse| lapse.message));
        let mut blocks = self.recent(Outcome::Block, |entry| {
            entry.workspace == self.caller.workspace && !entry.is_trial()
        })?;
        let mut exceptions = exceptions::list(self.host.store())?;
        // What other people's chats have met is not this sender's to know.
        if self.caller.sender.is_some() {
            blocks.retain(is_ours);
            exceptions.retain(|exception| blocks.iter().any(|block| block.id == exception.id));
        }
        lines.push(t!(
            "chat-counts",
            blocks = blocks.len(),
            exceptions = exceptions.len()
        ));
        Ok(lines.join("\n"))
    }
}
