"""The Docker, CI and Ansible examples, from their text in docs/teams.md, with the real hosts."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from machine import CACHE, USERS, Machine

PROJECT = Path(__file__).parents[2]
MANUAL = (PROJECT / "docs/teams.md").read_text()
POLICY = 'version = 1\n\n[gate.rules]\ngit = "block"\n'
AGENT = USERS["agent"][0]

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act for another user")
DIRECTORIES = {name: f".{name}" for name in ["hermes", "claude", "codex", "copilot"]} | {"opencode": ".config/opencode"}
each_host = pytest.mark.parametrize("host", DIRECTORIES)


@pytest.fixture
def machine(home):
    return Machine(home)


def example(heading, host):
    """The block under a heading, with that host in the place of Hermes, as the page says."""
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    (block,) = re.findall(r"^```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    return block.replace("hermes", host)


def put_files(machine, directory):
    """As a download and a strict umask leave them: not executable, and private."""
    directory.mkdir(parents=True)
    shutil.copyfile(machine.home.binary, directory / "iris-setup")
    (directory / "iris.toml").write_text(POLICY)
    for path in directory.iterdir():
        path.chmod(0o600)


def build_image(machine, host):
    context, user = machine.home.base / "context", "root"
    put_files(machine, context)
    for line in example("Docker", host).splitlines():
        match line.split():
            case ["COPY", option, source, target] if option.startswith("--chmod="):
                Path(shutil.copy(context / source, machine.at(target))).chmod(int(option.split("=")[1], 8))
            case ["USER", name]:
                user = name
            case ["RUN", *_]:
                done = machine.run(user, "/bin/sh", "-c", line.removeprefix("RUN "), directory="/")
                assert done.stderr == ""
            case _:
                pytest.fail(f"this test cannot carry out {line!r}")


def play(machine, playbook, *options, expect=0):
    """Started in a directory that the agent may not enter, as the home of whoever connects is."""
    directory = machine.at("/srv/play")
    if not directory.exists():
        put_files(machine, directory / "files")
        shutil.copytree(PROJECT / "packaging/ansible/roles", directory / "roles")
        directory.chmod(0o700)
    python = CACHE / "tools/bin/python"
    (directory / "play.yml").write_text(playbook)
    (directory / "hosts").write_text(f"[agents]\nhere ansible_connection=local ansible_python_interpreter={python}\n")
    command = [python.with_name("ansible-playbook"), "--inventory=hosts", "--become-method=su", "play.yml", *options]
    return machine.run("root", *command, directory="/srv/play", expect=expect).stdout


def run_workflow(machine, host, user, policy=POLICY):
    """Whether every step passes."""
    (job,) = yaml.safe_load(example("CI", host))["jobs"].values()
    checkout = f"{USERS[user][1]}/checkout"
    machine.run(user, "mkdir", "-p", checkout)
    machine.at(checkout).joinpath("iris.toml").write_text(policy)
    for step in job["steps"]:
        if "run" in step:
            done = machine.run(user, "bash", "-ec", step["run"], directory=checkout, expect=None)
            print(done.stdout, done.stderr)
            if done.returncode != 0:
                print(*(path.read_text() for path in machine.at(checkout).glob("*.json")))
                return False
    return True


def assert_protects_the_agent(machine, host):
    assert machine.installations() == {f"/home/agent/{DIRECTORIES[host]}": AGENT}
    assert "block (git)" in machine.run("agent", "iris-setup", "check", "--", "git reset --hard", expect=1).stdout
    assert run_workflow(machine, host, "agent")
    report = json.loads(machine.at("/home/agent/checkout/doctor.json").read_text())
    assert report["verdict"] == "proven"
    assert {finding["host"] for finding in report["findings"]} == {host}


@each_host
def test_the_dockerfile_protects_the_agent_and_the_workflow_watches_it(machine, host):
    build_image(machine, host)
    assert_protects_the_agent(machine, host)

    assert not run_workflow(machine, host, "runner")
    assert not run_workflow(machine, host, "agent", POLICY.replace("block", "ask"))
    machine.at(f"/home/agent/{DIRECTORIES[host]}/iris/bin/iris-setup").unlink()
    assert not run_workflow(machine, host, "agent")


@each_host
def test_the_playbook_protects_the_agent(machine, host):
    playbook = example("Ansible", host)
    assert "changed=2 " in play(machine, playbook)
    assert "changed=0 " in play(machine, playbook)
    assert_protects_the_agent(machine, host)


@pytest.mark.parametrize("host", ["hermes", "codex"])
def test_the_role_protects_no_home_that_was_not_meant(machine, host):
    playbook = example("Ansible", host)
    if host != "hermes":
        assert "root's home" in play(machine, playbook, "-e", "iris_setup_user=", expect=2)
    # This user may not copy the program, and the play would end there.
    as_another_user = "ansible_become_user=runner iris_setup_source="
    assert "not the home of agent" in play(machine, playbook, "-e", as_another_user, expect=2)
    assert machine.installations() == {}


def test_without_a_user_the_role_runs_as_the_play_does(machine):
    play(machine, example("Ansible", "claude").replace("iris_setup_user: agent", "iris_setup_scope: managed"))
    assert machine.installations() == {"/etc/claude-code": 0}

    machine.at("/srv/play").chmod(0o755)
    play(machine, example("Ansible", "hermes"), "--become-user=runner", "-e", "iris_setup_user= iris_setup_source=")
    assert machine.installations() == {"/etc/claude-code": 0, "/home/runner/.hermes": USERS["runner"][0]}


def test_a_login_shell_in_which_codex_cannot_be_masked_is_named(machine):
    build_image(machine, "codex")
    assert "chsh" not in machine.run("agent", "iris-setup", "doctor").stdout
    users = machine.at("/etc/passwd")
    users.write_text(users.read_text().replace("/bin/bash", "/bin/sh"))
    assert "chsh -s /bin/bash" in machine.run("agent", "iris-setup", "doctor").stdout
