//! The auditor reads text that others wrote, so it may look and nothing else. Here what is unknown
//! is refused.

use super::context::RuleContext;
use super::{git, own_command};
use crate::gate::effect::{Effect, Run};
use crate::gate::marks::Marked;
use crate::gate::programs::Args;
use crate::i18n::t;

#[rustfmt::skip]
const LOOKS: &[&str] = &[
    "cd", "pwd", "echo", "printf", "test", "[", "true", "false", ":", "read", "ls", "stat", "file",
    "du", "df", "wc", "id", "whoami", "uname", "date", "ps", "ss", "netstat", "lsof", "which",
    "readlink", "realpath", "basename", "dirname", "tree", "getfacl", "sha256sum", "md5sum", "cat",
    "tac", "uniq", "sort", "head", "tail", "cut", "tr", "diff", "nl", "column", "grep", "egrep",
    "fgrep", "jq", "find", "xargs", "timeout",
];
const GIT_LOOKS: &[&str] = &[
    "status",
    "log",
    "diff",
    "show",
    "ls-files",
    "check-ignore",
    "rev-parse",
    "blame",
];

pub fn check(effect: &Effect, context: &RuleContext) -> Option<Marked> {
    if !context.surroundings.read_only {
        return None;
    }
    let what = match effect {
        Effect::Change { place, .. } | Effect::Delete { place, .. } => &place.path,
        Effect::Connect { via, .. }
        | Effect::Send { via, .. }
        | Effect::RunDownload { via, .. } => via,
        Effect::Outbound { tool, .. } => tool,
        Effect::Export { name, .. }
            if !matches!(name.as_str(), "LC_ALL" | "LANG" | "TZ" | "IFS") =>
        {
            name
        }
        Effect::Run(run) if !only_looks(run, context) => &run.program,
        _ => return None,
    };
    Some(Marked::new(t!("trigger-read-only", what = what)))
}

fn only_looks(run: &Run, context: &RuleContext) -> bool {
    match run.program.as_str() {
        "git" => git_only_looks(run),
        "iris-setup" => matches!(
            own_command::parse(run, context).operands[..],
            ["log" | "reports" | "check", ..]
        ),
        "crontab" => {
            let args = run.parse(&["-u"]);
            args.has_option(&["-l"]) && args.has_only(&["-l", "-u"])
        }
        // A second operand is the file to write.
        "uniq" => run.parse(&["-f", "-s", "-w"]).operands.len() < 2,
        "sort" => !run
            .parse(&["-k", "-t", "-T"])
            .has_option(&["-o", "--compress-program"]),
        "tree" => !run.parse(&[]).has_option(&["-o"]),
        program => LOOKS.contains(&program),
    }
}

fn git_only_looks(run: &Run) -> bool {
    let git = git::parse(run);
    let [subcommand, words @ ..] = &git.operands[..] else {
        return false;
    };
    GIT_LOOKS.contains(subcommand)
        && !git.has_option(&["-c", "--exec-path", "--config-env"])
        && !Args::parse(words.iter().copied(), &[]).has_option(&["--output", "--ext-diff"])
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
            tree -ao a
            uniq - a
            crontab -lr
            iris-setup -p log audit
        "#;
        let passed = r#"
            ls -la ~/.hermes 2>/dev/null | grep env | head -3
            git -C app status; find . -name '*.md' | xargs wc -l
            iris-setup -yp sophie log; git log -Sfunction; uniq -f 1 a; sort -to a
        "#;
        bench.expect(RuleId::ReadOnly, blocked, passed);
    }
}
