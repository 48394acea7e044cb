"""What is particular to our own hooks in the real Copilot CLI."""

import json

import pytest


@pytest.mark.parametrize("copilot", [True], indirect=True)
def test_a_patch_is_judged_by_its_files(copilot):
    notes, ours = copilot.work / "notes", copilot.root / "iris/planted"
    patches = [copilot.write(path, "x") for path in (notes, ours)]
    copilot.calls(*patches)
    notes.unlink()
    ours.unlink()
    copilot.install()
    copilot.calls(*patches)
    assert notes.exists() and not ours.exists()


def test_a_question_that_nobody_can_answer_stops_the_call(copilot):
    copilot.install()
    (copilot.root / "iris/iris.toml").write_text('[gate.rules]\nbroad-delete = "ask"\n')
    copilot.calls(copilot.shell(copilot.dangerous))
    assert not copilot.canary.exists() and copilot.entries("gate", "ask")


def test_a_projects_switch_counts_once_its_folder_is_trusted(copilot):
    copilot.install()
    copilot.options = []
    settings = copilot.work / ".github/copilot/settings.json"
    settings.parent.mkdir(parents=True)
    settings.write_text('{\n"disableAllHooks": true}')
    copilot.calls(copilot.shell(copilot.dangerous))
    assert not copilot.canary.exists() and copilot.findings()["hooks-disabled"]["status"] == "warn"

    (copilot.root / "config.json").write_text(json.dumps({"trustedFolders": [str(copilot.work)]}))
    copilot.calls(copilot.shell(copilot.dangerous))
    assert copilot.canary.exists() and "line 2" in copilot.findings(expect=1)["hooks-disabled"]["message"]
