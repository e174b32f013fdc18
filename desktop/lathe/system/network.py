"""HTTP clients for office networks: the system's certificate store, and the proxy that the environment names."""

import fnmatch
import ipaddress
import logging
import os
import re
import ssl
import sys
import urllib.request
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote, unquote, urlsplit

import httpx

from lathe.core.errors import SettingsError
from lathe.system.loopback import is_loopback
from lathe.system.threads import in_thread

logger = logging.getLogger(__name__)
Client = TypeVar("Client")

CERTIFICATE_VARIABLES = (
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
)
_PROXY_SCHEMES = {"http": "http", "https": "https", "socks": "socks5h", "socks5": "socks5h", "socks5h": "socks5h"}
_PADDING = " \t\r\n\"'"
"""Windows's ``set`` and Docker's ``--env-file`` keep the quotes around a value."""


def http_client(kind: Callable[..., Client], **options: Any) -> Client:
    """A ``Client`` or ``AsyncClient`` of httpx or httpx2, which picks its proxy for each request and each redirect.

    A request raises ``SettingsError`` if its proxy or certificate variable cannot be used.
    """
    library = sys.modules[kind.__module__.partition(".")[0]]
    return kind(transport=_ProxyRouter(library), trust_env=False, **options)


def tls_context() -> ssl.SSLContext:
    """Trusts the system's store, and also whatever the certificate variables name. Slow the first time."""
    return _tls_context(tuple((name, os.environ.get(name, "").strip(_PADDING)) for name in CERTIFICATE_VARIABLES))


def proxy_for(url: str, named: str | None = None) -> str | None:
    """``named``, or the proxy from the environment or the settings of Windows or macOS.

    There is none for loopback, or for a host that ``NO_PROXY`` or those settings exempt.
    """
    parts = urlsplit(url)
    host = (parts.hostname or "").removesuffix(".")
    proxies = {name: value.strip(_PADDING) for name, value in urllib.request.getproxies().items()}
    name = parts.scheme if proxies.get(parts.scheme) else "all"
    if not (named or proxies.get(name)) or is_loopback(host):
        return None
    port = parts.port or (443 if parts.scheme == "https" else 80)
    if any(_exempts(entry, host, port) for entry in re.findall(r"[^\s,;\"']+", proxies.get("no", "").lower())):
        return None
    if not urllib.request.getproxies_environment() and urllib.request.proxy_bypass(host):
        return None
    return named or proxy_url(proxies[name], f"{name.upper()}_PROXY")


def proxy_url(text: str, source: str) -> str:
    """A proxy's address as people write it, as a URL. An error names ``source``, never the text and its password."""
    written = re.fullmatch(r"(?:(\w+)://)?(?:(.*)@)?([^@/\s]+)/?", text.strip(_PADDING))
    try:
        if written and (scheme := _PROXY_SCHEMES.get((written[1] or "http").lower())):
            login = ":".join(quote(unquote(part), safe="") for part in (written[2] or "").split(":", 1))
            url = httpx.URL(f"{scheme}://{login}{'@' if login else ''}{written[3]}")
            if url.host and 0 < (url.port or 80) < 65536:
                return str(url)
    except httpx.InvalidURL:
        pass
    raise SettingsError(f"{source} must name an HTTP or SOCKS5 proxy, like http://proxy.example.org:8080.")


def transport_options(url: str, proxy: str | None, library: Any = httpx) -> dict[str, Any]:
    """The arguments of a transport that reaches ``url`` through ``proxy``. Plain HTTP reads no certificates."""
    verify = tls_context() if url.startswith("https:") else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if proxy is None:
        return {"verify": verify}
    to_proxy = tls_context() if proxy.startswith("https:") else None
    return {"verify": verify, "proxy": library.Proxy(proxy, ssl_context=to_proxy)}


def remedy(error: BaseException) -> str | None:
    """What to do about a connection that failed for its certificate or its proxy's password. No retry cures those."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return "If this network inspects TLS, add its certificate to the system's store or to SSL_CERT_FILE."
        cause = cause.__cause__ or cause.__context__
    if type(error).__name__ == "ProxyError" and str(error).startswith("407"):
        return "The proxy wants a login: write its address like http://name:password@proxy.example.org:8080."
    return None


@cache
def _tls_context(variables: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    import httpx2

    context = httpx2.create_ssl_context(trust_env=False)  # the system's store, on each platform
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # many inspecting proxies' authorities fail it; browsers take them
    for name, value in variables:
        try:
            for path in filter(None, value.split(os.pathsep)):
                _trust(context, Path(path).expanduser())
        except (OSError, ValueError) as error:
            problem = f"{name} names {value}, from which no certificate can be read ({error})."
            if name == "SSL_CERT_FILE":
                raise SettingsError(problem) from None
            logger.warning(problem)  # set for another program, so not a reason to stop this one
    return context


def _trust(context: ssl.SSLContext, path: Path) -> None:
    if path.is_dir():
        context.load_verify_locations(capath=path)
    elif b"-----BEGIN" in (data := path.read_bytes()):
        context.load_verify_locations(cafile=path)
    else:  # DER, as Windows exports it
        context.load_verify_locations(cadata=data)


def _exempts(entry: str, host: str, port: int) -> bool:
    """Whether one entry of ``NO_PROXY`` covers a host: a domain, a pattern, an address or a range, with any port."""
    entry = entry.rpartition("://")[2].rstrip("/")
    if with_port := re.fullmatch(r"([^:]*|\[.*\]):(\d+)", entry):
        return int(with_port[2]) == port and _exempts(with_port[1], host, port)
    if entry == "<local>":
        return "." not in host and ":" not in host
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
    except ValueError:
        domain = entry.removeprefix("*.").strip(".")
        return fnmatch.fnmatchcase(host, domain) or host.endswith(f".{domain}")


class _ProxyRouter:
    """A transport, blocking or asynchronous, that hands each request to the connection pool of its proxy."""

    def __init__(self, library: Any) -> None:
        self._library = library
        self._pools: dict[tuple[str, str | None], Any] = {}

    def handle_request(self, request: Any) -> Any:
        return self._pool(str(request.url), self._library.HTTPTransport).handle_request(request)

    async def handle_async_request(self, request: Any) -> Any:
        pool = await in_thread(lambda: self._pool(str(request.url), self._library.AsyncHTTPTransport))
        return await pool.handle_async_request(request)

    def _pool(self, url: str, kind: Callable[..., Any]) -> Any:
        route = (urlsplit(url).scheme, proxy_for(url))
        if route not in self._pools:
            self._pools.setdefault(route, kind(**transport_options(url, route[1], self._library)))
        return self._pools[route]

    def close(self, *_: object) -> None:
        while self._pools:
            self._pools.popitem()[1].close()

    async def aclose(self, *_: object) -> None:
        while self._pools:
            await self._pools.popitem()[1].aclose()

    def __enter__(self) -> Self:
        return self

    async def __aenter__(self) -> Self:
        return self

    __exit__, __aexit__ = close, aclose
