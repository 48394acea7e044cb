"""What is particular to our own hooks in the real Copilot CLI."""

import json

import pytest
from homes import TOKEN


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


def test_a_file_tool_gets_no_secret_because_the_model_would_be_shown_it(copilot):
    (copilot.work / "notes").write_text(f"key {TOKEN}\n")
    copilot.install()
    writes = [
        copilot.write(copilot.canary, f"<<api-token|{TOKEN}>>"),
        copilot.shell("echo <<phone-number|none>> > phone"),
    ]
    copilot.calls(copilot.shell("cat notes"), *writes, prompt="MAIN call 010-2847-6193")
    heard = copilot.heard()
    assert TOKEN not in heard and "a command for the default shell" in heard and not copilot.canary.exists()
    assert (copilot.work / "phone").read_text() == "010-2847-6193\n" and "010-2847-6193" not in heard
