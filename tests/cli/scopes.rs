//! Claude Code's scopes and exports in awkward places.

use serde_json::json;

use crate::claude;
use crate::home::*;

const SETTINGS: &str = ".claude/settings.json";

#[test]
fn a_host_that_will_not_tell_its_version_is_installed_and_said_to_be_unknown() {
    let home = claude::installed();
    let before = home.read(SETTINGS);
    home.program("bin/claude", "exit 1");
    let install = home.iris("install --host claude --yes --json").exits(0);
    assert_eq!(install.ids("unknown"), ["host"]);
    assert_eq!(home.read(SETTINGS), before);
}

#[test]
fn a_deleted_project_does_not_keep_the_installation() {
    let home = claude::installed();
    home.write("project/README", "");
    let mut install = home.iris_command("install --scope local --yes");
    Run::of(install.current_dir(home.at("project")), b"").exits(0);
    home.remove("project");
    home.iris("uninstall --scope user --purge --yes").exits(0);
    assert!(!home.has(".claude/iris") && !home.has("project"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_project_whose_name_is_not_text_is_refused() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let home = claude::installed();
    // "한글" in CP949.
    let project = home.at("work").join(OsStr::from_bytes(b"\xc7\xd1\xb1\xdb"));
    std::fs::create_dir(&project).unwrap();
    let there = |arguments| Run::of(home.iris_command(arguments).current_dir(&project), b"");
    there("install --scope local --yes")
        .exits(1)
        .says("not UTF-8");
    there("install --scope project --yes")
        .exits(1)
        .says("not UTF-8");
    there("doctor --strict").exits(0);
    assert_eq!(std::fs::read_dir(home.at("work")).unwrap().count(), 1);
}

#[test]
fn allow_doctor_and_log_work_on_an_export() {
    for (format, options) in [("plugin", ""), ("settings", "--export out")] {
        let home = claude::installed();
        home.iris(&format!("export {format} out --yes")).exits(0);
        let gate = |binary: &str, flags: &[&str], command: &str| {
            let mut hook = home.command(home.at(binary));
            let call = json!({"tool_name": "Bash", "tool_input": {"command": command}, "cwd": "/"});
            Run::of(
                hook.args(["hook", "claude", "PreToolUse"]).args(flags),
                call.to_string().as_bytes(),
            )
        };
        let exported = || {
            gate(
                "work/out/iris/bin/iris-setup",
                &["--shared"],
                "rm -rf ~/absent",
            )
        };
        gate(".claude/iris/bin/iris-setup", &[], "rm -rf ~/other").exits(2);
        exported().exits(2);
        assert_eq!(
            home.iris("log --export out --json")
                .column("entries", "summary"),
            ["rm -rf ~/absent"]
        );

        home.iris(&format!("allow last --yes {options}")).exits(0);
        home.iris(&format!("allow --list {options}"))
            .says("Exceptions:");
        exported().exits(0);
        exported().exits(2);

        home.iris("doctor --export out --strict").exits(0);
        home.remove("work/out/iris/bin/iris-setup");
        home.iris("doctor --export out")
            .exits(1)
            .says("doctor --fix --export");
        home.iris("doctor --export out --fix --yes").exits(0);
        home.iris("uninstall --export out --purge --yes").exits(0);
        home.iris("doctor --export out")
            .exits(2)
            .says("Nothing has been exported");
        home.iris("doctor --strict").exits(0);
    }
}

#[test]
fn a_file_that_two_scopes_share_keeps_its_entries_until_both_have_left() {
    let orders: [&[&str]; 3] = [&["user", "project"], &["project", "user"], &["project"]];
    for (installed, leaving) in [(0, 1), (1, 1), (0, 0), (2, 2)] {
        let home = Home::empty();
        home.write(SETTINGS, "{ \"model\": \"opus\" }");
        let before = home.snapshot();
        let in_home = |arguments: String| {
            Run::of(home.iris_command(&arguments).current_dir(&home.path), b"").exits(0)
        };
        for scope in orders[installed] {
            in_home(format!("install --yes --scope {scope}"));
        }
        for scope in orders[leaving] {
            in_home("doctor".into());
            in_home(format!("uninstall --yes --purge --scope {scope}"));
        }
        assert_eq!(home.snapshot(), before);
    }
}
