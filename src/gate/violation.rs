//! What the gate answers.

use std::ops::Range;

use crate::fence;
use crate::i18n::t;
use crate::policy::project::FILE_NAME;
use crate::policy::{Action, RuleId, Subject};

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub rule: RuleId,
    pub action: Action,
    /// What triggered the rule, with secrets masked.
    pub trigger: String,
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
    pub fn unjudged(cause: String) -> Violation {
        Violation {
            rule: RuleId::Limit,
            action: Action::Block,
            trigger: cause,
            span: 0..0,
            subject: None,
            project_file: None,
            project_message: None,
        }
    }

    /// A mask would be used in the place of its value.
    pub fn masked_write(trigger: String) -> Violation {
        Violation {
            rule: RuleId::MaskedWrite,
            ..Violation::unjudged(trigger)
        }
    }

    /// An argument holds a mask whose value cannot be put back.
    pub fn dead_mask(mask: &str) -> Violation {
        Violation::masked_write(t!("mask-dead", mask = crate::text::clip(mask, 80)))
    }

    pub fn advice(&self) -> String {
        t!(&format!("advice-{}", self.rule.name()))
    }

    /// What the model is told.
    pub fn reason(&self) -> String {
        let mut trigger = self.trigger.clone();
        if let Some(path) = &self.project_file {
            trigger = format!("{trigger} {}", t!("rule-source", path = path));
        }
        if let Some(message) = &self.project_message {
            let fenced = fence::wrap(FILE_NAME, message, usize::MAX).replace('\n', "");
            trigger = format!(
                "{trigger} {}",
                t!("project-message-fenced", message = fenced)
            );
        }
        t!(
            "block-reason",
            rule = self.rule.name(),
            trigger = trigger,
            advice = self.advice()
        )
    }

    /// What triggered it and, for a project's rule, whose that is, for the person.
    pub fn account(&self) -> String {
        let mut sentences = vec![self.trigger.clone()];
        sentences.extend(
            self.project_file
                .iter()
                .map(|path| t!("rule-source", path = path)),
        );
        let message = self.project_message.iter();
        sentences.extend(message.map(|message| t!("project-message", message = message)));
        sentences.join(" ")
    }
}
