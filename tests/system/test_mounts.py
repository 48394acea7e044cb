"""A disk that is really full, a read-only one, and an administrator's settings, each in a private mount namespace."""

import json
import os

UNSHARE = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"]), "sh", "-ec"]


def test_a_full_disk_refuses_an_install_and_changes_no_verdict(home):
    home.run(*home.install)
    script = """
        cp -a "$HOME/.hermes" copy
        mount -t tmpfs -o size=32m,mode=700 tmpfs "$HOME/.hermes"
        cp -a copy/. "$HOME/.hermes"
        cat /dev/zero >"$HOME/.hermes/filler" || true
        "$HOME/.hermes/scripts/iris-guard-pretool.sh" <harmless.json
        "$HOME/.hermes/scripts/iris-guard-pretool.sh" <dangerous.json || echo "gate: $?"
        "$@" || echo "install: $?"
        diff -r copy/profiles "$HOME/.hermes/profiles"
        diff copy/iris/iris.toml "$HOME/.hermes/iris/iris.toml"
    """
    for name, command in {"harmless": "ls", "dangerous": "rm -rf ~/absent"}.items():
        (home.base / f"{name}.json").write_text(json.dumps({"tool_input": {"command": command}, "session_id": "s"}))
    done = home.run(*UNSHARE, script, "sh", *home.install, "--enable", "hard-gate")
    assert done.stdout.startswith("{}\n") and "broad-delete" in done.stdout
    assert "gate: 2" in done.stdout and "install: 1" in done.stdout and "No space left" in done.stderr


def test_a_read_only_profile_is_refused_and_all_is_rolled_back(home):
    before = home.files()
    script = 'mount --bind -o ro "$0" "$0"; exec "$@"'
    done = home.run(*UNSHARE, script, home.config.parent, *home.install, expect=1)
    assert "read-only file system" in done.stderr and "profiles/sophie" in done.stderr
    assert home.files() == before


def test_a_bind_mounted_config_is_written_through_and_given_back(home):
    source = home.base / "mounted.yaml"
    source.write_text("# from outside\nmodel:\n  default: some-model\n")
    before = source.read_bytes()
    mounted = [*UNSHARE, 'mount --bind "$0" "$1"; shift; exec "$@"', source, home.config]
    home.run(*mounted, *home.install)
    assert "iris-guard-pretool.sh" in source.read_text()
    home.run(*mounted, home.binary, "uninstall", "--yes")
    assert source.read_bytes() == before


def test_the_doctor_sees_that_only_managed_hooks_may_run(home):
    home.iris("install", "--host", "claude", "--yes")
    managed = home.base / "etc/claude-code/managed-settings.json"
    managed.parent.mkdir(parents=True)
    managed.write_text('{"allowManagedHooksOnly": true}')
    script = 'mount -t overlay overlay -o "lowerdir=$0/etc:/etc" /etc; exec "$@"'
    done = home.run(*UNSHARE, script, home.base, home.binary, "doctor", expect=1)
    assert "allowManagedHooksOnly" in done.stdout and "--scope managed" in done.stdout
    assert home.failures() == set()


def test_undo_never_takes_the_last_tenth_of_a_disk_and_says_so(home):
    home.iris("install", "--host", "claude", "--yes")
    (home.path / ".iris-undo").mkdir()
    (home.path / "work").mkdir()
    script = """
        cd "$HOME/work"
        mount -t tmpfs -o size=10m,mode=700 tmpfs ../.iris-undo
        hook() { ../.claude/iris/bin/iris-setup hook claude "$1" <"$HOME/../$2.json"; }
        head -c 9600000 /dev/urandom >large; echo mine >small
        hook PreToolUse large
        hook PreToolUse small; rm small; hook PostToolUse small
        cat /dev/zero >../.iris-undo/filler || true
        "$0" undo last --yes
        hook PreToolUse small; hook PreToolUse script; hook Stop script
        "$0" doctor || true
        cat small
    """
    for name, command in {"large": "rm large", "small": "rm small", "script": "make"}.items():
        call = {"tool_input": {"command": command}, "session_id": "s", "cwd": str(home.path / "work")}
        (home.base / f"{name}.json").write_text(json.dumps(call))
    lines = home.run(*UNSHARE, script, home.binary).stdout.splitlines()
    assert '"ask"' in lines[0] and "nine tenths" in lines[0]
    assert lines[1] == "{}" and "iris undo" in lines[2]
    asked, script, told = [line for line in lines[3:] if line.startswith("{")]
    assert "nine tenths" in asked and script == "{}" and "undo is keeping no copies" in told
    assert any("undo: Undo keeps no copies" in line for line in lines) and lines[-1] == "mine"
