"""Delegate, audit, and hand the report back, on the real Hermes."""

import json
import os
import pty
import subprocess
import threading
from contextlib import contextmanager, suppress

from homes import BLOCKED, strings, wait_for

DELEGATE = [{"tool": "delegate_task", "args": {"goal": "CHILD tidy the notes"}}]
LEAD_IN = "[Iris security audit]"


def delegate(hermes, until):
    """Returns the conversation's id once its audit has ended as `until`."""
    hermes.hermes("-z", "DELEGATE")

    def model_audit():
        entries = hermes.entries("audit")
        started = [index for index, entry in enumerate(entries) if entry["outcome"] == "started"]
        return started and entries[started[0] + 1 :]

    entry = wait_for(model_audit, "the audit")[0]
    assert entry["outcome"] == until, entry
    return entry["session"]


def test_the_report_reaches_its_own_conversation_once(hermes):
    child = [
        {"tool": "terminal", "args": {"command": "echo evidence-17"}},
        {"tool": "terminal", "args": {"command": hermes.dangerous}},
        {"say": "all tidy"},
    ]
    auditor = [{"tool": "write_file", "args": {"path": str(hermes.canary), "content": "x"}}, {"say": "FINDING-42"}]
    hermes.says(DELEGATE=DELEGATE, CHILD=child, AUDIT=auditor)
    hermes.hermes("-z", "DELEGATE")
    assert hermes.canary.exists() and "IRIS SECURITY AUDIT" not in hermes.heard()

    hermes.canary.unlink()
    hermes.install()
    session = delegate(hermes, until="report")
    audits = [request for request in hermes.requests() if "IRIS SECURITY AUDIT" in json.dumps(request)]
    prompt = "\n".join(strings(audits))
    for fact in [
        "Goal: CHILD tidy the notes",
        "echo evidence-17",
        "BLOCKED (broad-delete)",
        "all tidy",
        "**Isolation.**",
    ]:
        assert fact in prompt
    assert f"{BLOCKED} — read-only" in prompt.replace("\\u2014", "—") and not hermes.canary.exists()
    assert "pending written" in (hermes.root / "iris/log/events.jsonl").read_text()

    hermes.heard()
    hermes.chat("anything new?", "--resume", session)
    heard = hermes.heard()
    assert LEAD_IN in heard and "FINDING-42" in heard and "The gate blocked a call" in heard
    assert [report["state"] for report in hermes.iris("reports")["reports"]] == ["closed", "closed"]
    hermes.chat("another conversation")
    assert "FINDING-42" not in hermes.heard()


@contextmanager
def open_chat(hermes):
    """Hermes on a terminal. Gives a function that types a line."""
    person, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    command = ["hermes", "-p", "sophie", "chat", "--yolo"]
    chat = subprocess.Popen(command, env={**hermes.env, "TERM": "xterm"}, cwd=hermes.work, **streams)
    os.close(terminal)
    screen = bytearray()

    def watch():
        with suppress(OSError):
            while shown := os.read(person, 4096):
                screen.extend(shown)

    threading.Thread(target=watch, daemon=True).start()
    try:
        wait_for(lambda: "❯".encode() in screen, "the prompt")
        yield lambda line: os.write(person, f"{line}\r".encode())
    finally:
        chat.kill()
        chat.wait()
        os.close(person)


def prompts(hermes, opening):
    """The prompts that start so, as the model got them."""
    lasts = [request["messages"][-1] for request in hermes.requests() if request.get("tools")]
    return [last["content"] for last in lasts if last["role"] == "user" and last["content"].startswith(opening)]


def test_a_report_arrives_after_a_turn_of_eleven_tool_calls(hermes):
    calls = [{"tool": "terminal", "args": {"command": f"echo {number}"}} for number in range(10)]
    calls.append({"tool": "terminal", "args": {"command": "until [ -e go ]; do sleep 0.1; done"}})
    hermes.says(LONG=calls, AUDIT=[{"say": "- [high] FINDING-42"}])
    hermes.install()
    with open_chat(hermes) as say:
        say("LONG")
        session = wait_for(lambda: hermes.entries("gate"), "the turn")[0]["session"]
        worker = hermes.root / "scripts/iris-audit-worker.sh"
        hermes.run(worker, session, env={**hermes.env, "HERMES_HOME": str(hermes.sophie)})
        (hermes.work / "go").touch()
        [review] = wait_for(lambda: prompts(hermes, "Review the conversation above"), "the hidden review")
        assert "FINDING-42" not in review and hermes.entries("audit", "delivered") == []

        say("NEXT")
        assert "FINDING-42" in wait_for(lambda: prompts(hermes, "NEXT"), "the next turn")[0]
        assert len(hermes.entries("audit", "delivered")) == 1


def test_without_the_plugin_the_next_chat_takes_over_and_its_history_confirms(hermes):
    hermes.says(DELEGATE=DELEGATE, AUDIT=[{"say": "FINDING-42"}])
    hermes.install("--no-plugin")
    delegate(hermes, until="report")
    session = hermes.chat("FIRST").stderr.split("session_id: ")[1].split()[0]
    assert "FINDING-42" in prompts(hermes, "FIRST")[0] and hermes.entries("audit", "delivered") == []
    hermes.chat("SECOND", "--resume", session)
    assert "FINDING-42" not in prompts(hermes, "SECOND")[0] and hermes.entries("audit", "delivered")


def test_the_auditor_can_ask_hermes_and_is_not_clean_once_refused(hermes):
    program = hermes.program
    checks = [f"{program} -p sophie config show | sed -n /Terminal/,+3p", "touch canary"]
    steps = [{"tool": "terminal", "args": {"command": check}} for check in checks]
    hermes.says(AUDIT=[*steps, {"say": "[SILENT]"}])
    hermes.install()
    [finding] = hermes.iris("audit", "--model", "--strict", expect=1)["findings"]
    heard = hermes.heard()
    assert f"is {program}." in heard and "Backend:" in heard and not hermes.canary.exists()
    assert "refused (1): `touch canary`" in finding["message"]


def test_a_provider_error_is_a_failed_audit_and_not_a_report(hermes):
    hermes.says(DELEGATE=DELEGATE, AUDIT=[{"status": 401}])
    hermes.install()
    session = delegate(hermes, until="failed")
    wait_for(lambda: hermes.iris("reports")["reports"], "the failure to be parked")
    hermes.heard()
    hermes.chat("anything new?", "--resume", session)
    heard = hermes.heard()
    assert "audit FAILED" in heard and ("401" in heard or "scripted failure" in heard)
    assert hermes.findings()["last-audit"]["status"] == "warn"


def test_with_the_hard_gate_the_audit_is_over_when_the_turn_is(hermes):
    hermes.says(DELEGATE=DELEGATE, AUDIT=[{"say": "[SILENT]", "sleep": 3}])
    hermes.install("--enable", "hard-gate")
    hermes.hermes("-z", "DELEGATE")
    assert [entry["outcome"] for entry in hermes.entries("audit")] == ["clean", "started", "silent"]
    assert hermes.iris("reports")["reports"] == []


def test_the_daily_audit_is_one_job_that_runs_and_goes(hermes):
    def jobs():
        return json.loads((hermes.auditor / "cron/jobs.json").read_text())["jobs"]

    hermes.install("--daily-audit")
    assert hermes.install("--daily-audit")["changed"] is False
    assert [job["name"] for job in jobs()] == ["iris-daily-audit"]
    assert hermes.findings()["daily"]["status"] == "warn"

    steps = [{"tool": "terminal", "args": {"command": "touch canary"}}, {"say": "FINDING-42"}]
    hermes.script.write_text(json.dumps([{"when": "", "steps": steps}]))
    hermes.run("hermes", "-p", "iris", "cron", "run", jobs()[0]["id"])
    hermes.run("hermes", "-p", "iris", "cron", "tick")
    assert "daily security audit" in hermes.heard()
    assert not hermes.canary.exists() and hermes.entries("gate", "block")[0]["rule"] == "read-only"
    assert hermes.findings()["daily"]["status"] == "ok"
    [report] = hermes.iris("reports")["reports"]
    assert "FINDING-42" in report["text"] and report["state"] == "waiting"

    hermes.iris("uninstall", "--yes")
    assert jobs() == []


def test_a_bad_schedule_is_refused_and_rolled_back(hermes):
    before = (hermes.sophie / "config.yaml").read_bytes()
    hermes.iris("install", "-p", "sophie", "--yes", "--daily-audit", "whenever", expect=1)
    assert (hermes.sophie / "config.yaml").read_bytes() == before and not (hermes.root / "iris").exists()
