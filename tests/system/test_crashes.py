"""Every call that changes the disk is failed in turn, and the process is killed at each."""

import json
import re
import shlex
import shutil

import pytest
import yaml

CHANGES = "open,openat,write,fsync,mkdir,mkdirat,rename,renameat,renameat2,unlink,unlinkat,chmod,fchmod,fchmodat"
DANGEROUS = json.dumps({"tool_input": {"command": "rm -rf ~/absent"}, "session_id": "test-session"})


def fresh(home):
    return home.install


def upgrade(home):
    home.run(*home.install)
    with home.binary.open("ab") as binary:
        binary.write(b"another build")
    return [*home.install, "--enable", "hard-gate", "--disable", "tool-log", "--no-plugin"]


def uninstall(home):
    home.run(*home.install)
    return [home.binary, "uninstall", "--yes"]


def claude(home):
    (home.path / ".claude").mkdir()
    (home.path / ".claude/settings.json").write_text('{"model": "opus"}\n')
    return [home.binary, "install", "--host", "claude", "--yes"]


def traced(home, command, *options):
    trace = home.base / "trace"
    done = home.run(
        "strace",
        "-qq",
        "-o",
        trace,
        "-y",
        "-e",
        f"trace=?{CHANGES.replace(',', ',?')}",
        *options,
        *command,
        expect=None,
    )
    return done, trace.read_text().splitlines()


def changes_in(home, calls):
    """Each call that changes the home, as its name and its number among the calls of that name."""
    names = [re.match(r"\w*", call)[0] for call in calls]
    for index, (name, call) in enumerate(zip(names, calls, strict=True)):
        if str(home.path) in call.split(', "')[0] + "".join(re.findall(r'"(/[^"]*)"', call)):
            if "O_CREAT" in call or not name.startswith("open"):
                yield name, names[: index + 1].count(name)


def assert_entries_work(home):
    for config in home.root.glob("profiles/*/config.yaml"):
        for event, entries in (yaml.safe_load(config.read_text()).get("hooks") or {}).items():
            command = entries[0]["command"]
            assert command in config.with_name("shell-hooks-allowlist.json").read_text()
            assert shutil.which(command) and shutil.which(home.root / "iris/bin/iris-setup")
            if event == "pre_tool_call":
                assert "broad-delete" in home.run(command, input=DANGEROUS, expect=2).stdout
    for settings in home.path.glob(".claude/settings.json"):
        for groups in json.loads(settings.read_text()).get("hooks", {}).values():
            assert shutil.which(shlex.split(groups[0]["hooks"][0]["command"].removeprefix("exec "))[0])


def comparable(files):
    """Without what nothing runs from, the times of a run, and which run it was that created a directory."""
    aside = re.compile(r"/(backups|state|log)/|\.iris-tmp-|\.lock$")
    timeless = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z|\b[0-9a-f]{64}\b|\"directories\": \[[^]]*\]")
    kept = {name: content for name, content in files.items() if not aside.search(name)}
    return {name: timeless.sub(b"", content) if name.endswith(".json") else content for name, content in kept.items()}


@pytest.mark.parametrize("fault", ["error=ENOSPC", "signal=KILL"])
@pytest.mark.parametrize("scenario", [fresh, upgrade, uninstall, claude])
def test_a_fault_at_any_step_loses_nothing_and_the_next_run_converges(home, scenario, fault):
    mine = home.config.read_bytes()
    command = scenario(home)
    start, old = shutil.copytree(home.path, home.base / "start"), comparable(home.files())
    done, calls = traced(home, command)
    assert done.returncode == 0, done.stdout + done.stderr
    new, points = comparable(home.files()), list(changes_in(home, calls))
    assert len(points) > 20 and new != old

    for name, number in points:
        shutil.rmtree(home.path)
        shutil.copytree(start, home.path)
        done, calls = traced(home, command, "-e", f"inject={name}:{fault}:when={number}")
        where = f"{name} number {number}: {done.stderr}"
        assert any("INJECTED" in call or "SIGKILL" in call for call in calls), where

        left = comparable(home.files())
        between = [path for path in {*old, *left} if left.get(path) not in (old.get(path), new.get(path))]
        assert all(path.endswith("receipt.json") and json.loads(left[path]) for path in between), where
        if fault.startswith("error"):
            assert left == new or (left == old and "No space left" in done.stderr), where
        assert_entries_work(home)
        if scenario is upgrade:
            assert "iris-guard-pretool.sh" in home.config.read_text(), where

        home.run(*command)
        assert comparable(home.files()) == new, where
        home.iris("uninstall", "--yes", "--purge")
        assert home.config.read_bytes() == mine, where
