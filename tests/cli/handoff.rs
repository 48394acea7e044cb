//! Getting a report into its conversation.

use serde_json::json;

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
