"""Each shell loads its script as docs/upgrading.md says, and a person at a terminal presses Tab."""

import os
import re
import shutil
from pathlib import Path

import pexpect
import pytest

MANUAL = (Path(__file__).parents[2] / "docs/upgrading.md").read_text()
SHELLS = {"bash": ["--norc"], "zsh": ["--no-rcs"], "fish": ["--no-config"]}
# Typed, with a Tab at each arrow, and the arguments that the program then gets.
LINES = {
    "doc→": ["doctor"],
    "--ho→ cl→": ["--host", "claude"],
    "install --acc→ --cool→": ["install", "--accept-hooks", "--cooldown"],
    "install --enable hard→": ["install", "--enable", "hard-gate"],
    "--host claude doctor --str→": ["--host", "claude", "doctor", "--strict"],
    "log --event fau→": ["log", "--event", "fault"],
    "check --file the→": ["check", "--file", "the commands.txt"],
    "check --cwd my→": ["check", "--cwd", "my-project"],
    "export pl→": ["export", "plugin"],
    "doctor --pur→": ["doctor", "--pur"],
    "uninstall --pur→": ["uninstall", "--purge"],
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(home, shell):
    assert shutil.which(shell), f"{shell} is missing"
    work, heard = home.base / "work", home.base / "heard"
    (work / "my-project").mkdir(parents=True)
    (work / "my commands.txt").touch()
    (work / "the commands.txt").touch()
    (home.base / "bin").mkdir()
    program = home.base / "bin/iris-setup"
    program.symlink_to(home.binary)
    environment = {**home.env, "PATH": f"{program.parent}:{os.defpath}", "TERM": "xterm"}

    options = {"env": environment, "cwd": work, "encoding": "utf-8", "timeout": 60, "dimensions": (50, 200)}
    with pexpect.spawn(shutil.which(shell), SHELLS[shell], **options) as terminal:

        def enter(line):
            # The quotes keep the echo of what is typed from passing for the answer.
            terminal.send(f"{line}\recho fini''shed\r")
            terminal.expect_exact("finished")

        if shell == "zsh":
            enter("autoload compinit; compinit -u")
        enter(re.search(rf"^\| {shell} \|.*\| `(.+)` \|$", MANUAL, re.MULTILINE)[1].replace("\\|", "|"))
        program.unlink()
        program.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" >{heard}\n")
        program.chmod(0o755)

        for typed, arguments in LINES.items():
            enter("iris-setup " + typed.replace("→", "\t"))
            assert [word.rstrip("/") for word in heard.read_text().splitlines()] == arguments, typed
