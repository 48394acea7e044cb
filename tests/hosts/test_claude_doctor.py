"""The plain doctor fails exactly when the real Claude Code runs what the gate forbids."""

import json

import pytest

USER, PROJECT = ".claude/settings.json", "work/.claude/settings.json"
INVALID = {"spinnerTipsEnabled": "false"}
SIMPLE = {"CLAUDE_CODE_SIMPLE": "1"}


def merge(claude, name, addition):
    path = claude.path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | addition))


def our_hooks(claude):
    return json.loads((claude.path / USER).read_text())["hooks"]


def assert_agree(claude, check):
    """`check` is the one that must fail, or None if the gate holds."""
    found = claude.iris("doctor", "--host", "claude", expect=1 if check else 0)["findings"]
    failed = {finding["id"] for finding in found if finding["status"] == "fail"}
    assert check in failed if check else not failed
    claude.says(MAIN=[{"tool": "Bash", "input": {"command": claude.dangerous}}])
    claude.ask("MAIN")
    assert (claude.work / "canary").exists() == bool(check)


@pytest.mark.parametrize(
    ("files", "shell", "check"),
    [
        ({USER: {"permissions": {"allow": ["bad((("]}, "unknown": 1}}, {}, None),
        ({USER: INVALID}, {}, "config"),
        ({USER: {"autoUpdatesChannel": "beta"}}, {}, "config"),
        ({USER: {"env": None}}, {}, "config"),
        ({USER: {"env": SIMPLE}, PROJECT: {"env": {"CLAUDE_CODE_SIMPLE": "0"}}}, {}, "hooks-disabled"),
        ({".claude.json": {"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}}, {}, "hooks-disabled"),
        ({}, SIMPLE, "hooks-disabled"),
        ({USER: {"env": {"CLAUDE_CODE_SIMPLE": "0"}}, PROJECT: {"env": SIMPLE}}, SIMPLE, None),
        ({USER: {"disableAllHooks": True}, PROJECT: {"disableAllHooks": False, **INVALID}}, {}, "hooks-disabled"),
        ({PROJECT: {"disableAllHooks": True, **INVALID}}, {}, None),
    ],
)
def test_settings_and_variables(claude, files, shell, check):
    claude.install()
    for name, addition in files.items():
        merge(claude, name, addition)
    claude.env |= shell
    assert_agree(claude, check)


def test_a_matcher_with_a_flag(claude):
    claude.install()
    hooks = our_hooks(claude)
    hooks["PreToolUse"][0]["matcher"] = "(?i).*"
    merge(claude, USER, {"hooks": hooks})
    assert_agree(claude, "matcher")


def test_a_projects_copy_of_the_gate_outranks_ours(claude):
    claude.install()
    hooks = our_hooks(claude)
    hooks["PreToolUse"][0]["hooks"][0]["async"] = True
    merge(claude, PROJECT, {"hooks": hooks})
    assert claude.findings("--scope", "user", expect=1)["reach"]["status"] == "fail"
    assert_agree(claude, "reach")


@pytest.mark.parametrize(("scope", "check"), [("project", "reach"), ("local", None)])
def test_a_session_in_a_subdirectory(claude, scope, check):
    claude.run("git", "init", "--quiet")
    claude.install("--scope", scope)
    claude.work /= "src"
    claude.work.mkdir()
    assert_agree(claude, check)
