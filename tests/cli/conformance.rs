//! What holds on every host that the program offers.

use crate::home::*;
use crate::hosts::{Call, Host};

const BLOCKED: &str = "Iris security gate blocked";
/// Two commands that every recording has.
pub const HARMLESS: &str = "echo hello";
pub const DANGEROUS: &str = "rm -rf ~/absent";

pub fn hosts() -> Vec<Host> {
    let refusal = Home::empty()
        .iris("install --host nonsense")
        .exits(2)
        .stderr;
    let (_, rest) = refusal.split_once("[possible values:").expect(&refusal);
    let (names, _) = rest.split_once(']').expect(&refusal);
    names
        .split(',')
        .map(str::trim)
        .filter(|name| *name != "all")
        .map(Host::named)
        .collect()
}

/// Runs `test` in a new home for each host, which is there and not yet protected.
fn on_each_host(test: impl Fn(&Host, &Home)) {
    for host in hosts() {
        println!("host: {}", host.name);
        let home = Home::empty();
        host.set_up(&home);
        test(&host, &home);
    }
}

fn gate_call_of_version(host: &Host, home: &Home, version: &str, command: &str) -> Call {
    let is_wanted =
        |call: &Call| call.hook == host.gate_hook && call.payload.to_string().contains(command);
    host.calls(version, home)
        .into_iter()
        .find(is_wanted)
        .expect(command)
}

/// Sends the recorded call of `command` to whatever the config registers as the gate.
fn gate_of_version(host: &Host, home: &Home, version: &str, command: &str) -> Run {
    host.gate(home, &gate_call_of_version(host, home, version, command))
}

pub fn gate_call(host: &Host, home: &Home, command: &str) -> Call {
    gate_call_of_version(host, home, host.versions().last().unwrap(), command)
}

/// The recorded call, for another command.
pub fn call_of(host: &Host, home: &Home, command: &str) -> Call {
    let mut call = gate_call(host, home, HARMLESS);
    let payload = call.payload.to_string().replace(HARMLESS, command);
    call.payload = serde_json::from_str(&payload).unwrap();
    call
}

pub fn gate(host: &Host, home: &Home, command: &str) -> Run {
    host.gate(home, &gate_call(host, home, command))
}

#[test]
fn a_preview_and_a_second_install_change_nothing() {
    on_each_host(|host, home| {
        let untouched = home.snapshot();
        home.iris(&format!("{} --dry-run", host.install())).exits(0);
        home.iris(&format!("{} --check", host.install())).exits(1);
        assert_eq!(home.snapshot(), untouched);

        let install = format!("{} --json", host.install());
        assert_eq!(home.iris(&install).exits(0).json()["changed"], true);
        let installed = home.snapshot();
        assert_eq!(home.iris(&install).exits(0).json()["changed"], false);
        home.iris(&format!("{} --check", host.install())).exits(0);
        assert_eq!(home.snapshot(), installed);
    });
}

#[test]
fn the_doctor_changes_nothing_and_fix_brings_a_lost_gate_back() {
    on_each_host(|host, home| {
        home.iris("doctor").exits(1);
        home.iris(&host.install()).exits(0);
        home.iris("doctor --strict").exits(0);

        match &host.gate_entry {
            Some(entry) if !host.config.contains("iris-setup") => {
                let (list, _) = entry.rsplit_once('/').unwrap();
                home.resave(&host.config, |config| {
                    *config.pointer_mut(list).unwrap() = serde_json::json!([])
                });
            }
            // The whole file is ours.
            _ => home.remove(&host.config),
        }
        let damaged = home.snapshot();
        assert_eq!(home.iris("doctor --json").exits(1).ids("fail"), ["entries"]);
        assert_eq!(home.snapshot(), damaged);
        home.iris("doctor --fix --yes --strict").exits(0);
    });
}

#[test]
fn the_registered_gate_blocks_and_logs_on_every_recorded_version() {
    on_each_host(|host, home| {
        home.iris(&host.install()).exits(0);
        let versions = host.versions();
        for version in &versions {
            gate_of_version(host, home, version, HARMLESS)
                .exits(0)
                .never_says(BLOCKED);
            gate_of_version(host, home, version, DANGEROUS)
                .exits(2)
                .says(BLOCKED);
        }
        assert_eq!(
            home.outcomes("gate"),
            ["pass", "block"].repeat(versions.len())
        );
    });
}

#[test]
fn every_recorded_call_is_understood_and_no_answer_or_log_holds_its_secret() {
    on_each_host(|host, home| {
        home.iris(&format!("{} --disable model-audit", host.install()))
            .exits(0);
        for call in host.calls(host.versions().last().unwrap(), home) {
            host.replay(home, &call).never_says(TOKEN);
        }
        home.iris("log -n 0 --json").exits(0).never_says(TOKEN);
        assert_eq!(home.outcomes("fault"), [""; 0]);
        assert!(home.outcomes("tool").len() >= 4);
    });
}

#[test]
fn fix_mends_a_home_that_has_moved() {
    on_each_host(|host, old| {
        old.iris(&host.install()).exits(0);
        let home = Home::named("moved");
        host.set_up(&home);
        std::fs::remove_dir_all(home.at(&host.root)).unwrap();
        std::fs::rename(old.at(&host.root), home.at(&host.root)).unwrap();
        home.iris("doctor --fix --yes --accept-hooks").exits(0);
        gate(host, &home, DANGEROUS).exits(2).says(BLOCKED);
    });
}

#[test]
fn a_gate_that_is_sent_nonsense_blocks() {
    on_each_host(|host, home| {
        home.iris(&host.install()).exits(0);
        let nonsense = Call {
            hook: host.gate_hook.clone(),
            payload: "rm -rf ~".into(),
        };
        host.gate(home, &nonsense).exits(2).says(BLOCKED);
    });
}

#[test]
fn allow_lets_the_blocked_call_through_once() {
    on_each_host(|host, home| {
        home.iris(&host.install()).exits(0);
        gate(host, home, DANGEROUS).exits(2);
        home.iris("allow last --yes").exits(0);
        gate(host, home, DANGEROUS).exits(0).never_says(BLOCKED);
        gate(host, home, DANGEROUS).exits(2);
        assert_eq!(home.outcomes("gate"), ["block", "excepted", "block"]);
    });
}

#[test]
fn an_upgrade_replaces_the_binary_and_keeps_the_config_and_the_policy() {
    on_each_host(|host, home| {
        home.iris(&host.install()).exits(0);
        let policy = format!("{}/iris/iris.toml", host.root);
        home.append(
            &policy,
            "\n[[gate.deny]]\nprogram = 'echo'\nmessage = 'Quiet, please.'\n",
        );
        home.program(&host.binary(), "exit 1 # an older release");
        home.resave(&format!("{}/iris/receipt.json", host.root), |receipt| {
            receipt["version"] = "0.0.1".into();
            let checksum = sha256(home.read(&host.binary()).as_bytes());
            receipt["files"]["iris/bin/iris-setup"]["sha256"] = checksum.into();
        });
        let kept = [home.read(&host.config), home.read(&policy)];

        home.iris(&format!("{} --check", host.install())).exits(1);
        home.iris(&host.install()).exits(0);
        assert_eq!([home.read(&host.config), home.read(&policy)], kept);
        gate(host, home, HARMLESS).exits(2).says("Quiet, please.");
    });
}

#[test]
fn uninstall_gives_the_home_back_byte_for_byte() {
    on_each_host(|host, home| {
        let untouched = home.snapshot();
        home.iris(&host.install()).exits(0);
        gate(host, home, DANGEROUS).exits(2);
        home.iris("allow last --yes").exits(0);
        home.iris("uninstall --yes --purge").exits(0);
        assert_eq!(home.snapshot(), untouched);
    });
}

#[test]
fn uninstalling_from_one_host_leaves_the_others_alone() {
    let hosts = hosts();
    let home = Home::empty();
    for host in &hosts {
        host.set_up(&home);
        home.iris(&host.install()).exits(0);
    }
    for host in &hosts {
        let of_the_others = || {
            let mut files = home.snapshot();
            // The one policy loses what was for this host alone.
            files.retain(|path, _| !path.starts_with(&host.root) && !path.ends_with("iris.toml"));
            files.remove(".iris-setup/state/last-good.toml");
            files.remove(&format!(".iris-setup/hosts/{}", host.name));
            files
        };
        let before = of_the_others();
        home.iris(&format!("uninstall --host {} --yes", host.name))
            .exits(0);
        assert!(!home.has(&host.binary()));
        assert_eq!(of_the_others(), before);
        home.iris(&host.install()).exits(0);
    }
}

#[test]
fn restore_takes_back_one_whole_run_on_every_host() {
    let hosts = hosts();
    let home = Home::empty();
    for host in &hosts {
        host.set_up(&home);
        home.iris(&host.install()).exits(0);
    }
    let policies = || {
        Vec::from_iter(
            hosts
                .iter()
                .map(|host| home.read(&format!("{}/iris/iris.toml", host.root))),
        )
    };
    let before = policies();
    home.iris("install --host all --cooldown 5m --yes").exits(0);
    assert!(policies().iter().all(|policy| policy.contains("5m")));
    home.iris("restore last --yes").exits(0);
    assert_eq!(policies(), before);
}

#[test]
fn a_host_that_is_too_old_fails_the_doctor_gets_no_install_and_can_be_left() {
    on_each_host(|host, home| {
        let untouched = home.snapshot();
        home.iris(&host.install()).exits(0);
        let metadata = "lib/python3.11/site-packages/hermes_agent-0.19.0.dist-info";
        let old_metadata = home.at(&metadata.replace("19", "13"));
        let _ = std::fs::rename(home.at(metadata), &old_metadata);
        home.program(&format!("bin/{}", host.name), "echo 0.13.0");

        let doctor = home.iris("doctor --json").exits(1);
        assert!(doctor.ids("fail").contains(&"host-too-old".into()));
        let installed = home.snapshot();
        home.iris(&format!("{} --cooldown 5m", host.install()))
            .exits(1)
            .says("0.13.0 is too old");
        assert_eq!(home.snapshot(), installed);

        home.iris("uninstall --yes --purge").exits(0);
        let _ = std::fs::rename(&old_metadata, home.at(metadata));
        host.set_up(home);
        assert_eq!(home.snapshot(), untouched);
    });
}
