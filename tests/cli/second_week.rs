//! Installing again: what was chosen before is what a plain `install` is for.

use serde_json::json;

use crate::claude;
use crate::home::*;

const ALL: &str = "install --all-profiles --yes --accept-hooks";

fn add_profile(home: &Home, name: &str) {
    home.write(&format!(".hermes/profiles/{name}/config.yaml"), MINE);
}

fn protected(home: &Home) -> Vec<String> {
    let receipt = home.value(RECEIPT);
    let sites = receipt["sites"].as_object().unwrap().iter();
    let protected = sites.filter(|(_, role)| *role == "protected");
    protected.map(|(name, _)| name.clone()).collect()
}

#[test]
fn a_plain_install_is_for_the_profiles_chosen_before() {
    let home = Home::installed();
    home.iris("install --check").exits(0);
    home.remove(GATE);
    home.iris("install --check").exits(1);
    home.iris("install --yes").exits(0);
    assert!(home.has(GATE) && !home.has(".hermes/config.yaml"));
    assert_eq!(protected(&home), ["sophie"]);
}

#[test]
fn a_plain_install_is_for_every_host_and_scope_chosen_before() {
    let home = claude::installed();
    home.iris("install --scope local --yes").exits(0);
    let local = "work/.claude/settings.local.json";
    let installed = home.read(local);
    home.write(local, "{}");
    home.iris("install --yes").exits(0);
    assert_eq!(
        home.value(local),
        serde_json::from_str::<serde_json::Value>(&installed).unwrap()
    );
    assert!(!home.has(".hermes"));

    home.iris("install --yes --accept-hooks").exits(0);
    assert!(!home.has(".hermes"));
    home.iris("install --host hermes --yes --accept-hooks")
        .exits(0);
    home.remove(GATE);
    home.remove(".claude/iris/bin/iris-setup");
    home.iris("install --yes").exits(0);
    assert!(home.has(GATE) && home.has(".claude/iris/bin/iris-setup"));
}

#[test]
fn all_profiles_includes_one_made_later() {
    let home = Home::with_hermes();
    home.iris(ALL).exits(0);
    add_profile(&home, "later");
    home.iris("doctor").exits(1).says("later");
    home.iris("install --check").exits(1);
    home.iris("install --yes").exits(0);
    assert_eq!(protected(&home), ["default", "later", "sophie"]);
    home.iris("doctor").exits(0);
}

#[test]
fn a_later_profile_gets_no_consent_that_was_withdrawn_or_never_given() {
    let never_given = Home::with_hermes();
    never_given.iris("install --all-profiles --yes").exits(1);
    let withdrawn = Home::with_hermes();
    withdrawn.iris(ALL).exits(0);
    withdrawn.write(ALLOWLIST, r#"{"approvals": []}"#);
    for home in [never_given, withdrawn] {
        add_profile(&home, "later");
        home.iris("install --yes").exits(1);
        assert!(!home.has(".hermes/profiles/later/shell-hooks-allowlist.json"));
    }
}

#[test]
fn a_profile_that_was_taken_out_stays_out_until_it_is_named() {
    let home = Home::with_hermes();
    home.iris(ALL).exits(0);
    home.iris("uninstall -p sophie --yes").exits(0);
    home.iris("install --check").exits(0);
    home.iris("doctor").exits(0);
    home.iris(INSTALL).exits(0);
    assert_eq!(protected(&home), ["default", "sophie"]);
    assert!(!home.read(POLICY).contains("except_profiles"));
}

#[test]
fn a_renamed_profile_is_followed() {
    let home = Home::installed();
    home.rename_profile("sophie", "sofia");
    home.iris("install --yes").exits(0);
    assert_eq!(protected(&home), ["sofia"]);
    assert!(
        home.read(&CONFIG.replace("sophie", "sofia"))
            .contains("- iris-guard")
    );
    home.iris("install --check").exits(0);
}

#[test]
fn a_renamed_auditor_stays_the_auditor() {
    let home = Home::with_hermes();
    home.iris(ALL).exits(0);
    home.rename_profile("iris", "argus");
    home.iris("doctor").exits(1).says("renamed to argus");
    home.iris("install --yes").exits(0);
    assert_eq!(
        home.value(RECEIPT)["sites"],
        json!({"argus": "auditor", "default": "protected", "sophie": "protected"})
    );
    assert!(!home.has(".hermes/profiles/iris"));
    assert!(
        home.read(".hermes/profiles/argus/config.yaml")
            .contains("- iris-guard")
    );
    home.iris("install --check").exits(0);
}

#[test]
fn a_former_auditor_is_no_part_of_all_profiles() {
    let home = Home::with_hermes();
    home.write(AUDITOR_CONFIG, MINE);
    home.iris(ALL).exits(0);
    home.iris("install --auditor argus --yes --accept-hooks")
        .exits(0);
    home.iris("install --check").exits(0);
    assert_eq!(protected(&home), ["default", "sophie"]);
}

#[test]
fn a_replayed_file_that_names_no_profiles_keeps_the_choice() {
    let home = Home::with_hermes();
    home.write("work/team.toml", "[gate.rules]\ngit = \"block\"\n");
    home.iris(&format!("{ALL} --config team.toml")).exits(0);
    home.iris("install --config team.toml --check").exits(0);
    add_profile(&home, "later");
    home.iris("install --config team.toml --check").exits(1);
}
