//! The wizard, on a terminal.

use crate::home::*;
use crate::terminal;

const ESCAPE: &str = "\u{1b}";
const CTRL_C: &str = "\u{3}";

fn drive(home: &Home, arguments: &str, script: &[(&str, &str)]) -> String {
    terminal::drive(home.iris_command(arguments), script).stdout
}

const CHOOSE: (&str, &str) = ("Let me choose", "j\r");

const UP_TO_CONSENT: [(&str, &str); 7] = [
    CHOOSE,
    ("The auditor is a separate profile", ""),
    ("sophie", " \r"),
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
    drive(&home, "", &[("Let me choose", CTRL_C)]);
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

fn with_five_profiles() -> Home {
    let home = Home::named("kim");
    home.write(".hermes/config.yaml", MINE);
    for name in ["coder", "ops", "research", "sophie"] {
        let config = format!("model:\n  default: model-of-{name}\n");
        home.write(&format!(".hermes/profiles/{name}/config.yaml"), &config);
    }
    home
}

const FIVE_AS_SUGGESTED: [(&str, &str); 3] = [
    ("Let me choose", "\r"),
    ("Nobody's", "\r"),
    ("Allow these hooks to run?", "y"),
];

#[test]
fn five_profiles_fit_on_one_screen_and_are_all_protected() {
    let home = with_five_profiles();
    let script = [&FIVE_AS_SUGGESTED[..], &[("Apply these changes?", "\r")]].concat();
    let screen = drive(&home, "", &script);
    let (before_the_doctor, _) = screen.split_once("  ✓ ").unwrap();
    assert!(before_the_doctor.lines().count() < 60, "{screen}");
    assert!(!screen.contains("+ hooks:"), "{screen}");
    assert_eq!(home.value(RECEIPT)["sites"].as_object().unwrap().len(), 6);
    assert!(home.read(AUDITOR_CONFIG).contains("model-of-coder"));
    assert!(home.read(POLICY).contains("all_profiles = true"));
}

#[test]
fn the_diff_comes_on_request_and_korean_keys_answer() {
    let home = with_five_profiles();
    let last = [("d for the diff", "ㅇ"), ("+ hooks:", ""), ("diff)", "ㅜ")];
    let screen = drive(&home, "", &[&FIVE_AS_SUGGESTED[..], &last].concat());
    assert!(screen.contains("Cancelled.") && !screen.contains("rror"));
    assert!(!home.has(GATE));
    let last = [("d for the diff", "ㅛ")];
    drive(&home, "", &[&FIVE_AS_SUGGESTED[..], &last].concat());
    assert!(home.has(GATE));
}

#[test]
fn a_profile_that_is_unticked_loses_its_hooks() {
    let home = Home::installed();
    home.remove("bin/hermes");
    home.iris("install --all-profiles --yes --accept-hooks")
        .exits(0);
    let script = [
        CHOOSE,
        ("Profiles to protect", ""),
        ("sophie", "j \r"),
        ("Auditor profile", "\r"),
        ("Audit every day", "\r"),
        ("Apply these changes?", "y"),
    ];
    terminal::drive(home.iris_command(""), &script).exits(0);
    assert_eq!(home.read(CONFIG), MINE);
    home.iris("install --check").exits(0);
    home.iris("doctor -p default").exits(0);
}
