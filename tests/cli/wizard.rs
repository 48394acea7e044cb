//! The wizard, on a terminal.

use crate::home::*;
use crate::terminal;

const ESCAPE: &str = "\u{1b}";
const CTRL_C: &str = "\u{3}";

fn drive(home: &Home, arguments: &str, script: &[(&str, &str)]) -> String {
    terminal::drive(home.iris_command(arguments), script).stdout
}

const UP_TO_CONSENT: [(&str, &str); 7] = [
    ("Protect the profiles that you talk to", ""),
    ("The auditor is a separate profile", ""),
    ("sophie", "j j \r"),
    ("Auditor profile", "\r"),
    ("Copy the model settings", "y"),
    ("Audit every day", " \r"),
    ("Allow these hooks to run?", "y"),
];

#[test]
fn the_answers_are_applied_and_can_be_replayed() {
    let home = Home::with_hermes();
    drive(
        &home,
        "",
        &[&UP_TO_CONSENT[..], &[("Apply these changes?", "y")]].concat(),
    );
    assert!(home.read(POLICY).contains("prompts = false") && !home.has(".hermes/config.yaml"));

    let other = Home::with_hermes();
    other.write("work/answers.toml", &home.read(POLICY));
    other
        .iris("install --config answers.toml --yes --accept-hooks")
        .exits(0);
    assert_eq!(
        other
            .snapshot()
            .keys()
            .filter(|path| path.contains("profiles/"))
            .collect::<Vec<_>>(),
        home.snapshot()
            .keys()
            .filter(|path| path.contains("profiles/"))
            .collect::<Vec<_>>()
    );
    other.iris("doctor --strict").exits(0);
}

#[test]
fn cancelling_at_any_question_changes_nothing() {
    let home = Home::with_hermes();
    let before = home.snapshot();
    for (answered, last) in [
        (2, ("sophie", ESCAPE)),
        (6, ("Allow these hooks to run?", ESCAPE)),
        (7, ("Apply these changes?", "n")),
    ] {
        let screen = drive(&home, "", &[&UP_TO_CONSENT[..answered], &[last]].concat());
        assert!(
            screen.contains("Cancelled. Nothing was changed."),
            "{screen}"
        );
    }
    drive(&home, "", &[("sophie", CTRL_C)]);
    drive(
        &home,
        "",
        &[&UP_TO_CONSENT[..3], &[("Auditor profile", CTRL_C)]].concat(),
    );
    assert_eq!(home.snapshot(), before);
}

#[test]
fn it_ends_with_a_live_proof_when_the_host_is_there() {
    let script = [&UP_TO_CONSENT[..], &[("Apply these changes?", "y")]].concat();
    let home = Home::with_hermes();
    // The stand-in talks to no model, so it proves nothing.
    let run = terminal::drive(home.iris_command(""), &script);
    run.exits(1).says("live-block").never_says("Protected");

    let home = Home::with_hermes();
    home.remove("bin/hermes");
    let run = terminal::drive(home.iris_command(""), &script);
    run.exits(0)
        .never_says("live-block")
        .says("Configured, but not proven.");
}
