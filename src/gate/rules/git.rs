//! Force-pushing, deleting a remote's branch, erasing history, and discarding uncommitted work.

use super::context::RuleContext;
use super::offence::Offence;
use super::{destructive, requests};
use crate::gate::args::Args;
use crate::gate::effect::{Effect, Run};
use crate::gate::{marks, paths};
use crate::policy::{Action, RuleId};
use crate::sys::git::Untracked;

/// A lone name that ends so is a file, and not a branch.
#[rustfmt::skip]
const FILE_ENDINGS: &[&str] = &[
    "c", "h", "cc", "cpp", "cs", "go", "java", "kt", "js", "jsx", "ts", "tsx", "vue", "py", "rb",
    "rs", "php", "swift", "sh", "sql", "css", "html", "md", "txt", "json", "yaml", "yml", "toml",
    "xml", "lock",
];

/// Those of git's own options, before the subcommand, that take a value.
const GLOBAL_OPTIONS: &[&str] = &[
    "-C",
    "-c",
    "--git-dir",
    "--work-tree",
    "--namespace",
    "--config-env",
    "--attr-source",
    "--super-prefix",
];

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return requests::check(RuleId::Git, effect, "trigger-git-remote");
    };
    if &run.program != "git" {
        let destroys = destructive::is(RuleId::Git, run, |_, _, _| false);
        return destroys.then(|| Offence::by(run, "trigger-git-remote"));
    }
    let git = Args::parse_leading(run.words(), GLOBAL_OPTIONS);
    let message = match git.operands[..] {
        _ if !discards(run) => return None,
        ["push", ref words @ ..]
            if run.is_elsewhere
                || !only_deletes_merged(run, &arguments("push", words), context) =>
        {
            "trigger-git-remote"
        }
        ["push", ..] => return None,
        _ if run.is_elsewhere => return None,
        ["reflog" | "filter-branch" | "filter-repo", ..] => "trigger-git-history",
        // Undo keeps what the others discard, or objects itself.
        _ if context.policy.action(RuleId::Git) == Action::Ask => return None,
        _ => "trigger-git",
    };
    Some(Offence::by(run, message))
}

/// Whether a push does no more than delete branches whose commits the remote's default branch has.
fn only_deletes_merged(run: &Run, args: &Args, context: &RuleContext) -> bool {
    let [remote, names @ ..] = &args.operands[..] else {
        return false;
    };
    let deletes_all = has_option(args, &["-d", "--delete"]);
    let directory = context.surroundings.cwd.as_str();
    let is_merged = |name: &&str| {
        let branch = name.strip_prefix(':').or(deletes_all.then_some(name));
        branch.is_some_and(|it| context.surroundings.links.is_merged(directory, remote, it))
    };
    !names.is_empty() && !run.words().any(|word| word == "-C") && names.iter().all(is_merged)
}

/// What a command throws away that undo could keep.
pub enum Discard<'a> {
    Changes,
    /// In these paths.
    Untracked(Untracked, Vec<&'a str>),
    /// By their whole names.
    Refs(Vec<String>),
    WorkTree(&'a str),
}

/// The values of its `-C` options, and what it throws away there.
pub fn git_discard(run: &Run) -> Option<(Vec<&str>, Discard<'_>)> {
    let git = Args::parse_leading(run.words(), GLOBAL_OPTIONS);
    let (subcommand, words) = git.operands.split_first()?;
    let args = arguments(subcommand, words);
    let discard = match (*subcommand, &args.operands[..]) {
        // Without `--force` it still takes the ignored files.
        ("worktree", ["remove", path]) => Discard::WorkTree(path),
        ("push" | "reflog" | "filter-branch" | "filter-repo", _) => return None,
        _ if !discards(run) => return None,
        ("stash", _) => Discard::Refs(vec!["refs/stash".into()]),
        ("update-ref", names) => {
            Discard::Refs(Vec::from_iter(names.first().map(|it| it.to_string())))
        }
        ("branch", _) if args.has_option(&["-r", "--remotes"]) => return None,
        ("branch", names) => {
            Discard::Refs(names.iter().map(|it| format!("refs/heads/{it}")).collect())
        }
        ("clean", paths) => {
            let is_plain = |path: &&str| {
                !path.starts_with(':') && !marks::has_any(path) && !path.contains('*')
            };
            let are_plain = !paths.is_empty() && paths.iter().all(is_plain);
            let paths = if are_plain { paths.to_vec() } else { vec!["."] };
            match args.has_option(&["-x", "-X"]) {
                true => Discard::Untracked(Untracked::All, paths),
                false => Discard::Untracked(Untracked::NotIgnored, paths),
            }
        }
        _ => Discard::Changes,
    };
    Some((git.values_of("-C").collect(), discard))
}

fn arguments<'a>(subcommand: &str, words: &[&'a str]) -> Args<'a> {
    let valued: &[&str] = match subcommand {
        "clean" => &["-e", "--exclude"],
        "checkout" => &["-b", "-B", "--orphan"],
        "switch" => &["-c", "-C"],
        "restore" => &["-s", "--source"],
        "stash" => &["-m", "--message"],
        "branch" => &["-u"],
        "push" => &["-o", "--push-option"],
        _ => &[],
    };
    Args::parse(words.iter().copied(), valued)
}

fn discards(run: &Run) -> bool {
    let git = Args::parse_leading(run.words(), GLOBAL_OPTIONS);
    let [subcommand, words @ ..] = &git.operands[..] else {
        return false;
    };
    let args = arguments(subcommand, words);
    let has = |names: &[&str]| has_option(&args, names);
    if has(&["-h", "--help"]) || git.has_option(&["-h", "--help"]) {
        return false;
    }
    let forced = has(&["-f", "--force"]);
    let dry_run = has(&["-n", "--dry-run"]);
    let takes_one_side = has(&["--ours", "--theirs", "-p", "--patch"]);
    match (*subcommand, &args.operands[..]) {
        ("reset", _) => has(&["--hard"]),
        ("clean", _) => {
            let needs_no_force =
                |(_, value): &(&str, &str)| value.eq_ignore_ascii_case("clean.requireForce=false");
            (forced || git.options.iter().any(needs_no_force)) && !dry_run
        }
        ("checkout", _) if words.last() == Some(&"--") => forced,
        ("checkout", _) => forced || (!takes_one_side && checks_out_paths(&args)),
        ("switch", _) => forced || has(&["--discard-changes"]),
        ("restore", _) => {
            !takes_one_side && (has(&["-W", "--worktree"]) || !has(&["-S", "--staged"]))
        }
        ("rm", _) => forced && !dry_run && !has(&["--cached"]),
        ("stash", ["drop" | "clear", ..]) => true,
        ("branch", _) => has(&["-D"]) || (forced && has(&["-d", "--delete"])),
        ("worktree", ["remove", path]) => forced && !paths::is_temporary(path),
        ("submodule", ["deinit" | "update", ..]) => forced,
        ("checkout-index", _) => forced && !has(&["-n", "--prefix"]),
        ("read-tree", _) => has(&["--reset"]) && has(&["-u"]) && !dry_run,
        ("reflog", ["expire", ..]) => {
            let is_now = |(_, when): &(&str, &str)| matches!(*when, "now" | "all");
            !dry_run && args.options.iter().any(is_now)
        }
        ("update-ref", _) => has(&["-d"]),
        ("filter-branch" | "filter-repo", _) => !has(&["--dry-run", "--analyze"]),
        ("push", names) => {
            let forces_or_deletes = |name: &&str| name.len() > 1 && name.starts_with(['+', ':']);
            let of_all = has(&["--mirror", "-d", "--delete", "--prune"]);
            !dry_run && (forced || of_all || names.iter().any(forces_or_deletes))
        }
        _ => false,
    }
}

/// Git takes the start of a long option for the whole.
fn has_option(args: &Args, names: &[&str]) -> bool {
    let starts_one =
        |written: &str| written.len() > 3 && names.iter().any(|name| name.starts_with(written));
    args.has_option(names) || args.options.iter().any(|(written, _)| starts_one(written))
}

fn checks_out_paths(args: &Args) -> bool {
    let is_path = |name: &str| {
        name.starts_with(['.', ':'])
            || name.ends_with('/')
            || name.contains(marks::is_wildcard)
            || FILE_ENDINGS.contains(&paths::extension(name))
    };
    match args.operands[..] {
        _ if has_option(args, &["--pathspec-from-file"]) => true,
        [] => false,
        [only] => {
            let follows_dashes = args.has_option(&["--"]);
            !args.has_option(&["-b", "-B"]) && (follows_dashes || is_path(only))
        }
        _ => true,
    }
}
