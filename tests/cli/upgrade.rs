//! What each release stored opens in this one, and what a later one stores is refused.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::conformance::{call_of, hosts};
use crate::home::*;
use crate::hosts::Host;

/// One file a release in `tests/fixtures/`, made by `record.py` there and never changed.
const RELEASES: [&str; 3] = ["0.1.0", "379fdb2", "4f272a2"];
/// Those in which Hermes and Claude Code have both been used.
const RELEASES_IN_USE: [&str; 2] = ["379fdb2", "4f272a2"];
/// Those in which all five hosts have been used.
const RELEASES_ON_FIVE_HOSTS: [&str; 1] = ["4f272a2"];
const HOSTS: [&str; 2] = ["hermes", "claude"];
const CODING_AGENTS: [&str; 3] = ["codex", "opencode", "copilot"];
const CLAUDE_BINARY: &str = ".claude/iris/bin/iris-setup";

#[derive(Deserialize)]
struct StoredFile {
    mode: u32,
    text: String,
}

fn stored_by(release: &str) -> Home {
    let home = Home::named("home");
    let fixture = project_file(&format!("tests/fixtures/{release}.json"));
    let files: BTreeMap<String, StoredFile> = serde_json::from_str(&fixture).unwrap();
    let moved = |text: &str| text.replace(USUAL_HOME, home.path.to_str().unwrap());
    // A receipt must go on knowing the files that hold the home's path.
    let checksums: Vec<_> = files
        .values()
        .map(|file| {
            (
                sha256(file.text.as_bytes()),
                sha256(moved(&file.text).as_bytes()),
            )
        })
        .collect();
    for (path, file) in &files {
        let mut text = moved(&file.text);
        if path.ends_with("/receipt.json") {
            text = checksums
                .iter()
                .fold(text, |text, (old, new)| text.replace(old, new));
        }
        home.write(path, &text);
        home.chmod(path, file.mode);
    }
    for binary in [BINARY, CLAUDE_BINARY] {
        if !home.has(binary) {
            home.program(binary, "exit 1 # stands for the release's binary");
        }
    }
    home
}

fn upgraded(release: &str) -> Home {
    let home = stored_by(release);
    home.iris("install -p sophie --yes").exits(0);
    home.iris("install --host claude --yes").exits(0);
    home
}

/// The texts of the files below a directory, in the order of their names.
fn texts_in(home: &Home, directory: &str) -> Vec<String> {
    let files = home.snapshot().into_iter();
    files
        .filter(|(path, _)| path.starts_with(directory))
        .map(|(_, (_, text))| text)
        .collect()
}

/// Each stored record is listed with every one of its fields. Fields may be added.
#[track_caller]
fn assert_listed(stored: &[&str], listed: &Value) {
    let listed = listed.as_array().unwrap();
    assert!(
        !stored.is_empty() && stored.len() == listed.len(),
        "{stored:#?}\n{listed:#?}"
    );
    for record in stored {
        let fields: Map<String, Value> = serde_json::from_str(record).unwrap();
        let holds_them = |item: &Value| fields.iter().all(|(name, value)| item[name] == *value);
        assert!(listed.iter().any(holds_them), "{record}\n{listed:#?}");
    }
}

#[track_caller]
fn assert_records_open(home: &Home, host: &str) {
    let root = Host::named(host).root;
    let list = |command: &str| {
        home.iris(&format!("{command} --host {host} --json"))
            .exits(0)
    };
    let log = home.read(&format!("{root}/iris/log/events.jsonl"));
    assert_listed(
        &Vec::from_iter(log.lines()),
        &list("log -n 0").json()["entries"],
    );

    let exceptions = texts_in(home, &format!("{root}/iris/exceptions/"));
    let exceptions = Vec::from_iter(exceptions.iter().map(String::as_str));
    assert_listed(&exceptions, &list("allow").json()["exceptions"]);

    // The other hosts have no model auditor, and their recorded work gives no report.
    if !HOSTS.contains(&host) {
        return;
    }
    let reports = texts_in(home, &format!("{root}/iris/reports/"));
    let (headers, texts): (Vec<_>, Vec<_>) = reports
        .iter()
        .map(|report| report.trim_start_matches("<!-- iris-report-1").trim())
        .map(|report| report.split_once(" -->\n").unwrap())
        .unzip();
    assert_listed(&headers, &list("reports").json()["reports"]);
    assert_eq!(list("reports").column("reports", "text"), texts);
}

fn claude_hook(home: &Home, name: &str, session: &str, mut payload: Value) -> Run {
    payload["session_id"] = session.into();
    payload["cwd"] = "/srv/project".into();
    let mut hook = home.command(home.at(CLAUDE_BINARY));
    Run::of(
        hook.args(["hook", "claude", name]),
        payload.to_string().as_bytes(),
    )
}

fn hermes_gate(home: &Home, command: &str) -> Run {
    let input = json!({"command": command});
    home.hook(
        GATE,
        json!({"tool_input": input, "session_id": "s1", "cwd": "/srv/project"}),
    )
}

fn claude_gate(home: &Home, command: &str) -> Run {
    claude_hook(
        home,
        "PreToolUse",
        "s1",
        json!({"tool_input": {"command": command}}),
    )
}

#[test]
fn a_stored_installation_opens_whole() {
    for home in RELEASES.map(stored_by) {
        assert_records_open(&home, "hermes");
        assert_eq!(
            home.iris("reports --json").column("reports", "state")[..2],
            ["waiting"; 2]
        );
        home.iris("check -- npm publish").exits(1);
        home.iris("restore last --host hermes --yes").exits(0);
        assert_eq!(home.read(CONFIG), MINE);
    }
    for home in RELEASES_IN_USE.map(stored_by) {
        assert_records_open(&home, "claude");
        home.iris("check --host claude -- npm publish").exits(1);
        assert_eq!(
            home.iris("restore --host claude --json")
                .column("backups", "id")
                .len(),
            3
        );
        // Only the script that stands for the binary is at fault, and a hook that came later.
        for host in HOSTS {
            let failed = home.iris(&format!("doctor --host {host} --json"));
            let has_newer_hook = failed.all().contains("PostToolBatch");
            let expected = ["entries", "probe"];
            assert_eq!(failed.ids("fail"), expected[usize::from(!has_newer_hook)..]);
        }
    }
}

#[test]
fn an_upgrade_keeps_consent_the_policy_exceptions_and_waiting_reports() {
    for home in RELEASES.map(upgraded) {
        hermes_gate(&home, "npm publish --tag next").exits(2);
        hermes_gate(&home, "npm publish").exits(0);
        assert!(home.turn("s1").unwrap().contains("npm publish"));

        home.iris("uninstall --yes").exits(0);
        assert!(home.read(CONFIG) == MINE && !home.has(GATE) && !home.has(CLAUDE_BINARY));
    }
}

#[test]
fn entries_with_args_are_named_and_rewritten() {
    for repair in [
        "install --host claude --yes",
        "doctor --host claude --fix --yes",
    ] {
        let home = stored_by("379fdb2");
        let doctor = || home.iris("doctor --host claude --scope user");
        doctor().says("entries");
        home.iris(repair);
        assert!(!home.read(".claude/settings.json").contains("\"args\""));
        doctor().exits(0).never_says("entries");
    }
}

#[test]
fn a_stored_matcher_is_reported_and_an_upgrade_drops_it() {
    let matcher = |home: &Home| home.value(CONFIG)["hooks"]["pre_tool_call"][0]["matcher"].clone();
    let stored = stored_by("379fdb2");
    assert!(matcher(&stored).is_string());
    let warnings = |home: &Home| home.iris("doctor --host hermes --json").ids("warn");
    assert!(warnings(&stored).contains(&"matcher".into()));

    let home = upgraded("379fdb2");
    assert!(matcher(&home).is_null());
    assert!(!warnings(&home).contains(&"matcher".into()));
}

#[test]
fn an_upgrade_keeps_the_terms_of_each_exception() {
    for home in RELEASES_IN_USE.map(upgraded) {
        for gate in [hermes_gate, claude_gate] {
            let twice = |command| [gate(&home, command).code, gate(&home, command).code];
            assert_eq!(
                [twice("npm publish"), twice("npm publish -f")],
                [[0, 0], [0, 2]]
            );
        }
    }
}

#[test]
fn after_an_upgrade_nothing_is_reported_twice_and_queued_work_is_audited() {
    let auditor = "{ echo \"$@\"; cat; } | grep -o 'work of s[0-9]'";
    for home in RELEASES_IN_USE.map(upgraded) {
        let kinds = |host| {
            home.iris(&format!("reports --host {host} --json"))
                .column("reports", "kind")
        };
        for host in HOSTS {
            home.program(&format!("bin/{host}"), auditor);
        }
        home.replace(POLICY, "cooldown = \"30m\"", "cooldown = 0");
        let waiting = home
            .iris("reports --host claude --json")
            .column("reports", "path");
        let turn = claude_hook(&home, "UserPromptSubmit", "s1", json!({"prompt": "hi"}));
        turn.exits(0)
            .says(&waiting[0])
            .says(&waiting[1])
            .never_says(&waiting[2]);
        assert!(
            home.turn("s1")
                .unwrap()
                .contains("A key was left in the notes.")
        );

        for host in HOSTS {
            wait_for(|| kinds(host).len() > 3);
            home.iris(&format!("reports last --host {host}"))
                .says("work of s2");
        }
        claude_hook(&home, "Stop", "s1", json!({})).exits(0);
        home.stop("s1").exits(0);
        for host in HOSTS {
            assert_eq!(
                kinds(host)
                    .iter()
                    .filter(|kind| *kind == "built-in")
                    .count(),
                2
            );
        }
    }
}

#[test]
fn every_scope_is_still_protected_and_comes_back_byte_for_byte() {
    for home in RELEASES_IN_USE.map(upgraded) {
        for (scope, project) in [
            ("user", "work"),
            ("project", "shared"),
            ("local", "private"),
        ] {
            let mut doctor = home.iris_command(&format!("doctor --host claude --scope {scope}"));
            Run::of(doctor.current_dir(home.at(project)), b"")
                .exits(0)
                .says(scope);
        }
        home.iris("uninstall --yes --purge").exits(0);
        let mut left = home.snapshot();
        left.retain(|path, _| home.at(path).is_file() && !path.starts_with("bin/"));
        left.remove("shared/.iris.toml");
        for host in CODING_AGENTS.map(Host::named) {
            for (path, text) in &host.files {
                assert!(left.remove(path).is_none_or(|(_, found)| found == *text));
            }
        }
        let left: Vec<_> = left
            .iter()
            .map(|(path, (_, text))| (&path[..], &text[..]))
            .collect();
        let theirs = [
            (
                ".claude/settings.json",
                "{\n    \"model\": \"some-model\"\n}\n",
            ),
            (CONFIG, MINE),
            (
                "lib/python3.11/site-packages/hermes_agent-0.19.0.dist-info/METADATA",
                "",
            ),
            ("private/CLAUDE.local.md", "# Mine\n"),
            (
                "shared/.claude/settings.json",
                "{\"permissions\": {\"allow\": [\"Read\"]}}\n",
            ),
        ];
        assert_eq!(left, theirs);
    }
}

#[test]
fn on_the_coding_agents_an_upgrade_keeps_entries_rules_and_each_kind_of_exception() {
    for home in RELEASES_ON_FIVE_HOSTS.map(stored_by) {
        // Each host had one of these rules on.
        let asked = ["git push -f", "dropdb shop", "terraform destroy"];
        CODING_AGENTS
            .iter()
            .for_each(|name| assert_records_open(&home, name));
        let commands = || {
            let hooks = home.read(".codex/hooks.json");
            Vec::from_iter(
                hooks
                    .lines()
                    .filter(|it| it.contains("\"command\":"))
                    .map(str::to_owned),
            )
        };
        let before = commands();
        // It exits 0 only if Codex's trust holds, and no consent is given here.
        home.iris("install --host codex --yes").exits(0);
        assert_eq!((commands(), before.len()), (before, 6));
        for name in CODING_AGENTS {
            let host = Host::named(name);

            let exit = |command: &str| {
                let mut call = call_of(&host, &home, command);
                call.payload["cwd"] = "/srv/project".into();
                host.gate(&home, &call).code
            };
            let twice = |command| [exit(command), exit(command)];
            assert_eq!(twice("npm publish"), [0, 0], "{name}");
            assert_eq!(twice("npm publish -f"), [0, 2], "{name}");
            assert_eq!(twice("rm -r /srv"), [0, 0], "{name}");
            assert_eq!(exit("npm publish --tag next"), 2, "{name}");
            for command in asked {
                home.iris(&format!("check --host {name} -- {command}"))
                    .exits(1);
            }
        }
        home.iris("check --host claude --cwd ../shared -- make deploy")
            .exits(1)
            .says(".iris.toml");
    }
}

#[test]
fn five_installations_become_one_and_each_host_means_and_lists_what_it_did() {
    for home in RELEASES_ON_FIVE_HOSTS.map(stored_by) {
        let hosts = hosts();
        for host in &hosts {
            let policy = home.read(&format!("{}/iris/iris.toml", host.root));
            // The installer's own "off" gives way to the default.
            let chosen = policy.replace("\"off\"\n", "\"ask\"\n");
            home.write(&format!("work/{}-new.toml", host.name), &chosen);
            home.write(&format!("work/{}-old.toml", host.name), &policy);
        }
        let records = || {
            let lists = [
                ("log -n 0", "entries"),
                ("reports", "reports"),
                ("allow", "exceptions"),
            ];
            let of_host = |host: &Host| {
                let list = |command| home.iris(&format!("{command} --host {} --json", host.name));
                let mut lists = lists.map(|(command, key)| list(command).json()[key].take());
                let entries = lists[0].as_array_mut().unwrap();
                entries.retain(|entry| entry["event"] != "policy");
                lists
            };
            Vec::from_iter(hosts.iter().map(of_host))
        };
        let before = records();
        assert!(
            home.iris("doctor --json")
                .ids("warn")
                .contains(&"sharing".into())
        );

        home.iris("install --yes").exits(0).says("[hosts.codex]");
        home.iris("install --check").exits(0);
        for (step, age) in [("doctor", "new"), ("restore last --yes", "old")] {
            home.iris(step).exits(0).never_says("sharing");
            assert_eq!(records(), before);
            for Host { name, .. } in &hosts {
                let doctor = home.iris(&format!(
                    "doctor --config {name}-{age}.toml --host {name} --json"
                ));
                assert!(doctor.ids("ok").contains(&"policy-drift".into()), "{name}");
            }
        }
    }
}

#[test]
fn what_the_installer_had_switched_off_asks_after_an_upgrade_and_can_be_switched_off_again() {
    let home = stored_by("4f272a2");
    home.write("work/old.toml", &home.read(POLICY));
    let check = |options: &str| home.iris(&format!("check {options} -- terraform destroy"));
    let upgrade = home.iris("install --yes").exits(0);
    upgrade
        .says("now ask first")
        .says("--disable git,database,cloud");
    check("--host hermes").exits(1).says("ask (cloud)");
    check("--host hermes --config old.toml").exits(0);

    home.iris("install --yes --disable git,database,cloud")
        .exits(0);
    home.iris("install --yes").exits(0).never_says("now ask");
    check("--host hermes").exits(0);
}

#[test]
fn a_newer_format_is_refused_untouched_and_the_gate_goes_on() {
    for (path, old, new) in [
        (POLICY, "version = 1", "version = 2\nnovelty = 1"),
        (RECEIPT, "\"schema\": 1", "\"schema\": 2"),
    ] {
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
