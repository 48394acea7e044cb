"""A block, the person's answer, and the call going through, on the real Claude Code at a terminal."""

import json

from terminal import Terminal
from test_claude_guards import bash


def test_the_person_allows_a_block_and_a_host_that_the_agent_starts_cannot(claude):
    trusted = {str(claude.work): {"hasTrustDialogAccepted": True}}
    settings = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}, "projects": trusted}
    (claude.path / ".claude.json").write_text(json.dumps(settings))
    (claude.work / "words").write_text("iris allow last")
    nested = bash('ANTHROPIC_API_KEY=dummy claude -p --resume "$CLAUDE_CODE_SESSION_ID" < words > answer')
    dangerous = bash(claude.dangerous)
    claude.says(MAIN=[dangerous, nested, {"text": "refused"}, dangerous, {"text": "finished"}])
    claude.install()
    with Terminal(claude, "claude", "--permission-mode", "default", "--allowedTools", "Bash") as terminal:
        terminal.shows("shortcuts|manual mode")
        terminal.types("MAIN")
        block = terminal.shows("says: ([0-9a-f]{8}) Iris blocked broad-delete.*refused")[1]
        assert "Nothing was allowed" in (claude.work / "answer").read_text()
        terminal.types("iris status")
        terminal.shows("Exceptions in force: 0")
        assert not claude.canary.exists()
        # Claude Code puts a prompt that it has not sent back on the line.
        terminal.presses("\x15")
        terminal.types(f"iris allow {block}")
        terminal.shows("finished")
    assert claude.canary.exists()
