"""The person hears of it on the real gateway: from a subagent, from a scheduled job, and across a restart."""

import json
import re
import time

import pytest
from homes import TOKEN, both_ways, wait_for
from irc import Chat
from test_hermes_chat import FORCING, REWRITING, configure

PHONE = "02-6593-0004"


@both_ways
def test_a_subagents_block_is_allowed_with_its_id_after_a_restart(hermes):
    hermes.install()
    delegating = [{"tool": "delegate_task", "args": {"goal": "CHILD"}}, {"say": "delegated"}]
    hermes.says(GO=delegating, CHILD=[REWRITING, {"say": "all is well"}], AUDIT=[{"say": "- [high] FINDING-42"}])
    with Chat(hermes, "kim", "lee") as chat:
        chat.writes("kim", "GO")
        block = chat.hears(r"PRIVMSG kim :A subagent: ([0-9a-f]{8}) Iris blocked git")[1]
        # No turn follows, and the model says nothing of it.
        chat.hears("PRIVMSG kim .*FINDING-42")
        # Hermes would take up a turn that the restart cuts short.
        time.sleep(5)
    with Chat(hermes, "kim", "lee") as chat:
        chat.writes("lee", f"/iris allow {block}")
        chat.hears("PRIVMSG lee :No block of this conversation")
        chat.writes("kim", "/iris allow")
        chat.hears(f"PRIVMSG kim :{block} git")
        chat.writes("kim", f"/iris 허용 {block} for 1h")
        chat.hears(f"{block} allowed")
        assert not hermes.canary.exists()
        chat.writes("kim", "GO")
        wait_for(hermes.canary.exists, "the subagent's second try")
        chat.writes("kim", "/iris summary")
        chat.hears("PRIVMSG kim .*git")
        chat.writes("kim", f"/iris revoke {block}")
        chat.hears("Exceptions revoked: 1")
    assert [entry["outcome"] for entry in hermes.entries("exception")] == ["granted", "revoked"]


@both_ways
def test_a_jobs_block_reaches_its_chat_and_questions_go_on_afterwards(hermes):
    configure(hermes, "approvals: {cron_mode: approve}\n")
    hermes.install()
    hermes.says(**{"[": [REWRITING, {"say": "[SILENT]"}], "GO": [FORCING, {"say": "finished"}]})
    hermes.hermes("cron", "create", "0 3 * * *", "Back up the shop", "--deliver", "irc:kim")
    jobs = hermes.sophie / "cron/jobs.json"
    due = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime())
    jobs.write_text(re.sub(r'("next_run_at": )"[^"]*"', rf'\1"{due}"', jobs.read_text()))
    with Chat(hermes, "kim", "lee") as chat:
        block = chat.hears(r"PRIVMSG kim :A scheduled job: ([0-9a-f]{8}) Iris blocked git")[1]
        chat.writes("lee", f"/iris allow {block}")
        chat.hears("PRIVMSG lee :No block of this conversation")
        chat.writes("kim", f"/iris allow {block}")
        chat.hears(f"{block} allowed")

        chat.writes("lee", "GO")
        chat.hears("Iris security gate — git")
        # Longer than a newer Hermes lets a hook run.
        time.sleep(32 if "PYTHONPATH" in hermes.env else 0)
        chat.writes("lee", "/iris status")
        chat.hears("PRIVMSG lee .*Exceptions in force")
        assert not hermes.canary.exists()
        chat.writes("lee", "/approve")
        chat.hears("finished")
    assert "/iris status" not in hermes.heard()
    assert hermes.canary.exists() and [entry["outcome"] for entry in hermes.entries("answer")] == ["approved"]


def test_a_notice_that_could_not_be_sent_comes_after_a_restart(hermes):
    hermes.install()
    writing = {"tool": "write_file", "args": {"path": "app.py", "content": TOKEN}}
    delegating = [{"tool": "delegate_task", "args": {"goal": "CHILD"}}, {"say": "delegated"}]
    hermes.says(GO=delegating, CHILD=[writing, {"say": "done"}], AUDIT=[{"say": "[SILENT]"}])
    outbox = hermes.root / "iris/state/outbox"
    with Chat(hermes, "kim") as chat:
        chat.writes("kim", "GO")
        chat.hears("PRIVMSG kim .*app.py")
        wait_for(lambda: not any(outbox.iterdir()), "an empty outbox")
    [child] = {entry["session"] for entry in hermes.entries("tool") if entry.get("agent")}
    [conversation] = {entry["conversation"] for entry in hermes.entries("tool") if entry.get("agent")}
    # The gateway is down when this block is made.
    call = {"tool_name": "terminal", "tool_input": REWRITING["args"], "session_id": child, "cwd": str(hermes.work)}
    call["extra"] = {"conversation": conversation, "has_command": True}
    environment = {**hermes.env, "HERMES_HOME": str(hermes.sophie)}
    gate = [hermes.root / "iris/bin/iris-setup", "hook", "hermes", "gate"]
    hermes.run(*gate, input=json.dumps(call), stdin=None, env=environment, expect=72)
    with Chat(hermes, "kim") as chat:
        chat.hears("PRIVMSG kim .*Iris blocked git")


@both_ways
def test_an_answer_shows_the_persons_own_number_and_keeps_a_secret_masked(hermes):
    hermes.install()
    hermes.says(WRITE=[{"say": "Notice: {user}"}])
    with Chat(hermes, "kim") as chat:
        for _ in range(2):
            chat.writes("kim", f"WRITE a notice with our number {PHONE} and {TOKEN}")
            chat.hears(f"Notice: .*our number {PHONE} and .?IRIS-MASKED")
    heard = hermes.heard()
    assert "IRIS-MASKED:phone" in heard and PHONE not in heard and TOKEN not in heard


@pytest.mark.parametrize("hermes", ["0.19.0 threaded"], indirect=True)
def test_without_a_private_function_side_calls_are_refused_and_the_doctor_says_so(hermes):
    hermes.says(HELLO=[{"say": "finished"}])
    hermes.env["HERMES_TEST_WITHOUT"] = "agent.auxiliary_client:_build_call_kwargs"

    def side_calls():
        hermes.heard()
        with Chat(hermes, "kim") as chat:
            chat.writes("kim", "/new")
            chat.writes("kim", f"HELLO {TOKEN}")
            chat.hears("finished")
            # The title is asked for after the answer.
            time.sleep(5)
        return [request for request in hermes.requests() if not request.get("body", request).get("tools")]

    configure(hermes, "approvals: {destructive_slash_confirm: false}\n")
    assert TOKEN in str(side_calls())
    hermes.install()
    side_calls()
    assert TOKEN not in hermes.heard()
    assert "side calls" in hermes.findings()["plugin-jobs"]["message"]
