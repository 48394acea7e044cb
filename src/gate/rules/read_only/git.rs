//! Git's queries.

use super::options::lacks;
use crate::gate::args::Args;
use crate::gate::effect::Run;

#[rustfmt::skip]
const QUERIES: &[&str] = &[
    "status", "log", "diff", "show", "grep", "blame", "shortlog", "describe", "whatchanged",
    "ls-files", "ls-tree", "cat-file", "check-ignore", "check-attr", "rev-parse", "rev-list",
    "name-rev", "merge-base", "show-ref", "for-each-ref", "diff-tree", "diff-index", "diff-files",
    "count-objects", "version",
];
const PLACES: &[&str] = &["-C", "--git-dir", "--work-tree"];
const FLAGS: &[&str] = &["--no-pager", "-P", "--no-optional-locks", "--version"];
#[rustfmt::skip]
const WRITING_OR_RUNNING: &[&str] = &[
    "--output", "--ext-diff", "-O", "--open-files-in-pager", "--filters", "--help",
];
#[rustfmt::skip]
const LISTING: &[&str] = &[
    "-l", "--list", "-a", "--all", "-r", "--remotes", "-v", "--verbose", "--show-current",
    "--contains", "--merged", "--no-merged", "--sort", "--format", "--no-color",
];
#[rustfmt::skip]
const READING_CONFIG: &[&str] = &[
    "-l", "--list", "--get", "--get-all", "--get-regexp", "--global", "--local", "--system",
    "--show-origin", "--show-scope", "--name-only",
];

pub fn only_looks(run: &Run) -> bool {
    let git = Args::parse_leading(run.words(), PLACES);
    if !git.has_only(&[PLACES, FLAGS].concat()) {
        return false;
    }
    let [subcommand, words @ ..] = &git.operands[..] else {
        return true;
    };
    let valued: &[&str] = match *subcommand {
        "log" | "diff" | "show" => &["-S", "-G"],
        "grep" => &["-e"],
        _ => &[],
    };
    let args = Args::parse(words.iter().copied(), valued);
    let verb = args.operands.first().copied();
    let lists = match *subcommand {
        "branch" | "tag" => {
            let selects = args.has_option(&["-l", "--list", "--contains", "--merged"]);
            args.has_only(LISTING) && (verb.is_none() || selects)
        }
        "config" => {
            let gets = args.has_option(&["--get", "--get-all", "--get-regexp"])
                || matches!(args.operands[..], [] | ["get", _] | ["list"])
                || matches!(args.operands[..], [key] if key.contains('.'));
            // After the key, an option is a value to set.
            let leading = Args::parse_leading(words.iter().copied(), &[]);
            args.has_only(READING_CONFIG) && gets && leading.operands == args.operands
        }
        "remote" => matches!(verb, None | Some("get-url")),
        "reflog" => matches!(verb, None | Some("show")),
        "stash" => matches!(words, ["list" | "show", ..]),
        "worktree" => verb == Some("list"),
        "submodule" => matches!(verb, None | Some("status")),
        query => QUERIES.contains(&query),
    };
    lists && lacks(run, &args, WRITING_OR_RUNNING)
}
