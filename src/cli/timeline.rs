//! `log --timeline`: what each conversation sent, deleted and installed, and what the person decided.

use super::output::Output;
use crate::gate::is_loopback;
use crate::i18n::t;
use crate::journal::{LogEntry, Outcome, Topic};
use crate::sys::clock;

/// Each a word of the message `timeline-deed`, with what it was done to.
fn deeds(entry: &LogEntry) -> Vec<(String, &str)> {
    let (did, outcome) = (&entry.behaviour, entry.outcome.to_string());
    match (entry.topic, &entry.outcome) {
        _ if entry.is_trial() => Vec::new(),
        (Topic::Tool, _) => {
            let sent = did.connects_to.as_deref().filter(|host| !is_loopback(host));
            let all = [
                ("sent", sent),
                ("published", did.publishes.as_deref()),
                ("deleted", did.deletes.as_deref()),
                ("installed", did.installs.as_deref()),
                ("scheduled", did.persists_through.as_deref()),
            ];
            Vec::from_iter(
                all.into_iter()
                    .filter_map(|(deed, what)| Some((deed.into(), what?))),
            )
        }
        (Topic::Gate, Outcome::Block | Outcome::Observe)
        | (Topic::Answer | Topic::Exception, _) => {
            vec![(outcome, &entry.rule)]
        }
        (Topic::Guard, Outcome::Leaked) | (Topic::Undo | Topic::Policy, _) => {
            vec![(outcome, &entry.reason)]
        }
        _ => Vec::new(),
    }
}

pub fn has(entry: &LogEntry) -> bool {
    !deeds(entry).is_empty()
}

/// The entries are oldest first, and so are their conversations.
pub fn show(output: &Output, entries: &[LogEntry]) {
    let mut conversations: Vec<Vec<&LogEntry>> = Vec::new();
    for entry in entries {
        let is_its = |it: &&mut Vec<&LogEntry>| it[0].conversation() == entry.conversation();
        match conversations.iter_mut().rfind(is_its) {
            Some(conversation) => conversation.push(entry),
            None => conversations.push(vec![entry]),
        }
    }
    for conversation in conversations {
        let first = conversation[0];
        output.heading(&match first.conversation() {
            "" => t!("timeline-outside"),
            id => t!(
                "timeline-conversation",
                host = first.host,
                place = first.workspace,
                id
            ),
        });
        output.table(conversation.iter().flat_map(|entry| {
            let call = if entry.call.is_empty() {
                &entry.summary
            } else {
                &entry.call
            };
            deeds(entry).into_iter().map(move |(deed, what)| {
                let what = if what == call { "" } else { what };
                vec![
                    clock::shown(entry.time),
                    t!("timeline-deed", deed, what),
                    call.clone(),
                ]
            })
        }));
    }
}
