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

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn when_switched_on() {
        let bench = Bench::new("gate.rules.git = true");
        let blocked = r#"
            git -C app reset --hard HEAD~1
            git clean -fdx
            git checkout -- .
            git push -f origin main
            git push origin +main
        "#;
        let passed = r#"
            git reset --soft HEAD~1
            git clean -nfd
            git checkout -b fix
            git restore --staged a.rs
            git push --force-with-lease
            git commit -m 'reset --hard'
        "#;
        Bench::new("").expect(RuleId::Git, "", blocked);
        bench.expect(RuleId::Git, blocked, passed);
    }
}
