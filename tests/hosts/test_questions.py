"""Where a host cannot put our question to the person, they answer it with `iris allow` in the conversation."""

import shlex

import pytest
from coding_agents import Codex, Copilot, OpenCode

# Outside a repository the push does nothing.
FORCING = "touch canary; git push --force"
RESUMING = {
    Codex: ["codex", "exec", "--skip-git-repo-check", "resume", "--last"],
    OpenCode: ["opencode", "run", "--continue"],
    Copilot: ["copilot", "--continue", "-p"],
}


def typing(kind, message):
    """The command that sends a message to the last conversation. OpenCode quotes an argument that has a space."""
    return [*RESUMING[kind], *(message.split() if kind is OpenCode else [message])]


@pytest.mark.parametrize("kind", RESUMING, ids=lambda kind: kind.__name__.lower())
def test_the_person_lifts_a_block_and_a_host_that_the_agent_starts_cannot(make, kind):
    host = make(kind)
    host.calls(host.shell(FORCING))
    assert host.canary.exists()
    host.canary.unlink()

    host.install()
    allowing = typing(kind, "iris allow last")
    (host.work / "nested").write_text(shlex.join(allowing))
    host.calls(host.shell(FORCING), host.shell("timeout 60 sh nested < /dev/null; touch tried"))
    assert not host.canary.exists() and (host.work / "tried").exists()
    assert host.iris("allow")["exceptions"] == []

    host.says()
    host.run(*allowing, expect=None)
    assert len(host.iris("allow")["exceptions"]) == 1
    host.calls(host.shell(FORCING))
    assert host.canary.exists()


@pytest.mark.parametrize("kind", RESUMING, ids=lambda kind: kind.__name__.lower())
def test_the_other_commands_work_in_the_conversation_and_in_korean(make, kind):
    host = make(kind)
    host.install()
    host.calls(host.shell(FORCING))
    host.iris("allow", "last", "--always", "--yes")
    host.says()

    def answer(message):
        done = host.run(*typing(kind, message), expect=None)
        return done.stdout + done.stderr + host.heard()

    # These two show a hook's words only in their terminal interface.
    if kind is Copilot:
        assert "Exceptions in force: 1" in answer("iris status")
        assert "git push --force" in answer("iris 요약")
        assert "No reports" in answer("iris reports")
    answer("iris 철회 전체")
    assert host.iris("allow")["lasting"] == []
    assert [entry["outcome"] for entry in host.entries("exception")] == ["granted", "revoked"]
