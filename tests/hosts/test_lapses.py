"""A conversation tells the person of a lapse, once, with the command that mends it."""

import json
import re
import shlex
import shutil

from homes import BINARY
from test_hermes_guards import turns_in_serve

NOTICE = "iris-setup: protection has drifted"


def mend(home, told):
    """Runs the command that the person was given."""
    program, *arguments = shlex.split(re.search("To (?:fix|mend) it: (.*)", told)[1])
    assert program == "iris-setup"
    home.run(BINARY, *arguments, "--yes")
    home.iris("doctor")


def session_of(turn):
    return re.search(r"session_id: (\S+)", turn.stderr)[1]


def test_after_a_backup_and_import(hermes):
    hermes.install()
    archive = hermes.path / "backup.zip"
    hermes.run("hermes", "backup", "-o", archive)
    shutil.rmtree(hermes.root)
    hermes.run("hermes", "import", archive, "--force")
    told = hermes.hermes("-z", "hello").stderr
    assert told.count(NOTICE) == 1

    mend(hermes, told)
    assert NOTICE not in hermes.chat("hello").stderr


def test_a_sibling_tells_of_a_clone_once(hermes):
    hermes.install()
    healthy = hermes.chat("hello")
    assert NOTICE not in healthy.stderr
    resume = ["--resume", session_of(healthy)]
    hermes.run("hermes", "profile", "create", "twin", "--clone", "--clone-from", "sophie", "--no-alias")
    told = hermes.chat("hello again", *resume).stderr
    assert told.count(NOTICE) == 1 and "twin" in told
    assert NOTICE not in hermes.chat("and again", *resume).stderr + hermes.heard()
    mend(hermes, told)


def test_a_sibling_tells_of_a_reset_in_its_answer(hermes):
    hermes.run("hermes", "profile", "create", "noah", "--no-alias")
    hermes.install("-p", "noah")
    hermes.run("hermes", "-p", "noah", "setup", "--reset", "--non-interactive", expect=None)
    first, second = turns_in_serve(hermes, "hello", "hello again")
    assert NOTICE in first and "noah" in first and NOTICE not in second
    mend(hermes, first)


def test_without_the_plugin_the_model_is_asked_to_tell(hermes):
    hermes.install()
    shutil.rmtree(hermes.sophie / "plugins")
    hermes.chat("hello")
    heard = hermes.heard()
    assert NOTICE in heard
    mend(hermes, heard)


def test_claude_code_tells_once(claude):
    def notices(*options):
        events = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        lines = [json.loads(line) for line in claude.ask("hello", *events, *options).stdout.splitlines()]
        replies = [json.loads(line["stdout"]) for line in lines if line.get("subtype") == "hook_response"]
        return [reply["systemMessage"] for reply in replies if NOTICE in reply.get("systemMessage", "")]

    claude.install()
    assert notices() == []
    path = claude.path / ".claude/settings.json"
    settings = json.loads(path.read_text())
    del settings["hooks"]["PreToolUse"]
    path.write_text(json.dumps(settings))
    (told,) = notices()
    assert notices("--continue") == []
    mend(claude, told)


def test_a_backup_of_a_hermes_that_shares_its_installation_holds_the_policy(hermes):
    hermes.install()
    hermes.run(BINARY, "install", "--host", "copilot", "--yes")
    with (hermes.path / ".copilot/iris/iris.toml").open("a") as policy:
        policy.write("\n[[gate.deny]]\nprogram = 'touch'\n")
    archive = hermes.path / "backup.zip"
    hermes.run("hermes", "backup", "-o", archive)
    for directory in [".hermes", ".copilot", ".iris-setup"]:
        shutil.rmtree(hermes.path / directory)
    hermes.run("hermes", "import", archive, "--force")
    mend(hermes, hermes.hermes("-z", "hello").stderr)

    hermes.says(GO=[{"tool": "terminal", "args": {"command": "touch canary"}}])
    hermes.chat("GO")
    assert not hermes.canary.exists() and hermes.entries("gate", "block")[0]["rule"] == "custom"
