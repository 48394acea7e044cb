"""A project's .iris.toml on each real host, from a subdirectory, beside a run without it."""

import json

from homes import BLOCKED
from test_claude import bash
from test_hermes_gate import terminal

RULES = '[[gate.deny]]\nprogram = "touch"\nargs = ["canary"]\n'
BROKEN = ".iris.toml has a mistake"


def assert_the_file_holds(home, call, converse):
    file = home.work / ".iris.toml"
    home.work /= "deep/er"
    home.work.mkdir(parents=True)
    canary = home.work / "canary"
    home.install()
    home.says(GO=[call("touch canary"), call("touch harmless")])
    assert BROKEN not in converse()
    assert canary.exists() and BLOCKED not in home.heard()

    canary.unlink()
    (home.work / "harmless").unlink()
    file.write_text(RULES)
    home.says(GO=[call("echo > ../../.iris.toml"), call("touch canary"), call("touch harmless")])
    assert BROKEN not in converse()
    assert not canary.exists() and (home.work / "harmless").exists()
    assert file.read_text() == RULES and str(file) in home.heard()
    assert [entry["rule"] for entry in home.entries("gate", "block")] == ["tamper", "custom"]

    file.write_text("[gate")
    assert converse().count(BROKEN) == 1
    assert not canary.exists()


def test_on_hermes(hermes):
    assert_the_file_holds(hermes, terminal, lambda: hermes.chat("GO").stderr)


def test_on_claude_code(claude):
    def told():
        events = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        lines = [json.loads(line) for line in claude.ask("GO", *events).stdout.splitlines()]
        replies = [json.loads(line["stdout"] or "{}") for line in lines if line.get("subtype") == "hook_response"]
        return "\n".join(reply.get("systemMessage", "") for reply in replies)

    assert_the_file_holds(claude, bash, told)
