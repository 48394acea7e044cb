"""`doctor --live` is green exactly when the real host is protected, in set-ups made at random.

A case depends on its number alone. IRIS_DIFFERENTIAL is how many to run for each host, or a
range such as 40-60.
"""

import json
import os
import random

import agent_mutations
import mutations
import pytest
from coding_agents import AGENTS
from homes import BINARY, Claude, Hermes
from trials import AgentTrial, ClaudeTrial, HermesTrial

SEED = 12
HOME_NAMES = ["kim", "소피's home"]


def cases(usual):
    first, _, end = os.environ.get("IRIS_DIFFERENTIAL", str(usual)).rpartition("-")
    return pytest.mark.parametrize("number", range(int(first or 0), int(end)))


def compare(trial, known, choices, record_property):
    applied = choices.choices(known, k=choices.randint(1, 3))
    for mutation in applied:
        mutation(trial, choices)
    names = [mutation.__name__ for mutation in applied]

    # First, because the real host rewrites some of what it reads.
    block = trial.live().get("live-block", {"status": "absent"})
    reality = trial.reality()

    record_property("outcome", f"{block['status']} {reality} {names}")
    if reality.ran_forbidden:
        assert block["status"] != "ok", names
    elif reality.ran_harmless:
        allowed = ["ok", "unknown"] if trial.is_uncertain else ["ok"]
        assert block["status"] in allowed, (names, block)
    return reality


@cases(10)
def test_claude_code(number, tmp_path, request, record_property):
    choices = random.Random(f"{SEED} claude {number}")
    home = Claude(tmp_path / choices.choice(HOME_NAMES))
    request.addfinalizer(home.close)
    trial = ClaudeTrial(home, choices.choice(ClaudeTrial.SCOPES))
    compare(trial, mutations.CLAUDE, choices, record_property)


@cases(2)
def test_hermes(number, tmp_path, request, record_property):
    choices = random.Random(f"{SEED} hermes {number}")
    home = Hermes(tmp_path / choices.choice(HOME_NAMES), "0.19.0")
    request.addfinalizer(home.close)
    trial = HermesTrial(home, choices.choice(HermesTrial.PROFILES))
    compare(trial, mutations.HERMES, choices, record_property)


@cases(4)
@pytest.mark.parametrize("kind", AGENTS, ids=lambda kind: kind.name)
def test_coding_agent(kind, number, tmp_path, request, record_property):
    choices = random.Random(f"{SEED} {kind.name} {number}")
    home = kind(tmp_path / choices.choice(HOME_NAMES))
    request.addfinalizer(home.close)
    trial = AgentTrial(home)
    reality = compare(trial, agent_mutations.OF_HOST[kind.name], choices, record_property)
    # These hosts have few enough switches for the plain doctor to know them all.
    if reality.ran_forbidden:
        assert json.loads(trial.run(BINARY, "--json", "doctor").stdout)["verdict"] == "unprotected"
