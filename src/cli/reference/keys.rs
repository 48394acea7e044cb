//! `docs/reference/keys.md`. The policy's parser confirms the list of keys, and each default.

use std::collections::BTreeSet;
use std::path::Path;

use crate::policy::{Policy, drift};

const INTRODUCTION: &str = "\
`iris/iris.toml` in each host's directory leads to your one policy. Hooks read it at every call, and find it beside their own
binary, never through the environment or the working directory. A new file shows the defaults as comments, such as
`#git = \"ask\"`. What you leave alone follows the defaults of each release. After changing a key marked †, run `iris-setup install`.

An unknown key is a mistake, and so is an empty file. After a mistake, or the file's loss, the hooks keep to the last good policy,
or else the built-in one. The doctor names the line, and `--fix` brings a lost file back. In the managed scope only root can
record a good policy, so run `install` after editing there.
";

const HOSTS: &str = "
## [hosts.NAME]

What differs for `hermes`, `claude`, `codex`, `opencode` or `copilot`, in the same keys. A value takes the place of the common
one, and a list adds to the common list. `--enable`, `--disable` and `--cooldown` set a key for all, and so take it out of here.

```toml
[gate.rules]
git = \"off\"

[hosts.codex.gate.rules]
git = \"block\"
```
";

/// A key, its default as TOML or else in words, and its meaning.
type Key = [&'static str; 3];

/// Each table's name, introduction and keys.
#[rustfmt::skip]
const TABLES: &[(&str, &str, &[Key])] = &[
    ("", "", &[
        ["version", "1", "The format."],
        ["lang", "the locale", "`en` or `ko`, for the commands, block reasons and reports."],
    ]),
    ("setup", "The wizard's answers, which `install --config FILE` replays. Consent is never stored here. Run `install` after changing one.", &[
        ["host", "all that are present", "Any value of `--host`. It is `\"all\"` in a policy that hosts share."],
        ["scope", "the user's", "The Claude Code scope."],
        ["profiles", "[]", "The Hermes profiles to protect. With none, a first install protects all."],
        ["all_profiles", "false", "Protect every profile, those made later too."],
        ["except_profiles", "[]", "The profiles that `all_profiles` leaves out. `uninstall` keeps this."],
        ["former_auditors", "[]", "These are left out too. `install` keeps this."],
        ["auditor", "\"iris\"", "The profile that audits."],
        ["local_auditor", "false", "Keep the auditor on the `local` backend."],
        ["model_from", "none", "The profile whose model settings an auditor with no model gets."],
        ["plugin", "true", "Install the Hermes plugin."],
        ["lock_shell_input", "true", "Keep [Codex](../hosts/codex.md) from typing into a running shell."],
    ]),
    ("gate", "A path is absolute, starts with `~`, or is relative and then matches in any directory. `*` and `?` match within one component. A directory covers all that is in it.", &[
        ["mode", "\"enforce\"", "`\"observe\"` logs and does not block. The auditor stays read-only, and an unreadable payload or a mask without a value is still refused."],
        ["secret_paths", "[]", "More files that `exfil` keeps in."],
        ["protected_paths", "[]", "More files that `tamper` keeps unchanged."],
        ["trusted_hosts", "[]", "Downloads from these may be run. `*.corp.example` covers subdomains."],
        ["contact", "none", "Whom a block tells the person [to ask](../teams.md#rules-that-users-cannot-lift)."],
        ["rules", "{}", "Sets each [rule](rules.md) to `\"block\"`, `\"off\"` or `\"ask\"`; `true` and `false` mean the first two."],
        ["credentials", "{}", "Maps a variable to the only hosts that its value may go to, as in `ACME_TOKEN = [\"api.acme.dev\"]`."],
        ["allow", "[]", "Each entry has a `rule` and [that rule's keys](rules.md), and lets that one effect through. There are no wildcards. With `checksum` it holds only inside that version of a script, and with `directory` a `command` holds only there."],
        ["deny", "[]", "Your own rules, below."],
    ]),
    ("gate.deny", "Each `[[gate.deny]]` blocks a program or a tool. Wrappers such as `sudo` and `sh -c` do not hide it.", &[
        ["program", "none", "The program's name."],
        ["tool", "none", "In the place of `program`: a tool, such as `mcp__*__delete_*`."],
        ["subcommand", "none", "The program's first operands, such as `\"stash pop\"`."],
        ["args", "none", "Every pattern must match one of the arguments, in any order."],
        ["message", "none", "What the agent is told."],
    ]),
    ("undo", "All hosts share the store, so set `max_size` and `keep` for all of them.", &[
        ["enabled", "true", "Keep what a call deletes or replaces. With `false`, `unsaved` asks about nothing, and `git` and `database` ask about discards and SQLite files too."],
        ["max_size", "\"2 GiB\"", "The most that `~/.iris-undo` takes, such as `\"500 MB\"`, or a number of bytes."],
        ["keep", "\"14d\"", "How long a loss can be brought back."],
    ]),
    ("audit", "", &[
        ["model", "on for Hermes, off for Claude Code", "Have a model audit too. The built-in audit always runs."],
        ["cooldown", "\"1h\"", "The least time between two rounds of model audits."],
        ["timeout", "\"10m\"", "The time limit of one."],
        ["retry", "\"2m\"", "The wait after a failure. It doubles each time, up to the cooldown."],
        ["wait", "false", "† The stop hook waits for the audit, for up to 290 s."],
        ["send_back", "false", "Claude Code, Codex: send a subagent back once to fix what the built-in audit finds."],
        ["daily", "none", "† Hermes: a cron schedule for a daily audit."],
        ["programs", "[]", "More that the auditor may run, such as `\"lynis\"` or `\"trivy fs\"`."],
        ["lead_in", "built in", "What the agent is told before a report."],
    ]),
    ("log", "", &[
        ["tool_calls", "true", "† Record every tool call, as evidence for audits. The gate's decisions are always logged."],
    ]),
    ("guards", "", &[
        ["prompts", "true", "Keep secrets and personal data in prompts from the model."],
        ["tool_output", "true", "Mask secrets in tool output."],
        ["untrusted", "true", "Wrap web, MCP and downloaded content in `<untrusted>` tags."],
        ["arguments", "false", "Mask secrets in outbound tools' arguments instead of blocking, on all hosts but Hermes."],
        ["emails", "false", "Count e-mail addresses as personal data."],
        ["ignore", "[]", "Whole values that the guards and the gate leave alone. A number matches however it is punctuated."],
        ["kinds", "{}", "A switch for each [kind](../contributing/detector.md#what-it-finds), for the guards alone. All but `email` are on. `email` outranks `emails`, and a value of two kinds is masked while either is on."],
        ["patterns", "[]", "Each has a `name` and a `pattern` in [regex-lite's syntax](https://docs.rs/regex-lite/latest/regex_lite/#syntax). The whole match is masked. Each slows the scan."],
        ["policy_text", "none", "Your own security policy, told to the model at the start of a conversation."],
        ["instructions_file", "none", "† A memory file that also keeps that note, as a removable block."],
    ]),
];

fn with(table: &str, line: &str) -> crate::error::Result<Policy> {
    let header = match table {
        "" => String::new(),
        "gate.deny" => format!("[[{table}]]"),
        _ => format!("[{table}]"),
    };
    Policy::parse(&format!("{header}\n{line}"), Path::new(""))
}

fn is_toml(value: &str) -> bool {
    value.parse::<toml_edit::Value>().is_ok()
}

#[test]
fn each_table_has_every_key_with_its_default() {
    for (table, _, keys) in TABLES {
        // The parser's complaint about an unknown key lists the known ones.
        let complaint = with(table, "unknown = 1").unwrap_err().to_string();
        let mut known = BTreeSet::from_iter(complaint.split('`').skip(3).step_by(2));
        known.retain(|key| *key != "hosts" && TABLES.iter().all(|(name, ..)| name != key));
        assert_eq!(
            known,
            BTreeSet::from_iter(keys.iter().map(|[key, ..]| *key)),
            "{complaint}"
        );
        for [key, default, _] in keys.iter().filter(|[_, default, _]| is_toml(default)) {
            let (policy, usual) = (
                with(table, &format!("{key} = {default}")).unwrap(),
                Policy::default(),
            );
            assert!(
                drift::keys(&policy, &usual).is_empty() && policy.setup == usual.setup,
                "{key}"
            );
        }
    }
}

#[test]
fn the_page_is_current() {
    let mut page = INTRODUCTION.to_owned();
    for (table, introduction, keys) in TABLES {
        let heading = format!("## [{table}]");
        for paragraph in [&*heading, introduction]
            .into_iter()
            .filter(|it| !table.is_empty() && !it.is_empty())
        {
            page += &format!("\n{paragraph}\n");
        }
        page += "\n| Key | Default | Meaning |\n|---|---|---|\n";
        for [key, default, meaning] in *keys {
            let quote = if is_toml(default) { "`" } else { "" };
            page += &format!("| `{key}` | {quote}{default}{quote} | {meaning} |\n");
        }
    }
    super::publish("keys", "iris.toml", &(page + HOSTS));
}
