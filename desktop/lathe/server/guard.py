"""Who may use the server: a program on this machine that holds the token, and no web page."""

import re
import secrets

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from lathe.server.errors import ApiError

LARGEST_BODY = 8 * 2**20
_LOOPBACK = r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?"


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope))
        await (refusal.response() if refusal else self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> ApiError | None:
        # A page can point its own name at loopback, but cannot forge either header.
        if not re.fullmatch(_LOOPBACK, headers.get("host", ""), re.IGNORECASE):
            return ApiError(403, "The Host header must be 127.0.0.1 or localhost.", "bad_host")
        if "origin" in headers and not re.fullmatch(f"https?://{_LOOPBACK}", headers["origin"], re.IGNORECASE):
            return ApiError(403, "Requests from web pages are refused.", "bad_origin")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(token.strip().encode("latin-1"), self._token):
            return ApiError(401, "Send Lathe's token as the API key.", "invalid_api_key")
        return None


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
