"""Who may use the server: a program that holds the token, on this machine unless the settings say otherwise."""

import fnmatch
import re
import secrets

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from lathe.server.errors import ApiError
from lathe.system.settings import ServerSettings

LARGEST_BODY = 32 * 2**20
_LOOPBACK = r"127\.0\.0\.1|localhost|\[::1\]"
_ANY_ADDRESS = r"\d+(\.\d+){3}|\[[\da-f:.]+\]"


class Guard:
    """ASGI middleware that checks ``Host``, then ``Origin``, answers CORS preflights, and checks the token."""

    def __init__(self, app: ASGIApp, token: str, settings: ServerSettings) -> None:
        self._app = app
        self._token = token.encode()
        # A page can point its own name at this machine (DNS rebinding), but it cannot make an address its own.
        addresses = _LOOPBACK if settings.address == "127.0.0.1" else f"{_LOOPBACK}|{_ANY_ADDRESS}"
        names = [re.sub(r"^\w+://|:\d+/?$|/$", "", host.strip()) for host in (settings.address, *settings.hosts)]
        self._hosts = "|".join([addresses, *map(fnmatch.translate, names)])
        origins = [f"{it}*" if it.endswith("://") else it.rstrip("/") for it in map(str.strip, settings.origins)]
        chosen = "|".join(fnmatch.translate(origin.lower()) for origin in origins)
        self._origins = "|".join(filter(None, [rf"https?://({_LOOPBACK})(:\d+)?", chosen]))
        self._next: ASGIApp = self._authorized
        if chosen:
            self._next = CORSMiddleware(
                self._authorized,
                allow_origin_regex=chosen,
                allow_methods=("GET", "POST"),
                allow_headers=("*",),
                allow_private_network=True,
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, answer = Headers(scope=scope), self._next
        if not re.fullmatch(self._hosts, re.sub(r":\d+$", "", headers.get("host", "")), re.IGNORECASE):
            answer = ApiError(403, _not_allowed("Host", headers.get("host", ""), "hosts"), "bad_host").response()
        elif "origin" in headers and not re.fullmatch(self._origins, headers["origin"], re.IGNORECASE):
            answer = ApiError(403, _not_allowed("Origin", headers["origin"], "origins"), "bad_origin").response()
        await answer(scope, receive, send)

    async def _authorized(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, answer = Headers(scope=scope), self._app
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        offered = (bearer if scheme.lower() == "bearer" else "", headers.get("x-api-key", ""))
        if not any(secrets.compare_digest(token.strip().encode("latin-1"), self._token) for token in offered):
            answer = ApiError(401, "Send Lathe's token as the API key.", "invalid_api_key").response()
        await answer(scope, receive, send)


def _not_allowed(header: str, value: str, key: str) -> str:
    return f"The {header} {value!r} is not allowed. To allow it, add it to {key} under [server] in settings.toml."


async def capped_body(request: Request) -> bytes:
    too_large = ApiError(413, f"A request may hold at most {LARGEST_BODY // 2**20} MiB.", "request_too_large")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > LARGEST_BODY:
            raise too_large
    return bytes(body)
