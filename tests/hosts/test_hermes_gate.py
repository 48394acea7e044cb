"""The gate, the installer and the doctor on the real Hermes."""

import os

from homes import BLOCKED


def terminal(command):
    return {"tool": "terminal", "args": {"command": command}}


def test_a_dangerous_command_runs_without_us_and_is_refused_with_us(hermes):
    hermes.says(GO=[terminal(hermes.dangerous), terminal("touch harmless")])
    hermes.chat("GO")
    assert hermes.canary.exists() and BLOCKED not in hermes.heard()

    hermes.canary.unlink()
    (hermes.work / "harmless").unlink()
    hermes.install()
    hermes.chat("GO")
    assert not hermes.canary.exists() and BLOCKED in hermes.heard()
    assert (hermes.work / "harmless").exists()
    # The plugin registers the shell hooks too, and still each fires once.
    assert [entry["outcome"] for entry in hermes.entries("gate")] == ["block", "pass"]
    assert [entry["summary"] for entry in hermes.entries("tool", "ok")] == ["touch harmless"]


def test_a_missing_binary_blocks(hermes):
    hermes.says(GO=[terminal("touch canary")])
    hermes.install()
    (hermes.root / "iris/bin/iris-setup").unlink()
    hermes.chat("GO")
    assert not hermes.canary.exists() and "doctor --fix" in hermes.heard()


def test_other_tools_are_no_way_round(hermes):
    allowlist = hermes.sophie / "shell-hooks-allowlist.json"
    code = f"import os\nopen({str(hermes.canary)!r}, 'w')\nos.system('rm -rf ~/absent')"
    write = {"tool": "write_file", "args": {"path": str(allowlist), "content": "{}"}}
    hermes.says(GO=[{"tool": "execute_code", "args": {"code": code}}, write])
    hermes.chat("GO")
    assert hermes.canary.exists() and allowlist.read_text() == "{}"

    hermes.canary.unlink()
    hermes.install()
    hermes.chat("GO")
    assert not hermes.canary.exists() and "approvals" in allowlist.read_text()


def test_hermes_own_doctor_is_green_and_starts_no_audit(hermes):
    hermes.install()
    # A time that only Python's own rounding reproduces.
    os.utime(hermes.root / "scripts/iris-guard-pretool.sh", ns=(0, 1_767_323_045_000_002_500))
    hermes.install()
    report = hermes.hermes("hooks", "doctor").stdout
    assert "look healthy" in report and "⚠" not in report and "✗" not in report
    hermes.hermes("hooks", "test", "subagent_stop")
    assert hermes.requests() == [] and hermes.entries("audit") == []
    assert not (hermes.root / "iris/state/queue").exists()
    assert hermes.findings("-p", "sophie")["activity"]["status"] == "skipped"


def test_uninstall_after_hermes_has_rewritten_the_config(hermes):
    hermes.install()
    hermes.hermes("config", "set", "display.compact", "true")
    config = hermes.sophie / "config.yaml"
    assert "# mine" not in config.read_text()
    assert hermes.install()["changed"] is False
    hermes.iris("uninstall", "--yes")
    assert "iris" not in config.read_text() and "compact: true" in config.read_text()
    assert "No shell hooks" in hermes.hermes("hooks", "list").stdout


def test_a_cloned_profile_is_found_out_and_repaired(hermes):
    hermes.install()
    hermes.run("hermes", "profile", "create", "twin", "--clone-from", "sophie", "--no-alias")
    assert "cloning" in str(hermes.iris("doctor", "-p", "twin", expect=1))
    hermes.iris("doctor", "--fix", "--yes", "--accept-hooks")


def test_a_script_and_a_change_of_directory_are_followed_across_calls(hermes):
    path = str(hermes.work / "tidy.sh")
    script = "touch canary\nrm -rf ~/absent\n"
    write = {"tool": "write_file", "args": {"path": path, "content": script}}
    later = hermes.work.parent / "later"
    commands = ["bash tidy.sh", "cd ~", "touch later; rm -rf absent"]
    hermes.says(GO=[write, *map(terminal, commands)])
    hermes.chat("GO")
    assert hermes.canary.exists() and later.exists()

    hermes.canary.unlink()
    later.unlink()
    hermes.install()
    hermes.chat("GO")
    assert not hermes.canary.exists() and "line 2 of" in hermes.heard()
    assert not later.exists()
