import pytest
from homes import Claude, Hermes


@pytest.fixture(params=["0.19.0", "0.13.0"])
def hermes(request, tmp_path):
    home = Hermes(tmp_path / "소피's home", request.param)
    yield home
    home.close()


@pytest.fixture
def claude(tmp_path):
    home = Claude(tmp_path / "소피's home")
    yield home
    home.close()
