//! Each way to break a working Hermes setup: break it, see that finding alone, mend it, see green.

use serde_json::json;

use crate::home::*;

/// Breaks a healthy home, and returns it with the doctor's report.
#[track_caller]
fn broken(status: &str, id: &str, damage: impl FnOnce(&Home)) -> (Home, Run) {
    let home = Home::installed();
    damage(&home);
    let before = home.snapshot();
    let run = home.iris("doctor --json").exits((status == "fail").into());
    assert_eq!(run.ids(status), [id], "{}", run.stdout);
    assert!(
        status == "warn" || run.ids("warn").is_empty(),
        "{}",
        run.stdout
    );
    let findings = run
        .column("findings", "status")
        .into_iter()
        .zip(run.column("findings", "remedy"));
    assert!(
        findings
            .filter(|(found, _)| found == status)
            .all(|(_, remedy)| !remedy.is_empty())
    );
    assert_eq!(home.snapshot(), before, "the doctor changed something");
    if status == "warn" {
        home.iris("doctor --strict").exits(1);
    }
    (home, run)
}

#[track_caller]
fn repaired(status: &str, id: &str, damage: impl FnOnce(&Home)) -> Run {
    let (home, run) = broken(status, id, damage);
    home.iris("doctor --fix --yes --strict").exits(0);
    run
}

/// `--fix` leaves it as it is, and `mend` does what the remedy says.
#[track_caller]
fn left(status: &str, id: &str, damage: impl FnOnce(&Home), mend: impl FnOnce(&Home)) -> Run {
    let (home, run) = broken(status, id, damage);
    let fix = home.iris("doctor --fix --yes --strict --json").exits(1);
    assert_eq!(fix.json()["changed"], false);
    assert!(status == "warn" || fix.stderr.contains(&format!("Left as it is: {id}")));
    mend(&home);
    home.iris("doctor --strict").exits(0);
    run
}

#[track_caller]
fn left_in_file(status: &str, id: &str, path: &str, addition: &str) -> Run {
    left(
        status,
        id,
        |home| home.append(path, addition),
        |home| home.replace(path, addition, ""),
    )
}

fn consent(home: &Home) {
    home.iris("doctor --fix --yes --accept-hooks").exits(0);
}

fn set_gate(home: &Home, key: &str, value: serde_json::Value) {
    home.resave(CONFIG, |config| {
        config["hooks"]["pre_tool_call"][0][key] = value
    });
}

#[test]
fn invalid_yaml() {
    left_in_file("fail", "config", CONFIG, "a: b: c\n").says("does not parse");
}

#[test]
fn yaml_that_only_hermes_rejects() {
    for addition in [
        "a: &x 1\nb: &x 2\n",
        "since: 2026-02-30\n",
        "sep: =\n",
        "k: [<<]\n",
        "k: !!python/tuple [1]\n",
    ] {
        left_in_file("fail", "config", CONFIG, addition).says("does not parse");
    }
    let home = Home::installed();
    home.append(
        CONFIG,
        "a: &x {b: 2024-02-29, c: '=', d: !!str 2026-02-30, =: 1}\ne: {<<: *x}\n",
    );
    home.iris("doctor --strict").exits(0);
}

#[test]
fn fix_takes_no_auditor_that_install_would_refuse() {
    let home = Home::installed();
    home.iris("install -p default --yes --accept-hooks")
        .exits(0);
    home.remove(INJECT);
    let before = home.snapshot();
    for name in ["sophie", "../../out"] {
        home.iris(&format!("doctor --fix --yes --auditor {name}"))
            .exits(2);
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn a_second_hooks_key() {
    left_in_file("fail", "config", CONFIG, "hooks: {}\n").says("a second time");
}

#[test]
fn a_whole_profile_gone() {
    let (home, _) = broken("fail", "unprotected", |home| {
        home.remove(".hermes/profiles/sophie")
    });
    home.iris("install --yes --accept-hooks").exits(0);
    home.iris("doctor --strict").exits(0);
}

#[test]
fn a_variable_that_no_shell_will_expand() {
    let command = "$HOME/.hermes/scripts/iris-guard-pretool.sh";
    repaired("fail", "path", |home| {
        set_gate(home, "command", command.into())
    });
}

#[test]
fn a_gate_of_the_same_name_elsewhere() {
    let (home, _) = broken("fail", "path", |home| {
        set_gate(
            home,
            "command",
            "/usr/bin/true iris-guard-pretool.sh".into(),
        )
    });
    home.iris("doctor --fix --yes --strict").exits(0);
}

#[test]
fn hooks_only_on_the_auditor() {
    let home = Home::with_hermes();
    home.by_hand("echo '{}'");
    home.write(AUDITOR_CONFIG, &home.read(CONFIG));
    home.write(CONFIG, MINE);
    assert_eq!(
        home.iris("doctor --json")
            .exits(1)
            .says("install -p sophie")
            .ids("fail"),
        ["placement"]
    );
    home.iris(INSTALL).exits(0);
    home.iris("doctor --strict").exits(0);
}

#[test]
fn a_managed_config_that_overrides_ours() {
    let path = "etc/hermes/config.yaml";
    let take_over = |home: &Home| home.write(path, "hooks:\n  pre_tool_call: []\n");
    left("fail", "managed", take_over, |home| home.write(path, ""));
}

#[test]
fn consent_missing() {
    left("fail", "consent", |home| home.remove(ALLOWLIST), consent);
}

#[test]
fn consent_corrupt() {
    left(
        "fail",
        "consent",
        |home| home.append(ALLOWLIST, "}"),
        consent,
    )
    .says("corrupt");
    left(
        "fail",
        "consent",
        |home| home.replace(ALLOWLIST, "{", "\u{feff}{"),
        consent,
    )
    .says("corrupt");
}

#[test]
fn consent_left_behind_by_cloning() {
    let (home, run) = broken("fail", "consent", |home| {
        home.write(".hermes/profiles/twin/config.yaml", &home.read(CONFIG))
    });
    run.says("cloning");
    home.iris("doctor --fix --yes --accept-hooks --strict")
        .exits(0);
}

#[test]
fn a_file_missing() {
    for path in [GATE, INJECT, BINARY] {
        repaired("fail", "executable", |home| home.remove(path));
    }
}

#[test]
fn a_file_not_executable() {
    for path in [STOP, BINARY] {
        repaired("fail", "executable", |home| home.chmod(path, 0o644));
    }
}

#[test]
fn a_file_edited_with_its_time_put_back() {
    for path in [
        GATE,
        BINARY,
        ".hermes/profiles/sophie/plugins/iris-guard/__init__.py",
    ] {
        repaired("fail", "checksum", |home| {
            let time = home.at(path).metadata().unwrap().modified().unwrap();
            std::fs::write(
                home.at(path),
                [std::fs::read(home.at(path)).unwrap(), b"# mine\n".into()].concat(),
            )
            .unwrap();
            std::fs::File::open(home.at(path))
                .unwrap()
                .set_modified(time)
                .unwrap();
        });
    }
}

#[test]
fn a_file_writable_by_others() {
    for path in [GATE, POLICY, ".hermes/scripts", ".hermes/iris"] {
        repaired("fail", "permissions", |home| home.chmod(path, 0o777));
    }
}

#[test]
fn an_invalid_policy() {
    left_in_file("fail", "policy", POLICY, "promts = false\n").says("promts");
}

#[test]
fn safe_mode() {
    let dotenv = ".hermes/profiles/sophie/.env";
    let paste_remedy = |home: &Home| {
        let remedy = home
            .iris("doctor --json")
            .column("findings", "remedy")
            .concat();
        Run::of(home.command("sh").args(["-c", &remedy]), b"").exits(0);
    };
    left(
        "fail",
        "safe-mode",
        |home| home.write(dotenv, "A=1\r\nexport HERMES_SAFE_MODE='true'\r\n"),
        paste_remedy,
    );
}

#[test]
fn an_auditor_in_a_container() {
    repaired("fail", "auditor-backend", |home| {
        home.append(AUDITOR_CONFIG, "terminal: {backend: docker}\n")
    });
    repaired("fail", "auditor-backend", |home| {
        home.write(".hermes/profiles/iris/.env", "TERMINAL_ENV=modal")
    });
}

#[test]
fn an_auditor_without_its_skill() {
    repaired("fail", "auditor-skill", |home| {
        home.remove(".hermes/profiles/iris/skills")
    });
}

#[test]
fn an_auditor_that_would_audit_itself() {
    repaired("fail", "auditor-recursion", |home| {
        let stop = home.value(CONFIG)["hooks"]["subagent_stop"].clone();
        home.resave(AUDITOR_CONFIG, |config| {
            config["hooks"]["subagent_stop"] = stop
        });
    });
}

#[test]
fn an_older_release() {
    repaired("warn", "outdated", |home| {
        home.resave(RECEIPT, |receipt| receipt["version"] = "0.0.1".into())
    });
}

#[test]
fn warnings_about_settings() {
    left_in_file("warn", "auto-accept", CONFIG, "hooks_auto_accept: yes\n");
    left_in_file(
        "warn",
        "multiplex",
        CONFIG,
        "gateway: {multiplex_profiles: true}\n",
    );
    let (on, off) = ("#mode = \"enforce\"", "mode = 'observe'");
    left(
        "warn",
        "observe",
        |home| home.replace(POLICY, on, off),
        |home| home.replace(POLICY, off, on),
    );
    let (on, off) = ("#disk = \"block\"", "disk = false");
    left(
        "warn",
        "rules-off",
        |home| home.replace(POLICY, on, off),
        |home| home.replace(POLICY, off, on),
    );
}

#[test]
fn warnings_about_the_surroundings() {
    let install = |options: &'static str| {
        move |home: &Home| drop(home.iris(&format!("{INSTALL} {options}")).exits(0))
    };
    left(
        "warn",
        "host",
        |home| home.remove("bin/hermes"),
        |home| home.program("bin/hermes", ""),
    );
    left(
        "warn",
        "auditor-model",
        |home| home.replace(AUDITOR_CONFIG, "some-model", "''"),
        install(""),
    );
    left(
        "warn",
        "surfaces",
        install("--no-plugin"),
        install("--plugin"),
    );
    left(
        "warn",
        "unprotected",
        |home| home.write(".hermes/profiles/bare/config.yaml", MINE),
        install("-p bare"),
    );
    let old_gateway = |home: &Home| {
        home.write(
            ".hermes/profiles/sophie/gateway.pid",
            &json!({"pid": std::process::id()}).to_string(),
        );
        let file = std::fs::File::open(home.at(".hermes/profiles/sophie/gateway.pid")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    left("warn", "gateway", old_gateway, |home| {
        home.append(".hermes/profiles/sophie/gateway.pid", "\n")
    });
    left(
        "warn",
        "undelivered",
        |home| home.write(".hermes/run/iris-pending/s1.md", "x"),
        |home| drop(home.turn("s1")),
    );
}

#[test]
fn only_a_real_call_counts_as_firing() {
    let home = Home::installed();
    home.hook(
        GATE,
        json!({"tool_input": {"command": "ls"}, "session_id": "test-session", "cwd": "/"}),
    )
    .exits(0);
    home.iris("doctor").exits(0).never_says("Last fired");
    home.gate("ls").exits(0);
    home.iris("doctor")
        .exits(0)
        .says("Last fired: pre_tool_call ")
        .says("subagent_stop never");
}

#[test]
fn of_hand_made_scripts_only_the_gate_is_run() {
    let home = Home::with_hermes();
    home.by_hand(r#"grep -Eq 'rm -rf|\| bash' && echo '{"decision": "block"}'"#);
    home.iris("doctor").exits(1);
    assert!(!home.has("foreign-hook-ran") && !home.has(".hermes/iris"));
    home.iris("doctor --fix --yes --accept-hooks --strict")
        .exits(0);
}

#[test]
fn a_gate_that_is_noisy_or_slow_fails_and_one_without_consent_is_not_run() {
    for (script, words) in [
        ("echo checking; echo '{}'", "not clean JSON"),
        ("sleep 600", "no answer within 1 s"),
    ] {
        let home = Home::with_hermes();
        home.by_hand(&format!("touch \"$HOME/gate-ran\"; {script}"));
        set_gate(
            &home,
            "timeout",
            if script.contains("sleep") { 1 } else { 60 }.into(),
        );
        assert_eq!(
            home.iris("doctor --json").exits(1).says(words).ids("fail"),
            ["probe"]
        );
        home.remove("gate-ran");
        home.remove(ALLOWLIST);
        assert_eq!(home.iris("doctor --json").exits(1).ids("fail"), ["consent"]);
        assert!(!home.has("gate-ran"));
    }
}

#[test]
fn a_healthy_report_fits_a_narrow_screen_and_failures_come_first() {
    let home = Home::installed();
    home.iris("install -y --accept-hooks --create-profile -p a -p b -p c -p d -p e -p z")
        .exits(0);
    let narrow = Run::of(
        home.iris_command("doctor")
            .env("COLUMNS", "60")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", "1"),
        b"",
    );
    // A path is never folded, and this one is as long as the machine makes it.
    let narrow = narrow.exits(0).never_says("\u{1b}").stdout;
    let narrow = narrow.replace(home.path.to_str().unwrap(), "~");
    // Nor is the last line, which ends in a command to paste.
    let (report, _) = narrow.trim_end().rsplit_once('\n').unwrap();
    assert!(
        narrow.lines().count() <= 24 && report.lines().all(|line| line.chars().count() <= 60),
        "{narrow}"
    );
    home.remove(".hermes/profiles/z/shell-hooks-allowlist.json");
    assert!(
        home.iris("doctor")
            .exits(1)
            .stdout
            .starts_with("z\n  ✗ consent")
    );
}

#[test]
fn a_report_holds_no_secret() {
    let home = Home::installed();
    home.write(
        ".hermes/profiles/sophie/.env",
        "ACME_TOKEN=shapeless-7f3c9a2e\n",
    );
    home.append(INJECT, &format!("# {TOKEN} shapeless-7f3c9a2e\n"));
    for arguments in ["doctor", "doctor --json"] {
        home.iris(arguments)
            .exits(1)
            .says("[IRIS-MASKED:api-token]")
            .never_says(TOKEN)
            .never_says("shapeless");
    }
}
