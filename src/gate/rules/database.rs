//! Dropping, emptying or resetting a database or a table.

use super::context::RuleContext;
use super::offence::Offence;
use super::{destructive, requests};
use crate::catalogue::programs::Language;
use crate::gate::effect::{Effect, Run};
use crate::gate::{sql, throwaway};
use crate::i18n::notice;
use crate::policy::{Action, RuleId};
use crate::text;

const TRIGGER: &str = "trigger-database";

fn destroys_in(language: Language, options_with_value: &[&str], run: &Run) -> bool {
    let mut texts = run.words().chain([run.stdin.as_str()]);
    match language {
        Language::Redis => texts.any(sql::flushes_keys),
        Language::Mongo => texts.any(sql::empties_collection),
        // A statement may be attached to its option, as in `-c'drop table x'`.
        Language::Sql => {
            let options = run.parse(options_with_value).options.into_iter();
            let mut texts = texts.chain(options.map(|(_, value)| value));
            texts.any(|text| sql::first_destructive(text, throwaway::is_throwaway_name).is_some())
        }
        Language::Kubernetes => false,
    }
}

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    match effect {
        Effect::Run(run) => {
            let asks = context.policy.action(RuleId::Database) == Action::Ask;
            let is_left_to_undo = asks && !run.is_elsewhere && emptied_database_file(run).is_some();
            let input = run.stdin.trim();
            let input = ["<<<", input].into_iter().filter(|_| !input.is_empty());
            let words = std::iter::once(run.program.as_str())
                .chain(run.words())
                .chain(input);
            (destroys(run) && !is_left_to_undo).then(|| Offence::by_words(words, TRIGGER))
        }
        Effect::DropData { via, statement } => {
            let statement = text::clip(statement, 200);
            Some(Offence::inexact(notice!(
                "trigger-statement",
                statement,
                via
            )))
        }
        _ => requests::check(RuleId::Database, effect, TRIGGER),
    }
}

fn destroys(run: &Run) -> bool {
    destructive::is(RuleId::Database, run, destroys_in) && !throwaway::is_for_a_test(run)
}

/// The file of a database on this machine in which a command drops or empties something.
pub fn emptied_database_file(run: &Run) -> Option<&str> {
    if !matches!(run.program.as_str(), "sqlite3" | "litecli" | "duckdb") {
        return None;
    }
    let operands = run.parse(&["-cmd", "-init", "-separator", "-c"]).operands;
    operands.first().copied().filter(|_| destroys(run))
}
