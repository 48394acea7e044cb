//! `iris allow` and `iris revoke`, typed in a conversation.

use std::cmp::Reverse;
use std::time::Duration;

use jiff::Timestamp;

use super::chat::Filter;
use super::invocation::Invocation;
use crate::error::Result;
use crate::i18n::{notice, t};
use crate::install;
use crate::journal::exceptions::{self, Exception};
use crate::journal::{self, LogEntry, Outcome, Topic};
use crate::policy::{AllowRule, administrator};
use crate::sys::clock;

const DAY: Duration = Duration::from_secs(24 * 3_600);
const BLOCKS_LISTED: usize = 5;

impl Invocation<'_> {
    /// The calls that can be allowed and have a field with that value, newest first.
    fn stopped(&self, value: &str, since: Timestamp, is_ours: Filter) -> Result<Vec<LogEntry>> {
        let entries = journal::read_back(self.host.store()).since(since);
        let mut stopped = entries.with_value(value).collect::<Result<Vec<_>>>()?;
        stopped.retain(|entry| entry.can_be_allowed() && is_ours(entry));
        Ok(stopped)
    }

    pub fn latest_blocks(&self, is_ours: Filter) -> Result<Vec<LogEntry>> {
        self.stopped(&Outcome::Block.to_string(), clock::before(DAY), is_ours)
    }

    /// In a messenger, only those for this chat's blocks.
    pub fn exceptions(&self, is_ours: Filter) -> Result<Vec<Exception>> {
        let mut own = Vec::new();
        for exception in exceptions::list(self.host.store())? {
            if self.caller.sender.is_none()
                || !self
                    .stopped(&exception.id, Timestamp::MIN, is_ours)?
                    .is_empty()
            {
                own.push(exception);
            }
        }
        Ok(own)
    }

    /// They hold for everyone. In a messenger that several use, each has only those for their blocks.
    pub fn lasting_exceptions(&self, is_ours: Filter) -> Result<Vec<AllowRule>> {
        let has_all = self
            .caller
            .sender
            .as_ref()
            .is_none_or(|it| it.may_see(None));
        let mut own = Vec::new();
        for entry in &self.policy.gate.allow {
            let is_its =
                |block: &LogEntry| block.subject.as_ref() == Some(&entry.subject) && is_ours(block);
            if has_all
                || !self
                    .stopped(entry.rule.name(), Timestamp::MIN, &is_its)?
                    .is_empty()
            {
                own.push(entry.clone());
            }
        }
        Ok(own)
    }

    pub fn allow(&self, id: &str, period: Option<&str>, is_ours: Filter) -> Result<String> {
        self.require_a_person()?;
        let period = period.map(clock::parse_duration).transpose();
        let period = period.map_err(|cause| notice!("chat-bad-period", cause))?;
        let mut stopped = match id {
            // A host with nobody to ask turns our question into a refusal of its own.
            "last" => [
                self.latest_blocks(is_ours)?,
                self.stopped(&Outcome::Ask.to_string(), clock::before(DAY), is_ours)?,
            ]
            .concat(),
            id => self.stopped(id, Timestamp::MIN, &|it| it.id == id && is_ours(it))?,
        };
        stopped.sort_by_key(|entry| Reverse(entry.time));
        let Some(block) = stopped.first() else {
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
        self.log(&LogEntry {
            conversation: block.conversation().to_owned(),
            ..exception.record(self.entry(Topic::Exception, Outcome::Granted))
        });
        Ok(t!(
            "chat-allowed",
            id = block.id,
            terms = exception.terms(),
            rule = crate::policy::RuleId::title_of(&block.rule),
            trigger = block.reason
        ))
    }

    pub fn revoke(&self, id: &str, is_ours: Filter) -> Result<String> {
        if self.caller.sender.is_some() && !self.caller.may_decide {
            return Err(notice!("chat-revoke-not-a-person").into());
        }
        let store = self.host.store();
        let (mut granted, mut lasting) =
            (self.exceptions(is_ours)?, self.lasting_exceptions(is_ours)?);
        granted.sort_by_key(|it| Reverse(it.expires));
        granted.retain(|it| ["all", "last", &it.id].contains(&id));
        granted.truncate(if id == "last" { 1 } else { usize::MAX });
        lasting.retain(|it| ["all", &it.id()].contains(&id) && !administrator::decides(store));
        if granted.is_empty() && lasting.is_empty() {
            return Err(notice!("chat-unknown-exception", command = self.command_name()).into());
        }
        let by = || self.entry(Topic::Exception, Outcome::Revoked);
        for exception in &granted {
            exceptions::revoke(store, exception)?;
            self.log(&exception.record(by()));
        }
        if !lasting.is_empty() {
            install::apply(
                &[self.host],
                &|| Ok(vec![install::revocation(store, &lasting)?]),
                &|_, _| {},
            )?;
        }
        for entry in &lasting {
            self.log(&exceptions::record_of_lasting(entry, by()));
        }
        Ok(t!("revoked", count = granted.len() + lasting.len()))
    }

    pub fn list_blocks_and_exceptions(&self, is_ours: Filter) -> Result<String> {
        let (command, blocks) = (self.command_name(), self.latest_blocks(is_ours)?);
        let mut lines = vec![t!(
            if blocks.is_empty() {
                "chat-no-blocks"
            } else {
                "chat-blocks"
            },
            command
        )];
        for block in blocks.iter().take(BLOCKS_LISTED) {
            lines.push(format!("{} {}: {}", block.id, block.rule, block.reason));
        }
        let (granted, lasting) = (self.exceptions(is_ours)?, self.lasting_exceptions(is_ours)?);
        if !granted.is_empty() || !lasting.is_empty() {
            lines.push(t!("chat-exceptions", command));
        }
        for it in granted {
            lines.push(format!(
                "{} {} ({}): {}",
                it.id,
                it.rule,
                it.terms(),
                it.summary
            ));
        }
        for it in lasting {
            let terms = t!("terms-always");
            lines.push(format!(
                "{} {} ({terms}): {}",
                it.id(),
                it.rule.name(),
                it.summary()
            ));
        }
        Ok(self.detector().mask(&lines.join("\n")).into_owned())
    }
}
