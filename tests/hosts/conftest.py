import pytest
from coding_agents import AGENTS, Codex, Copilot, OpenCode
from homes import HERE, HERMES_PROGRAMS, Claude, Hermes


@pytest.fixture(params=HERMES_PROGRAMS)
def hermes(request, tmp_path):
    version, _, way = request.param.partition(" ")
    home = Hermes(tmp_path / "소피's home", version)
    if way:
        home.env["PYTHONPATH"] = str(HERE / "newer_hermes")
    yield home
    home.close()


@pytest.fixture(params=HERMES_PROGRAMS)
def plain_hermes(request, tmp_path):
    """In a home whose path is the same in every encoding, and is one word to a parser."""
    home = Hermes(tmp_path / "home", request.param)
    yield home
    home.close()


@pytest.fixture
def claude(tmp_path):
    home = Claude(tmp_path / "소피's home")
    yield home
    home.close()


@pytest.fixture
def make(request, tmp_path):
    def make(kind, **options):
        home = kind(tmp_path / "소피's home", **options)
        request.addfinalizer(home.close)
        return home

    return make


@pytest.fixture(params=AGENTS, ids=lambda kind: kind.name)
def agent(request, make):
    return make(request.param)


@pytest.fixture
def codex(make):
    return make(Codex)


@pytest.fixture
def opencode(make):
    return make(OpenCode)


@pytest.fixture
def copilot(request, make):
    return make(Copilot, patches=getattr(request, "param", False))
