//! Settings that travel: to another home, to colleagues, into a repository.

use crate::claude;
use crate::home::*;

const SETTINGS: &str = ".claude/settings.json";
const PROJECT: &str = "work/.claude/settings.json";
const OWN_POLICY: &str = ".claude/iris/iris.toml";
const TEAM_POLICY: &str = "lang = \"ko\"\n[gate]\ntrusted_hosts = [\"example.com\"]\n\
    [gate.rules]\ngit = \"block\"\ndisk = \"off\"\n";

#[test]
fn settings_are_the_same_in_every_home() {
    let (one, other) = (Home::named("kim"), Home::named("lee"));
    for home in [&one, &other] {
        home.iris("install --host claude --yes").exits(0);
        home.iris("install --scope project --yes").exits(0);
    }
    assert_eq!(one.read(SETTINGS), other.read(SETTINGS));
    assert_eq!(one.read(PROJECT), other.read(PROJECT));
}

#[test]
fn a_projects_policy_goes_into_the_project_and_only_tightens() {
    let home = claude::installed();
    home.append(OWN_POLICY, "# mine\n");
    let own = home.read(OWN_POLICY);
    home.write("team.toml", TEAM_POLICY);
    home.iris("install --scope project --config ../team.toml --yes")
        .exits(0)
        .says(".iris.toml");
    assert_eq!(home.read(OWN_POLICY), own);
    let shared = home.read("work/.iris.toml");
    assert!(shared.contains("git = \"block\""), "{shared}");
    for loosening in ["trusted_hosts", "disk", "lang"] {
        assert!(!shared.contains(loosening), "{shared}");
    }
}

#[test]
fn the_remedy_for_a_second_copy_names_one_scope() {
    let home = claude::installed();
    home.resave(SETTINGS, |settings| {
        settings["enabledPlugins"] = serde_json::json!({"iris-setup@team": true})
    });
    home.iris("doctor --strict")
        .exits(1)
        .says("claude plugin disable iris-setup")
        .never_says("uninstall");
}

#[test]
fn a_setting_that_moves_the_binary_is_found() {
    let home = claude::installed();
    home.resave(SETTINGS, |settings| {
        settings["env"] = serde_json::json!({"CLAUDE_CONFIG_DIR": "/elsewhere"})
    });
    let failures = home.iris("doctor --json").exits(1).ids("fail");
    assert_eq!(failures, ["hooks-disabled"]);
}

#[test]
fn leaving_a_read_only_config_names_the_lines_to_take_out() {
    let home = Home::installed();
    home.chmod(CONFIG, 0o444);
    home.iris("uninstall --yes")
        .exits(1)
        .says("Take these lines out")
        .says("- hooks:");
    assert!(home.has(GATE) && home.has(BINARY));
}

#[test]
fn a_colleagues_uninstall_leaves_the_committed_settings() {
    let (author, colleague) = (Home::empty(), claude::installed());
    author.iris("install --scope project --yes").exits(0);
    colleague.write(PROJECT, &author.read(PROJECT));
    colleague
        .iris("uninstall --yes")
        .exits(0)
        .says("--scope project");
    assert_eq!(colleague.read(PROJECT), author.read(PROJECT));
    colleague.iris("uninstall --scope project --yes").exits(0);
    assert!(!colleague.read(PROJECT).contains("iris-setup"));
}

#[test]
fn replacing_a_projects_rules_or_making_a_first_policy_is_said() {
    let home = Home::empty();
    home.write(
        "work/.iris.toml",
        "[[gate.deny]]\nprogram = \"terraform\"\n",
    );
    home.write("team.toml", TEAM_POLICY);
    home.iris("install --scope project --config ../team.toml --dry-run --lang en")
        .exits(0)
        .says("The rules in")
        .says("You have no policy of your own yet");
}
