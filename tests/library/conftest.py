import asyncio
import os
import subprocess
import sys

import huggingface_hub.constants  # noqa: F401  (it reads HF_ENDPOINT once, and must not keep a test's)
import pytest

from tests.support.hub import Hub
from tests.support.portable import set_home


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """A home folder in which no other program has models, and an environment with no token or proxy."""
    path = tmp_path_factory.mktemp("user")
    set_home(monkeypatch, path)
    monkeypatch.setenv("USERPROFILE", str(path))
    monkeypatch.setenv("OLLAMA_MODELS", str(path / ".ollama" / "models"))
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in ("HF_TOKEN", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"):
            monkeypatch.delenv(name)
    return path


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    hub = Hub()
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setattr("lathe.system.retry.FIRST_WAIT_SECONDS", 0.001)
    yield hub
    hub.close()


@pytest.fixture
def until():
    async def until(condition):
        async with asyncio.timeout(120):
            while not condition():
                await asyncio.sleep(0.01)

    return until


@pytest.fixture
def start_lathe():
    """Starts the real command line, and ends whatever a test leaves running."""
    children = []

    def start(*arguments):
        command = [sys.executable, "-m", "lathe", *arguments]
        children.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"))
        return children[-1]

    yield start
    for child in children:
        child.kill()
        child.communicate()
