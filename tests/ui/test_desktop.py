"""What rests on the system's processes, pipes and keychain, done in the window and so on Qt's event loop."""

import sys
import uuid
from contextlib import suppress

import keyring
import psutil
import pytest

from lathe.ui.providers import ProvidersPage
from tests.library import conftest as library
from tests.plugins.support import SAMPLE_SERVER, add_server, install, is_gone, write
from tests.support.hub import Fault, tiny_gguf
from tests.support.portable import WINDOWS, windows
from tests.support.scripted import ScriptedModel, call, say
from tests.ui.test_models import FIRST, laptop, press
from tests.ui.test_providers_page import entry, submit

hub, user_home, laptop = library.hub, library.user_home, laptop
TREE = """
import os, subprocess, sys, time
nap = [sys.executable, "-c", "import time; time.sleep(313)"]
subprocess.run([sys.executable, "-c", f"import subprocess; subprocess.Popen({nap})"])  # leaves an orphan
child = subprocess.Popen(nap)
open("started", "w").close()
child.wait()
"""


@pytest.fixture
def allowed(ui, open_window, workspace):
    """Asks for one call in a new window, and allows it."""

    async def allowed(calls, *tools):
        window = await open_window(ScriptedModel(calls, say("Done.")), tools=tools, workspace=str(workspace))
        ui.send(window, "Go")
        ui.click(await ui.question(window), "Allow once")
        return window

    return allowed


def command_line(pid):
    with suppress(psutil.Error, OSError):
        return " ".join(psutil.Process(pid).cmdline())
    return ""


async def test_a_command_runs_and_what_it_changed_is_undone(ui, allowed, workspace):
    (path := workspace / "Zoë's list.txt").write_text("milk")
    append = "import sys; open(sys.argv[1], 'a').write(', eggs')" if WINDOWS else 'printf ", eggs" >> "$0"'
    program = sys.executable if WINDOWS else "sh"  # which the sandbox can see
    window = await allowed(call("run_command", name=program, arguments=["-c", append, path.name]), "shell")
    await ui.answered(window)
    assert path.read_text() == "milk, eggs"
    await press(ui, window, "Review or undo")
    await press(ui, await ui.dialog(), "Undo these changes")
    await ui.until(lambda: "Undone" in ui.text(window))
    assert path.read_text() == "milk"


async def test_stop_ends_a_tree_of_processes(ui, allowed, workspace):
    before = {*psutil.pids()}
    window = await allowed(call("run_python", code=TREE), "code")
    await ui.until((workspace / "started").exists)
    napping = [pid for pid in {*psutil.pids()} - before if "time.sleep(313)" in command_line(pid)]
    ui.click(window, "Stop")
    await ui.answered(window)
    assert len(napping) >= 2 and all(map(is_gone, napping))


async def test_a_plugin_answers(app, ui, allowed, tmp_path):
    write(tmp_path / "greeter" / "__init__.py", "def greet(name: str): return f'Grüß dich, {name}'")
    await install(app, tmp_path / "greeter")
    window = await allowed(call("greet", name="名"), "greeter")
    await ui.answered(window)
    assert [answer.text for answer in window.view.chat.model.answers] == ["Grüß dich, 名"]


async def test_an_mcp_server_answers_and_ends_when_it_is_removed(app, ui, allowed):
    await add_server(app, "sample", *SAMPLE_SERVER)
    window = await allowed(call("pid"), "sample")
    await ui.answered(window)
    (answer,) = window.view.chat.model.answers
    assert not is_gone(int(answer.text))
    await app.tools.servers.remove("sample")
    await ui.until(lambda: is_gone(int(answer.text)))


@windows
async def test_a_key_is_kept_in_the_credential_manager(app, ui, monkeypatch):
    from keyring.backends.Windows import WinVaultKeyring

    monkeypatch.setattr(keyring, "get_keyring", WinVaultKeyring)
    host, page = f"{uuid.uuid4().hex}.example.org", ui.show(ProvidersPage(app))
    await press(ui, page, "Add a key for a host")
    submit(ui, await ui.dialog(), host=host, key="a-key-for-the-test")
    card = await ui.until(lambda: entry(ui, page, host))
    service = app.keychain._stored.service()
    assert WinVaultKeyring().get_password(service, f"host:{host}") == "a-key-for-the-test"
    ui.click(card, "Remove key")
    ui.click(await ui.dialog(), "Remove")
    await ui.until(lambda: WinVaultKeyring().get_password(service, f"host:{host}") is None)


async def test_a_download_goes_on_from_where_it_broke_off(app, ui, hub, open_window):
    hub.publish(FIRST, {"Qwen3.5-4B-Q4_K_M.gguf": (model := tiny_gguf())})
    hub.faults = [Fault(drop_after=100_000)]
    await press(ui, await open_window(), "Download: Qwen3.5 4B")
    (downloaded,) = await ui.until(app.models.entries)
    assert (hub.ranges, downloaded.path.read_bytes()) == ([0, 100_000], model)
