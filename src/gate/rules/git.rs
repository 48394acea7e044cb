//! Discarding uncommitted work, and force-pushing.

use super::{Context, Words};
use crate::gate::effect::Effect;
use crate::i18n::t;

pub fn check(effect: &Effect, _: &Context) -> Option<String> {
    let words = Words::of(effect).filter(|words| words.program == "git")?;
    let forced = words.has("--force") || words.has_letter('f');
    let dry_run = words.has("--dry-run") || words.has_letter('n');
    let discards = match &words.operands("-C -c --git-dir --work-tree -b -m")[..] {
        ["reset", ..] => words.has("--hard"),
        ["clean", ..] => forced && !dry_run,
        ["checkout", rest @ ..] => forced || words.has("--") || rest.contains(&"."),
        ["switch", ..] => forced || words.has("--discard-changes"),
        ["restore", ..] => words.has("--worktree -W") || !words.has("--staged -S"),
        ["stash", "drop" | "clear", ..] => true,
        ["branch", ..] => words.has_letter('D'),
        ["push", rest @ ..] => {
            !dry_run && (forced || words.has("--mirror") || rest.iter().any(|name| name.starts_with('+')))
        }
        _ => false,
    };
    discards.then(|| t!("trigger-git", command = words.shown()))
}
