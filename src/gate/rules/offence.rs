//! What a rule finds.

use crate::gate::effect::Run;
use crate::gate::marks;
use crate::gate::paths::Place;
use crate::i18n::{Notice, notice};
use crate::policy::Subject;

pub struct Offence {
    /// Its values may still hold marks and secrets.
    pub trigger: Notice,
    /// It counts only if it holds no mark, and `trigger` shows all of it.
    pub subject: Option<Subject>,
    /// The `message` of the deny rule that matched.
    pub message: Option<String>,
    /// The deny rule is from a project's file.
    pub is_from_project_file: bool,
    pub is_own_allow: bool,
    /// It is a question even where its rule blocks.
    pub only_asks: bool,
}

impl Offence {
    pub fn new(trigger: Notice, subject: Subject) -> Offence {
        Offence {
            subject: Some(subject),
            ..Offence::inexact(trigger)
        }
    }

    /// An offence with no subject, which only an exception for the exact call can cover.
    pub fn inexact(trigger: Notice) -> Offence {
        Offence {
            trigger,
            subject: None,
            message: None,
            is_from_project_file: false,
            is_own_allow: false,
            only_asks: false,
        }
    }

    pub fn at(trigger: Notice, place: &Place) -> Offence {
        let subject = Subject {
            path: place.path.to_string(),
            ..Subject::default()
        };
        Offence {
            subject: (!place.guessed).then_some(subject),
            ..Offence::inexact(trigger)
        }
    }

    pub fn into_question(self) -> Offence {
        Offence {
            only_asks: true,
            ..self
        }
    }

    /// `message` is the id of one that takes the `$command`.
    pub fn by(run: &Run, message: &str) -> Offence {
        let words = std::iter::once(run.program.as_str()).chain(run.words());
        Offence::by_words(words, message)
    }

    pub fn by_words<'a>(words: impl IntoIterator<Item = &'a str>, message: &str) -> Offence {
        let words = Vec::from_iter(words);
        let command = if words.iter().any(|word| marks::has_any(word)) {
            words.join(" ")
        } else {
            Subject::command_line(words)
        };
        let trigger = notice!(message, command = crate::text::clip(&command, 300));
        let subject = Subject {
            command,
            ..Subject::default()
        };
        Offence::new(trigger, subject)
    }
}
