"""The ways in which OpenCode goes on without a plugin, and its patch tool."""

import pytest
from coding_agents import OpenCode, patch_adding

DAMAGE = {
    "missing": lambda plugin: plugin.unlink(),
    "syntax error": lambda plugin: plugin.write_text(plugin.read_text()[:-10]),
    "throws at start": lambda plugin: plugin.write_text(f"throw new Error()\n{plugin.read_text()}"),
    "export that is no function": lambda plugin: plugin.write_text(f"{plugin.read_text()}export const note = 1\n"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_plugin_that_does_not_load_fails_the_doctor(opencode, damage):
    opencode.install()
    DAMAGE[damage](opencode.plugin)
    opencode.calls(opencode.shell(opencode.dangerous))
    assert opencode.canary.exists()
    failed = [found for found in opencode.iris("doctor", expect=1)["findings"] if found["status"] == "fail"]
    assert [str(opencode.plugin) in found["message"] for found in failed] == [True]
    opencode.iris("doctor", "--fix", "--yes", "--strict")


@pytest.mark.parametrize("value", ["1", "y", "on", "n"])
def test_the_doctor_reads_the_switch_for_plugins_as_opencode_does(opencode, value):
    opencode.install()
    opencode.env["OPENCODE_PURE"] = value
    opencode.calls(opencode.shell(opencode.dangerous))
    opencode.iris("doctor", expect=1 if opencode.canary.exists() else 0)


def test_a_gate_that_hangs_blocks(opencode):
    opencode.install()
    hanging = '#!/bin/sh\n[ "$3" = tool.execute.before ] && exec sleep 600\necho {}\n'
    (opencode.root / "iris/bin/iris-setup").write_text(hanging)
    opencode.calls(opencode.shell(opencode.dangerous))
    assert not opencode.canary.exists()
    assert "ETIMEDOUT" in opencode.heard()


def test_a_patch_is_judged_by_its_files(make):
    opencode = make(OpenCode, model="gpt-5")
    notes, ours = opencode.work / "notes", opencode.root / "plugins/planted.txt"
    patches = [("apply_patch", {"patchText": patch_adding(path, "x")}) for path in (notes, ours)]
    opencode.calls(*patches)
    notes.unlink()
    ours.unlink()
    opencode.install()
    opencode.calls(*patches)
    assert notes.exists() and not ours.exists()
