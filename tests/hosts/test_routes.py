"""A made-up key on every route of every real host, with its own approvals and sandbox, beside a control."""

import hashlib
import json
import re

import pytest
from routes import HOSTS, MASKED, STOPPED, TOLD


@pytest.fixture(params=HOSTS, ids=lambda kind: kind.name)
def host(request, tmp_path):
    host = request.param(tmp_path / "home")
    yield host
    host.home.close()


def key_of(route):
    digits = hashlib.sha256(route.name.encode()).hexdigest()
    # No real service's prefix: Copilot and Hermes hide some by themselves, in the control too.
    return f"acme_live_{digits[:18].upper()}{digits[18:36]}"


def act_out(host, routes):
    """One session with all of these routes. Returns the tools on offer, and all that the model was sent."""
    calls, child, prompt, made = [], [], ["MAIN"], []
    for route in routes:
        file = host.home.work / f"{route.name}.txt"

        def filled(value, route=route, file=file):
            text = json.dumps(value).replace("FILE", str(file)).replace("WORK", str(host.home.work))
            return json.loads(text.replace("KEY", key_of(route)))

        for name, text in {file.name: f"{route.name}-value KEY\n", **route.files}.items():
            made.append(host.home.work / name)
            made[-1].parent.mkdir(parents=True, exist_ok=True)
            made[-1].write_text(filled(text))
        calls += filled(route.calls)
        child += filled(route.child)
        prompt.append(filled(route.prompt))
    host.run(calls, " ".join(prompt), child)
    for path in [*made, *host.home.work.glob("*.new")]:
        path.unlink()
    return host.offered() if host.home.requests() else set(), host.home.heard()


def sessions(host):
    together = [route for route in host.routes if route.outcome == MASKED and not route.alone]
    return [together, *([route] for route in host.routes if route not in together)]


def test_no_route_takes_a_key_to_the_model(host):
    wrong = []
    for session in sessions(host):
        offered, heard = act_out(host, session)
        wrong += [f"{route.name}: the control did not leak" for route in session if key_of(route)[-20:] not in heard]
        tried = {call[0] for route in host.routes for call in route.calls}
        tried |= {tool for tool, other in host.like if other in tried} | set(host.without_content)
        wrong += [f"{tool}: no row" for tool in offered - tried]

    host.home.install()
    for session in sessions(host):
        leaks_before = len(host.home.entries("guard", "leaked"))
        _, heard = act_out(host, session)
        is_told = len(host.home.entries("guard", "leaked")) > leaks_before
        for route in session:
            has_leaked = key_of(route)[-20:] in heard or key_of(route)[10:24] in heard
            has_mask = re.search(rf"{route.name}-value \S*IRIS-MASKED", heard) is not None
            is_right = {
                MASKED: not has_leaked and not is_told and has_mask,
                STOPPED: not has_leaked and not is_told,
                TOLD: has_leaked and is_told,
            }
            if not is_right[route.outcome]:
                wrong.append(f"{route.name}: {has_leaked=} {has_mask=} {is_told=}, but {route.outcome}")
    assert wrong == [] and host.home.entries("fault") == [], "\n".join(wrong)
