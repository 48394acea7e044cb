//! What the gate answers.

use std::fmt;
use std::ops::Range;

use serde_json::{Value, json};

use crate::fence;
use crate::i18n::{Notice, notice, t};
use crate::policy::project::FILE_NAME;
use crate::policy::{Action, RuleId, Subject};

/// What breaks a rule, in no language until it is displayed. No value in it holds a secret.
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub notice: Notice,
    /// The `message` of the person's own rule, or the way to a fresh mask.
    pub postscript: Option<Notice>,
    /// The path, line and checksum, if it is in a script.
    pub script: Option<(String, usize, String)>,
}

impl Trigger {
    /// What tells it from another trigger of the same call, in any language.
    pub fn identity(&self) -> Value {
        json!([self.notice.id, self.notice.values, self.script])
    }

    /// Whether the person is shown all of this text.
    pub fn shows(&self, text: &str) -> bool {
        let checksum = self.script.iter().map(|(_, _, checksum)| checksum);
        let values = self.notice.values.iter().map(|(_, value)| value);
        values.chain(checksum).any(|value| value.contains(text))
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let notices = [&self.notice].into_iter().chain(&self.postscript);
        let trigger = Vec::from_iter(notices.map(Notice::message)).join(" ");
        formatter.write_str(&match &self.script {
            Some((path, line, checksum)) => t!("trigger-in-script", trigger, path, line, checksum),
            None => trigger,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub rule: RuleId,
    pub action: Action,
    pub trigger: Trigger,
    /// The agent tries to grant itself an exception. Allowing that would allow anything.
    pub is_own_allow: bool,
    /// The offending command within the shell text.
    pub span: Range<usize>,
    /// `None` where part of the effect is unknown or is not shown in `trigger`, and for a rule
    /// that cannot be excepted by its effect.
    pub subject: Option<Subject>,
    /// The project's file that it comes from, if the policy by itself would not have it.
    pub project_file: Option<String>,
    /// The `message` of a project's rule: one short line of a stranger's text.
    pub project_message: Option<String>,
}

impl Violation {
    /// The gate could not judge the call, and so refuses it.
    pub fn unjudged(cause: Notice) -> Violation {
        Violation {
            rule: RuleId::Limit,
            action: Action::Block,
            trigger: Trigger {
                notice: cause,
                postscript: None,
                script: None,
            },
            is_own_allow: false,
            span: 0..0,
            subject: None,
            project_file: None,
            project_message: None,
        }
    }

    /// A mask would be used in the place of its value.
    pub fn masked_write(trigger: Notice) -> Violation {
        Violation {
            rule: RuleId::MaskedWrite,
            ..Violation::unjudged(trigger)
        }
    }

    /// An argument holds a mask whose value cannot be put back.
    pub fn dead_mask(mask: &str) -> Violation {
        Violation::masked_write(notice!("mask-dead", mask = crate::text::clip(mask, 80)))
    }

    pub fn advice(&self) -> String {
        t!(&format!("advice-{}", self.rule.name()))
    }

    /// What the model is told.
    pub fn reason(&self) -> String {
        let mut sentences = self.trigger_and_source();
        if let Some(message) = &self.project_message {
            let fenced = fence::wrap(FILE_NAME, message, usize::MAX).replace('\n', "");
            sentences.push(t!("project-message-fenced", message = fenced));
        }
        t!(
            "block-reason",
            rule = self.rule.title(),
            trigger = sentences.join(" "),
            advice = self.advice()
        )
    }

    /// What triggered it and, for a project's rule, whose that is, for the person.
    pub fn account(&self) -> String {
        let mut sentences = self.trigger_and_source();
        let message = self.project_message.iter();
        sentences.extend(message.map(|message| t!("project-message", message)));
        sentences.join(" ")
    }

    fn trigger_and_source(&self) -> Vec<String> {
        let source = self.project_file.iter().map(|path| t!("rule-source", path));
        [self.trigger.to_string()]
            .into_iter()
            .chain(source)
            .collect()
    }
}
