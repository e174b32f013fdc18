"""A stand-in for the Hugging Face hub on loopback, which misbehaves on request."""

import hashlib
import io
import json
import re
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit


def tiny_gguf(size=200_000, *, fill=1, architecture="llama", **fields):
    """A well-formed GGUF with one tensor of about ``size`` bytes. It can be listed and added, but not loaded."""

    def text(value):
        return struct.pack("<Q", len(value.encode())) + value.encode()

    own = {"block_count": 2, "context_length": 4096, "embedding_length": 64, "attention.head_count": 4, **fields}
    header = b"GGUF" + struct.pack("<IQQ", 3, 1, len(own) + 1)
    header += text("general.architecture") + struct.pack("<I", 8) + text(architecture)
    for key, value in own.items():
        header += text(f"{architecture}.{key}") + struct.pack("<II", 4, value)
    header += text("weights") + struct.pack("<IQIQ", 1, size // 4, 0, 0)
    weights = hashlib.shake_128(bytes([fill])).digest(size)  # no two stretches alike, so a misplaced one shows
    return header + bytes(-len(header) % 32) + weights


@dataclass
class File:
    content: bytes | Path

    def __post_init__(self):
        with self.open() as file:
            self.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            self.size = file.seek(0, io.SEEK_END)

    def open(self):
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)


@dataclass
class Fault:
    """How to spoil one request."""

    status: int | None = None
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    """Sent with ``status``, in place of the real answer."""
    drop_after: int | None = None
    stall_after: int | None = None
    """Send this many bytes, then wait for ``Hub.release``."""
    ignore_range: bool = False
    wrong_bytes: bool = False


@dataclass
class Seen:
    """A request that arrived."""

    path: str
    headers: dict


class Hub:
    """Like the real one, it answers a file's address with a redirect to storage on another origin."""

    def __init__(self):
        self.repos = {}
        self.gated = {}
        """The token that each gated repository takes."""
        self.faults = []
        """Used up in order, one for each request to storage."""
        self.api_faults = []
        self.seen, self.seen_by_storage = [], []
        self.stalled, self.release = threading.Event(), threading.Event()
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), handler) for handler in (_Site, _Storage)]
        self.url, self.storage_url = (f"http://127.0.0.1:{server.server_port}" for server in self._servers)
        for server in self._servers:
            server.hub = self
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def publish(self, repo, files):
        """``files`` maps each name to bytes or a path."""
        self.repos[repo] = {name: File(content) for name, content in files.items()}

    def move_into(self, office):
        """Serve it over https behind an ``Office``'s proxy too, and give its address there."""
        self.storage_url = office.site("storage.test", _Storage, hub=self)
        return office.site("hub.test", _Site, hub=self)

    def commit(self, repo):
        return hashlib.sha1("".join(file.sha256 for file in self.repos[repo].values()).encode()).hexdigest()

    @property
    def ranges(self):
        """Where each request to storage asked to start."""
        return [int(seen.headers.get("range", "bytes=0-")[6:-1]) for seen in self.seen_by_storage]

    def close(self):
        self.release.set()
        while self._servers:
            server = self._servers.pop()
            server.shutdown()
            server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def note(self, log):
        log.append(Seen(self.path, {key.lower(): value for key, value in self.headers.items()}))

    def answer(self, status, headers=None, body=b""):
        self.send_response(status)
        for key, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(key, str(value))
        self.end_headers()
        self.wfile.write(body)


class _Site(_Handler):
    def do_GET(self):
        hub, url = self.server.hub, urlsplit(self.path)
        self.note(hub.seen)
        if hub.api_faults and url.path.startswith("/api/"):
            fault = hub.api_faults.pop(0)
            return self.answer(fault.status, fault.headers, fault.body)
        if url.path == "/api/models":
            words = parse_qs(url.query)["search"][0].lower().split()
            found = [repo for repo in hub.repos if all(word in repo.lower() for word in words)]
            return self.answer(200, body=json.dumps([{"id": repo, "downloads": 1200} for repo in found]).encode())
        info = re.fullmatch(r"/api/models/([^/]+/[^/]+)(?:/revision/[^/]+)?", url.path)
        file = re.fullmatch(r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)", url.path)
        if not (match := info or file) or match[1] not in hub.repos:
            return self.answer(401, {"X-Error-Code": "RepoNotFound"})
        return self.describe(match[1]) if info else self.resolve(*map(unquote, match.groups()))

    def describe(self, repo):
        hub = self.server.hub
        siblings = [
            {"rfilename": name, "size": file.size, "lfs": {"size": file.size, "sha256": file.sha256, "pointerSize": 9}}
            for name, file in hub.repos[repo].items()
        ]
        info = {"id": repo, "sha": hub.commit(repo), "siblings": siblings, "gated": repo in hub.gated and "auto"}
        self.answer(200, body=json.dumps({**info, "cardData": {"license": "apache-2.0"}}).encode())

    def resolve(self, repo, revision, name):
        hub, token = self.server.hub, self.headers["Authorization"]
        if repo in hub.gated and token != f"Bearer {hub.gated[repo]}":
            return self.answer(403 if token else 401, {"X-Error-Code": "GatedRepo"})
        if name not in hub.repos[repo] or revision not in ("main", hub.commit(repo)):
            return self.answer(404, {"X-Error-Code": "EntryNotFound"})
        return self.answer(302, {"Location": f"{hub.storage_url}/blobs/{hub.repos[repo][name].sha256}"})


class _Storage(_Handler):
    def do_GET(self):
        hub = self.server.hub
        self.note(hub.seen_by_storage)
        fault = hub.faults.pop(0) if hub.faults else Fault()
        if fault.status:
            return self.answer(fault.status, fault.headers, fault.body)
        file = next(file for files in hub.repos.values() for file in files.values() if self.path.endswith(file.sha256))
        start = 0 if fault.ignore_range else int(self.headers.get("Range", "bytes=0-")[6:-1])
        where = {"Content-Range": f"bytes {start}-{file.size - 1}/{file.size}"} if start else {}
        self.answer(206 if start else 200, {"Content-Length": file.size - start, **where})
        with file.open() as content, suppress(ConnectionError):
            content.seek(start)
            if fault.drop_after is not None:
                self.wfile.write(content.read(fault.drop_after))
                return self.connection.shutdown(socket.SHUT_RDWR)
            if fault.stall_after is not None:
                self.wfile.write(content.read(fault.stall_after))
                hub.stalled.set()
                hub.release.wait()
            while block := content.read(2**20):
                self.wfile.write(block[::-1] if fault.wrong_bytes else block)
        return None
