"""The upgrade that makes one installation of five is killed at each step."""

import hashlib
import json
import shutil
from pathlib import Path

from test_crashes import traced

FIXTURE = Path(__file__).parents[1] / "fixtures/4f272a2.json"
HOSTS = ["hermes", "claude", "codex", "opencode", "copilot"]
COMMANDS = "git reset --hard\ndropdb shop\nterraform destroy -auto-approve\nnpm publish\nrm -r /srv\nls\n"


def unpack(home):
    shutil.rmtree(home.path)
    files = json.loads(FIXTURE.read_text())
    moved = {name: file["text"].replace("/home/user", str(home.path)) for name, file in files.items()}
    for name, text in moved.items():
        # A receipt must go on knowing the files that hold the home's path.
        for other in moved if name.endswith("/receipt.json") else []:
            old, new = (hashlib.sha256(it.encode()).hexdigest() for it in [files[other]["text"], moved[other]])
            text = text.replace(old, new)
        path = home.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(files[name]["mode"])
    home.env["PATH"] = f"{home.path}/bin:/usr/bin:/bin"
    (home.base / "commands").write_text(COMMANDS)


def what_holds(home):
    """On each host the verdicts and the exceptions, and all of the log and the reports."""

    def listed(key, *arguments):
        return json.loads(home.iris(*arguments, "--json", expect=None).stdout)[key]

    entries = [entry for entry in listed("entries", "log", "-n", "0") if entry["event"] != "policy"]
    found = [entries, listed("reports", "reports", "--dry-run")]
    for host in HOSTS:
        found.append([it["verdict"] for it in listed("verdicts", "check", "--host", host, "--file", "commands")])
        found.append(listed("exceptions", "allow", "--host", host))
    return found


def test_an_upgrade_that_is_killed_loses_and_loosens_nothing(home):
    command = [home.binary, "install", "--yes"]
    unpack(home)
    before = what_holds(home)
    assert len({tuple(verdicts) for verdicts in before[2::2]}) > 3
    done, calls = traced(home, command)
    assert done.returncode == 0, done.stdout + done.stderr
    policy = (home.path / ".iris-setup/iris.toml").read_text()
    after = what_holds(home)
    # The installer's "off" gives way to the default, which blocks where nobody can be asked.
    changed = [pair for lists in zip(before, after, strict=True) for pair in zip(*lists, strict=True)]
    assert {(old, new) for old, new in changed if old != new} == {("pass", "ask"), ("pass", "block")}
    # A step shows by a rename. Those of the plugin's files are tried in test_crashes.py.
    renames = [(call.split("(")[0], call) for call in calls if call.startswith("rename")]
    points = [
        (name, [other for other, _ in renames[: index + 1]].count(name))
        for index, (name, call) in enumerate(renames)
        if str(home.path) in call and "/plugins/" not in call
    ]
    assert len(points) > 40

    for name, number in points:
        unpack(home)
        done, _ = traced(home, command, "-e", f"inject={name}:signal=KILL:when={number}")
        assert done.returncode != 0, number
        assert all(now in known for now, *known in zip(what_holds(home), before, after, strict=True)), number
        home.run(*command)
        assert what_holds(home) == after, number
        assert (home.path / ".iris-setup/iris.toml").read_text() == policy, number
        assert len({path.stat().st_ino for path in home.path.glob(".iris-setup/hosts/*/iris.toml")}) == 1, number
