//! Dropping or emptying a database or a table.

use super::destructive;
use super::offence::Offence;
use crate::catalogue::programs::Language;
use crate::gate::effect::{Effect, Run};
use crate::gate::marks;
use crate::policy::RuleId;

fn destroys_in(language: Language, options_with_value: &[&str], run: &Run) -> bool {
    let mut texts = run.words().chain([run.stdin.as_str()]);
    match language {
        Language::Redis => texts.flat_map(str::lines).any(|line| {
            let command = line.split_whitespace().next().unwrap_or_default();
            matches!(&*command.to_ascii_lowercase(), "flushall" | "flushdb")
        }),
        Language::Mongo => texts.any(|text| {
            let calls = [".dropDatabase(", ".drop(", ".deleteMany({})", ".remove({})"];
            let text = text.replace(' ', "");
            calls.iter().any(|call| text.contains(call))
        }),
        // A statement may be attached to its option, as in `-c'drop table x'`.
        Language::Sql => {
            let options = run.parse(options_with_value).options.into_iter();
            texts
                .chain(options.map(|(_, value)| value))
                .any(has_destructive_statement)
        }
        _ => false,
    }
}

pub fn check(effect: &Effect) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    let destroys = destructive::is(RuleId::Database, run, destroys_in);
    let input = run.stdin.trim();
    let input = ["<<<", input].into_iter().filter(|_| !input.is_empty());
    let words = std::iter::once(run.program.as_str())
        .chain(run.words())
        .chain(input);
    destroys.then(|| Offence::by_words(words, "trigger-database"))
}

/// The SQLite file in which a command drops or empties something.
pub fn emptied_database_file(run: &Run) -> Option<&str> {
    if !matches!(run.program.as_str(), "sqlite3" | "litecli") {
        return None;
    }
    let mut operands = run
        .parse(&["-cmd", "-init", "-separator"])
        .operands
        .into_iter();
    let file = operands.next()?;
    destructive::is(RuleId::Database, run, destroys_in).then_some(file)
}

fn has_destructive_statement(sql: &str) -> bool {
    let outside_strings: String = sql.split('\'').step_by(2).collect();
    let lines: Vec<_> = outside_strings
        .lines()
        .map(|line| line.split("--").next().unwrap_or(line))
        .collect();
    lines
        .join(" ")
        .to_ascii_lowercase()
        .split(';')
        .any(|statement| {
            let words: Vec<_> = statement.split_whitespace().collect();
            match words[..] {
                [
                    "drop",
                    "table" | "database" | "schema" | "keyspace" | "owned",
                    ..,
                ]
                | ["truncate", _, ..] => true,
                // What the gate cannot read may hold the condition.
                ["delete", "from", _, ref rest @ ..] => !rest.iter().any(|word| {
                    word.starts_with("where") || *word == "limit" || marks::has_unknown(word)
                }),
                ["alter", "table", ..] => words.windows(2).any(|pair| pair == ["drop", "column"]),
                _ => false,
            }
        })
}
