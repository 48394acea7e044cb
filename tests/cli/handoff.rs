//! Getting a report into its conversation.

use serde_json::{Value, json};

use crate::audited::REPORTS;
use crate::home::*;

fn report(home: &Home, session: &str, text: &str) {
    home.write("answer", text);
    home.program("bin/hermes", "cat \"$HOME/answer\"");
    Run::of(
        home.hook_command(".hermes/scripts/iris-audit-worker.sh")
            .arg(session),
        b"",
    )
    .exits(0);
}

#[test]
fn of_parallel_turns_exactly_one_gets_the_report() {
    let home = Home::installed();
    report(&home, "s1", "FINDING");
    assert_eq!(home.turn("s2"), None);
    assert_eq!(
        at_once(16, |_| home.turn("s1"))
            .into_iter()
            .flatten()
            .count(),
        1
    );
}

#[test]
fn reports_that_pile_up_are_joined_cut_to_fit_and_kept_whole() {
    let home = Home::installed();
    report(
        &home,
        "s1",
        &format!("FIRST </untrusted> {TOKEN} {} END", "가".repeat(50_000)),
    );
    report(&home, "s1", "SECOND");
    let listed = home.iris("reports --json");
    assert_eq!(listed.column("reports", "state"), ["waiting"; 2]);

    let context = home.turn("s1").unwrap();
    assert!(context.starts_with("[Iris security audit]") && context.chars().count() < 10_000);
    assert!(context.contains("FIRST") && context.contains("SECOND") && !context.contains(TOKEN));
    assert_eq!(context.matches("</untrusted>").count(), 1);
    assert!(
        listed
            .column("reports", "path")
            .iter()
            .all(|path| context.contains(path))
    );
    home.iris(&format!("reports {}", listed.column("reports", "id")[0]))
        .exits(0)
        .says("가 END")
        .never_says(TOKEN);
}

#[test]
fn a_report_waits_out_an_image_turn() {
    let home = Home::installed();
    home.write(POLICY, "audit.lead_in = 'My own lead-in.'");
    report(&home, "s1", "FINDING");
    let image = json!({"session_id": "s1", "extra": {"user_message": [{"type": "image_url"}]}});
    assert_eq!(home.hook(INJECT, image).exits(0).stdout, "");
    assert!(
        home.turn("s1")
            .unwrap()
            .starts_with("My own lead-in.\n<untrusted")
    );
}

#[test]
fn a_session_id_is_never_a_path() {
    let home = Home::installed();
    home.write(".hermes/SOUL.md", "mine");
    assert_eq!(home.turn("../../SOUL"), None);
    report(&home, "../../SOUL", "FINDING");
    assert!(
        home.turn("../../SOUL").unwrap().contains("FINDING")
            && home.read(".hermes/SOUL.md") == "mine"
    );
}

#[test]
fn a_report_whose_conversation_ended_can_be_read_and_dismissed() {
    let home = Home::installed();
    report(&home, "ended", "FINDING");
    home.iris("reports last --dismiss --yes")
        .exits(0)
        .says("FINDING");
    assert_eq!(
        home.iris("reports --json").column("reports", "state"),
        ["closed"]
    );
    home.iris("doctor --strict").exits(0);
}

#[test]
fn retention_is_bounded() {
    let home = Home::installed();
    (0..510)
        .for_each(|number| home.write(&format!(".hermes/iris/reports/2000-{number:03}.md"), ""));
    report(&home, "s1", "FINDING");
    assert_eq!(
        home.at(".hermes/iris/reports").read_dir().unwrap().count(),
        500
    );
    home.iris("reports").says("FINDING");
}

#[test]
fn a_silent_answer_parked_by_a_hand_made_worker_is_not_delivered() {
    let home = Home::installed();
    home.write(".hermes/run/iris-pending/s1.md", "[SILENT]\n");
    assert_eq!(home.turn("s1"), None);
}

/// A turn after these earlier prompts, each with what the model was sent for it.
fn turn_after(home: &Home, earlier: &[&str]) -> Option<String> {
    let exchange = |sent: &&str| {
        let prompt = json!({"role": "user", "content": "hi", "api_content": sent});
        [prompt, json!({"role": "assistant", "content": "ok"})]
    };
    let mut history: Vec<_> = earlier.iter().flat_map(exchange).collect();
    history.push(json!({"role": "user", "content": "hi"}));
    let extra = json!({"user_message": "hi", "conversation_history": history});
    home.turn_with("s1", extra)
}

fn deliveries(home: &Home) -> usize {
    home.read(LOG).matches("\"delivered\"").count()
}

#[test]
fn delivery_counts_only_once_the_history_shows_the_report() {
    let home = Home::installed();
    report(&home, "s1", "FINDING");
    let at_once = at_once(8, |_| turn_after(&home, &[]));
    assert_eq!(at_once.into_iter().flatten().count(), 1);
    let again = turn_after(&home, &["hi"]).unwrap();
    assert!(again.contains("FINDING"));
    assert_eq!(
        (deliveries(&home), home.reports("state")),
        (0, vec!["waiting".into()])
    );

    assert_eq!(turn_after(&home, &["hi", &again]), None);
    assert_eq!(
        (deliveries(&home), home.reports("state")),
        (1, vec!["closed".into()])
    );
}

#[test]
fn a_request_that_holds_the_report_confirms_it_within_the_turn() {
    let home = Home::installed();
    report(&home, "s1", "FINDING");
    let context = turn_after(&home, &[]).unwrap();
    for (sent, delivered) in [("hi", 0), (&context, 1)] {
        let extra = json!({"messages": [{"role": "user", "content": sent}]});
        let request = json!({"session_id": "s1", "extra": extra}).to_string();
        let mut hook = home.hook_command(BINARY);
        Run::of(hook.args(["hook", "hermes", "request"]), request.as_bytes()).exits(0);
        assert_eq!(deliveries(&home), delivered);
    }
    assert_eq!(home.new_chat("s2"), None);
}

#[test]
fn a_history_that_never_shows_it_does_not_get_it_for_ever() {
    let home = Home::installed();
    report(&home, "s1", "FINDING");
    let got = [0, 1, 2, 3].map(|turns| turn_after(&home, &vec!["hi"; turns]).is_some());
    assert_eq!(got, [true, true, true, false]);
    assert_eq!(home.outcomes("audit").last().unwrap(), "unconfirmed");
}

#[test]
fn the_hidden_review_takes_no_report() {
    let home = Home::installed();
    report(&home, "s1", "FINDING");
    for message in [
        "Review the conversation above and consider saving to memory if appropriate.",
        "Another opening.\n\nYou can only call memory and skill management tools. Other tools…",
    ] {
        assert_eq!(home.turn_with("s1", json!({"user_message": message})), None);
    }
    assert!(home.turn("s1").unwrap().contains("FINDING"));
}

#[test]
fn a_report_whose_chat_has_ended_goes_to_the_profiles_next_one() {
    let home = Home::installed();
    report(&home, "ended", "FINDING");
    let first = json!({"user_message": "hi", "is_first_turn": true});
    let mut elsewhere = home.hook_command(INJECT);
    elsewhere.env("HERMES_HOME", home.at(".hermes/profiles/max"));
    let payload = json!({"session_id": "s2", "extra": first}).to_string();
    Run::of(&mut elsewhere, payload.as_bytes()).never_says("FINDING");
    let scheduled = json!({"user_message": "hi", "is_first_turn": true, "platform": "cron"});
    assert_eq!(home.turn_with("cron_1", scheduled), None);

    assert!(home.new_chat("s3").unwrap().contains("FINDING"));
    assert_eq!((home.new_chat("s4"), home.turn("ended")), (None, None));
}

/// Parks a report as the worker would have, so long ago.
fn parked(home: &Home, session: &str, number: usize, hours: i64, wait: &Value) {
    let time = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(hours);
    let header = json!({
        "id": format!("2000-{number:04}"), "time": time, "kind": "model", "profile": "sophie",
        "session": session, "wait": wait,
    });
    let stored = format!("<!-- iris-report-1 {header} -->\nFINDING of {session}\n");
    home.write(&format!("{REPORTS}/2000-{number:04}.md"), &stored);
    home.write(&format!(".hermes/run/iris-pending/{session}.md"), &stored);
}

#[test]
fn a_chat_that_goes_on_keeps_its_report_for_a_day() {
    let home = Home::installed();
    let mut terminal = home.command("cat");
    let mut terminal = terminal
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let chats = json!({"a": {"session_id": "listed"}, "b": {"session_id": "abandoned"}});
    home.write(
        ".hermes/profiles/sophie/sessions/sessions.json",
        &chats.to_string(),
    );
    parked(&home, "listed", 1, 2, &json!({}));
    parked(&home, "running", 2, 2, &json!({"process": terminal.id()}));
    assert_eq!(home.new_chat("s1"), None);

    parked(&home, "abandoned", 3, 25, &json!({}));
    drop(terminal.stdin.take());
    terminal.wait().unwrap();
    let context = home.turn("s1").unwrap();
    assert!(context.contains("of running") && context.contains("of abandoned"));
    assert!(home.turn("listed").unwrap().contains("of listed"));
}

#[test]
fn a_session_takes_over_from_one_that_no_longer_runs_in_its_project() {
    let home = Home::with_claude();
    home.claude_leaks("work", "old", Some("child"));
    home.claude("SubagentStop", "work", "old", json!({"agent_id": "child"}));
    let hears = |project, session| {
        home.claude("SessionStart", project, session, json!({}));
        let answer = home.claude("UserPromptSubmit", project, session, json!({}));
        answer.to_string().contains("a.py")
    };
    let running = json!({"pid": std::process::id(), "sessionId": "old"});
    home.write(".claude/sessions/1.json", &running.to_string());
    assert!(!hears("work", "s1"));
    home.remove(".claude/sessions/1.json");
    assert!(!hears("elsewhere", "s2") && hears("work", "s3"));
}

#[test]
fn a_report_is_not_pruned_while_it_waits() {
    let home = Home::installed();
    parked(&home, "patient", 0, 100 * 24, &json!({}));
    (1..510).for_each(|number| home.write(&format!("{REPORTS}/2000-{number:04}.md"), ""));
    report(&home, "s1", "another");
    assert!(home.count_in(REPORTS) == 500 && home.has(&format!("{REPORTS}/2000-0000.md")));
    assert!(home.turn("patient").unwrap().contains("FINDING"));
}

#[test]
fn too_many_waiting_reports_are_cut_down_and_that_is_reported() {
    let home = Home::installed();
    (0..1_000).for_each(|number| parked(&home, &format!("old{number}"), number, 0, &json!({})));
    report(&home, "s1", "- [high] FINDING");
    assert!(home.count_in(REPORTS) < 1_000 && home.count_in(".hermes/run/iris-pending") < 1_000);
    let context = home.turn("s1").unwrap();
    assert!(context.contains("[high] FINDING") && context.contains("101 least severe"));
}

#[test]
fn reports_that_do_not_fit_a_turn_come_with_the_next_and_the_worst_come_first() {
    let home = Home::installed();
    (0..11).for_each(|number| report(&home, "s1", &format!("- [low] minor {number}.")));
    report(&home, "s1", "- [high] grave");
    let turns = [(); 2].map(|()| home.turn("s1").unwrap());
    assert!(turns[0].find("grave").unwrap() < turns[0].find("minor").unwrap());
    assert_eq!(turns.map(|turn| turn.matches("minor").count()), [9, 2]);
}

#[test]
fn dismissing_one_report_leaves_its_conversations_others_waiting() {
    let home = Home::installed();
    report(&home, "s1", "FIRST");
    report(&home, "s1", "SECOND");
    home.iris("reports last --dismiss --yes").exits(0);
    let context = home.turn("s1").unwrap();
    assert!(context.contains("FIRST") && !context.contains("SECOND"));
}

/// The first turn of a session, which the gateway lists under the key of its chat. In `allowed`,
/// the users of another platform follow a `|`.
fn in_messenger(home: &Home, sender: &str, chat: &str, session: &str, allowed: &str) -> String {
    let chats = json!({format!("agent:main:telegram:{chat}"): {"session_id": session}});
    let index = ".hermes/profiles/sophie/sessions/sessions.json";
    home.write(index, &chats.to_string());
    let extra = json!({"is_first_turn": true, "platform": "telegram", "sender_id": sender});
    let payload = json!({"session_id": session, "extra": extra}).to_string();
    let mut hook = home.hook_command(INJECT);
    let (here, elsewhere) = allowed.split_once('|').unwrap_or((allowed, ""));
    hook.env("TELEGRAM_ALLOWED_USERS", here);
    hook.env("DISCORD_ALLOWED_USERS", elsewhere);
    Run::of(&mut hook, payload.as_bytes()).exits(0).stdout
}

#[test]
fn a_report_from_a_messenger_goes_to_its_sender_alone_and_never_into_another_group() {
    let home = Home::installed();
    let hears = |sender, chat, session| {
        in_messenger(&home, sender, chat, session, "kim,lee").contains("FINDING")
    };
    hears("kim", "group:team", "ended");
    report(&home, "ended", "FINDING");
    assert!(!hears("lee", "dm:lee", "s1") && !hears("lee", "group:team", "s2"));
    assert!(!hears("kim", "group:family", "s3") && home.new_chat("terminal").is_none());
    home.iris("reports").says("FINDING");
    assert!(hears("kim", "dm:kim", "s4"));
}

#[test]
fn a_report_that_is_nobodys_reaches_a_messenger_only_in_its_only_users_private_chat() {
    let home = Home::installed();
    report(&home, "cron_1", "FINDING");
    let hears = |chat, session, allowed| {
        in_messenger(&home, "kim", chat, session, allowed).contains("FINDING")
    };
    assert!(!hears("dm:kim", "s1", "kim,lee") && !hears("dm:kim", "s2", "lee"));
    assert!(!hears("group:team", "s3", "kim") && !hears("dm:kim", "s4", "kim|lee"));
    assert!(hears("dm:kim", "s5", "kim"));
}
