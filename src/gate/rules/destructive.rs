//! The command lines that the catalogue lists under `[destroys]`, for any rule.

use crate::catalogue::programs::{self, Language};
use crate::gate::effect::Run;
use crate::gate::paths;
use crate::policy::RuleId;

#[rustfmt::skip]
const INERT: &[&str] = &[
    "--help", "-help", "--dry-run", "--dryrun", "--pretend", "--what-if", "--preview-only",
    "--generate-cli-skeleton",
];

/// Whether a run is listed for the rule, or says the same in its program's language, which
/// `destroys_in` reads given the options that take a value.
pub fn is(rule: RuleId, run: &Run, destroys_in: fn(Language, &[&str], &Run) -> bool) -> bool {
    // As in `php artisan` and `python manage.py`.
    let is_interpreter = run.program.starts_with("python") || &run.program == "php";
    let (name, args) = match run.args.split_first() {
        Some((script, rest)) if is_interpreter => (paths::file_name(script), rest),
        _ => (run.program.as_str(), &run.args[..]),
    };
    let Some(program) = programs::named(name).map(|entry| entry.program) else {
        return false;
    };
    let says_so = |language| destroys_in(language, program.options_with_value, run);
    (program.breaks(rule, args) || program.language.is_some_and(says_so))
        && !is_help_or_dry_run(run)
}

fn is_help_or_dry_run(run: &Run) -> bool {
    let is_inert = |word: &str| match word.split_once('=') {
        Some((option, value)) => INERT.contains(&option) && !matches!(value, "false" | "none"),
        None => INERT.contains(&word),
    };
    // To a database's client, `-h` is followed by a host.
    run.words().any(is_inert)
        || run.words().last() == Some("-h")
        || run.words().next() == Some("help")
}
