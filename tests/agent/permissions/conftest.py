import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from lathe.system import sandbox
from tests.support.portable import set_home


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("user")
    (path / ".ssh").mkdir()
    (path / ".ssh" / "id_test").write_text("a private key")
    set_home(monkeypatch, path)
    monkeypatch.setenv("USERPROFILE", str(path))
    return path


@pytest.fixture
def sandboxed():
    if not sandbox.state().available:
        pytest.skip(sandbox.state().detail)


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        target = self.path.partition("?to=")[2]
        self.send_response(302 if target else 200)
        self.send_header("Location", unquote(target))
        self.send_header("Content-Length", "5")
        self.end_headers()
        self.wfile.write(b"hello")

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    """Starts a server on loopback, which redirects to its ``?to=``."""
    servers = []

    def start():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
        server.seen, server.host = [], f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
