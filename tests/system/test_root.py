"""Root provisions the home of a user whom it does not trust."""

import os

import pytest

USER = 54321

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act for another user")


@pytest.fixture
def theirs(home):
    for path in [home.path, *home.path.rglob("*")]:
        os.chown(path, USER, USER)
    (home.base / "root").mkdir()
    home.env["HOME"] = str(home.base / "root")
    home.install += ["--hermes-home", home.root]
    return home


def test_every_file_is_the_users_and_works_for_them(theirs):
    theirs.run(*theirs.install)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in theirs.path.rglob("*")} == {(USER, USER)}
    theirs.iris("doctor", user=USER, group=USER, env={**theirs.env, "HOME": str(theirs.path)})


def test_their_hooks_never_run_as_root(theirs):
    theirs.run(*theirs.install)
    (theirs.root / "scripts/iris-guard-pretool.sh").write_text(f"#!/bin/sh\nid -u >>{theirs.path}/ran-as\n")
    assert "checksum" in theirs.failures("--hermes-home", theirs.root)
    assert set((theirs.path / "ran-as").read_text().split()) == {str(USER)}


@pytest.mark.parametrize("link", ["profiles/sophie/config.yaml", "scripts", "iris"])
def test_their_links_lead_nowhere_that_they_could_not_write(theirs, link):
    private = theirs.base / "root/config.yaml"
    private.write_text("model: root's own\n")
    (theirs.root / link).unlink(missing_ok=True)
    (theirs.root / link).symlink_to(private if link.endswith(".yaml") else private.parent)
    assert "Permission denied" in theirs.run(*theirs.install, expect=1).stderr
    assert list(private.parent.iterdir()) == [private] and private.read_text() == "model: root's own\n"


def test_a_managed_installation_serves_a_user_who_cannot_change_it(theirs):
    theirs.iris("install", "--host", "claude", "--destdir", theirs.base / "image", "--yes", umask=0o077)
    iris = theirs.base / "image/etc/claude-code/iris"
    assert all(path.stat().st_uid == 0 and not path.stat().st_mode & 0o022 for path in iris.parent.rglob("*"))
    with (iris / "iris.toml").open("a") as policy:
        policy.write('\n[[gate.deny]]\nprogram = "npm"\n')
    call = '{"tool_name": "Bash", "tool_input": {"command": "npm ci"}, "session_id": "s", "cwd": "/"}'
    as_user = {"user": USER, "group": USER, "env": {"HOME": str(theirs.path)}, "input": call, "expect": 2}
    assert "custom" in theirs.run(iris / "bin/iris-setup", "hook", "claude", "PreToolUse", "--shared", **as_user).stdout
    assert "npm ci" in (theirs.path / ".claude/iris/log/events.jsonl").read_text()


@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_a_log_that_root_has_taken_fails_every_command_that_relies_on_it(theirs, mode):
    theirs.run(*theirs.install)
    log = theirs.root / "iris/log/events.jsonl"
    log.parent.mkdir()
    log.touch(mode)
    as_user = {"user": USER, "group": USER, "env": {**theirs.env, "HOME": str(theirs.path)}}
    for command in (["doctor"], ["log"], ["audit", "--strict"]):
        done = theirs.iris(*command, expect=1, **as_user)
        assert f"{log}: Permission denied" in done.stdout + done.stderr


def test_a_temporary_directory_that_is_roots_own_is_no_failure(theirs):
    (theirs.base / "private").mkdir(0o700)
    theirs.env["TMPDIR"] = str(theirs.base / "private")
    assert "probes" in theirs.run(*theirs.install).stdout


def test_a_launcher_that_another_user_owns_is_a_failure(theirs):
    theirs.run(*theirs.install)
    os.chown(theirs.root / "scripts/iris-guard-pretool.sh", USER + 1, USER + 1)
    assert theirs.failures("--hermes-home", theirs.root) == {"permissions"}


@pytest.mark.parametrize("directory", ["state", "state/memory", "reports"])
def test_state_that_the_user_cannot_write_fails_the_doctor(theirs, directory):
    theirs.run(*theirs.install)
    assert theirs.failures("--hermes-home", theirs.root) == set()
    path = theirs.root / "iris" / directory
    path.mkdir(exist_ok=True)
    path.chmod(0o555)
    assert theirs.failures("--hermes-home", theirs.root) == {"state"}
