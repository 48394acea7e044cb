//! What is plainly a test's or temporary, and so may be destroyed without a question.

use crate::gate::effect::{Effect, Located, Run};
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
    let is_login =
        |option: &str| ["-U", "-u", "--user", "--username", "--password"].contains(&option);
    let before = [""].into_iter().chain(run.words());
    let words = run.words().zip(before).filter(|(word, before)| {
        !is_login(before) && !is_login(word.split('=').next().unwrap_or_default())
    });
    let names = words
        .map(|(word, _)| word)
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

/// Whether the effect at `index` is in a test's script or recipe, or is given a test's environment:
/// by its own command, or by an `export` before that.
pub fn is_of_a_test(effects: &[&Located], index: usize) -> bool {
    let script = |at: usize| effects[at].script.as_ref().map(|it| it.path.as_str());
    let run = |at: usize| match &effects[at].effect {
        Effect::Run(run) => Some(run),
        _ => None,
    };
    let reaches_it = |setting: usize| {
        let is_exported = run(setting.saturating_sub(1)).is_some_and(|it| &it.program == "export");
        let beside = (setting..=index).filter(|at| script(*at) == script(setting));
        let mut commands = beside.filter_map(run);
        let first = commands.next();
        // What follows the first must be what that wraps, as in `bundle exec rake`.
        let is_wrapped = |inner: &Run| {
            let mut words = first.iter().flat_map(|it| it.words());
            words.any(|word| paths::file_name(word) == inner.program.as_str())
        };
        is_exported || first.is_some_and(|it| &it.program == "export") || commands.all(is_wrapped)
    };
    let in_script = effects[index].script.as_ref();
    in_script.is_some_and(|script| script.is_of_a_test)
        || (0..=index).any(|at| sets_test_environment(&effects[at].effect) && reaches_it(at))
}

/// As `RAILS_ENV=test` and `dotenv -e .env.test` do.
fn sets_test_environment(effect: &Effect) -> bool {
    if let Effect::Run(run) = effect {
        let mut names = run.words().map(paths::file_name);
        return names.any(|name| name.contains(".env") && is_throwaway_name(name));
    }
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

/// A target of `make`, or a package's script.
pub fn is_test_recipe(name: &str) -> bool {
    (has_word(name, &["e2e"]) || name.contains("test"))
        && !name.contains("latest")
        && !has_word(name, LASTING_WORDS)
}

pub fn is_test_file(path: &str) -> bool {
    let is_directory = |name: &str| {
        matches!(
            name,
            "test"
                | "tests"
                | "spec"
                | "e2e"
                | "__tests__"
                | "testdata"
                | "fixtures"
                | "__fixtures__"
        )
    };
    paths::steps(path).any(is_directory)
        || has_word(paths::file_name(path), &["test", "spec", "conftest"])
}
