"""Every call that changes the disk is failed in turn, and the process is killed at each."""

import json
import re
import shlex
import shutil

import pytest
import yaml

CHANGES = "open,openat,write,fsync,mkdir,mkdirat,rename,renameat,renameat2,unlink,unlinkat,chmod,fchmod,fchmodat"
DELETING = {"command": "rm -rf ~/absent"}
DANGEROUS = json.dumps({"tool_input": DELETING, "session_id": "test-session"})
DANGEROUS_ON_COPILOT = json.dumps({"toolName": "bash", "toolArgs": DELETING, "sessionId": "test-session"})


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


def on_host(name, config, text):
    def scenario(home):
        (home.path / config).parent.mkdir(parents=True)
        (home.path / config).write_text(text)
        return [home.binary, "install", "--host", name, "--yes", "--accept-hooks"]

    scenario.__name__ = name
    return scenario


SCENARIOS = [
    fresh,
    upgrade,
    uninstall,
    on_host("claude", ".claude/settings.json", '{"model": "opus"}\n'),
    on_host("codex", ".codex/config.toml", "# mine\nmodel = 'some-model'\n"),
    on_host("opencode", ".config/opencode/opencode.json", "{}\n"),
    on_host("copilot", ".copilot/settings.json", "{}\n"),
]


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
    for command, payload in registered_gates(home):
        assert "broad-delete" in home.run("sh", "-c", command, input=payload, expect=2).stdout
    for plugin in home.path.glob(".config/opencode/plugins/iris-setup.js"):
        assert shutil.which(plugin.parents[1] / "iris/bin/iris-setup")


def registered_gates(home):
    """Each as a line for a shell, with a call that it must block."""
    for config in [".claude/settings.json", ".codex/hooks.json", ".copilot/hooks/iris-setup.json"]:
        hooks = json.loads(path.read_text()).get("hooks", {}) if (path := home.path / config).exists() else {}
        for group in hooks.get("PreToolUse", []):
            yield group["hooks"][0]["command"], DANGEROUS
        for entry in hooks.get("preToolUse", []):
            yield shlex.join([entry["exec"], *entry["args"]]), DANGEROUS_ON_COPILOT


def test_an_entry_without_its_binary_is_noticed(home):
    """The check that every crash below relies on."""
    for scenario in [fresh, *SCENARIOS[3:]]:
        home.run(*scenario(home))
    binaries = list(home.path.rglob("iris/bin/iris-setup"))
    assert len(binaries) == 5
    for binary in binaries:
        assert_entries_work(home)
        aside = binary.rename(home.base / "aside")
        with pytest.raises(AssertionError):
            assert_entries_work(home)
        aside.rename(binary)


def state_of(home, files):
    """What the next run starts from. Two crashes that leave the same need only one trial of it."""
    paths = [re.sub(r"\.iris-tmp-\w+|\d{8}-\d{6}-\d{6}", "*", str(path)) for path in home.path.rglob("*")]
    modes = [path.stat().st_mode for path in home.path.rglob("*")]
    return frozenset(zip(paths, modes, strict=True)), frozenset(files.items())


def comparable(files):
    """Without what nothing runs from, the times of a run, and which run it was that created a directory."""
    aside = re.compile(r"/(backups|state|log)/|\.iris-tmp-|\.lock$")
    timeless = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z|\b[0-9a-f]{64}\b|(?<=\"directories\": \[)[^]]*")
    kept = {name: content for name, content in files.items() if not aside.search(name)}
    return {name: timeless.sub(b"", content) if name.endswith(".json") else content for name, content in kept.items()}


@pytest.mark.parametrize("fault", ["error=ENOSPC", "signal=KILL"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_fault_at_any_step_loses_nothing_and_the_next_run_converges(home, scenario, fault):
    before = home.files()
    command = scenario(home)
    mine = before if scenario in (upgrade, uninstall) else home.files()
    start, old = shutil.copytree(home.path, home.base / "start"), comparable(home.files())
    done, calls = traced(home, command)
    assert done.returncode == 0, done.stdout + done.stderr
    new, points = comparable(home.files()), list(changes_in(home, calls))
    assert len(points) > 20 and new != old
    tried = set()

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
        if (state := state_of(home, left)) in tried:
            continue
        tried.add(state)
        assert_entries_work(home)
        if scenario is upgrade:
            assert "iris-guard-pretool.sh" in home.config.read_text(), where

        home.run(*command)
        assert comparable(home.files()) == new, where
        home.iris("uninstall", "--yes", "--purge")
        assert {path: (home.path / path).read_bytes() for path in mine} == mine, where
