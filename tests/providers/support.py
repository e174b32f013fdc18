"""A provider on a loopback port, which replies from a script."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lathe.core.messages import Message
from lathe.core.model import Request
from lathe.core.tools import Definition
from lathe.system.settings import Provider

KEY = "sk-test-4f9a1c77e2b05d38"
WEATHER = Definition(
    "weather",
    "The weather in a city.",
    {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
)
CLOCK = Definition("clock", "The time.", {"type": "object", "properties": {}})


def weather(city: str) -> str:
    """The weather in a city."""
    return f"Hail in {city}"


@dataclass
class Response:
    chunks: Iterable[bytes]
    status: int = 200
    headers: dict = field(default_factory=lambda: {"content-type": "text/event-stream"})
    drop: bool = False


def as_json(value, status=200, **headers):
    return Response([json.dumps(value).encode()], status, {"content-type": "application/json", **headers})


def error(status, message="No", **headers):
    return as_json({"error": {"message": message}}, status, **headers)


@dataclass
class Received:
    path: str
    headers: dict
    body: dict | None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        received = Received(self.path, {k.lower(): v for k, v in self.headers.items()}, json.loads(body or "null"))
        if not body or self.path == "/api/show":
            self.server.lookups.append(received)
            response = self.server.pages.get(self.path.partition("?")[0]) or error(404)
        else:
            self.server.requests.append(received)
            response = self.server.replies.pop(0)
        self.send_response(response.status)
        for name, value in {**response.headers, "transfer-encoding": "chunked"}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        try:
            for chunk in response.chunks:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            self.close_connection = response.drop
            self.wfile.write(b"" if response.drop else b"0\r\n\r\n")
        except OSError:
            self.close_connection = True
            self.server.hung_up.set()

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests, self.pages, self.lookups = [], [], {}, []
        self.hung_up = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Work:
    """The provider ``work`` and its model ``m``."""

    def __init__(self, app, server, api, name="work"):
        self.app, self.server, self.api, self.name = app, server, api, f"{name}/m"
        app.models.providers.save(name, Provider(kind=api.kind, api=api.flavour, base_url=server.url + api.base))

    @property
    def model(self):
        return self.app.models.providers.model(self.name)

    @property
    def sent(self):
        """The latest request's body, checked against the official SDK's types."""
        received = self.server.requests[-1]
        assert received.path == self.api.path
        self.api.check(received.body)
        return received.body

    def reply(self, **parts):
        self.server.replies.append(self.api.stream(self.api.events(**parts)))

    async def ask(self, *messages, **fields):
        request = Request(messages or (Message.of("user", "Hi"),), **fields)
        return [event async for event in self.model.stream(request)]

    async def turn(self, prompt="Go", chat=None):
        """A whole turn through the real loop, with the ``weather`` tool."""
        self.chat = chat or self.app.chats.new(tools=(), workspace=".", system="Be brief.")
        self.chat.configure(model=self.name)
        self.chat.functions = self.app.tools.own([weather])
        return [event async for event in self.chat.ask(prompt)]


def text_of(events, kind):
    return "".join(event.text for event in events if isinstance(event, kind))
