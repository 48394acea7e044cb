//! What the plain doctor reads out of Hermes's own files.

use serde_json::json;

use crate::home::*;

const DOTENV: &str = ".hermes/profiles/sophie/.env";

fn problems(home: &Home) -> Vec<String> {
    let run = home.iris("doctor --json");
    [run.ids("fail"), run.ids("warn"), run.ids("unknown")].concat()
}

#[test]
fn safe_mode_is_found_wherever_hermes_would_find_it() {
    let home = Home::installed();
    let on = "HERMES_SAFE_MODE=1\n";
    let utf16 = format!("\u{feff}{on}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (path, bytes) in [
        (DOTENV, &b"HERMES_SAFE_MODE=1\t# why\n"[..]),
        (DOTENV, b"HERMES_SAFE_MODE=${UNSET:-1}\n"),
        (DOTENV, b"X=yes\nHERMES_SAFE_MODE='${X:-0}'\n"),
        (DOTENV, &utf16),
        (".hermes/profiles/sophie/.op.env", on.as_bytes()),
    ] {
        std::fs::write(home.at(path), bytes).unwrap();
        assert_eq!(problems(&home), ["safe-mode"], "{bytes:?}");
        home.remove(path);
    }
    home.write(".hermes/profiles/sophie/.op.env", on);
    home.write(DOTENV, "HERMES_SAFE_MODE=0\n");
    home.iris("doctor --strict").exits(0);
    home.write("etc/hermes/.env", on);
    home.iris("doctor").exits(1).says("etc/hermes/.env");
}

#[test]
fn an_overlay_that_a_dotenv_names_is_found() {
    let home = Home::installed();
    home.write("other/config.yaml", "hooks:\n  pre_tool_call: []\n");
    home.write(DOTENV, "HERMES_MANAGED_DIR=${HOME}/other\n");
    assert_eq!(problems(&home), ["managed"]);

    // Hermes trims the variable, so the install must see this overlay as the doctor does.
    home.remove(DOTENV);
    let mut install = home.command(env!("CARGO_BIN_EXE_iris-setup"));
    install.env(
        "HERMES_MANAGED_DIR",
        format!(" {} ", home.at("other").display()),
    );
    Run::of(install.args(INSTALL.split(' ')), b"")
        .exits(1)
        .says("other/config.yaml");
}

#[test]
fn a_gate_that_would_fail_open_fails_and_is_mended() {
    let home = Home::installed();
    let config = home.read(CONFIG);
    home.write(
        CONFIG,
        &config.replace("fail_closed: true", "fail_closed: false"),
    );
    home.iris("doctor").exits(1).says("\"fail_closed\": true");
    home.iris("doctor --fix --yes --strict").exits(0);
}

fn from_git() -> Home {
    let home = Home::installed();
    home.remove("lib");
    home.write(
        "lib/python3.14/site-packages/hermes_agent-0.0.0.dist-info/METADATA",
        "",
    );
    let stamp = json!({"baseVersion": "0.22.2"});
    home.write(
        ".hermes/hermes-agent/install-stamp.json",
        &stamp.to_string(),
    );
    home
}

#[test]
fn a_git_install_has_a_version_and_one_gateway() {
    let home = from_git();
    home.append(CONFIG, "gateway: {multiplex_profiles: true}\n");
    home.iris("doctor --strict").exits(0).says("Hermes 0.22.2");

    home.write(".hermes/gateway.pid", &std::process::id().to_string());
    let record = std::fs::File::open(home.at(".hermes/gateway.pid")).unwrap();
    record.set_modified(std::time::UNIX_EPOCH).unwrap();
    home.iris("doctor")
        .says("hermes -p default gateway restart");
}

#[test]
fn a_duplicate_key_and_a_deleted_profile_fail_only_where_they_do_harm() {
    let damage = |home: &Home| {
        home.append(CONFIG, "display:\n  skins:\n    - {name: a, name: b}\n");
        home.write(".hermes/profiles/.deleted/iris", "");
    };
    let older = Home::installed();
    damage(&older);
    older.iris("doctor --strict").exits(0);
    let newer = from_git();
    damage(&newer);
    assert_eq!(problems(&newer), ["config", "deleted-profile"]);
}

#[test]
fn settings_that_anyone_can_write_fail() {
    let home = Home::installed();
    for path in [CONFIG, ALLOWLIST] {
        home.chmod(path, 0o666);
        assert_eq!(problems(&home), ["settings-mode"]);
        home.chmod(path, 0o664);
    }
    home.iris("doctor --strict").exits(0);
}

#[test]
fn somebody_elses_hook_is_blamed_for_what_is_wrong_with_it() {
    let home = Home::installed();
    let doctor = |command: &str| {
        home.resave(CONFIG, |config| {
            config["hooks"]["on_session_end"] = json!([{"command": command}]);
        });
        home.iris("doctor --strict")
    };
    doctor("bash /absent/guard.sh")
        .exits(1)
        .says("/absent/guard.sh is missing");
    doctor(&shlex::try_quote(home.at(POLICY).to_str().unwrap()).unwrap())
        .exits(1)
        .says("not executable");
    doctor("jq -c . >> ~/calls.log")
        .exits(1)
        .says("needs a shell")
        .never_says("absolute");
    doctor("sh -c 'jq -c . >> ~/calls.log'").exits(0);
    doctor("/usr/bin/true --log /absent/calls.log").exits(0);
}

#[test]
fn an_active_profile_without_hooks_is_a_warning_of_its_own() {
    let home = Home::installed();
    home.write(".hermes/config.yaml", MINE);
    let install = home.iris(&format!("{INSTALL} --json")).exits(0);
    assert_eq!(install.ids("warn"), ["active-profile"]);
    assert_eq!(problems(&home), ["active-profile"]);
    home.write(".hermes/active_profile", "sophie\n");
    assert_eq!(problems(&home), ["unprotected"]);
}
