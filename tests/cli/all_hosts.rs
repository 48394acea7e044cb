//! Several hosts at once.

use crate::conformance::{DANGEROUS, gate, hosts};
use crate::home::*;
use crate::hosts::Host;
use crate::terminal;

pub const INSTALL_ALL: &str = "install --host all --yes --accept-hooks -p sophie";

pub fn with(hosts: &[Host]) -> Home {
    let home = Home::empty();
    hosts.iter().for_each(|host| host.set_up(&home));
    home
}

pub fn policy_of(host: &Host) -> String {
    format!("{}/iris/iris.toml", host.root)
}

#[test]
fn one_command_protects_every_host_and_the_others_cover_them_together() {
    let hosts = hosts();
    let names = Vec::from_iter(hosts.iter().map(|host| host.name.clone()));
    let home = with(&hosts);
    let untouched = home.snapshot();
    home.iris(&format!("{INSTALL_ALL} --dry-run")).exits(0);
    assert_eq!(home.snapshot(), untouched);
    home.iris(INSTALL_ALL).exits(0);
    home.iris(&format!("{INSTALL_ALL} --check")).exits(0);
    home.iris("install --check").exits(0);

    for option in ["", " --host all"] {
        let doctor = home.iris(&format!("doctor --json{option}")).exits(0);
        assert_eq!(doctor.column("installations", "host"), names);
        for host in &hosts {
            gate(host, &home, DANGEROUS).exits(2);
            home.iris(&format!("allow last --yes{option}")).exits(0);
            gate(host, &home, DANGEROUS).exits(0);
        }
        let log = home.iris(&format!("log --blocked --json -n {}{option}", hosts.len()));
        assert_eq!(log.column("entries", "host"), names);
    }
    assert_eq!(
        home.outcomes("gate"),
        ["block", "excepted"].repeat(2 * hosts.len())
    );

    home.iris("log").exits(0).says("opencode work");

    home.write("work/.env", "KEY=1");
    home.chmod("work/.env", 0o644);
    let audited = home
        .iris("audit --project . --json")
        .column("findings", "host");
    assert_eq!(audited, ["claude"]);
    home.remove("work/.env");

    home.iris("uninstall --host all --yes --purge").exits(0);
    assert_eq!(home.snapshot(), untouched);
}

#[test]
fn a_host_that_is_not_there_is_left_alone() {
    let home = Home::empty();
    home.iris("install --host all --yes")
        .exits(1)
        .says("None of the agents");
    Host::named("opencode").set_up(&home);
    home.iris("install --host all --yes").exits(0);
    assert!(
        hosts()
            .iter()
            .all(|host| home.has(&host.root) == (host.name == "opencode"))
    );
}

#[test]
fn a_stored_answer_can_mean_all_hosts() {
    let hosts = &hosts()[1..];
    let home = with(hosts);
    home.write("work/team.toml", "[setup]\nhost = 'all'\n");
    home.iris("install --config team.toml --yes --accept-hooks")
        .exits(0);
    assert!(hosts.iter().all(|host| home.has(&host.binary())));
    home.iris("install --yes --accept-hooks").exits(0);
    assert!(!home.has(".hermes"));
}

#[test]
fn one_hosts_broken_config_leaves_the_others_protected() {
    let hosts = &hosts()[1..];
    let home = with(hosts);
    home.write(&hosts[0].config, "{");
    home.iris("install --host all --yes --accept-hooks")
        .exits(1)
        .says("settings.json");
    assert!(
        hosts
            .iter()
            .all(|host| home.has(&host.binary()) == (host.name != "claude"))
    );
}

#[test]
fn nor_does_it_in_a_terminal_or_keep_the_others_from_being_removed() {
    let hosts = &hosts()[2..];
    let home = with(hosts);
    home.write(&hosts[0].config, "{");
    let install = home.iris_command("install --host all");
    terminal::drive(install, &[("Apply these changes?", "y")])
        .exits(1)
        .says("hooks.json");
    assert!(
        hosts
            .iter()
            .all(|host| home.has(&host.binary()) == (host.name != "codex"))
    );

    home.remove(&hosts[0].config);
    home.iris(&hosts[0].install()).exits(0);
    home.append(".codex/config.toml", "[");
    home.iris("uninstall --yes").exits(1).says("config.toml");
    assert!(
        hosts
            .iter()
            .all(|host| home.has(&host.binary()) == (host.name == "codex"))
    );
}

#[test]
fn the_doctor_names_an_unprotected_agent_and_fails_only_if_asked_about_all() {
    let home = Home::installed();
    home.iris("doctor --strict").exits(0).never_says("Codex");
    home.program("bin/codex", "exit 1");
    home.iris("doctor --strict")
        .exits(0)
        .says("iris-setup install --host codex --accept-hooks");
    assert_eq!(
        home.iris("doctor --json").json()["unprotected_hosts"][0],
        "codex"
    );
    home.iris("doctor --host hermes")
        .exits(0)
        .says("NOT protected: Codex");
    assert_eq!(
        home.iris("doctor --host all --json").exits(1).ids("fail"),
        ["entries"]
    );
}

#[test]
fn the_doctor_names_an_agent_in_the_home_that_hermes_gives_its_shell() {
    let home = Home::installed();
    let shell_home = ".hermes/profiles/sophie/home";
    home.write(&format!("{shell_home}/.copilot/config.json"), "{}");
    home.iris("doctor --strict").exits(0).says("HOME=");
    let mut install = home.iris_command("install --host copilot --yes");
    Run::of(install.env("HOME", home.at(shell_home)), b"").exits(0);
    home.iris("doctor --strict").exits(0).never_says("HOME=");
}

#[test]
fn the_wizard_asks_once_for_all_hosts() {
    let hosts = &hosts()[2..];
    let home = with(hosts);
    let untouched = home.snapshot();
    let answering = |last| {
        let script = [
            ("Let me choose", "j\r"),
            ("Which agents", ""),
            ("Copilot CLI", "\r"),
            ("no typing into a running shell", " \r"),
            ("Allow these hooks to run?", "y"),
            ("Apply these changes?", last),
        ];
        terminal::drive(home.iris_command(""), &script)
    };
    answering("n").says("Nothing was changed.");
    assert_eq!(home.snapshot(), untouched);
    answering("y");
    home.iris("doctor").exits(0);
    for host in hosts {
        assert!(home.read(&policy_of(host)).contains("prompts = false"));
    }
}
