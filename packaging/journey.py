"""A newcomer's first minutes with an installed Lathe, seen only from outside: its output, its window and its log."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor, QGuiApplication, QImage

PATIENCE_SECONDS = 180
SUM, ANSWER = "What is 1234 * 4346?", "5362964"
PAGE = "<body><h1>Hello</h1><script>document.body.style.background='orange'</script></body>"
SCRIPT = """
import concurrent.futures, csv, ctypes, decimal, lzma, os, sqlite3, ssl, statistics, xml.dom.minidom, zoneinfo
assert "LD_LIBRARY_PATH" not in os.environ
sqlite3.connect(":memory:").execute("select 6 * 7").fetchone()[0]
"""
PARTS = """
import ziamath
from lathe.engine.llama.binding import mtmd_library
from lathe.ui.markdown.diagrams import diagram_page
all([mtmd_library().mtmd_default_marker(), "<path" in ziamath.Latex("x^2").svg(), diagram_page("graph TD; a-->b")])
"""
PDF = """%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>> endobj
4 0 obj <</Length 44>> stream
BT /Helvetica 9 Tf 9 9 Td (Total due: 42) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""


@dataclass(frozen=True)
class Installation:
    prefix: list[str]
    """Runs what follows as the user."""
    folder: Path | None = None
    """Where the user works, unless the prefix goes there."""
    program: str = "lathe"

    def run(self, *command: str) -> str:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "encoding": "utf-8", "errors": "replace"}
        done = subprocess.run([*self.prefix, *command], cwd=self.folder, capture_output=True, **streams)
        expect(done.returncode == 0, f"{command} failed with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def lathe(self, *arguments: str) -> str:
        return self.run(self.program, *arguments)

    def tool(self, tool: str, /, **arguments: Any) -> str:
        return str(json.loads(self.lathe("tools", "run", tool, json.dumps(arguments), "--yes"))["output"])

    def calls(self, tool: str) -> list[Any]:
        return list(json.loads(self.lathe("logs", "--json", "--tool", tool, "--outcome", "ok")))

    @contextmanager
    def window(self) -> Iterator[None]:
        with subprocess.Popen([*self.prefix, self.program], cwd=self.folder) as process:
            try:
                wait("the window", lambda: process.poll() is not None or find_window(), pause=0.02)
                expect(process.poll() is None, "The window did not open.")
                yield
            finally:
                process.terminate()
        expect(process.returncode == 0, f"The window ended with status {process.returncode}.")


def travel(installed: Installation, model: Path, screenshot: Path) -> None:
    installed.run(
        "sh", "-c", 'mkdir -p "$LATHE_HOME"; printf "[engine]\\ntemperature = 0\\n" > "$LATHE_HOME/settings.toml"'
    )
    use_command_line(installed, model)
    with installed.window():
        _use_window(installed, screenshot)


def use_command_line(installed: Installation, model: Path) -> None:
    """The part that needs no shell and no X server, and so runs on every system."""
    installed.lathe("models", "add", str(model))
    print(installed.lathe("doctor"))
    _use_documents(installed)
    _use_tools(installed)
    _ask(installed)
    _do_jobs(installed)


def _use_documents(installed: Installation) -> None:
    installed.tool("run_python", code=f"open('page.pdf', 'w').write({PDF!r})")
    passed("read_file on a PDF", "Total due: 42" in installed.tool("read_file", path="page.pdf"))
    installed.tool("write_file", path="letter.docx", content="# Notice\n\nThe lease ends in March.")
    passed("a Word file", "The lease ends in March." in installed.tool("read_file", path="letter.docx"))
    passed("search_documents", "letter.docx" in installed.tool("search_documents", query="When does the lease end?"))
    installed.tool("write_file", path="sales.csv", content="item;amount\nlamp;12,50\ndesk;100,25\n")
    installed.tool("export_table", path="sales.csv", sql="SELECT * FROM sales", save_as="sales.xlsx")
    total = installed.tool("query_table", path="sales.xlsx", sql="SELECT SUM(amount) FROM sales")
    passed("a CSV file, saved as a workbook and queried", "112.75" in total)
    passed("the libraries for pictures, formulas and diagrams", "True" in installed.tool("run_python", code=PARTS))


def _use_tools(installed: Installation) -> None:
    passed("run_python", "42" in installed.tool("run_python", code=SCRIPT))
    passed("run_javascript", "42" in installed.tool("run_javascript", code="6 * 7"))
    installed.lathe("plugins", "new", "words")
    passed("search_files", "__init__.py" in installed.tool("search_files", patterns=["Counter"], path="words"))
    installed.lathe("plugins", "install", "./words", "--yes")
    passed("a plugin", installed.tool("common_words", text="a b a", count=1) == "{'a': 2}")


def _ask(installed: Installation) -> None:
    reply = _reply(installed, SUM)
    passed(f"lathe ask: {reply}", ANSWER in reply.replace(",", "") and ANSWER in str(installed.calls("calculate")))


def _do_jobs(installed: Installation) -> None:
    """In everyday words, about the files that are there by now."""
    reply = _reply(installed, "When does the lease end?")
    passed(f"a question about a Word file: {reply}", "March" in reply)
    installed.tool("write_file", path="shopping.txt", content="milk\nbread\n")
    reply = _reply(installed, "Add eggs to my shopping list", "--yes")
    lines = installed.tool("read_file", path="shopping.txt").lower().split()
    passed(f"a line added to a list: {reply}", lines == ["milk", "bread", "eggs"])


def _reply(installed: Installation, request: str, *options: str) -> str:
    output = installed.lathe("ask", "-o", "temperature", "0", "--json", *options, request)
    return "".join(event["text"] for event in map(json.loads, output.splitlines()) if event["type"] == "text")


def _use_window(installed: Installation, screenshot: Path) -> None:
    def send(text: str, tool: str) -> Any:
        before = len(installed.calls(tool))  # by when it has answered, the window has started too
        _xdotool("windowfocus", "--sync", find_window(), "key", "ctrl+n", "sleep", "1", "type", text)
        wait(f"a call to {tool}", lambda: _xdotool("key", "Return") or len(installed.calls(tool)) > before)
        time.sleep(5)  # for the reply
        return installed.calls(tool)[-1]

    try:
        passed("the sum, in the window", ANSWER in str(send(SUM, "calculate")))
        send(f"Use show_html to show this page: {PAGE}", "show_html")
        wait("the page's script to paint it", lambda: _share_of("orange") > 0.01)
        passed("HTML, in the window", True)
    finally:
        screen().save(str(screenshot))


@contextmanager
def display() -> Iterator[str]:
    """A virtual screen, which is also this process's own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1120x830x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            yield os.environ["DISPLAY"]
        finally:
            if _application.cache_info().currsize:
                _application().shutdown()
            server.terminate()


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {otherwise}")


def passed(what: str, condition: object) -> None:
    expect(condition, what)
    print(f"ok: {what}", flush=True)


def wait(what: str, ready: Callable[[], object], pause: float = 2) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not ready():
        expect(time.monotonic() < deadline, f"Gave up waiting for {what}.")
        time.sleep(pause)


def find_window() -> str:
    return _xdotool("search", "--onlyvisible", "--limit", "1", "--name", "Lathe")


def _xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


@cache
def _application() -> QGuiApplication:
    return QGuiApplication(["journey", "-platform", "windows" if sys.platform == "win32" else "xcb"])


def screen() -> QImage:
    return _application().primaryScreen().grabWindow(0).toImage()


def _share_of(colour: str) -> float:
    small = screen().scaled(100, 100)
    return sum(small.pixelColor(x, y) == QColor(colour) for x in range(100) for y in range(100)) / 100**2
