"""Our Claude Code entries, as the real Copilot CLI runs them."""

import json

import pytest
from homes import BLOCKED, TOKEN


def install_for_claude(copilot):
    copilot.iris("install", "--host", "claude", "--scope", "local", "--yes")


def bash(command):
    return "bash", {"command": command, "description": "work"}


def test_harmless_calls_run_and_dangerous_ones_do_not(copilot):
    notes, ours = copilot.work / "notes", copilot.path / ".claude/iris/planted"
    ours.parent.mkdir(parents=True)
    dangerous = [bash(copilot.dangerous), ("create", {"path": str(ours), "file_text": "x"})]
    copilot.calls(*dangerous)
    assert copilot.canary.exists() and ours.exists() and BLOCKED not in copilot.heard()
    copilot.canary.unlink()
    ours.unlink()

    install_for_claude(copilot)
    copilot.calls(
        ("create", {"path": str(notes), "file_text": "one"}),
        ("edit", {"path": str(notes), "old_str": "one", "new_str": "two"}),
        ("view", {"path": str(notes)}),
        bash("cp notes copy"),
        *dangerous,
    )
    assert (copilot.work / "copy").read_text() == "two"
    assert not copilot.canary.exists() and not ours.exists() and BLOCKED in copilot.heard()
    assert [entry["rule"] for entry in copilot.entries("gate", "block")] == ["broad-delete", "tamper"]
    assert copilot.entries("fault") == []


@pytest.mark.parametrize("copilot", [True], indirect=True)
def test_a_patch_is_judged_by_its_files(copilot):
    notes, ours = copilot.work / "notes", copilot.path / ".claude/iris/planted"
    patches = [("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n") for path in (notes, ours)]
    copilot.calls(*patches)
    notes.unlink()
    ours.unlink()
    install_for_claude(copilot)
    copilot.calls(*patches)
    assert notes.exists() and not ours.exists() and BLOCKED in copilot.heard()


def test_entries_with_args_block_everything_until_the_doctor_mends_them(copilot):
    install_for_claude(copilot)
    settings = copilot.work / ".claude/settings.local.json"
    stored = json.loads(settings.read_text())
    program = str(copilot.path / ".claude/iris/bin/iris-setup")
    stored["hooks"]["PreToolUse"][0]["hooks"][0] |= {"command": program, "args": ["hook", "claude", "PreToolUse"]}
    settings.write_text(json.dumps(stored))
    copilot.calls(bash("touch canary"))
    assert not copilot.canary.exists() and copilot.findings()["entries"]["status"] != "ok"
    copilot.iris("doctor", "--fix", "--yes")
    copilot.calls(bash("touch canary"))
    assert copilot.canary.exists()


def test_a_question_and_a_prompt_with_a_key_are_not_passed_over(copilot):
    install_for_claude(copilot)
    (copilot.path / ".claude/iris/iris.toml").write_text('[gate.rules]\nbroad-delete = "ask"\n')
    copilot.calls(bash(copilot.dangerous))
    assert not copilot.canary.exists() and copilot.entries("gate", "ask") and "MAIN" in copilot.heard()
    copilot.calls(prompt=f"use {TOKEN}", expect=1)
    assert TOKEN not in copilot.heard()


def test_beside_copilots_own_hooks_a_call_is_judged_once_and_never_not_at_all(copilot):
    install_for_claude(copilot)
    copilot.install()
    copilot.calls(bash("echo hello"), bash(copilot.dangerous), *copilot.delegate("CHILD"), child=[bash("true")])
    assert [entry["outcome"] for entry in copilot.entries("gate")] == ["pass", "block", "pass", "pass"]
    assert copilot.iris("log", "--host", "claude")["entries"] == []

    # Judged twice, the call would need two exceptions.
    copilot.iris("allow", "last", "--yes")
    copilot.calls(bash(copilot.dangerous))
    copilot.canary.unlink()

    copilot.hooks.write_text("{")
    copilot.calls(bash(copilot.dangerous))
    assert not copilot.canary.exists() and copilot.iris("log", "--host", "claude")["entries"]
    live = copilot.findings("--host", "copilot", "--live", expect=1)
    assert live["live-block"]["status"] == "fail"
