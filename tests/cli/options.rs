//! Options mean what they say, and those that would be ignored are named.

use crate::claude;
use crate::home::*;

#[test]
fn check_decides_as_the_hook_does() {
    let home = Home::empty();
    let check = |host: &str, mode: &str| {
        home.write(
            "work/a.toml",
            &format!("[gate]\nmode = '{mode}'\nrules.git = 'ask'"),
        );
        let run = home.iris(&format!(
            "check --host {host} --config a.toml --json -- 'git push --force'"
        ));
        assert_eq!(run.json()["mode"], mode);
        run.exits(1).column("verdicts", "verdict")
    };
    assert_eq!(check("hermes", "enforce"), ["ask"]);
    assert_eq!(check("claude", "observe"), ["ask"]);
    assert_eq!(check("claude", "enforce"), ["ask"]);
    home.iris("check --host claude --config a.toml -- 'git push --force'")
        .exits(1)
        .says("ask (git):");
}

#[test]
fn a_check_that_cannot_judge_does_not_exit_like_a_block() {
    let home = Home::empty();
    home.write("work/bad.toml", "[gate");
    home.iris("check --config bad.toml -- ls")
        .exits(2)
        .says("line 1");
    home.iris("check --config absent.toml -- ls")
        .exits(2)
        .says("absent.toml");
    home.iris("check --file absent.txt")
        .exits(2)
        .says("absent.txt");
}

#[test]
fn every_plan_says_whether_it_was_a_dry_run() {
    let home = Home::with_hermes();
    for (options, dry_run) in [("--dry-run", true), ("", false), ("", false)] {
        assert_eq!(
            home.iris(&format!("{INSTALL} --json {options}")).json()["dry_run"],
            dry_run
        );
    }
}

#[test]
fn a_policy_replays_to_the_host_that_it_was_installed_on() {
    let first = claude::installed();
    let second = Home::with_hermes();
    second.write("work/a.toml", &first.read(".claude/iris/iris.toml"));
    second.iris(&format!("{INSTALL} --config a.toml")).exits(0);

    let third = Home::with_hermes();
    third.write("work/a.toml", &second.read(POLICY));
    third
        .iris("install --config a.toml --yes --accept-hooks")
        .exits(0);
    assert!(third.has(GATE) && !third.has(".claude"));
    third.write("work/a.toml", "[setup]\nhost = 'nonsense'");
    third
        .iris("install --config a.toml --yes")
        .exits(1)
        .says("one of: hermes, claude");
}

#[test]
fn an_option_that_is_ignored_gets_a_warning_and_the_command_still_works() {
    let home = claude::installed();
    for (arguments, warning) in [
        (
            "install --host claude --yes --daily-audit",
            "--daily-audit does not apply to Claude Code",
        ),
        ("log --config absent.toml", "--config does not apply to log"),
        ("--config absent.toml log", "--config does not apply to log"),
        (
            "doctor --accept-hooks",
            "--accept-hooks is ignored without --fix",
        ),
        ("-y log", "--yes does not apply to log"),
        (
            "completions bash --json",
            "--json does not apply to completions",
        ),
    ] {
        let run = home.iris(arguments).exits(0);
        assert!(
            run.stderr.contains(&format!("warning: {warning}")),
            "{}",
            run.stderr
        );
    }
    for arguments in [
        "--host claude -y install",
        "doctor --fix --dry-run",
        "log --rule masked-write",
    ] {
        assert_eq!(home.iris(arguments).exits(0).stderr, "");
    }
}

#[test]
fn help_shows_only_a_commands_own_options() {
    let home = Home::empty();
    let options = |command: &str| {
        let help = home.iris(&format!("{command} --help")).exits(0).stdout;
        let listed = help
            .lines()
            .filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let names =
            listed.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(options("completions"), "--help");
    assert_eq!(
        options("export"),
        "--help --yes --dry-run --json --config --lang"
    );
    assert!(options("log").contains("--profile") && !options("log").contains("--config"));
}

#[test]
fn clustered_options_do_not_hide_our_own_command_from_the_gate() {
    let home = Home::installed();
    home.gate("iris-setup -yp sophie uninstall")
        .exits(2)
        .says("tamper");
    home.gate("iris-setup -yp uninstall doctor").exits(0);
}
