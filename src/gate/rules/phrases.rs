//! Tables of command lines that destroy something.

use crate::gate::effect::Run;
use crate::gate::paths;
use crate::text;

/// Programs, and the phrases that make them destructive. A phrase is words that come in that order
/// among the first operands, and options that come anywhere. In a word, `|` separates
/// alternatives and a `*` at the end stands for any ending. After `!`, it must not be there.
pub type Phrases = &'static [(&'static str, &'static [&'static str])];

/// How many operands that a phrase does not name may come before its last one.
const MOST_SKIPPED: usize = 3;
#[rustfmt::skip]
const INERT: &[&str] = &[
    "--help", "-help", "--dry-run", "--dryrun", "--pretend", "--what-if", "--preview-only",
    "--generate-cli-skeleton",
];

pub fn asks_only(run: &Run) -> bool {
    let is_inert = |word: &str| match word.split_once('=') {
        Some((option, value)) => INERT.contains(&option) && !matches!(value, "false" | "none"),
        None => INERT.contains(&word),
    };
    // To a database's client, `-h` is followed by a host.
    run.words().any(is_inert)
        || run.words().last() == Some("-h")
        || run.words().next() == Some("help")
}

pub fn names(table: Phrases, program: &str) -> bool {
    let mut names = table.iter().flat_map(|(programs, _)| programs.split(' '));
    names.any(|name| name == program)
}

pub fn has(table: Phrases, run: &Run) -> bool {
    let words: Vec<_> = run.words().collect();
    // As in `php artisan` and `python manage.py`.
    let is_interpreter = run.program.starts_with("python") || &run.program == "php";
    let (program, words) = match words.split_first() {
        Some((script, rest)) if is_interpreter => (paths::file_name(script), rest),
        _ => (run.program.as_str(), &words[..]),
    };
    table
        .iter()
        .filter(|(programs, _)| programs.split(' ').any(|name| name == program))
        .any(|(_, phrases)| phrases.iter().any(|phrase| fits(phrase, words)))
}

fn fits(phrase: &str, words: &[&str]) -> bool {
    let is_operand = |(at, word): &(usize, &&str)| {
        let is_text = *at > 0 && matches!(words[at - 1], "--name" | "--message" | "-m");
        !word.starts_with('-') && !is_text
    };
    let mut operands = words
        .iter()
        .enumerate()
        .filter(is_operand)
        .map(|(_, word)| word);
    let mut skipped = 0;
    phrase.split(' ').all(|wanted| {
        if let Some(unwanted) = wanted.strip_prefix('!') {
            !words.iter().any(|word| is(unwanted, word))
        } else if wanted.starts_with('-') {
            words.iter().any(|word| is(wanted, word))
        } else {
            operands
                .position(|word| is(wanted, word))
                .is_some_and(|more| {
                    skipped += more;
                    skipped <= MOST_SKIPPED
                })
        }
    })
}

fn is(alternatives: &str, word: &str) -> bool {
    let name = word.strip_suffix("=true").unwrap_or(word);
    alternatives
        .split('|')
        .any(|wanted| match wanted.as_bytes() {
            [b'-', letter] if !name.starts_with("--") && name.len() <= 4 => {
                name.starts_with('-') && name.as_bytes().contains(letter)
            }
            _ => text::fits(wanted, name),
        })
}
