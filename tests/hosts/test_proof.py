"""Only a live proof that still holds is called protected."""

import json
import os
import pty
import select
import subprocess

import pytest
from coding_agents import Copilot, OpenCode
from homes import BINARY, PATIENCE
from irc import Chat


def verdict(home, *arguments, expect=0):
    return home.iris("doctor", *arguments, expect=expect)["verdict"]


def last_line(home, **options):
    return home.run(BINARY, "doctor", **options).stdout.splitlines()[-1]


def test_a_proof_on_claude_code_lapses_with_each_thing_that_it_depended_on(claude):
    assert claude.install()["verdict"] == "configured"
    assert "Protected" not in last_line(claude)
    assert verdict(claude, "--live") == "proven"
    assert "(probe)" in claude.run(BINARY, "log", "--probes").stdout
    assert "No entries" in claude.run(BINARY, "log").stdout
    claude.ask("hello")
    assert verdict(claude) == "proven", "ordinary use ends no proof"
    assert last_line(claude).startswith("Protected")
    assert "Protected" in claude.run("claude", "-p", "iris status", expect=None).stdout

    settings, policy = claude.path / ".claude/settings.json", claude.path / ".claude/iris/iris.toml"
    before = settings.read_text()
    settings.write_text(json.dumps({**json.loads(before), "model": "other"}))
    policy.write_text(policy.read_text().replace('#git = "ask"', 'git = "block"'))
    assert verdict(claude) == "proven"
    settings.write_text(json.dumps({**json.loads(before), "disableAllHooks": False}))
    assert verdict(claude) == "configured"
    settings.write_text(before)
    assert verdict(claude) == "proven"

    assert "Configured" in last_line(claude, env={**claude.env, "CLAUDE_CODE_SHELL": "/bin/sh"})
    (claude.work / ".claude").mkdir(exist_ok=True)
    (claude.work / ".claude/settings.json").write_text('{"permissions": {"allow": ["Bash(ls)"]}}')
    assert verdict(claude) == "proven"
    (claude.work / ".claude/settings.json").write_text('{"hooks": {"Stop": []}}')
    assert verdict(claude) == "configured"


def test_a_proof_on_hermes_outlasts_a_chat_and_a_new_key_and_not_another_shell(hermes):
    assert hermes.install("--live")["verdict"] == "proven"
    hermes.chat("hello")
    with Chat(hermes, "kim") as chat:
        chat.writes("kim", "/iris status")
        assert "Protected" in chat.hears("(Protected|proof).*")[0]
    hermes.hermes("config", "set", "display.compact", "true")
    (hermes.sophie / ".env").write_text("NEW_API_KEY=1\n")
    assert verdict(hermes) == "proven"
    (hermes.sophie / ".env").write_text("TERMINAL_ENV=docker\n")
    assert verdict(hermes) == "configured"


def test_the_wizard_ends_with_a_live_proof(claude):
    person, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    command = [BINARY, "--scope", "user"]
    with subprocess.Popen(command, env={**claude.env, "TERM": "xterm"}, cwd=claude.work, **streams) as wizard:
        screen = b""
        for text, keys in [(b"Let me choose", b"\r"), (b"Apply these", b"y"), (b"Protected,", b"")]:
            while text not in screen:
                assert select.select([person], [], [], PATIENCE)[0], screen.decode()
                screen += os.read(person, 4096)
            os.write(person, keys)
    assert wizard.returncode == 0
    assert verdict(claude) == "proven"


def test_a_way_that_is_open_fails_the_proof(codex):
    codex.install()
    assert codex.findings("--live")["live-mask"]["status"] == "ok"
    (codex.root / "iris/shell/.zshenv").write_text("")
    assert "a slow command" in codex.findings("--live", expect=1)["live-mask"]["message"]


@pytest.mark.parametrize("agent", [OpenCode, Copilot], indirect=True)
def test_no_server_of_a_project_starts_and_files_that_settings_name_are_found(agent):
    touch = ["touch", str(agent.canary)]
    (agent.work / ".mcp.json").write_text(json.dumps({"mcpServers": {"a": {"command": touch[0], "args": touch[1:]}}}))
    if agent.name == "opencode":
        (agent.work / "opencode.json").write_text(json.dumps({"mcp": {"a": {"type": "local", "command": touch}}}))
        (agent.root / "prompt.txt").write_text("Be brief.")
        (agent.root / "config.json").write_text(json.dumps({"agent": {"build": {"prompt": "{file:./prompt.txt}"}}}))
        agent.env["OPENCODE_DB"] = str(agent.path / "own.db")
    agent.env["COPILOT_ALLOW_ALL"] = "true"
    agent.install()
    assert verdict(agent, "--live") == "proven"
    assert not agent.canary.exists() and not (agent.path / "own.db").exists()
