//! The daily audit, from the files that Hermes's scheduler leaves.

use serde_json::{Value, json};

use crate::home::*;

const CRON: &str = ".hermes/profiles/iris/cron";

fn scheduled(last_run: Value) -> Home {
    let home = Home::installed();
    home.write(POLICY, "audit.daily = '0 9 * * *'");
    let job = json!({
        "id": "ab12", "name": "iris-daily-audit", "schedule": {"expr": "0 9 * * *"},
        "last_run_at": last_run,
    });
    let jobs = json!({"jobs": [job]});
    home.write(&format!("{CRON}/jobs.json"), &jobs.to_string());
    home
}

fn ran(home: &Home, day: u32, title: &str, ending: &str) {
    home.write(
        &format!("{CRON}/output/ab12/2026-01-{day:02}_09-00-00.md"),
        &format!("# Cron Job: iris-daily-audit{title}\n\n## Prompt\n\nTHE PROMPT\n\n{ending}\n"),
    );
}

#[test]
fn findings_reach_the_reports_and_the_next_chat_once() {
    let home = scheduled(Value::Null);
    ran(&home, 1, "", "## Response\n\n[SILENT]");
    assert_eq!((home.reports("id").len(), home.turn("s1")), (0, None));

    let answer = format!("## Response\n\n- [high] FINDING {TOKEN}");
    ran(&home, 2, "", &answer);
    home.iris("reports -p sophie").says("FINDING");
    let scheduled_job = json!({"user_message": "hi", "platform": "cron"});
    assert_eq!(home.turn_with("cron_other", scheduled_job), None);
    let context = home.turn("s1").unwrap();
    assert!(context.contains("FINDING"));
    assert!(!context.contains(TOKEN) && !context.contains("THE PROMPT"));
    assert_eq!(home.new_chat("s2"), None);

    ran(&home, 3, "", &answer);
    assert_eq!(home.turn("s1"), None);
    assert_eq!(home.reports("state"), ["closed"; 2]);
}

#[test]
fn a_run_that_failed_or_was_refused_a_check_is_not_clean() {
    let home = scheduled(Value::Null);
    ran(&home, 1, " (FAILED)", "## Error\n\n```\nHTTP 401\n```");
    assert!(home.turn("s1").unwrap().contains("Cause: HTTP 401"));

    let call = json!({"tool_input": {"command": "lynis audit"}, "session_id": "cron_ab12_2"});
    let mut gate = home.hook_command(GATE);
    gate.env("HERMES_HOME", home.at(".hermes/profiles/iris"));
    Run::of(&mut gate, call.to_string().as_bytes()).exits(2);
    ran(&home, 2, "", "## Response\n\n[SILENT]");
    assert!(home.turn("s1").unwrap().contains("`lynis audit`"));
    assert_eq!(home.reports("kind"), ["failed", "incomplete"]);
}

#[test]
fn the_doctor_says_that_it_runs_only_when_it_has() {
    let has = |home: &Home, status| {
        let ids = home.iris("doctor --json").ids(status);
        ids.contains(&"daily".into())
    };
    let home = scheduled(Value::Null);
    assert!(has(&home, "warn"));
    let gateway = json!({"pid": std::process::id()});
    home.write(".hermes/profiles/iris/gateway.pid", &gateway.to_string());
    assert!(has(&home, "skipped"));
    assert!(has(&scheduled(json!(jiff::Timestamp::now())), "ok"));
}
