//! Discarding uncommitted work, and force-pushing.

use super::context::RuleContext;
use super::offence::Offence;
use crate::gate::effect::{Effect, Run};
use crate::gate::programs::Args;
use crate::i18n::t;

pub fn check(effect: &Effect, _: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    (&run.program == "git" && discards(run))
        .then(|| Offence::by(run, |command| t!("trigger-git", command = command)))
}

/// Git's own options. The operands are the subcommand and its arguments.
pub fn parse(run: &Run) -> Args<'_> {
    Args::parse_leading(run.words(), &["-C", "-c", "--git-dir", "--work-tree"])
}

fn discards(run: &Run) -> bool {
    let git = parse(run);
    let [subcommand, words @ ..] = &git.operands[..] else {
        return false;
    };
    let valued: &[&str] = match *subcommand {
        "clean" => &["-e", "--exclude"],
        "checkout" => &["-b", "-B"],
        "switch" => &["-c", "-C"],
        "restore" => &["-s", "--source"],
        "stash" => &["-m", "--message"],
        "branch" => &["-u"],
        "push" => &["-o", "--push-option"],
        _ => &[],
    };
    let args = Args::parse(words.iter().copied(), valued);
    let forced = args.has_option(&["-f", "--force"]);
    let dry_run = args.has_option(&["-n", "--dry-run"]);
    match *subcommand {
        "reset" => args.has_option(&["--hard"]),
        "clean" => forced && !dry_run,
        "checkout" => forced || args.has_option(&["--"]) || args.has_operand(&["."]),
        "switch" => forced || args.has_option(&["--discard-changes"]),
        "restore" => {
            args.has_option(&["-W", "--worktree"]) || !args.has_option(&["-S", "--staged"])
        }
        "stash" => matches!(args.operands[..], ["drop" | "clear", ..]),
        "branch" => args.has_option(&["-D"]),
        "push" => {
            let forces_one = args.operands.iter().any(|name| name.starts_with('+'));
            !dry_run && (forced || forces_one || args.has_option(&["--mirror"]))
        }
        _ => false,
    }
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
            git push -fonotify origin main
            git clean -fenode_modules
            git clean -f -- -n
        "#;
        let passed = r#"
            git reset --soft HEAD~1
            git clean -nfd
            git checkout -b fix
            git checkout -bfix
            git restore -qS a.rs
            git restore --staged a.rs
            git push --force-with-lease
            git commit -m 'reset --hard'
        "#;
        Bench::new("").expect(RuleId::Git, "", blocked);
        bench.expect(RuleId::Git, blocked, passed);
    }
}
