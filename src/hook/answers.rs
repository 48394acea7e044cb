//! Logging what the person said to a question. No host tells us, but a call that has run got a yes.

use serde_json::json;

use super::invocation::Invocation;
use crate::journal::session_notes::Note;
use crate::journal::{LogEntry, Outcome, Topic};

/// What the hooks know a call by, and its line in the log.
type Question = (String, LogEntry);

impl Invocation<'_> {
    pub fn note_question(&self, identity: &str, entry: &LogEntry) {
        if !self.caller.synthetic && !self.caller.probe {
            let line = json!((identity, entry)).to_string();
            self.attempt(self.session_notes().add_line(Note::Asked, &line));
        }
    }

    pub fn log_answer(&self, identity: &str, has_run: bool) {
        for (asked, entry) in self.take_questions() {
            match asked == identity {
                true if has_run => self.log_outcome(entry, Outcome::Approved),
                true => self.log_outcome(entry, Outcome::Refused),
                false => self.note_question(&asked, &entry),
            }
        }
    }

    /// Between turns.
    pub fn log_unanswered(&self) {
        for (_, entry) in self.take_questions() {
            self.log_outcome(entry, Outcome::Refused);
        }
    }

    fn take_questions(&self) -> Vec<Question> {
        let lines = self
            .attempt(self.session_notes().take(Note::Asked))
            .flatten();
        let lines = lines.iter().flat_map(|lines| lines.lines());
        Vec::from_iter(lines.filter_map(|line| serde_json::from_str(line).ok()))
    }

    fn log_outcome(&self, question: LogEntry, outcome: Outcome) {
        let LogEntry {
            id,
            tool,
            call_id,
            rule,
            summary,
            ..
        } = question;
        self.log(&LogEntry {
            id,
            tool,
            call_id,
            rule,
            summary,
            ..self.entry(Topic::Answer, outcome)
        });
    }
}
