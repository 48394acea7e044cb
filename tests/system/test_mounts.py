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
