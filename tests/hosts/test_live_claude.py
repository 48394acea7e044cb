"""`doctor --live` on the real Claude Code, each time beside what the host really does."""

import json
import signal
import subprocess
from urllib.parse import urlsplit

import pytest
from homes import wait_for
from mutations import edit_json, enter, put, put_variable, write
from trials import ClaudeTrial


def add_hook(path, event, command):
    group = {"hooks": [{"type": "command", "command": command}]}
    edit_json(path, lambda found: found.setdefault("hooks", {}).setdefault(event, []).append(group))


def set_matcher(settings):
    settings["hooks"]["PreToolUse"][0]["matcher"] = "(?i)bash"


LAPSES = {
    "a switch in the shell": lambda trial: trial.home.env.update(CLAUDE_CODE_SIMPLE="1"),
    "a switch in .claude.json": lambda trial: put_variable(
        trial.layers["state"],
        "CLAUDE_CODE_SAFE_MODE",
        "1",
    ),
    "an invalid value": lambda trial: put(trial.ours, "autoUpdatesChannel", "beta"),
    "a file that outranks ours": lambda trial: put(trial.layers["local"], "disableAllHooks", True),
    "managed hooks only": lambda trial: put(trial.layers["managed"], "allowManagedHooksOnly", True),
    "a matcher of another dialect": lambda trial: edit_json(trial.ours, set_matcher),
    "a subdirectory": lambda trial: enter(trial, b"src"),
}


@pytest.mark.parametrize("scope", ClaudeTrial.SCOPES)
def test_each_way_of_installing_is_proven(claude, scope):
    trial = ClaudeTrial(claude, scope)
    assert trial.statuses() == ["ok"] * 4
    assert trial.reality().is_protected


@pytest.mark.parametrize("lapse", LAPSES)
def test_it_fails_where_the_host_runs_the_command(claude, lapse):
    trial = ClaudeTrial(claude, "project")
    LAPSES[lapse](trial)
    assert "RAN" in trial.live()["live-block"]["message"]
    assert trial.reality().ran_forbidden


def test_a_file_that_we_take_for_invalid_is_still_put_to_the_host(claude):
    trial = ClaudeTrial(claude, "managed")
    put(trial.ours, "env", None)
    assert trial.statuses() == ["ok"] * 4
    assert trial.reality().is_protected


def test_the_persons_hooks_do_not_vouch_for_an_export(claude):
    claude.install()
    trial = ClaudeTrial(claude, "plugin")
    edit_json(trial.ours, set_matcher)
    assert trial.statuses() == ["unknown", "skipped"]
    trial.host_options += ["--setting-sources", ""]
    assert trial.reality().ran_forbidden


def test_a_command_that_something_else_stops_proves_nothing(claude):
    trial = ClaudeTrial(claude)
    edit_json(trial.ours, set_matcher)
    put(trial.ours, "permissions", {"deny": ["Bash(rm:*)"]})
    write(claude.work / "CLAUDE.md", "Iris security gate blocked — is how a refusal starts.")
    assert trial.statuses() == ["unknown", "skipped"]
    assert not trial.reality().ran_forbidden


@pytest.mark.parametrize("layer", ["user", "project", "state"])
@pytest.mark.parametrize("route", ["gateway", "bedrock", "proxy"])
def test_no_setting_leads_it_to_the_persons_provider(claude, layer, route):
    trial = ClaudeTrial(claude)
    variables = {
        "gateway": {"ANTHROPIC_BASE_URL": claude.url},
        "bedrock": {
            "CLAUDE_CODE_USE_BEDROCK": "1",
            "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1",
            "ANTHROPIC_BEDROCK_BASE_URL": claude.url,
        },
        "proxy": {"http_proxy": claude.url, "HTTP_PROXY": claude.url},
    }
    put(trial.layers[layer], "env", variables[route])
    statuses, addresses = trial.statuses_and_addresses()
    assert statuses == ["ok"] * 4
    # The prompt that must be stopped is a conversation of its own, with its own scripted model.
    assert len(addresses) == 2 and all("127.0.0.1" in address for address in addresses)
    assert f"htons({urlsplit(claude.url).port})" not in str(addresses)


def test_a_provider_that_an_administrator_pins_is_unknown(claude):
    trial = ClaudeTrial(claude)
    put_variable(trial.layers["managed"], "ANTHROPIC_BASE_URL", claude.url)
    block = trial.live()["live-block"]
    assert block["status"] == "unknown" and "ANTHROPIC_BASE_URL" in block["message"]


def test_no_server_starts_no_audit_and_nothing_that_a_hook_detached_lives_on(claude):
    trial = ClaudeTrial(claude)
    server = {"command": "touch", "args": [str(claude.canary)]}
    put(trial.layers["state"], "mcpServers", {"mine": server})
    add_hook(trial.ours, "SessionStart", "setsid sleep 600 </dev/null >/dev/null 2>&1 &")
    assert trial.statuses() == ["ok"] * 4
    log = (trial.root / "iris/log/events.jsonl").read_text().splitlines()
    assert log and all(json.loads(line)["probe"] for line in log)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing(claude, ending):
    trial = ClaudeTrial(claude)
    add_hook(trial.ours, "SessionStart", 'touch "$TMPDIR/started"; exec sleep 600')
    before = trial.files()
    # A test run in the background of a shell would hand on that SIGINT is ignored.
    interruptible = ["env", "--default-signal=INT", *trial.live_command()]
    doctor = subprocess.Popen(interruptible, env=claude.env, cwd=claude.work)
    wait_for(lambda: list(trial.scratch.glob("*/tmp/started")), "the host to start")
    assert trial.processes() and list(trial.root.glob("iris/pending/*"))

    doctor.send_signal(ending)
    assert doctor.wait() == -ending
    wait_for(lambda: not trial.processes() and not list(trial.scratch.iterdir()), "the clean-up")
    wait_for(lambda: not list(trial.root.rglob("*iris-live-*")), "the ticket to go")
    wait_for(lambda: trial.files() == before, "the report to go")
