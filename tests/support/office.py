"""An office network on loopback: a private certificate authority, sites that it signed, and a proxy that knows them."""

import base64
import os
import select
import socket
import ssl
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import trustme

from lathe.system.network import CERTIFICATE_VARIABLES
from tests.support.portable import WINE


class Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"content_length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)


class Office(ExitStack):
    """The sites' names end in ``.test`` and resolve nowhere: only the proxy can reach them, and it reaches no other."""

    def __init__(self, folder, monkeypatch):
        super().__init__()
        for name in list(os.environ):
            if name.lower().endswith("_proxy") or name in CERTIFICATE_VARIABLES:
                monkeypatch.delenv(name)
        self.authority = trustme.CA()
        self.certificate = folder / "office.pem"
        self.authority.cert_pem.write_to_path(self.certificate)
        self.login = None
        self.ports = {}
        self.seen = []
        self.proxy = f"127.0.0.1:{self._serve(self._proxy_handler())}"

    def site(self, name, handler, *, secure=True, **attributes):
        self.ports[name] = self._serve(handler, name if secure else None, **attributes)
        return f"{'https' if secure else 'http'}://{name}"

    def issue(self, name):
        """A file with a site's key and certificate."""
        path = self.certificate.with_name(f"{name}.pem")
        self.authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(path)
        if WINE:  # whose check lets through a chain that stops short of its root, as Windows's does not
            self.authority.cert_pem.write_to_path(path, append=True)
        return path

    def _serve(self, handler, certified=None, **attributes):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        vars(server).update(attributes)
        if certified:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.issue(certified))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.callback(server.server_close)
        self.callback(server.shutdown)
        return server.server_port

    def _proxy_handler(office):
        class Proxy(Quiet):
            def relay(self):
                office.seen.append(f"{self.command} {self.path}")
                given = self.headers.get("proxy-authorization", "").removeprefix("Basic ")
                if office.login and base64.b64decode(given).decode() != office.login:
                    return self.answer(407)
                url = urlsplit(self.path if "://" in self.path else f"//{self.path}")
                if url.hostname not in office.ports:
                    return self.answer(502)
                with socket.create_connection(("127.0.0.1", office.ports[url.hostname])) as site:
                    if self.command == "CONNECT":
                        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                    else:
                        head = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
                        site.sendall(f"GET {url.path or '/'} HTTP/1.0\r\n{head}\r\n".encode())
                    other = {site: self.connection, self.connection: site}
                    while ready := select.select(list(other), [], [], 30)[0]:
                        if not (data := ready[0].recv(65536)):
                            break
                        other[ready[0]].sendall(data)
                return None

            do_CONNECT = do_GET = relay

        return Proxy


@pytest.fixture(name="office")
def office_fixture(tmp_path, monkeypatch):
    with Office(tmp_path, monkeypatch) as office:
        yield office
