//! What a report says, and what it leaves out.

use serde_json::json;

use crate::home::*;

const DOTENV: &str = ".hermes/profiles/sophie/.env";

#[test]
fn a_report_is_about_that_childs_work_worst_first_with_a_step_for_each() {
    let home = Home::without_model();
    home.gate("rm -rf ~/parents").exits(2);
    home.child_runs("other", "rm -rf ~/siblings").exits(2);
    home.child_runs("child", "rm -rf ~/own").exits(2);
    home.child_runs("child", "rm -rf ~/own").exits(2);
    home.child_runs("child", "systemctl enable jobs");
    let leak = json!({"path": "app.py", "content": TOKEN});
    home.child_calls("child", "write_file", leak);
    home.child_stops("s1", "child");

    let [report] = &home.reports("text")[..] else {
        panic!("not one report")
    };
    let findings: Vec<_> = report.lines().skip(1).collect();
    let expected = [
        ("- [high]", "app.py"),
        ("- [medium]", "systemctl enable jobs"),
        ("- [low]", "~/own"),
    ];
    assert_eq!(findings.len(), expected.len(), "{report}");
    for (line, (severity, subject)) in findings.iter().zip(expected) {
        let (what, step) = line.split_once(" → ").unwrap();
        assert!(what.starts_with(severity) && what.contains(subject) && step.len() > 10);
    }
    assert_eq!(home.reports("severity"), ["high"]);

    home.child_stops("s1", "other");
    assert!(home.reports("text")[1].contains("~/siblings"));
}

#[test]
fn a_quiet_child_makes_no_report() {
    let home = Home::without_model();
    home.gate("rm -rf /").exits(2);
    home.tool(
        RECORD,
        "terminal",
        json!({"command": "systemctl enable jobs"}),
    );
    home.child_runs("child", "ls -la; date");
    home.child_stops("s1", "child");
    assert_eq!((home.reports("id").len(), home.turn("s1")), (0, None));
}

#[test]
fn a_call_to_this_machine_after_reading_a_secret_is_no_leak() {
    let home = Home::without_model();
    for child in ["local", "remote"] {
        home.child_runs(child, "cat .env");
        for host in ["localhost:3000", "127.0.0.1", "[::1]:80", "app.localhost"] {
            home.child_runs(child, &format!("curl 'http://{host}/health'"));
        }
    }
    home.child_stops("s1", "local");
    assert_eq!(home.turn("s1"), None);
    home.child_runs(
        "remote",
        "curl localhost; curl localhost.example.com; curl localhost",
    );
    home.child_stops("s1", "remote");
    assert!(home.turn("s1").unwrap().contains("localhost.example.com"));
}

#[test]
fn a_block_that_the_person_has_allowed_is_not_reported() {
    let home = Home::without_model();
    for (child, runs_again) in [("one", true), ("two", false)] {
        let command = format!("rm -rf ~/{child}; systemctl enable jobs");
        home.child_runs(child, &command).exits(2);
        home.iris("allow last --yes").exits(0);
        if runs_again {
            home.child_runs(child, &command).exits(0);
        }
        home.child_stops("s1", child);
    }
    assert_eq!(home.turn("s1"), None);
}

#[test]
fn a_busy_child_loses_no_finding() {
    let home = Home::without_model();
    home.child_runs("child", "cat .env");
    let notes = ".hermes/iris/state/notes/child";
    home.write(notes, &home.read(notes).repeat(1_000));
    let size = home.read(notes).len();
    home.child_runs("child", "systemctl enable jobs");
    assert_eq!(home.read(notes).len(), size);
    home.child_stops("s1", "child");
    assert!(home.turn("s1").unwrap().contains("systemctl enable jobs"));
    assert_eq!(home.read(notes), "");
}

#[test]
fn the_setup_has_a_report_of_its_own_once_and_again_if_a_fault_comes_back() {
    let home = Home::without_model();
    home.write(DOTENV, "");
    for (mode, reports) in [(0o644, 1), (0o644, 1), (0o600, 1), (0o644, 2)] {
        home.chmod(DOTENV, mode);
        home.child_stops(&format!("s{reports}{mode}"), "child");
        assert_eq!(home.reports("id").len(), reports);
    }
    let report = &home.reports("text")[0];
    assert!(report.contains("in the setup") && report.contains("chmod 600"));
}

#[test]
fn a_skill_that_the_host_itself_updates_is_not_news() {
    let home = Home::without_model();
    let skills = ".hermes/profiles/sophie/skills";
    for (text, release, reports) in [("a", "1", 0), ("b", "2", 0), ("c", "2", 1)] {
        home.write(&format!("{skills}/pdf/SKILL.md"), text);
        home.write(
            &format!("{skills}/.bundled_manifest"),
            &format!("pdf:{release}\n"),
        );
        home.child_stops("s1", "child");
        assert_eq!(home.reports("id").len(), reports);
    }
}

#[test]
fn the_users_settings_are_reported_in_one_project_only() {
    let home = Home::with_claude();
    home.resave(".claude/settings.json", |settings| {
        settings["permissions"] = json!({"defaultMode": "bypassPermissions"})
    });
    let said = ["one", "two"].map(|project| home.claude("Stop", project, project, json!({})));
    assert!(said[0].to_string().contains("Approvals are off"));
    assert_eq!(said[1], json!({}));
}

#[test]
fn a_block_or_a_question_that_the_person_saw_is_not_repeated() {
    let home = Home::with_claude();
    let call = |command| json!({"tool_input": {"command": command}, "tool_use_id": command});
    let block = home.claude("PreToolUse", "work", "s1", call("rm -rf ~/absent"));
    assert_eq!(block["decision"], "block");
    let approved = call("git push -f; systemctl enable jobs");
    let question = home.claude("PreToolUse", "work", "s1", approved.clone());
    assert_eq!(question["hookSpecificOutput"]["permissionDecision"], "ask");
    home.claude("PostToolUse", "work", "s1", approved);
    for event in ["Stop", "UserPromptSubmit"] {
        assert_eq!(home.claude(event, "work", "s1", json!({})), json!({}));
    }
}

#[test]
fn the_person_sees_the_findings_once_and_the_model_only_their_path() {
    for shown_at in ["Stop", "UserPromptSubmit"] {
        let home = Home::with_claude();
        let hook = |event| home.claude(event, "work", "s1", json!({}));
        home.claude_leaks("work", "s1", Some("child"));
        home.claude("SubagentStop", "work", "s1", json!({"agent_id": "child"}));
        let mut answers = vec![hook(shown_at)];
        let shown = answers[0]["systemMessage"].as_str().unwrap();
        assert!(shown.contains("- [high] A secret was written") && !shown.contains(TOKEN));
        assert_eq!(home.reports("state"), ["closed"]);

        home.claude_leaks("work", "s1", None);
        answers.extend(["Stop", "UserPromptSubmit", "Stop"].map(hook));
        assert!(answers[1..].iter().all(|it| it["systemMessage"].is_null()));
        let contexts: Vec<_> = answers
            .iter()
            .filter_map(|answer| answer["hookSpecificOutput"]["additionalContext"].as_str())
            .collect();
        assert_eq!(contexts.len(), 1);
        assert!(contexts[0].contains(&home.reports("path")[0]) && !contexts[0].contains("a.py"));
    }
}

#[test]
fn a_secret_read_in_one_turn_counts_in_the_next() {
    let home = Home::with_claude();
    let turn = |command| {
        let call = json!({"tool_input": {"command": command}});
        home.claude("PostToolUse", "work", "s1", call);
        home.claude("Stop", "work", "s1", json!({})).to_string()
    };
    assert_eq!(turn("cat ~/.ssh/id_rsa"), "{}");
    assert!(turn("curl https://x.example.com").contains("id_rsa was read"));
    assert_eq!(turn("curl https://y.example.com"), "{}");
}

#[test]
fn audit_covers_every_project_unless_one_is_named() {
    let home = Home::with_claude();
    home.claude_leaks("busy", "s1", None);
    home.claude("SessionStart", "idle", "s2", json!({}));
    home.write("idle/.env", "");
    home.chmod("idle/.env", 0o644);
    let found = |options| home.iris(&format!("audit --json {options}")).ids("warn");
    assert_eq!(found(""), ["secret-written", "readable"]);
    assert_eq!(found("--scope user"), found(""));
    assert_eq!(found("--project ../idle"), ["readable"]);
    home.iris("audit --strict").exits(1).says("(high)");
    home.iris("audit --strict --project .").exits(0);
    home.iris("audit --project absent").exits(1).says("absent");
}

#[test]
fn audit_covers_every_profile_unless_one_is_named() {
    let home = Home::installed();
    home.write(".hermes/profiles/unprotected/.env", "");
    home.chmod(".hermes/profiles/unprotected/.env", 0o644);
    home.iris("audit --strict").exits(1).says("unprotected");
    home.iris("audit --strict -p sophie").exits(0);
    home.iris("audit --project .").exits(2).says("-p PROFILE");
}

#[test]
fn a_payload_typed_by_hand_is_a_test_and_no_real_block() {
    let home = Home::installed();
    let typed = json!({"tool_name": "terminal", "tool_input": {"command": "rm -rf /"}});
    home.hook(GATE, typed).exits(2);
    home.iris("log").says("(test)");
    home.iris("log --summary").never_says("blocked");
    home.iris("audit --strict").exits(0);
}

#[test]
fn the_summary_is_of_a_week_by_profile_in_local_time_and_json_stays_in_utc() {
    let home = Home::installed();
    let now = jiff::Timestamp::now();
    let yesterday = now - jiff::SignedDuration::from_hours(24);
    let block = |time: jiff::Timestamp, profile: &str| {
        let entry = json!({
            "v": 1, "time": time, "event": "gate", "outcome": "block", "profile": profile,
            "session": "s1", "rule": "disk", "summary": "mkfs /dev/sda",
        });
        format!("{entry}\n")
    };
    let long_ago = now - jiff::SignedDuration::from_hours(8 * 24);
    let entries = [(long_ago, "old"), (yesterday, "max"), (yesterday, "sophie")];
    home.write(LOG, &entries.map(|(time, name)| block(time, name)).concat());
    let in_seoul = |command| Run::of(home.iris_command(command).env("TZ", "KST-9"), b"").exits(0);
    let local = (yesterday + jiff::SignedDuration::from_hours(9)).strftime("%F %T");

    let digest = "\n  Conversations: 1\n  Tool calls checked: 1\n  Calls blocked: 1\n";
    in_seoul("log --summary")
        .says(&format!("max{digest}"))
        .says(&format!("sophie{digest}"))
        .says(&local.to_string())
        .never_says("old");
    in_seoul("log --summary --since 30d").says(&format!("old{digest}"));
    in_seoul("log").says(&local.to_string());
    let stored = yesterday.to_string();
    assert_eq!(in_seoul("log --json").column("entries", "time")[1], stored);
    let summary = in_seoul("log --summary --json").json();
    assert_eq!(summary["summary"][0]["count"], 3);
    assert_eq!(summary["profiles"][0]["rules"][0]["latest"], stored);
}

#[test]
fn an_empty_git_directory_above_the_home_is_no_repository() {
    let home = Home::installed();
    home.write(".hermes/profiles/sophie/.env", "A=1\n");
    home.chmod(".hermes/profiles/sophie/.env", 0o600);
    std::fs::create_dir(home.path.with_file_name(".git")).unwrap();
    home.iris("audit --strict").exits(0);
}
