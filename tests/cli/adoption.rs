//! Moving over from a setup made by hand, and back.

use crate::home::*;

/// It reads the payload as a whole, so the tests need no `jq`.
const THEIR_GATE: &str = r#"call=$(cat)
has() { printf '%s' "$call" | grep -Eiq -- "$1"; }
block() { echo '{"decision": "block", "reason": "no"}'; exit 0; }
has 'git\s+push.*--force' && block
has 'chmod\s+777' && block
echo '{}'"#;

fn by_hand() -> Home {
    let home = Home::with_hermes();
    home.by_hand(THEIR_GATE);
    home.program(STOP, "COOLDOWN=1800");
    home
}

#[test]
fn rules_and_the_cooldown_are_carried_over_and_losses_are_named() {
    let home = by_hand();
    let before = home.snapshot();
    let preview = home.iris(&format!("{INSTALL} --dry-run --json")).exits(0);
    assert_eq!(home.snapshot(), before);
    let notes = preview.json()["notes"].clone();
    let says = |start: &str, words: &str| {
        let mut notes = notes.as_array().unwrap().iter().flat_map(|n| n.as_str());
        notes.any(|note| note.starts_with(start) && note.contains(words))
    };
    assert!(says("Found", "iris-guard-pretool.sh"), "{notes}");
    assert!(says("Carried over", "30m"), "{notes}");
    assert!(says("Your gate blocks", "git"), "{notes}");
    assert!(says("Would be lost", "`chmod 777 build`"), "{notes}");

    home.iris(INSTALL).exits(0);
    assert!(home.read(POLICY).contains(r#"cooldown = "30m""#));
    home.gate("git push --force origin main").exits(2);
    home.gate("git push origin main && chmod 644 notes")
        .exits(0);
    home.iris("install --check").exits(0);
}

#[test]
fn what_is_asked_for_outranks_what_is_found() {
    let home = by_hand();
    home.iris(&format!("{INSTALL} --cooldown 5m --disable git"))
        .exits(0);
    assert!(home.read(POLICY).contains(r#"cooldown = "5m""#));
    home.gate("git push --force origin main").exits(0);
}

#[test]
fn a_working_gate_is_not_swapped_for_one_without_consent() {
    let home = by_hand();
    let before = home.snapshot();
    home.iris("install -p sophie --yes")
        .exits(1)
        .says("--accept-hooks");
    let mut after = home.snapshot();
    after.retain(|path, _| !path.starts_with(".hermes/iris"));
    assert_eq!(after, before);
    assert!(!home.has(RECEIPT));
}

#[test]
fn a_gate_without_consent_is_never_run() {
    let home = Home::with_hermes();
    home.by_hand("touch \"$HOME/gate-ran\"");
    home.write(ALLOWLIST, r#"{"approvals": []}"#);
    home.iris(INSTALL).exits(0);
    assert!(!home.has("gate-ran") && !home.has("foreign-hook-ran"));
}

#[test]
fn entries_come_back_by_value_after_hermes_has_rewritten_the_files() {
    for installs_again in [false, true] {
        let home = by_hand();
        home.write(".hermes/run/iris-pending/s1.md", "undelivered");
        let (mut config, approvals) = (home.value(CONFIG), home.value(ALLOWLIST));
        home.iris(INSTALL).exits(0);
        home.resave(CONFIG, |config| config["model"]["default"] = "new".into());
        home.resave(ALLOWLIST, |_| {});
        if installs_again {
            home.iris("install --yes --enable hard-gate").exits(0);
        }
        home.iris("uninstall --yes").exits(0);
        config["model"]["default"] = "new".into();
        assert_eq!(home.value(CONFIG), config);
        assert_eq!(home.value(ALLOWLIST), approvals);
        assert!(home.read(GATE).contains(THEIR_GATE));
        assert_eq!(home.read(".hermes/run/iris-pending/s1.md"), "undelivered");
    }
}

#[test]
fn a_profile_that_we_never_installed_to_keeps_its_hand_made_hooks() {
    for arguments in ["uninstall --yes", "uninstall -p sophie --yes"] {
        let home = by_hand();
        home.write(".hermes/config.yaml", &home.read(CONFIG));
        home.write(".hermes/shell-hooks-allowlist.json", &home.read(ALLOWLIST));
        let before = home.snapshot();
        home.iris(INSTALL).exits(0);
        home.iris(&format!("{arguments} --purge")).exits(0);
        assert_eq!(home.snapshot(), before);
    }
}

#[test]
fn entries_come_back_in_a_renamed_profile() {
    for installs_again in [false, true] {
        let home = by_hand();
        let before = [CONFIG, ALLOWLIST].map(|path| home.read(path));
        home.iris(INSTALL).exits(0);
        home.rename_profile("sophie", "sofia");
        if installs_again {
            home.iris("install --yes").exits(0);
        }
        home.iris("uninstall --yes").exits(0);
        let after = [CONFIG, ALLOWLIST].map(|path| home.read(&path.replace("sophie", "sofia")));
        assert_eq!(after, before);
    }
}
