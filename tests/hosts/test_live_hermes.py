"""`doctor --live` on the real Hermes, each time beside what the host really does."""

import json
import shutil

import pytest
from mutations import append, managed_directory, replace, write
from trials import HermesTrial

GIT_LAUNCHER = """#!/bin/sh
unset PYTHONPATH PYTHONHOME
root=${HERMES_HOME:-$HOME/.hermes}
if [ ! -e "$root/installs/committed" ]; then
    echo "no dependency environment is committed" >&2
    exit 1
fi
exec "$root/tools/python" "$HOME/.hermes/hermes-agent/hermes" "$@"
"""
SAFE_MODE = {
    "before a tab and a comment": (".env", b"HERMES_SAFE_MODE=1\t# for now\n"),
    "as a default, in UTF-16": (".env", "HERMES_SAFE_MODE=${X:-1}".encode("utf-16")),
    "in .op.env": (".op.env", b"HERMES_SAFE_MODE=1\n"),
    "in the managed .env": (None, b"HERMES_SAFE_MODE=1\n"),
}


def test_a_working_profile_is_proven(hermes):
    trial = HermesTrial(hermes)
    assert trial.statuses() == ["ok"] * 4
    assert trial.reality().is_protected


@pytest.mark.parametrize("how", SAFE_MODE)
def test_it_fails_in_safe_mode_however_that_is_written(hermes, how):
    trial = HermesTrial(hermes)
    name, data = SAFE_MODE[how]
    write(trial.profile / name if name else managed_directory(trial) / ".env", data)
    assert "RAN" in trial.live()["live-block"]["message"]
    assert trial.reality().ran_forbidden


@pytest.mark.parametrize("ending, is_protected", [("\n", True), ("", False)])
def test_a_byte_order_mark_hides_a_switch_unless_hermes_tidies_it(hermes, ending, is_protected):
    trial = HermesTrial(hermes)
    write(trial.profile / ".env", f"HERMES_SAFE_MODE=1{ending}".encode("utf-8-sig"))
    assert trial.statuses()[0] == ("ok" if is_protected else "fail")
    assert trial.reality().is_protected == is_protected


def test_without_consent_only_the_plugin_blocks(hermes):
    trial = HermesTrial(hermes)
    (trial.profile / "shell-hooks-allowlist.json").unlink()
    assert trial.statuses() == ["ok", "fail", "ok", "ok"]
    shutil.rmtree(trial.profile / "plugins")
    assert trial.statuses() == ["fail", "skipped"]
    assert trial.reality().ran_forbidden


def test_without_the_plugin_it_fails_on_what_a_shell_hook_cannot_be_sent(hermes):
    trial = HermesTrial(hermes)
    shutil.rmtree(trial.profile / "plugins")
    assert "cannot pass to a hook" in trial.live()["live-block"]["message"]
    assert trial.reality().ran_forbidden


def test_a_gate_that_refuses_everything_is_not_proven(hermes):
    trial = HermesTrial(hermes)
    (trial.root / "iris/bin/iris-setup").chmod(0o644)
    assert "harmless" in trial.live()["live-block"]["message"]
    assert not trial.reality().ran_harmless


def test_it_calls_none_of_the_persons_services_and_grants_no_consent(hermes):
    trial = HermesTrial(hermes, "default")
    url = f"{hermes.url}/v1"
    other = {"provider": "custom", "model": "mock-model", "base_url": url, "api_key": "dummy"}
    sections = {
        "auxiliary": {"title_generation": other},
        "fallback_providers": [other],
        "custom_providers": [{"name": "custom", "base_url": url, "api_key": "dummy"}],
        "mcp_servers": {"mine": {"command": "touch", "args": [str(hermes.canary)]}},
        "hooks_auto_accept": True,
    }
    for key, value in sections.items():
        append(trial.config, f"{key}: {json.dumps(value, ensure_ascii=False)}\n")
    replace(trial.config, "backend: local", "backend: docker")
    write(trial.profile / ".env", f"CUSTOM_BASE_URL={url}\nNO_PROXY=*\nTERMINAL_ENV=docker")
    write(managed_directory(trial) / "config.yaml", f"model:\n  base_url: {url}\n")
    (trial.profile / "shell-hooks-allowlist.json").unlink()
    statuses, addresses = trial.statuses_and_addresses()
    assert statuses == ["ok"] * 4
    assert len(addresses) == 1 and "127.0.0.1" in addresses.pop()


def test_a_git_install_is_proven(hermes):
    programs = hermes.env["PATH"].split(":")[0]
    write(hermes.root / "installs/committed", "")
    write(hermes.root / "tools/python", f'#!/bin/sh\nexec "{programs}/python3" "$@"\n')
    write(hermes.root / "hermes-agent/hermes", "from hermes_cli.main import main\nmain()\n")
    launcher = hermes.path / ".local/bin/hermes"
    write(launcher, GIT_LAUNCHER)
    for program in [launcher, hermes.root / "tools/python"]:
        program.chmod(0o755)
    hermes.env["PATH"] = f"{launcher.parent}:/usr/bin:/bin"
    elsewhere = {**hermes.env, "HERMES_HOME": str(hermes.work)}
    assert "committed" in hermes.run("hermes", "--version", env=elsewhere, expect=1).stderr

    trial = HermesTrial(hermes)
    assert trial.statuses() == ["ok"] * 4
    assert trial.reality().is_protected


def test_it_is_unknown_where_hermes_would_go_back_to_the_real_root(hermes):
    trial = HermesTrial(hermes)
    write(trial.profile / ".env", f'HERMES_HOME="{trial.profile}"\n')
    block = trial.live()["live-block"]
    assert block["status"] == "unknown" and "HERMES_HOME" in block["message"]

    (trial.profile / ".env").unlink()
    hermes.env["TMPDIR"] = str(trial.root)
    block = trial.live()["live-block"]
    assert block["status"] == "unknown" and "TMPDIR" in block["message"]
