import pytest

from tests.release.released_data import lay_out_format1
from tests.support.portable import set_home


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """A home folder in which no other program has models."""
    path = tmp_path_factory.mktemp("user")
    set_home(monkeypatch, path)
    monkeypatch.setenv("USERPROFILE", str(path))
    return path


@pytest.fixture
def format1(home, tmp_path, monkeypatch):
    """Format 1 data that Lathe has not opened yet. It is the data folder, and its workspace is the current folder."""
    data = lay_out_format1(tmp_path)
    monkeypatch.setenv("LATHE_HOME", str(data.home))
    monkeypatch.chdir(data.workspace)
    return data
