"""HTTP to one provider. Its key goes only to its own address, and is masked in all that comes back."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx

import lathe
from lathe.core.errors import LatheError, ModelError
from lathe.providers.address import Endpoint
from lathe.providers.failures import Failure, how_to_set_key, refusal
from lathe.system.keychain import Keychain, checked_key
from lathe.system.network import http_client, remedy
from lathe.system.retry import RetryableError
from lathe.system.threads import in_thread

LOOKUP_SECONDS = 10
SILENCE_SECONDS = 600
"""A server on a slow machine can take minutes over a long prompt."""
LARGEST_REPLY = 64 * 2**20
END_OF_STREAM = "[DONE]"
_USER_AGENT = f"Lathe/{lathe.__version__}"


class ProviderConnection:
    """The HTTP client for one provider: authentication, timeouts and streamed responses."""

    def __init__(self, endpoint: Endpoint, keychain: Keychain, headers: Callable[[str | None], dict[str, str]]) -> None:
        self.endpoint = endpoint
        self._keychain = keychain
        self._headers = headers
        self._client: httpx.AsyncClient | None = None

    async def fetch(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """The JSON that a GET answers, or a POST if there is a body."""
        async with self._open(path, body, LOOKUP_SECONDS) as response:
            return json.loads(await self._text(response))

    async def stream(self, path: str, body: dict[str, Any]) -> AsyncGenerator[str, None]:
        """Each piece of JSON in the reply, be it server-sent events, one a line, or one in all."""
        async with self._open(path, body, SILENCE_SECONDS) as response:
            kind = response.headers.get("content-type", "")
            if kind.startswith("application/json") and "content-length" in response.headers:
                yield self._keychain.redact_json(await self._text(response))
                return
            pieces = _pieces(_lines(self._chunks(response)))
            async for piece in pieces:
                yield self._keychain.redact_json(piece)
                if piece == END_OF_STREAM:
                    with suppress(TimeoutError):  # only a response that was read to its end frees its socket for reuse
                        await asyncio.wait_for(anext(pieces, None), 0.2)
                    return

    async def key(self) -> str | None:
        name = self.endpoint.name
        try:
            if key := await in_thread(lambda: self._keychain.read(name)):
                return checked_key(key)
        except LatheError as error:
            raise ModelError(f"The key for {name} cannot be used. {error}") from None
        if self.endpoint.needs_key:
            raise ModelError(f"There is no key for {name}. {how_to_set_key(name)}")
        return None

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()
            self._client = None

    @asynccontextmanager
    async def _open(self, path: str, body: dict[str, Any] | None, seconds: float) -> AsyncIterator[httpx.Response]:
        self.endpoint.check()
        name, url = self.endpoint.name, self.endpoint.url
        headers = self._headers(await self.key())
        self._client = self._client or http_client(httpx.AsyncClient, headers={"user-agent": _USER_AGENT})
        try:
            async with self._client.stream(
                "GET" if body is None else "POST",
                url + path,
                headers={"content-type": "application/json", **headers},
                content=None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="replace"),
                timeout=httpx.Timeout(seconds, connect=LOOKUP_SECONDS),
            ) as response:
                if not response.is_success:
                    said = {key: self._keychain.redact(value) for key, value in response.headers.items()}
                    text = self._keychain.redact(await self._text(response))
                    raise refusal(self.endpoint, response.status_code, said, text)
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            local = self.endpoint.on_this_machine
            cure = remedy(error)
            advice = cure or ("Is it running?" if local else "Check the network and the address.")
            kind = Failure if local or cure else RetryableError
            raise kind(f"{name} cannot be reached at {url} ({self._why(error)}). {advice}") from None
        except httpx.TimeoutException:
            raise Failure(f"{name} sent nothing for {seconds:g} seconds.") from None
        except httpx.RequestError as error:
            raise RetryableError(f"The connection to {name} broke ({self._why(error)}).") from None

    async def _chunks(self, response: httpx.Response) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in response.aiter_bytes():
            size += len(chunk)
            if size > LARGEST_REPLY:
                raise Failure(f"{self.endpoint.name} sent more than {LARGEST_REPLY // 2**20} MB in one reply.")
            yield chunk

    async def _text(self, response: httpx.Response) -> str:
        return b"".join([chunk async for chunk in self._chunks(response)]).decode(errors="replace")

    def _why(self, error: Exception) -> str:
        return self._keychain.redact(str(error)).rstrip(".") or type(error).__name__


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[str]:
    """httpx's own ``aiter_lines`` also breaks at U+2028 and the like, which a JSON string may hold."""
    unfinished = bytearray()
    async for chunk in chunks:
        unfinished += chunk
        if b"\n" in chunk:
            *lines, unfinished = unfinished.split(b"\n")
            for line in lines:
                yield line.decode("utf-8-sig", errors="replace").rstrip("\r")
    yield unfinished.decode(errors="replace")
    yield ""


async def _pieces(lines: AsyncIterator[str]) -> AsyncIterator[str]:
    data: list[str] = []
    async for line in lines:
        if line.startswith("data:"):
            data.append(line.removeprefix("data:"))
        elif not line:
            if piece := "\n".join(data).strip():
                yield piece
            data = []
        elif not line.startswith((":", "event:", "id:", "retry:")):
            yield line
