//! What each release stored opens in this one, and what a later one stores is refused.

use serde_json::{Value, json};

use crate::home::*;

/// One file a release in `tests/fixtures/`, made by `record.py` there and never changed.
const RELEASES: [&str; 1] = ["0.1.0"];

fn stored_by(release: &str) -> Home {
    let home = Home::named("home");
    let files: Value = serde_json::from_str(&project_file(&format!("tests/fixtures/{release}.json"))).unwrap();
    for (path, file) in files.as_object().unwrap() {
        home.write(path, &file["text"].as_str().unwrap().replace("/home/user", home.path.to_str().unwrap()));
        home.chmod(path, file["mode"].as_u64().unwrap().try_into().unwrap());
    }
    for binary in [BINARY, ".claude/iris/bin/iris-setup"] {
        home.program(binary, "exit 1 # the release's own binary");
    }
    home
}

#[test]
fn a_stored_installation_opens_whole() {
    for home in RELEASES.map(stored_by) {
        assert_eq!([home.outcomes("gate"), home.outcomes("tool")], [["block"], ["ok"]]);
        assert_eq!(home.iris("reports --json").column("reports", "state"), ["waiting", "waiting"]);
        assert_eq!(home.iris("allow --json").column("exceptions", "summary"), ["npm publish"]);
        assert_eq!(home.iris("restore --json").column("backups", "host"), ["hermes"]);
        home.iris("check -- npm publish").exits(1);
        home.iris("restore last --yes").exits(0);
        assert_eq!(home.read(CONFIG), MINE);
    }
}

#[test]
fn an_upgrade_keeps_consent_the_policy_exceptions_and_waiting_reports() {
    for home in RELEASES.map(stored_by) {
        let policy = home.read(POLICY);
        home.iris("install -p sophie --yes").exits(0);
        home.iris("install --host claude --yes").exits(0);
        assert_eq!(home.read(POLICY), policy);
        home.gate("npm publish --tag next").exits(2);
        let excepted = json!({"tool_input": {"command": "npm publish"}, "session_id": "s1", "cwd": "/srv/project"});
        home.hook(GATE, excepted).exits(0);
        assert!(home.turn("s1").unwrap().contains("npm publish"));

        home.iris("uninstall --yes").exits(0);
        assert!(home.read(CONFIG) == MINE && !home.has(GATE) && !home.has(".claude/settings.json"));
    }
}

#[test]
fn a_newer_format_is_refused_untouched_and_the_gate_goes_on() {
    for (path, old, new) in
        [(POLICY, "version = 1", "version = 2\nnovelty = 1"), (RECEIPT, "\"schema\": 1", "\"schema\": 2")]
    {
        let home = Home::installed();
        home.replace(path, old, new);
        let before = home.snapshot();
        for command in [INSTALL, "doctor", "doctor --fix --yes"] {
            home.iris(command).exits(1).says("newer").says(path);
        }
        assert_eq!(home.snapshot(), before);
        home.gate("rm -rf ~/absent").exits(2).says("broad-delete");
    }
}
