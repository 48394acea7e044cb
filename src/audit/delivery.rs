//! Bringing a conversation its reports. Where the host can show that it has them, they wait until
//! it does.

use std::time::Duration;

use super::auditing::Auditing;
use super::handoff::Mailbox;
use super::reports::{self, Offer, Report, ReportKind};
use super::{answer, digest};
use crate::error::Result;
use crate::host::{Caller, History};
use crate::i18n::t;
use crate::journal::Outcome;
use crate::site::Workspace;
use crate::sys::clock;
use crate::{fence, markup, text};

/// Hosts move context of over 10,000 characters out to a file.
const LIMIT: usize = 9_000;
const LONGEST_LEAD_IN: usize = 2_000;
/// The rest wait for the next turn.
const REPORTS_A_TURN: usize = 10;
/// A host that never shows what it was given must not be given it for ever.
const MOST_OFFERS: u32 = 3;
/// For this long, a second call for the same turn gets nothing.
const SAME_TURN: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Delivery {
    pub to_model: Option<String>,
    pub to_person: Option<String>,
}

impl Auditing<'_> {
    /// What a turn gets. Without a `history` to confirm it later, the reports no longer wait.
    /// Other context has `taken` so many characters.
    pub fn deliver(
        &self,
        caller: &Caller,
        history: Option<&History>,
        taken: usize,
    ) -> Result<Delivery> {
        let (workspace, session) = (&caller.workspace, &caller.session);
        if taken > LIMIT / 2 {
            return Ok(Delivery::default());
        }
        let Some((mut mailbox, lock)) = Mailbox::open(self.host.store(), session)? else {
            return Ok(Delivery::default());
        };
        self.take_in_loose_text(&mut mailbox, workspace, session);
        let mut delivered = mailbox.take(|report| {
            history.is_some_and(|history| history.added.iter().any(|text| names(text, report)))
        });
        let is_just_offered = |report: &Report| {
            let offer = report.wait.offer.as_ref().zip(history);
            offer.is_some_and(|(offer, history)| {
                offer.turn == history.turn && clock::since(offer.time) < SAME_TURN
            })
        };
        let mut due = mailbox.take(|report| !is_just_offered(report));
        let given_up = Vec::from_iter(due.extract_if(.., |it| it.wait.offers() >= MOST_OFFERS));
        due.sort_by_cached_key(|report| (report.rank(), report.time));
        let later = due.split_off(REPORTS_A_TURN.min(due.len()));
        mailbox.reports.extend(later);
        let delivery = self.delivery_of(&due, LIMIT - taken, caller.renders_markup);
        match history {
            None => delivered.append(&mut due),
            Some(history) => mailbox.reports.extend(due.into_iter().map(|mut report| {
                report.wait.offer = Some(Offer {
                    count: report.wait.offers() + 1,
                    turn: history.turn.clone(),
                    time: clock::now(),
                });
                report
            })),
        }
        mailbox.save(&lock)?;
        self.log_reports(Outcome::Delivered, workspace, session, &delivered);
        self.log_reports(Outcome::Unconfirmed, workspace, session, &given_up);
        Ok(delivery)
    }

    /// Ends the wait of the reports that a request to the model holds. `sent` gives its text.
    pub fn confirm(
        &self,
        workspace: &Workspace,
        session: &str,
        sent: impl FnOnce() -> String,
    ) -> Result<()> {
        let Some((mut mailbox, lock)) = Mailbox::open(self.host.store(), session)? else {
            return Ok(());
        };
        let sent = sent();
        let delivered = mailbox.take(|report| report.wait.offer.is_some() && names(&sent, report));
        if !delivered.is_empty() {
            mailbox.save(&lock)?;
            self.log_reports(Outcome::Delivered, workspace, session, &delivered);
        }
        Ok(())
    }

    /// What the person is told at a turn's end. The model learns of it with the next prompt.
    pub fn show(&self, session: &str) -> Result<Option<String>> {
        let Some((mut mailbox, lock)) = Mailbox::open(self.host.store(), session)? else {
            return Ok(None);
        };
        mailbox.reports.sort_by_cached_key(Report::rank);
        let mut unseen: Vec<_> = mailbox.reports.iter_mut().collect();
        unseen.retain(|report| !report.wait.is_shown);
        unseen.truncate(REPORTS_A_TURN);
        let message = for_person(unseen.iter().map(|report| &**report));
        let conversations = self.host.conversations();
        if message.is_some() && conversations.is_some_and(|host| host.is_watched()) {
            for report in unseen {
                report.wait.is_shown = true;
            }
            mailbox.save(&lock)?;
        }
        Ok(message)
    }

    fn take_in_loose_text(&self, mailbox: &mut Mailbox, workspace: &Workspace, session: &str) {
        if let Ok(Some(text)) = answer::interpret(&std::mem::take(&mut mailbox.loose)) {
            let report = self.new_report(ReportKind::Model, workspace, session, &text);
            // The text goes into the conversation even if no copy can be kept.
            reports::keep(self.host.store(), &report).unwrap_or_else(|error| self.fault(&error));
            mailbox.reports.push(report);
        }
    }

    fn log_reports(&self, outcome: Outcome, workspace: &Workspace, session: &str, all: &[Report]) {
        let ids: Vec<_> = all.iter().map(|report| report.id.as_str()).collect();
        if !ids.is_empty() {
            self.log(outcome, workspace, session, &ids.join(" "));
        }
    }

    fn delivery_of(&self, due: &[Report], limit: usize, is_for_chat: bool) -> Delivery {
        if due.is_empty() {
            return Delivery::default();
        }
        let lead_in = match &self.policy.audit.lead_in {
            _ if due.iter().all(|report| report.wait.is_shown) => t!("lead-in-shown"),
            Some(own) => text::clip(own, LONGEST_LEAD_IN),
            None => t!("lead-in"),
        };
        let path_of = |report: &Report| report.path(self.host.store()).display().to_string();
        let paths = due.iter().map(path_of).collect::<Vec<_>>().join("\n");
        if !self.host.spec().abilities.context_has_system_authority {
            return Delivery {
                to_model: Some(quoting(due, &lead_in, &paths, limit, is_for_chat)),
                to_person: None,
            };
        }
        // This host gives context a system prompt's authority, and a report quotes untrusted
        // text. So the model gets only the paths.
        let mut lines = vec![lead_in];
        if due.iter().any(|report| report.kind.leaves_work_unchecked()) {
            lines.push(t!("handoff-failed"));
        }
        lines.push(t!("handoff-read", paths));
        Delivery {
            to_model: Some(lines.join("\n")),
            to_person: for_person(due.iter().filter(|report| !report.wait.is_shown)),
        }
    }
}

/// Whether a text has the report's path, as every hand-off does.
fn names(text: &str, report: &Report) -> bool {
    text.contains(&report.file_name())
}

fn for_person<'a>(reports: impl Iterator<Item = &'a Report>) -> Option<String> {
    let describe = |report: &Report| {
        let heading = t!("turn-report", id = report.id);
        format!("{heading}\n{}", digest::findings(report))
    };
    let described: Vec<_> = reports.map(describe).collect();
    (!described.is_empty()).then(|| described.join("\n"))
}

/// The model may repeat this word for word.
fn quoting(due: &[Report], lead_in: &str, paths: &str, limit: usize, is_for_chat: bool) -> String {
    let shown = |text: &str| {
        if is_for_chat {
            markup::inert(text)
        } else {
            text.to_owned()
        }
    };
    let pointer = t!("handoff-full-text", paths = shown(paths));
    let room = limit.saturating_sub(lead_in.chars().count() + pointer.chars().count());
    // A long report must not crowd out the ones after it.
    let share = (room.saturating_sub(100) / due.len())
        .saturating_sub(2)
        .max(200);
    let texts = Vec::from_iter(due.iter().map(|it| text::clip(&shown(&it.text), share)));
    let fenced = fence::wrap("iris-audit", &texts.join("\n\n"), room);
    format!("{lead_in}\n{fenced}\n{pointer}")
}
