import gc
import os
import signal
import socket

import pytest
from hypothesis import settings

from lathe.providers.address import DEFAULT_URLS
from lathe.system.key_names import variables_in_environment
from tests.support.cache import model_file
from tests.support.portable import WINDOWS, even_out_text_files, makes_links, missing_for_qt

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if WINDOWS:
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%SYSTEMROOT%\Fonts"))
# A shell starts a background job with Ctrl-C ignored, which the tests' child processes would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
even_out_text_files()
os.environ["PYTEST_QT_API"] = "pyside6"
pytest_plugins = [] if missing_for_qt() else ["pytestqt.plugin"]


@pytest.fixture(autouse=True, scope="module")
def collect_garbage_on_the_main_thread():
    """As the window does: a Qt object that is freed on a worker thread can crash the process."""
    gc.disable()
    yield
    gc.collect()


@pytest.fixture(scope="session")
def nobody_listening():
    """The address of a loopback port that this run holds, and that refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def home(request, tmp_path_factory, monkeypatch, nobody_listening):
    """Keeps every test, and its child processes, away from the real data folder, keys, models and servers."""
    path = tmp_path_factory.mktemp("home")
    if request.node.get_closest_marker("model") and makes_links():  # so that a model is probed and tuned once in a run
        profiles = tmp_path_factory.getbasetemp() / "profiles"
        profiles.mkdir(exist_ok=True)
        (path / "cache" / "engine").mkdir(parents=True)
        (path / "cache" / "engine" / "profiles").symlink_to(profiles)
    for variable in ("HF_HUB_CACHE", "OLLAMA_MODELS"):
        monkeypatch.setenv(variable, str(tmp_path_factory.getbasetemp() / variable))
    for variable in variables_in_environment():
        monkeypatch.delenv(variable)
    monkeypatch.setitem(DEFAULT_URLS, "ollama", nobody_listening)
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
