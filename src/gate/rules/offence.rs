//! What a rule finds.

use crate::gate::effect::Run;
use crate::gate::marks::{self, Marked};
use crate::gate::paths::Place;
use crate::policy::Subject;

pub struct Offence {
    pub trigger: Marked,
    /// It counts only if it holds no mark, and `trigger` shows all of it.
    pub subject: Option<Subject>,
    pub project_message: Option<String>,
}

impl Offence {
    pub fn new(trigger: String, subject: Subject) -> Offence {
        Offence {
            trigger: Marked::new(trigger),
            subject: Some(subject),
            project_message: None,
        }
    }

    /// One that only an exception for the exact call can cover.
    pub fn inexact(trigger: Marked) -> Offence {
        Offence {
            trigger,
            subject: None,
            project_message: None,
        }
    }

    pub fn at(trigger: String, place: &Place) -> Offence {
        let subject = Subject {
            path: place.path.to_string(),
            ..Subject::default()
        };
        Offence {
            trigger: Marked::new(trigger),
            subject: (!place.guessed).then_some(subject),
            project_message: None,
        }
    }

    /// `trigger` is given the command line.
    pub fn by(run: &Run, trigger: impl FnOnce(&str) -> String) -> Offence {
        let words = std::iter::once(run.program.as_str()).chain(run.words());
        Offence::by_words(words, trigger)
    }

    pub fn by_words<'a>(
        words: impl Iterator<Item = &'a str>,
        trigger: impl FnOnce(&str) -> String,
    ) -> Offence {
        let words: Vec<_> = words.collect();
        let command = if words.iter().any(|word| marks::has_any(word)) {
            words.join(" ")
        } else {
            Subject::command_line(words)
        };
        let trigger = trigger(&crate::text::clip(&command, 300));
        Offence::new(
            trigger,
            Subject {
                command,
                ..Subject::default()
            },
        )
    }
}
