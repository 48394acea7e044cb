import pytest
from homes import HERMES_PROGRAMS, Claude, Hermes


@pytest.fixture(params=HERMES_PROGRAMS)
def hermes(request, tmp_path):
    home = Hermes(tmp_path / "소피's home", request.param)
    yield home
    home.close()


@pytest.fixture
def claude(tmp_path):
    home = Claude(tmp_path / "소피's home")
    yield home
    home.close()
