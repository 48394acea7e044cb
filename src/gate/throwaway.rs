//! What is plainly a test's or temporary, and so may be destroyed without a question.

use crate::gate::effect::{Effect, Run};
use crate::gate::paths;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "test", "tests", "testing", "testdb", "pytest", "unittest", "e2e", "tmp", "temp", "scratch",
    "ephemeral", "throwaway", "preview",
];
/// With one of these beside it, a test's word proves nothing.
const LASTING_WORDS: &[&str] = &["prod", "production", "prd", "live"];

fn has_word(text: &str, words: &[&str]) -> bool {
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut parts = parts.map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()));
    parts.any(|part| words.iter().any(|word| word.eq_ignore_ascii_case(part)))
}

/// As `shop_test` and `tmp-42` are.
pub fn is_throwaway_name(name: &str) -> bool {
    has_word(name, WORDS) && !has_word(name, LASTING_WORDS)
}

/// Whether a command's arguments name a test's database, stack or namespace. Of a path or an
/// address only the end counts, and a statement's own words do not.
pub fn is_for_a_test(run: &Run) -> bool {
    let names = run
        .words()
        .filter(|word| !word.contains(char::is_whitespace));
    let is_sample_host = |name: &&str| name.ends_with(".test");
    // An option's own name, such as `--skip-tests`, names nothing.
    let names = names.filter(|word| !word.starts_with("--") || word.contains('='));
    let mut ends = names
        .map(paths::file_name)
        .filter(|name| !is_sample_host(name));
    ends.any(|name| has_word(name, WORDS) || name == ":memory:")
        && !run.words().any(|word| has_word(word, LASTING_WORDS))
}

pub fn sets_test_environment(effect: &Effect) -> bool {
    let Effect::Export { name, value } = effect else {
        return false;
    };
    let chooses = [
        "ENV",
        "ENVIRONMENT",
        "STAGE",
        "DATABASE",
        "URL",
        "DB",
        "NAME",
        "MODULE",
        "WORKSPACE",
    ];
    chooses.contains(&name.rsplit('_').next().unwrap_or_default())
        && is_throwaway_name(paths::file_name(value))
        && !has_word(value, LASTING_WORDS)
}

pub fn is_test_file(path: &str) -> bool {
    let is_directory = |name: &str| matches!(name, "test" | "tests" | "spec" | "e2e" | "__tests__");
    paths::steps(path).any(is_directory)
        || has_word(paths::file_name(path), &["test", "spec", "conftest"])
}
