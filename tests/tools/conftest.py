import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from lathe.core.approval import Decision
from tests.support.portable import require, set_home

GROUPS = ("core", "display", "memory", "files", "shell", "code", "web")


class User:
    """Makes calls through the real gate, and approves whatever ``refuses`` does not pick out."""

    def __init__(self, app, workspace, *extra):
        self.chat = app.chats.new(saved=False, workspace=str(workspace), tools=(*GROUPS, *extra))
        self.questions = []
        self.events = []
        self.refuses = lambda question: False
        self.chat.happened.connect(self.events.append)

    async def approver(self, question):
        self.questions.append(question)
        return Decision("deny" if self.refuses(question) else "once")

    async def call(self, tool, /, **arguments):
        return await self.chat.run_tool(tool, arguments, self.approver)

    async def output(self, tool, /, **arguments):
        result = await self.call(tool, **arguments)
        assert result.ok, result.error
        return result.output

    async def error(self, tool, /, **arguments):
        result = await self.call(tool, **arguments)
        assert not result.ok, result.output
        return result.error

    async def shell(self, line, **arguments):
        require("sh")
        return await self.call("run_command", name="sh", arguments=["-c", line], **arguments)


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Even a fault in the code under test cannot send a look-up off this machine."""
    real = socket.getaddrinfo

    def look_up(host, *arguments, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"{host} was looked up"
        return real(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


@pytest.fixture
def new_user(app, workspace):
    return lambda *extra, folder=workspace: User(app, folder, *extra)


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def settings(home):
    return (home / "settings.toml").write_text


@pytest.fixture
def user_home(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("user")
    set_home(monkeypatch, path)
    return path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body)
        self.server.requests.append(request)
        status, headers, content = self.server.pages.get(self.path.partition("?")[0], (404, {}, b"No such page"))
        content = content(request) if callable(content) else content
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def page(self, path, content=b"", status=200, **headers):
        content = json.dumps(content) if isinstance(content, dict) else content
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[path] = (status, headers, content.encode() if isinstance(content, str) else content)
        return self.url + path


@pytest.fixture
def new_site():
    sites = []

    def start(tls=None):
        sites.append(Site(tls))
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(new_site):
    return new_site()
