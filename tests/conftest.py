import os

import pytest
from hypothesis import settings

from tests.support.cache import model_file

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test, and its child processes, out of the real data folder and keychain."""
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LATHE_HOME", str(path))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return path


@pytest.fixture
def workspace(tmp_path_factory, monkeypatch):
    """An empty folder, which is also the current one."""
    path = tmp_path_factory.mktemp("workspace")
    monkeypatch.chdir(path)
    return path


@pytest.fixture
async def app(workspace):
    from lathe.app import App

    async with App() as app:
        yield app


@pytest.fixture(scope="session")
def granite():
    return model_file()
