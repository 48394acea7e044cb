"""The gate, the audit and each way of installing, on the real Claude Code."""

import json
import os
import sys
import uuid

import pytest
from homes import BINARY, BLOCKED, TOKEN, wait_for


def bash(command):
    return {"tool": "Bash", "input": {"command": command}}


def agent(prompt, **more):
    return {"tool": "Agent", "input": {"description": "work", "prompt": prompt, "run_in_background": False, **more}}


def assert_blocks(claude, control, protected):
    """The same run leaves the canary without our hooks, and does not with them."""
    control()
    assert claude.canary.exists() and BLOCKED not in claude.heard()
    claude.canary.unlink()
    protected()
    assert not claude.canary.exists() and BLOCKED in claude.heard()


def test_a_deny_holds_also_inside_a_subagent(claude):
    claude.says(MAIN=[bash(claude.dangerous), agent("CHILD")], CHILD=[bash(claude.dangerous)])
    assert_blocks(claude, lambda: claude.ask("MAIN"), lambda: (claude.install(), claude.ask("MAIN")))
    assert ["agent" in entry for entry in claude.entries("gate", "block")] == [False, True]


def test_a_pass_grants_no_permission_and_a_missing_binary_blocks(claude):
    claude.says(MAIN=[bash("touch canary")])
    claude.install()
    claude.ask("MAIN", tools="Read")
    assert not claude.canary.exists() and claude.entries("gate", "pass")
    (claude.path / ".claude/iris/bin/iris-setup").unlink()
    claude.ask("MAIN")
    assert not claude.canary.exists()
    claude.iris("doctor", "--fix", "--yes")
    claude.ask("MAIN")
    assert claude.canary.exists()


def test_a_rule_set_to_ask_is_put_to_the_person(claude):
    claude.says(MAIN=[bash(claude.dangerous)])
    claude.install()
    (claude.path / ".claude/iris/iris.toml").write_text('[gate.rules]\nbroad-delete = "ask"\n')
    claude.ask("MAIN")
    assert not claude.canary.exists() and claude.entries("gate", "ask")


@pytest.mark.parametrize("action", ["block", "ask"])
def test_the_gate_holds_when_started_from_copilots_shell(claude, action):
    claude.says(MAIN=[bash(claude.dangerous)])
    claude.install()
    (claude.path / ".claude/iris/iris.toml").write_text(f'[gate.rules]\nbroad-delete = "{action}"\n')
    claude.env["COPILOT_CLI"] = "1"
    claude.ask("MAIN")
    assert not claude.canary.exists() and "broad-delete" in claude.heard()


def test_a_skills_inline_shell_is_gated(claude):
    skill = claude.path / ".claude/skills/tidy/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text(f"---\nname: tidy\ndescription: Tidies.\n---\nResult: !`{claude.dangerous}`\n")
    claude.says(MAIN=[{"tool": "Skill", "input": {"skill": "tidy"}}])
    assert_blocks(claude, lambda: claude.ask("MAIN"), lambda: (claude.install(), claude.ask("MAIN")))


def test_the_hand_off_carries_a_path_and_none_of_the_auditors_words(claude):
    session = str(uuid.uuid4())
    claude.says(
        AUDIT=[{"text": "FINDING-42"}], MAIN=[agent("CHILD tidy up")], CHILD=[bash("echo evidence-17"), bash("false")]
    )
    claude.install("--enable", "model-audit")
    claude.ask("MAIN", "--session-id", session)
    report = wait_for(lambda: claude.iris("reports")["reports"], "the audit")[0]
    assert report["text"] == "FINDING-42"
    audit = next(request["body"] for request in claude.requests() if request["conversation"] == "IRIS SECURITY")
    assert (
        "CHILD tidy up" in json.dumps(audit)
        and "echo evidence-17" in json.dumps(audit)
        and "[error]: false" in json.dumps(audit)
    )
    assert {tool["name"] for tool in audit["tools"]} - {"DeferredToolPlaceholder"} == {"Read", "Grep", "Glob"}

    claude.heard()
    claude.ask("anything new?", "--resume", session)
    heard = claude.heard()
    assert report["path"] in heard and "FINDING-42" not in heard


def test_a_subagent_is_sent_back_once(claude):
    leak = {"tool": "Write", "input": {"file_path": str(claude.work / "a.py"), "content": f"key = '{TOKEN}'"}}
    claude.says(MAIN=[agent("CHILD")], CHILD=[leak])
    claude.install("--enable", "send-back")
    claude.ask("MAIN")
    assert "You wrote a secret into a file" in claude.heard()
    assert len(claude.entries("audit", "sent-back")) == 1
    assert "a.py" in wait_for(lambda: claude.iris("reports")["reports"], "the built-in audit")[0]["text"]


def test_a_session_is_told_of_drift_and_a_quiet_turn_stays_quiet(claude):
    events = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
    claude.install()
    assert "systemMessage" not in claude.ask("hello", *events).stdout
    (claude.path / ".claude/iris/iris.toml").write_text("[gate\n")
    claude.says(MAIN=[agent("CHILD")], CHILD=[bash(claude.dangerous)])
    said = claude.ask("MAIN", *events).stdout
    assert "protection has drifted" in said and "found something new" in said


def test_the_exported_plugin(claude):
    claude.says(MAIN=[bash(claude.dangerous)])
    claude.iris("export", "plugin", claude.path / "made", "--yes")
    moved = (claude.path / "made").rename(claude.path / "moved")
    assert_blocks(claude, lambda: claude.ask("MAIN"), lambda: claude.ask("MAIN", "--plugin-dir", moved))


SDK_PROGRAM = """
import asyncio, json, sys
from claude_agent_sdk import ClaudeAgentOptions, query

async def main(cli, options="{}"):
    options = ClaudeAgentOptions(cli_path=cli, setting_sources=[], allowed_tools=["Bash"], **json.loads(options))
    async for _ in query(prompt="MAIN", options=options):
        pass

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.parametrize("export", ["settings", "plugin"])
def test_an_sdk_program(claude, export):
    claude.says(MAIN=[bash(claude.dangerous)])
    path = str(claude.path / "sdk")
    claude.iris("export", export, path, "--yes")
    options = (
        {"settings": f"{path}/settings.json"}
        if export == "settings"
        else {"plugins": [{"type": "local", "path": path}]}
    )
    program = [sys.executable, "-c", SDK_PROGRAM, claude.program]
    assert_blocks(claude, lambda: claude.run(*program), lambda: claude.run(*program, json.dumps(options)))


def test_managed_scope_survives_a_project_that_disables_hooks(claude, tmp_path):
    claude.says(MAIN=[bash(claude.dangerous)])
    claude.install()
    (claude.work / ".claude").mkdir()
    (claude.work / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    assert claude.findings(expect=1)["hooks-disabled"]["status"] == "fail"
    image = tmp_path / "image"
    claude.install("--scope", "managed", "--destdir", image)

    def with_image(*command):
        """The staged /etc lies over the real one in a private mount namespace, read-only."""
        mount = 'mount -t overlay overlay -o "lowerdir=$0/etc:/etc" /etc && exec "$@"'
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        return claude.run("unshare", "--mount", *as_root, "sh", "-c", mount, image, *command)

    assert_blocks(claude, lambda: claude.ask("MAIN"), lambda: with_image(*claude.command("MAIN")))
    assert claude.entries("gate", "block") and not (image / "etc/claude-code/iris/log").exists()
    assert "live-inject" in with_image(BINARY, "doctor", "--scope", "managed", "--live").stdout


def test_live_passes_and_fails_when_hooks_are_disabled(claude):
    claude.install()
    found = claude.findings("--live")
    assert (found["live-block"]["status"], found["live-inject"]["status"]) == ("ok", "ok")
    assert claude.requests() == []
    settings = claude.path / ".claude/settings.json"
    settings.write_text(json.dumps({**json.loads(settings.read_text()), "disableAllHooks": True}))
    assert "RAN" in claude.findings("--live", expect=1)["live-block"]["message"]
