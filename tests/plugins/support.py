"""A user who makes calls through the real gate, and the real packages that the tests use."""

import asyncio
import json
import subprocess
import sys
import textwrap
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from keyring.backend import KeyringBackend

from lathe.core.approval import Decision
from lathe.core.events import Progress
from lathe.plugins.mcp.importing import Listed, typed_server
from tests.support.cache import cached
from tests.support.portable import require

PINNED = {
    "llm": "0.36",
    "llm-tools-simpleeval": "0.1.1",
    "llm-tools-quickjs": "0.1",
    "llm-tools-sqlite": "0.1",
    "llm-tools-datasette": "0.1.1",
    "llms-py": "4.0.26",
    "hatchling": "1.27.0",
}
SAMPLE_SERVER = [sys.executable, str(Path(__file__).with_name("sample_server.py"))]
MODERN_SERVER = [sys.executable, str(Path(__file__).with_name("modern_server.py"))]


class User:
    def __init__(self, app, *tools, choice="once"):
        self.chat = app.chats.new(saved=False, workspace=".", tools=tools)
        self.choice = choice
        self.questions = []
        self.progress = []
        self.chat.happened.connect(lambda event: isinstance(event, Progress) and self.progress.append(event.text))

    async def approver(self, question):
        self.questions.append(question)
        return Decision(self.choice)

    async def call(self, tool, /, **arguments):
        return await self.chat.run_tool(tool, arguments, self.approver)

    async def output(self, tool, /, **arguments):
        result = await self.call(tool, **arguments)
        assert result.ok, result.error
        return result.output

    async def names(self):
        return [tool.name for tool in await self.chat.tools()]


class Vault(KeyringBackend):
    """A keychain, which test machines lack. Its entries are as small as those of Windows."""

    viable, priority = False, 5

    def __init__(self):
        self.items = {}

    def get_password(self, service, name):
        return self.items.get(name)

    def set_password(self, service, name, key):
        assert len(key) <= 1280
        self.items[name] = key

    def delete_password(self, service, name):
        del self.items[name]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


async def install(app, source):
    async with app.tools.plugins.proposing(str(source)) as proposal:
        return await app.tools.plugins.install(proposal)


async def add_server(app, name, *words, env=None, token=None):
    entry = typed_server(words, env or {}, {}, token)
    (addition,) = app.tools.servers.propose([Listed(name, entry)])
    await app.tools.servers.add([addition])
    return app.tools.servers.get(addition.name)


async def until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.02)
    return value


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def everything_saved(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def wheels():
    """A folder that stands in for the package index."""
    pins = [f"{name}=={release}" for name, release in PINNED.items()]
    command = [sys.executable, "-m", "pip", "download", "--quiet", *pins, "--dest"]
    name = f"plugin-wheels-{sys.implementation.cache_tag}-{'-'.join(PINNED.values())}"
    return cached(name, lambda path: subprocess.run([*command, path], check=True))


def python_servers(release="2026.10.19"):
    """A folder to put on ``PYTHONPATH``."""
    pins = [f"mcp-server-time=={release}", f"mcp-server-git=={release}", "mcp==2.4.1"]
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable, *pins, "--target"]
    name = f"mcp-servers-{sys.implementation.cache_tag}-{release}"
    return cached(name, lambda path: subprocess.run([*command, path], check=True))


def node_server(name, release):
    package = f"@modelcontextprotocol/{name}"
    command = [require("npm"), "install", "--silent", "--no-audit", "--no-fund", f"{package}@{release}", "--prefix"]
    folder = cached(f"{name}-{release}", lambda path: subprocess.run([*command, path], check=True))
    return [require("node"), str(folder / "node_modules" / package / "dist" / "index.js")]


def everything_server():
    return node_server("server-everything", "2026.8.31")


def filesystem_server():
    return node_server("server-filesystem", "2026.8.31")


def app_server():
    """The first example of the MCP Apps SDK."""
    return [*node_server("server-basic-vanillajs", "2.0.3"), "--stdio"]


@contextmanager
def json_site(answer):
    """Gives one answer to every request, and keeps each one's path and authorization."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append((self.path, self.headers["Authorization"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.url, site.requests = f"http://127.0.0.1:{site.server_port}", []
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
