"""Our Claude Code entries, as the real Copilot CLI runs them."""

import json

import pytest
from copilot_home import Copilot
from homes import BLOCKED, TOKEN


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Copilot unpacks itself into its cache, which takes seconds."""
    return tmp_path_factory.mktemp("copilot")


@pytest.fixture
def copilot(request, tmp_path, unpacked):
    home = Copilot(tmp_path / "소피's home", unpacked, patches=getattr(request, "param", False))
    yield home
    home.close()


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

    copilot.install()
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
    copilot.install()
    copilot.calls(*patches)
    assert notes.exists() and not ours.exists() and BLOCKED in copilot.heard()


def test_entries_with_args_block_everything_until_the_doctor_mends_them(copilot):
    copilot.install()
    settings = copilot.work / ".claude/settings.local.json"
    stored = json.loads(settings.read_text())
    program = str(copilot.path / ".claude/iris/bin/iris-setup")
    stored["hooks"]["PreToolUse"][0]["hooks"][0] |= {"command": program, "args": ["hook", "claude", "PreToolUse"]}
    settings.write_text(json.dumps(stored))
    copilot.calls(bash("touch canary"))
    assert not copilot.canary.exists() and "Copilot" in copilot.findings()["entries"]["message"]
    copilot.iris("doctor", "--fix", "--yes")
    copilot.calls(bash("touch canary"))
    assert copilot.canary.exists()


def test_a_question_and_a_prompt_with_a_key_are_not_passed_over(copilot):
    copilot.install()
    (copilot.path / ".claude/iris/iris.toml").write_text('[gate.rules]\nbroad-delete = "ask"\n')
    copilot.calls(bash(copilot.dangerous))
    assert not copilot.canary.exists() and copilot.entries("gate", "ask") and "GO" in copilot.heard()
    copilot.calls(prompt=f"use {TOKEN}", expect=1)
    assert TOKEN not in copilot.heard()
