"""The window as a process of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from lathe.core.errors import LatheError
from lathe.ui import requirements

ROOT = Path(__file__).parents[2]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

ASK_AND_WAIT = """
import asyncio
from lathe.__main__ import main
from lathe.ui.markdown.prose import Prose
from lathe.ui.window import MainWindow
from tests.support.scripted import ScriptedModel, call, say

start = MainWindow.start

async def ask(window):
    await start(window)
    window.view.chat.model = ScriptedModel(call("calculate", expression="6*7"), [*say("So far"), asyncio.Event().wait])
    window.view.composer.editor.setPlainText("Six sevens?")
    window.view.composer.send_requested.emit()
    while "So far" not in [prose.toPlainText() for prose in window.findChildren(Prose)]:
        await asyncio.sleep(0.02)
    print("on screen", flush=True)

MainWindow.start = ask
MainWindow.come_forward = lambda window: print("forward", flush=True)
main()
"""


def lathe(**environment):
    kept = {name: value for name, value in os.environ.items() if name not in environment}
    changed = {name: value for name, value in environment.items() if value}
    return subprocess.run(
        [sys.executable, "-m", "lathe"], env=kept | changed, capture_output=True, encoding="utf-8", timeout=99
    )


@contextmanager
def window_in_mid_turn():
    with subprocess.Popen(
        [sys.executable, "-c", ASK_AND_WAIT], cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8"
    ) as child:
        try:
            assert child.stdout.readline() == "on screen\n"
            yield child
        finally:
            child.kill()


async def test_a_chat_is_whole_after_the_window_is_killed(ui, open_window):
    with window_in_mid_turn() as child:
        child.kill()
    window = await open_window()
    await ui.until(window.sidebar.list.ids)
    window.commands.open_neighbour(1)
    await ui.until(lambda: "So far" in ui.text(window))
    for words in ("Six sevens?", "6*7 → 42", "Lathe closed before this turn finished."):
        assert words in ui.text(window.view.timeline)


@linux
def test_a_second_start_brings_the_first_window_forward_and_a_crash_locks_nobody_out():
    with window_in_mid_turn() as first:
        second = lathe()
        assert (second.returncode, first.stdout.readline()) == (0, "forward\n")
        assert "already open" in second.stderr
    with window_in_mid_turn() as third:
        third.send_signal(signal.SIGTERM)
        assert third.wait(60) == 0


@linux
@pytest.mark.parametrize("platform", ["", "xcb"])
def test_no_display_is_explained(platform):
    ended = lathe(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM=platform)
    assert ended.returncode == 1
    assert "There is no display" in ended.stderr or "sudo apt install" in ended.stderr
    assert "Traceback" not in ended.stderr


@linux
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(requirements, "_loads", lambda library: library != "libxcb-cursor.so.0")
    with pytest.raises(LatheError, match="sudo apt install libxcb-cursor0\n"):
        requirements.check()
