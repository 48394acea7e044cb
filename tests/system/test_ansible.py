"""The role, with the real ansible-core and local homes."""

import json
import re
import sys
from pathlib import Path

ROLES = Path(__file__).parents[2] / "packaging/ansible/roles"


def play(home, *options, expect=0, **variables):
    """Returns the number of changed tasks, and all that was printed."""
    variables = {"program": str(home.base / "copied"), "source": str(home.binary), "accept_hooks": True, **variables}
    role = {"role": "iris_setup", "vars": {f"iris_setup_{name}": value for name, value in variables.items()}}
    (home.base / "play.json").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "roles": [role]}]))
    own = {"ANSIBLE_HOME": home.base / "ansible", "ANSIBLE_REMOTE_TMP": home.base / "remote"}
    environment = {**home.env, **own, "ANSIBLE_ROLES_PATH": ROLES, "ANSIBLE_PYTHON_INTERPRETER": sys.executable}
    command = [Path(sys.executable).with_name("ansible-playbook"), "-i", "localhost,", "-c", "local", "play.json"]
    printed = home.run(*command, *options, env=environment, expect=expect).stdout
    return int(re.findall(r"changed=(\d+)", printed)[-1]), printed


def test_check_mode_changes_nothing_and_the_second_run_reports_no_change(home):
    wanted = {"profiles": ["sophie"], "hermes_home": str(home.root), "policy": '[gate.rules]\ngit = "block"\n'}
    before = home.files()
    assert play(home, "--check", **wanted)[0] == 1 and home.files() == before
    assert play(home, **wanted)[0] == 2
    home.iris("check", "--", "git reset --hard", expect=1)
    assert play(home, **wanted)[0] == 0
    assert play(home, "--check", **wanted)[0] == 0

    gate = home.root / "scripts/iris-guard-pretool.sh"
    gate.unlink()
    assert play(home, "--check", **wanted)[0] == 1 and not gate.exists()
    assert play(home, **wanted)[0] == 1 and gate.exists()


def test_an_unhealthy_doctor_fails_the_play(home):
    (home.config.parent / ".env").write_text("HERMES_SAFE_MODE=1\n")
    assert "safe-mode" in play(home, expect=2)[1]
    assert "safe-mode" in play(home, "--check", expect=2)[1]


def test_claude_code(home):
    assert play(home, host="claude")[0] == 2
    assert play(home, host="claude")[0] == 0
    assert "PreToolUse" in (home.path / ".claude/settings.json").read_text()
