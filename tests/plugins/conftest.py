import json
import subprocess
import sys

import keyring
import pytest

from tests.plugins.support import Vault, wheels, write


@pytest.fixture
def tools_file(home):
    return lambda name, code: write(home / "tools" / f"{name}.py", code)


@pytest.fixture
def vault(monkeypatch):
    vault = Vault()
    monkeypatch.setattr(keyring, "get_keyring", lambda: vault)
    return vault


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Installs come from the cached wheels, and never from the network."""
    settings = write(tmp_path / "uv.toml", f"no-index = true\nfind-links = [{json.dumps(str(wheels()))}]")
    monkeypatch.setenv("UV_CONFIG_FILE", str(settings))


@pytest.fixture
def lathe(workspace):
    def run(*arguments):
        command = [sys.executable, "-m", "lathe", *map(str, arguments)]
        done = subprocess.run(command, input="", capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr
        return done

    return run
