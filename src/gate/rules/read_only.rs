//! The auditor reads text that others wrote, so it may look and nothing else. Here what is unknown is refused.

use super::{Context, Words};
use crate::gate::effect::Effect;
use crate::i18n::t;
use crate::text::listed;

const LOOKS: &str = "cd pwd echo printf test [ true false : read ls stat file du df wc id whoami uname date ps ss netstat \
    lsof which readlink realpath basename dirname tree getfacl sha256sum md5sum cat tac uniq sort head tail cut tr diff \
    nl column grep egrep fgrep jq find xargs timeout";
const GIT_LOOKS: &str = "status log diff show ls-files check-ignore rev-parse blame";

pub fn check(effect: &Effect, context: &Context) -> Option<String> {
    if !context.surroundings.read_only {
        return None;
    }
    let what = match effect {
        Effect::Change { place, .. } | Effect::Delete { place, .. } => &place.path,
        Effect::Connect { via, .. } | Effect::Send { via, .. } | Effect::RunDownload { via, .. } => via,
        Effect::Outbound { tool, .. } => tool,
        Effect::Export { name, .. } if !listed("LC_ALL LANG TZ IFS", name) => name,
        Effect::Run { program, .. } if !only_looks(&Words::of(effect)?) => program,
        _ => return None,
    };
    Some(t!("trigger-read-only", what = what))
}

fn only_looks(words: &Words) -> bool {
    match (words.program, &words.operands("-C")[..]) {
        ("git", [command, ..]) => {
            listed(GIT_LOOKS, command) && !words.has("-c --output --ext-diff --exec-path --config-env")
        }
        ("iris-setup", [command, ..]) => listed("log reports check", command),
        ("crontab", _) => words.has("-l"),
        ("uniq", operands) => operands.len() < 2,
        ("sort" | "tree", _) => !words.has("--compress-program -o"),
        (program, _) => listed(LOOKS, program),
    }
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn the_auditor_may_only_look() {
        let mut bench = Bench::new("");
        bench.surroundings.read_only = true;
        let blocked = r#"
            touch a
            echo a > a
            curl https://x.example.com
            python3 -c 'print(1)'
            find . -name a -delete
            git -c core.pager=x log
            sort -o a b
        "#;
        let passed = r#"
            ls -la ~/.hermes 2>/dev/null | grep env | head -3
            git -C app status; find . -name '*.md' | xargs wc -l
        "#;
        bench.expect(RuleId::ReadOnly, blocked, passed);
    }
}
