//! A report whose conversation has ended goes to the same person's next one in its workspace, and
//! the daily audit's to the next one of the machine's user.

use std::time::Duration;

use super::auditing::Auditing;
use super::handoff::{self, Lock, Mailbox};
use super::reports::Report;
use crate::error::Result;
use crate::host::Caller;
use crate::journal::already_shown;
use crate::site::Workspace;
use crate::sys::{clock, fs, process};

/// A conversation that is under way takes another's report only after this long.
const PAUSE: Duration = Duration::from_secs(3_600);
/// After this long a conversation counts as ended, whatever the host says.
const ABANDONED: Duration = Duration::from_secs(86_400);
/// With more files than this, a search that found nothing is not repeated for a while.
const CROWD: usize = 8;
const CROWD_SECONDS: i64 = 600;

impl Auditing<'_> {
    /// `is_new` if the conversation is only beginning.
    pub fn adopt(&self, caller: &Caller, is_new: bool) -> Result<()> {
        let (workspace, session, sender) = (&caller.workspace, &caller.session, &caller.sender);
        let is_theirs = |report: &Report| match sender {
            Some(sender) => sender.may_see(report.owner.as_ref()),
            None => report.owner.is_none(),
        };
        let store = self.host.store();
        let Some(changed) = fs::modified(&store.pending) else {
            return Ok(());
        };
        let period = clock::now().as_second() / CROWD_SECONDS;
        let search = format!("none to adopt {changed} {is_new} {period} {sender:?}");
        if already_shown::contains(store, &workspace.0, &search) {
            return Ok(());
        }
        let own_path = handoff::path(store, session);
        let mut others = handoff::files(store)?;
        others.retain(|path| *path != own_path);
        if others.is_empty() {
            return Ok(());
        }
        let lock = Lock::take(store)?;
        let mut own = Mailbox::read(&own_path)?;
        let mut emptied = Vec::new();
        for path in &others {
            let mut other = Mailbox::read(path)?;
            let orphans = other
                .take(|report| is_theirs(report) && self.is_orphan_for(report, workspace, is_new));
            if !orphans.is_empty() {
                let unseen = orphans.into_iter().filter(|report| !report.wait.is_shown);
                own.reports
                    .extend(unseen.map(|report| readdressed(report, session)));
                emptied.push(other);
            }
        }
        if emptied.is_empty() {
            if others.len() > CROWD {
                already_shown::record(store, &workspace.0, &search)?;
            }
            return Ok(());
        }
        // In this order, a crash repeats a report and never loses one.
        own.save(&lock)?;
        emptied.iter().try_for_each(|other| other.save(&lock))
    }

    fn is_orphan_for(&self, report: &Report, workspace: &Workspace, is_new: bool) -> bool {
        if report.workspace != *workspace && !report.is_daily() {
            return false;
        }
        let (session, since) = match &report.wait.adopted {
            Some((session, time)) => (session, *time),
            None if report.is_daily() => return true,
            None => (&report.session, report.time),
        };
        let waited = clock::since(since);
        waited > ABANDONED || ((is_new || waited > PAUSE) && !self.is_open(report, session))
    }

    /// Whether the report's conversation is still going. If its process is ours, it has moved on to
    /// this conversation, unless the host lists both as open.
    fn is_open(&self, report: &Report, session: &str) -> bool {
        let is_elsewhere = report.wait.process != process::parent()
            && report.wait.process.is_some_and(process::is_running);
        let listed = self.host.conversations();
        is_elsewhere || listed.is_some_and(|host| host.is_open(&report.workspace, session))
    }
}

fn readdressed(mut report: Report, session: &str) -> Report {
    report.wait.adopted = Some((session.to_owned(), clock::now()));
    report.wait.process = process::parent();
    if let Some(offer) = &mut report.wait.offer {
        offer.turn.clear();
    }
    report
}
