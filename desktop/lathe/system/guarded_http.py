"""Requests made for a model. Each hop is judged, and goes to the very address that was judged.

The exception is a proxy that the user names for these requests, which looks the host up itself.
"""

import re
import socket
import urllib.request
import zlib
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

import httpx

from lathe import __version__
from lathe.core.context import CallScope, Response
from lathe.core.effects import Reach
from lathe.core.errors import SettingsError, ToolError
from lathe.system.addresses import is_private, reach
from lathe.system.key_names import HOST
from lathe.system.keychain import Keychain
from lathe.system.network import proxy_for, proxy_url, remedy, transport_options
from lathe.system.threads import in_thread

LARGEST_BODY = 5_000_000
"""In bytes, after decompression."""
MOST_REDIRECTS = 5

_TIMEOUT = httpx.Timeout(None, connect=8)  # the call's own time limit covers the rest
_UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout)
_HEADERS = {"User-Agent": f"Lathe/{__version__}", "Accept": "*/*", "Accept-Encoding": "gzip"}


@dataclass(frozen=True, slots=True)
class GuardedHttp:
    scope: CallScope
    keychain: Keychain
    named_proxy: str | None = None
    """The setting ``web.proxy``."""

    async def request(
        self, url: str, *, method: str = "GET", body: bytes | None = None, headers: Mapping[str, str] = {}
    ) -> Response:
        first = target = reach(url, method)
        try:
            # A bare transport follows no redirect, keeps no cookie and takes no proxy from the environment.
            for _ in range(MOST_REDIRECTS + 1):
                proxy = await self.proxy(target.url)
                addresses = await self._judged_addresses(target, proxy)
                key = await self._key(first, target, addresses)
                options = await in_thread(partial(transport_options, target.url, proxy))
                async with httpx.AsyncHTTPTransport(**options) as transport:
                    sent = {**_HEADERS, **(headers if target.host == first.host else {}), **key}
                    async with aclosing(await _send(transport, target, addresses, sent, body)) as response:
                        if not response.has_redirect_location:
                            return await self._read(target, response)
                if response.status_code not in (307, 308):
                    method, body = "GET", None
                target = reach(str(httpx.URL(target.url).join(response.headers["location"])), method)
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            reason = self.keychain.redact(str(error)).rstrip(".") or "no answer"
            advice = remedy(error) or (self._proxy_advice() if isinstance(error, _UNREACHABLE) else "")
            raise ToolError(f"The request to {target.host} failed: {reason}. {advice}".strip()) from None
        except SettingsError as error:
            raise ToolError(str(error)) from None
        raise ToolError(f"{first.host} redirected more than {MOST_REDIRECTS} times.")

    async def proxy(self, url: str) -> str | None:
        if not (named := self.named_proxy):
            return None
        return proxy_for(url, None if named.lower() == "system" else proxy_url(named, "proxy under [web]"))

    def _proxy_advice(self) -> str:
        if self.named_proxy or not urllib.request.getproxies().keys() & {"http", "https", "all"}:
            return ""
        return 'This network has a proxy, which web tools use only if settings.toml has proxy = "system" under [web].'

    async def _judged_addresses(self, target: Reach, proxy: str | None) -> list[str]:
        """Where to connect. Empty if that is up to the proxy."""
        await self._require(target)  # first, since even a look-up tells the host's name server something
        try:
            found = await in_thread(lambda: socket.getaddrinfo(target.host, None, type=socket.SOCK_STREAM))
        except (OSError, UnicodeError):
            if proxy:  # where there is one, it is often all that can look up a public name
                return []
            raise ToolError(
                f"The host {target.host} was not found. Check the URL. {self._proxy_advice()}".strip()
            ) from None
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if not target.private and any(map(is_private, addresses)):
            await self._require(replace(target, private=True))
        return [] if proxy else addresses

    async def _require(self, target: Reach) -> None:
        if not self.scope.allowed(target):
            await self.scope.require(target)

    async def _key(self, first: Reach, target: Reach, addresses: list[str]) -> dict[str, str]:
        """Only for the server that the call named, and never in clear over the internet."""
        url = httpx.URL(target.url)
        same_server = target.host == first.host and url.port == httpx.URL(first.url).port
        if not same_server or not (url.scheme == "https" or (addresses and all(map(is_private, addresses)))):
            return {}
        key = await in_thread(lambda: self.keychain.get(HOST + target.host))
        return key_header(key) if key else {}

    async def _read(self, target: Reach, response: httpx.Response) -> Response:
        packing = response.headers.get("content-encoding", "identity").lower()
        if packing not in ("identity", "gzip", "deflate"):
            raise ToolError(f"{target.host} packed its answer in a way that was not asked for.")
        unpacker = zlib.decompressobj(32 + zlib.MAX_WBITS)
        data = bytearray()
        async for chunk in response.aiter_raw():
            data += chunk if packing == "identity" else unpacker.decompress(chunk, LARGEST_BODY + 1 - len(data))
            if len(data) > LARGEST_BODY or unpacker.eof:
                break
        # Latin-1 maps bytes to characters one for one, so all else in the body is left as it was.
        content = self.keychain.redact(data[:LARGEST_BODY].decode("latin-1")).encode("latin-1")
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        return Response(
            target.url, response.status_code, media_type, response.charset_encoding, content, len(data) > LARGEST_BODY
        )


def key_header(key: str) -> dict[str, str]:
    """A key is a token, a scheme and a token (``Basic abc``), or a whole header (``X-Api-Key: abc``)."""
    if header := re.fullmatch(r"([\w-]+): +(.+)", key):
        return {header[1]: header[2]}
    return {"Authorization": key if " " in key else f"Bearer {key}"}


async def _send(
    transport: httpx.AsyncHTTPTransport,
    target: Reach,
    addresses: list[str],
    headers: dict[str, str],
    body: bytes | None,
) -> httpx.Response:
    url = httpx.URL(target.url)
    request = httpx.Request(
        target.method,
        url.copy_with(host=addresses[0]) if addresses else url,
        headers={**headers, "Host": url.netloc.decode()},
        content=body,
        extensions={"timeout": _TIMEOUT.as_dict(), **({"sni_hostname": target.host} if addresses else {})},
    )
    try:
        return await transport.handle_async_request(request)
    except _UNREACHABLE:
        if len(addresses) <= 1:
            raise
    return await _send(transport, target, addresses[1:], headers, body)
