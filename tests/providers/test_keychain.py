import json
import os
import shutil
import subprocess
import sys
import threading

import keyring
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from keyring.backend import KeyringBackend

from lathe.cli import cli
from lathe.core.errors import LatheError
from lathe.system.key_names import variable_for
from lathe.system.keychain import MASK, Keychain, KeychainError
from lathe.system.paths import Paths
from tests.providers.support import KEY


class Vault(KeyringBackend):
    """For the states that a real keychain cannot be put in on demand."""

    viable, priority = False, 5

    def __init__(self):
        self.items, self.open = {}, threading.Event()
        self.open.set()

    def get_password(self, service, name):
        self.open.wait()
        return self.items.get((service, name))

    def set_password(self, service, name, key):
        self.open.wait()
        self.items[service, name] = key

    def delete_password(self, service, name):
        del self.items[service, name]


@pytest.fixture
def vault(monkeypatch):
    monkeypatch.setattr(keyring, "get_keyring", lambda: vault)
    vault = Vault()
    yield vault
    vault.open.set()


@pytest.fixture
def keychain():
    return Keychain(Paths.find())


def keys(*arguments, input=None):
    return CliRunner().invoke(cli, ["keys", *arguments], input=input)


def files_holding(folder, key):
    return [path for path in folder.rglob("*") if path.is_file() and key.encode() in path.read_bytes()]


@pytest.mark.skipif(
    not (shutil.which("dbus-run-session") and shutil.which("gnome-keyring-daemon")), reason="needs a Secret Service"
)
def test_a_key_lasts_in_a_real_secret_service_and_in_no_file(home, tmp_path):
    script = """
        printf password | gnome-keyring-daemon --unlock --components=secrets >/dev/null
        echo "$1" | "$0" -m lathe keys set openai
        "$0" -m lathe keys list --json
        "$0" -c "from lathe.app import App; k = App().keychain; print(k.state().available, k.get('openai')[::-1])"
        grep -rlF "$1" "$HOME" "$LATHE_HOME" || echo "In no file"
        "$0" -m lathe keys remove openai
        "$0" -c "import secretstorage as s; print(list(s.search_items(s.dbus_init(), {'username': 'openai'})))"
    """
    environment = {"PATH": os.environ["PATH"], "HOME": tmp_path, "XDG_RUNTIME_DIR": tmp_path, "LATHE_HOME": home}
    command = ["dbus-run-session", "--", "sh", "-ec", script, sys.executable, KEY]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=200)
    assert done.stdout.splitlines() == [
        "Saved the key for openai in the keychain.",
        json.dumps([{"name": "openai", "source": "keychain", "variable": "OPENAI_API_KEY"}]),
        f"True {KEY[::-1]}",
        "In no file",
        "Removed the key for openai.",
        "[]",
    ], done.stderr


def test_without_a_keychain_the_command_fails_and_names_the_variable(home, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("DBUS", "PYTHON_KEYRING"))}
    if sys.platform != "linux":
        environment = os.environ
    command = [sys.executable, "-m", "lathe", "keys", "set", "anthropic"]
    done = subprocess.run(command, input=KEY, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "no keychain" in done.stderr and "ANTHROPIC_API_KEY" in done.stderr
    assert KEY not in done.stdout + done.stderr and not files_holding(home, KEY)


def test_without_a_keychain_a_key_lasts_for_this_run_with_a_notice(keychain, home):
    assert "only until Lathe closes" in keychain.set("work", KEY)
    assert (keychain.get("work"), keychain.names(), keychain.state().available) == (KEY, ["work"], False)
    assert Keychain(Paths.find()).get("work") is None and not files_holding(home, KEY)
    assert keychain.remove("work") and keychain.get("work") is None


def test_the_environment_comes_first(keychain, vault, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", " from-the-environment\r\n")
    assert "HF_TOKEN is set" in keychain.set("huggingface", KEY)
    assert keychain.get("huggingface") == "from-the-environment"
    monkeypatch.setenv("HF_TOKEN", "")
    assert keychain.get("huggingface") == KEY


def test_a_locked_keychain_is_not_waited_on_for_ever(keychain, vault):
    keychain.set("work", KEY)
    vault.open.clear()
    impatient = Keychain(Paths.find(), timeout_seconds=0.05)
    assert impatient.get("work") is None and impatient.read("never-saved") is None
    with pytest.raises(KeychainError, match="Is it locked"):
        impatient.read("work")
    assert "only until Lathe closes" in impatient.set("work", "a-newer-key")
    assert impatient.get("work") == "a-newer-key"


def test_a_back_end_that_writes_files_is_not_used(keychain, vault):
    vault.priority = 0.5
    assert "no keychain" in keychain.set("work", KEY) and not vault.items


def test_two_data_folders_do_not_share_keys(keychain, vault, tmp_path):
    keychain.set("work", KEY)
    Keychain(Paths.under(tmp_path)).set("work", "another-key")
    assert keychain.get("work") == KEY


@pytest.mark.parametrize("saved", [KEY, f"{KEY}\r\n", f"\ufeff {KEY} \n\n"])
def test_a_piped_key_is_saved_however_its_file_was(keychain, vault, saved):
    assert keys("set", "host:API.example.org", input=saved.encode()).exit_code == 0
    assert keychain.get("host:api.example.org") == KEY
    listed = keys("list").output
    assert "host:api.example.org" in listed and KEY not in listed


@pytest.mark.parametrize(
    ("arguments", "typed", "message"),
    [
        (["set", "work"], "", "empty"),
        (["set", "work"], f"{KEY}\nmore", "one line"),
        (["set", "work"], f"“{KEY}”", "plain ASCII"),
        (["set", "work"], "x" * 9000, "at most 8,192"),
        (["set", "work", KEY], "", "Give only the name"),
        (["set", "host:https://example.org"], KEY, "such as host:example.org"),
        (["remove", "work"], "", "holds no key for work"),
    ],
)
def test_bad_input_is_refused_without_being_repeated(vault, arguments, typed, message):
    result = keys(*arguments, input=typed)
    assert result.exit_code and message in result.output and KEY not in result.output and not vault.items


def test_a_damaged_list_of_names_is_reported_and_kept(keychain, vault, home):
    (home / "key-names.json").write_text('{"version": 2, "names": []}')
    with pytest.raises(LatheError, match="from a newer Lathe"):
        keychain.names()
    assert "from a newer Lathe" in keychain.set("work", KEY) and '"version": 2' in (home / "key-names.json").read_text()


@given(st.from_regex(r"[ab](-{0,2}[ab]){0,2}(\.[ab](-{0,2}[ab]){0,2}){0,2}", fullmatch=True))
def test_a_hosts_variable_belongs_to_that_host_alone(host):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(variable_for(f"host:{host}"), KEY)
        assert Keychain(Paths.find()).names() == [f"host:{host}"]


def test_every_known_key_is_masked_in_the_forms_that_it_travels_in(keychain, monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", KEY)
    monkeypatch.setenv("LOCAL_API_KEY", "none")
    keychain.set("host:example.org", 'Bearer ab/cd+ef"gh')
    text = f'{KEY} ab/cd+ef"gh ab%2Fcd%2Bef%22gh ab/cd+ef\\"gh none'
    assert keychain.redact(text) == f"{MASK} {MASK} {MASK} {MASK} none"
