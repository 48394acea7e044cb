//! What the gate answers.

use std::ops::Range;

use crate::i18n::t;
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
        }
    }

    /// An argument holds a mask whose value cannot be put back.
    pub fn dead_mask(mask: &str) -> Violation {
        Violation {
            rule: RuleId::MaskedWrite,
            ..Violation::unjudged(t!("mask-dead", mask = crate::text::clip(mask, 80)))
        }
    }

    pub fn advice(&self) -> String {
        t!(&format!("advice-{}", self.rule.name()))
    }

    /// What the model is told.
    pub fn reason(&self) -> String {
        t!(
            "block-reason",
            rule = self.rule.name(),
            trigger = self.trigger,
            advice = self.advice()
        )
    }
}
