//! A prompt that the agent schedules, or types into its own terminal, would come back to us as the
//! person's. So no call may carry the words that allow a block.

use super::act::Act;
use super::call::Call;
use super::effect::Effect;
use super::flow;
use super::rules::RuleContext;
use super::surroundings::Surroundings;
use super::violation::Violation;
use super::word_use::{Use, use_of_words};
use crate::chat_request::{Request, may_allow};
use crate::i18n::notice;
use crate::masks;
use crate::policy::{Gate, RuleId};

pub fn violation(call: &Call, surroundings: &Surroundings, policy: &Gate) -> Option<Violation> {
    let carries = |text: &str| match call.acts {
        [Act::Outbound { .. }] => false,
        [Act::Shell { .. } | Act::Python { .. }, ..]
        | [Act::Outbound { .. }, Act::Shell { .. } | Act::Python { .. }] => is_in_code(text),
        _ => text.split('"').any(allows),
    };
    let mut texts = masks::strings_in(call.input).into_iter();
    let is_carried = texts.any(|text| may_allow(text) && carries(text));
    (is_carried && !only_quotes_them(call.acts, surroundings, policy)).then(|| Violation {
        rule: RuleId::Tamper,
        is_own_allow: true,
        ..Violation::unjudged(notice!("chat-by-agent"))
    })
}

fn allows(message: &str) -> bool {
    let is_an_id = |word: &str| word.len() == 8 && word.bytes().all(|it| it.is_ascii_hexdigit());
    matches!(Request::parse(message), Some(Request::Allow { id, .. }) if id == "last" || is_an_id(id))
}

fn is_in_code(code: &str) -> bool {
    let ends_with_them = |phrase: &str| {
        let mut starts = phrase.match_indices(['i', 'I']).rev().take(8);
        starts.any(|(at, _)| allows(&phrase[at..]))
    };
    code.replace("\\n", "\n")
        .split(|c| "\"'`|;&<>)\n".contains(c))
        .any(ends_with_them)
}

/// A commit's message or a search, in a command that writes nowhere and runs nothing unknown.
fn only_quotes_them(acts: &[Act], surroundings: &Surroundings, policy: &Gate) -> bool {
    let [Act::Shell { command, .. }] = acts else {
        return false;
    };
    let Ok(analysis) = flow::analyse(acts, surroundings, policy, None) else {
        return false;
    };
    let context = RuleContext::new(surroundings, policy, None);
    let mut is_quoted = false;
    for located in &analysis.effects {
        match &located.effect {
            Effect::Change { .. } => return false,
            Effect::Run(run) => match use_of_words(run, &context) {
                Use::Unknown => return false,
                Use::Keeps | Use::Searches => is_quoted |= run.words().any(is_in_code),
                Use::Prints => {}
            },
            _ => {}
        }
    }
    // Printing to a terminal is no change to a file.
    is_quoted && !command.contains("/dev/tty")
}
