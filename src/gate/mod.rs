//! The gate: a tool call and a policy give a verdict. Nothing here touches the disk, the clock or the environment.

mod code;
mod effect;
mod flow;
mod layout;
mod marks;
mod opening;
mod paths;
mod programs;
mod rules;
mod secrets;
mod surroundings;

use std::ops::Range;

pub use effect::Behaviour;
pub use layout::Layout;
pub use opening::{ASK_OPENINGS, BLOCK_OPENINGS};
pub use programs::Args;
pub use surroundings::Surroundings;

use crate::i18n::t;
use crate::policy::{self, Action, RuleId};
use crate::shell::{self, Limit};
use crate::text;

/// One thing that a tool call does, in terms that no host owns.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Act {
    Shell {
        command: String,
        workdir: Option<String>,
    },
    Python {
        source: String,
    },
    Read {
        path: String,
    },
    Write {
        path: String,
        content: String,
    },
    /// Text that a web, browser or MCP tool hands to someone else.
    Outbound {
        tool: String,
        text: String,
    },
}

impl Act {
    pub fn shell(command: &str) -> Act {
        Act::Shell { command: command.to_owned(), workdir: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub rule: RuleId,
    pub action: Action,
    /// What triggered the rule, with secrets masked.
    pub trigger: String,
    /// The offending command within the shell text.
    pub span: Range<usize>,
}

impl Violation {
    /// The gate could not judge the call, and so refuses it.
    pub fn unjudged(cause: String) -> Violation {
        Violation { rule: RuleId::Limit, action: Action::Block, trigger: cause, span: 0..0 }
    }

    pub fn advice(&self) -> String {
        t!(&format!("advice-{}", self.rule.name()))
    }

    /// What the model is told.
    pub fn reason(&self) -> String {
        t!("block-reason", rule = self.rule.name(), trigger = self.trigger, advice = self.advice())
    }
}

/// The weightiest rule that the call breaks, if any.
pub fn judge(acts: &[Act], surroundings: &Surroundings, policy: &policy::Gate) -> Option<Violation> {
    match flow::analyse(acts, surroundings, policy) {
        Ok(effects) => rules::apply(&effects, surroundings, policy).map(|violation| {
            let trigger =
                surroundings.detector.clone().with_personal_data(false).excerpt(&marks::shown(&violation.trigger), 400);
            Violation { trigger: text::printable(&text::one_line(&trigger)), ..violation }
        }),
        Err(limit) => Some(Violation::unjudged(match limit {
            Limit::Size => t!("limit-size", limit = shell::MAX_BYTES >> 20),
            Limit::Nesting => t!("limit-nesting", limit = shell::MAX_NESTING),
            Limit::Commands => t!("limit-commands", limit = shell::MAX_COMMANDS),
            Limit::Work => t!("limit-work"),
        })),
    }
}

/// What a call does that is allowed, but that an audit or a guard wants to know.
pub fn behaviour(acts: &[Act], surroundings: &Surroundings, policy: &policy::Gate) -> Behaviour {
    let effects = flow::analyse(acts, surroundings, policy).unwrap_or_default();
    Behaviour::of(&effects, surroundings)
}

#[cfg(test)]
pub mod tests;
