"""Delegate, audit, and hand the report back, on the real Hermes."""

import json

from homes import BLOCKED, newest_hermes, strings, wait_for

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
    goal = "(not known)" if hermes.version == "0.13.0" else "CHILD tidy the notes"
    for fact in [f"Goal: {goal}", "echo evidence-17", "BLOCKED (broad-delete)", "all tidy", "**Isolation.**"]:
        assert fact in prompt
    assert f"{BLOCKED} — read-only" in prompt.replace("\\u2014", "—") and not hermes.canary.exists()
    assert "pending written" in (hermes.root / "iris/log/events.jsonl").read_text()

    hermes.heard()
    hermes.chat("another conversation")
    assert "FINDING-42" not in hermes.heard()
    hermes.chat("anything new?", "--resume", session)
    heard = hermes.heard()
    assert LEAD_IN in heard and "FINDING-42" in heard and "The gate blocked a call" in heard
    assert [report["state"] for report in hermes.iris("reports")["reports"]] == ["closed", "closed"]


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
    assert [entry["outcome"] for entry in hermes.entries("audit")] == ["started", "silent"]
    assert hermes.iris("reports")["reports"] == []


def test_the_daily_audit_is_one_job_that_runs_and_goes(hermes):
    def jobs():
        return json.loads((hermes.auditor / "cron/jobs.json").read_text())["jobs"]

    hermes.install("--daily-audit")
    assert hermes.install("--daily-audit")["changed"] is False
    assert [job["name"] for job in jobs()] == ["iris-daily-audit"]
    assert hermes.findings()["daily"]["status"] == "ok"

    hermes.script.write_text(
        json.dumps([{"when": "", "steps": [{"tool": "terminal", "args": {"command": "touch canary"}}]}])
    )
    hermes.run("hermes", "-p", "iris", "cron", "run", jobs()[0]["id"])
    hermes.run("hermes", "-p", "iris", "cron", "tick")
    assert "daily security audit" in hermes.heard()
    if hermes.version == "0.19.0":  # 0.13 gives the gate no session by which to know the job
        assert not hermes.canary.exists() and hermes.entries("gate", "block")[0]["rule"] == "read-only"

    hermes.iris("uninstall", "--yes")
    assert jobs() == []


@newest_hermes
def test_a_bad_schedule_is_refused_and_rolled_back(hermes):
    before = (hermes.sophie / "config.yaml").read_bytes()
    hermes.iris("install", "-p", "sophie", "--yes", "--daily-audit", "whenever", expect=1)
    assert (hermes.sophie / "config.yaml").read_bytes() == before and not (hermes.root / "iris").exists()
