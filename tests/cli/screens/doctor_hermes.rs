//! The doctor on Hermes.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::diagnosis;
use crate::home::*;
use crate::transcript::Transcript;

fn set_gate(home: &Home, key: &str, value: Value) {
    home.resave(CONFIG, |config| {
        config["hooks"]["pre_tool_call"][0][key] = value
    });
}

#[test]
fn healthy() {
    let mut screens = Transcript::installed("hermes");
    screens.run_in_both_languages("doctor");
    screens.run_in_both_languages("doctor --verbose");
    screens.run("doctor --json");
    assert_snapshot!(screens);
}

#[test]
fn not_installed() {
    let mut screens = Transcript::with("hermes");
    screens.run_in_both_languages("doctor");
    screens.run("doctor --json");
    assert_snapshot!(screens);
}

#[test]
fn hand_made_gate() {
    let mut screens = Transcript::with("hermes");
    screens
        .home
        .by_hand(r#"grep -Eq 'rm -rf|\| bash' && echo '{"decision": "block"}'"#);
    screens.run_in_both_languages("doctor");
    screens.run("doctor --json");
    screens.run("doctor --fix --yes --accept-hooks");
    assert_snapshot!(screens);
}

#[test]
fn hooks_only_on_the_auditor() {
    let mut screens = Transcript::with("hermes");
    screens.home.by_hand("echo '{}'");
    screens
        .home
        .write(AUDITOR_CONFIG, &screens.home.read(CONFIG));
    screens.home.write(CONFIG, MINE);
    screens.run_in_both_languages("doctor");
    assert_snapshot!(screens);
}

#[test]
fn missing_entry() {
    let screens = diagnosis("hermes", |home| {
        home.resave(CONFIG, |config| config["hooks"]["pre_llm_call"] = json!([]))
    });
    assert_snapshot!(screens);
}

#[test]
fn missing_gate_entry() {
    let screens = diagnosis("hermes", |home| {
        home.resave(CONFIG, |config| {
            config["hooks"]["pre_tool_call"] = json!([])
        })
    });
    assert_snapshot!(screens);
}

#[test]
fn every_entry_missing() {
    let screens = diagnosis("hermes", |home| home.write(CONFIG, MINE));
    assert_snapshot!(screens);
}

#[test]
fn misspelt_event() {
    let screens = diagnosis("hermes", |home| {
        home.replace(CONFIG, "subagent_stop", "subagent_stopped")
    });
    assert_snapshot!(screens);
}

#[test]
fn entry_under_another_event() {
    let screens = diagnosis("hermes", |home| {
        home.replace(CONFIG, "pre_llm_call", "post_llm_call")
    });
    assert_snapshot!(screens);
}

#[test]
fn duplicate_entry() {
    let screens = diagnosis("hermes", |home| {
        home.resave(CONFIG, |config| {
            config["hooks"]["pre_llm_call"]
                .as_array_mut()
                .unwrap()
                .extend_from_within(..)
        })
    });
    assert_snapshot!(screens);
}

#[test]
fn relative_path() {
    let screens = diagnosis("hermes", |home| {
        set_gate(home, "command", json!("./scripts/iris-guard-pretool.sh"))
    });
    assert_snapshot!(screens);
}

#[test]
fn unexpanded_path() {
    let screens = diagnosis("hermes", |home| {
        set_gate(
            home,
            "command",
            json!("bash ~/.hermes/scripts/iris-guard-pretool.sh"),
        )
    });
    assert_snapshot!(screens);
}

#[test]
fn path_that_works_only_with_this_home() {
    let screens = diagnosis("hermes", |home| {
        set_gate(
            home,
            "command",
            json!("~/.hermes/scripts/iris-guard-pretool.sh"),
        )
    });
    assert_snapshot!(screens);
}

#[test]
fn narrowed_matcher() {
    let screens = diagnosis("hermes", |home| {
        set_gate(home, "matcher", json!("terminal"))
    });
    assert_snapshot!(screens);
}

#[test]
fn matcher_that_misses_the_terminal() {
    let screens = diagnosis("hermes", |home| {
        set_gate(home, "matcher", json!("Terminal|bash"))
    });
    assert_snapshot!(screens);
}

#[test]
fn weakened_entry() {
    let screens = diagnosis("hermes", |home| {
        set_gate(home, "fail_closed", json!(false));
        set_gate(home, "timeout", json!(1));
    });
    assert_snapshot!(screens);
}

#[test]
fn missing_consent() {
    let screens = diagnosis("hermes", |home| home.remove(ALLOWLIST));
    assert_snapshot!(screens);
}

#[test]
fn corrupt_consent() {
    let screens = diagnosis("hermes", |home| home.append(ALLOWLIST, "}"));
    assert_snapshot!(screens);
}

#[test]
fn cloned_profile() {
    let screens = diagnosis("hermes", |home| {
        home.write(".hermes/profiles/twin/config.yaml", &home.read(CONFIG))
    });
    assert_snapshot!(screens);
}

#[test]
fn invalid_config() {
    let screens = diagnosis("hermes", |home| home.append(CONFIG, "a: b: c\n"));
    assert_snapshot!(screens);
}

#[test]
fn managed_config() {
    let screens = diagnosis("hermes", |home| {
        home.write("etc/hermes/config.yaml", "hooks:\n  pre_tool_call: []\n")
    });
    assert_snapshot!(screens);
}

#[test]
fn switches() {
    let screens = diagnosis("hermes", |home| {
        home.write(".hermes/profiles/sophie/.env", "HERMES_SAFE_MODE=1\n");
        home.append(
            CONFIG,
            "hooks_auto_accept: yes\ngateway: {multiplex_profiles: true}\n",
        );
    });
    assert_snapshot!(screens);
}

#[test]
fn disabled_plugin() {
    let screens = diagnosis("hermes", |home| {
        home.resave(CONFIG, |config| {
            config["plugins"] = json!({"disabled": ["iris-guard"]})
        })
    });
    assert_snapshot!(screens);
}

#[test]
fn damaged_files() {
    let screens = diagnosis("hermes", |home| {
        home.remove(INJECT);
        home.chmod(STOP, 0o644);
        home.append(RECORD, "# mine\n");
        home.chmod(POLICY, 0o666);
        // Otherwise the plan depends on whether a second has passed since the install.
        home.resave(ALLOWLIST, |allowlist| {
            for approval in allowlist["approvals"].as_array_mut().unwrap() {
                approval["script_mtime_at_approval"] = json!("2000-01-01T00:00:00Z");
            }
        });
    });
    assert_snapshot!(screens);
}

#[test]
fn invalid_policy() {
    let screens = diagnosis("hermes", |home| home.append(POLICY, "promts = false\n"));
    assert_snapshot!(screens);
}

#[test]
fn relaxed_policy() {
    let screens = diagnosis("hermes", |home| {
        home.choose(POLICY, "mode", "'observe'");
        home.choose(POLICY, "disk", "false");
    });
    assert_snapshot!(screens);
}

#[test]
fn unfit_auditor() {
    let screens = diagnosis("hermes", |home| {
        home.append(AUDITOR_CONFIG, "terminal: {backend: docker}\n");
        home.remove(".hermes/profiles/iris/skills");
    });
    assert_snapshot!(screens);
}

#[test]
fn missing_host() {
    let screens = diagnosis("hermes", |home| home.remove("bin/hermes"));
    assert_snapshot!(screens);
}

#[test]
fn foreign_entries() {
    let screens = diagnosis("hermes", |home| {
        home.resave(CONFIG, |config| {
            config["hooks"]["post_tool"] = json!([{"command": "/usr/bin/true"}]);
            config["hooks"]["post_llm_call"] = json!([{"command": "bash ~/theirs.sh"}]);
        })
    });
    assert_snapshot!(screens);
}
