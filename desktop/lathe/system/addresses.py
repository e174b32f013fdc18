"""Which host an address really names, and whether it is on the open internet."""

import ipaddress
import re
import socket

import httpx

from lathe.core.effects import Reach
from lathe.core.errors import ToolError

LONGEST_URL = 8000

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d)", re.IGNORECASE)  # digits after the colon are a port
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")


def reach(url: str, method: str = "GET") -> Reach:
    """The effect of a request, as far as it is known without looking the name up. With no scheme, https is meant."""
    url = url.strip()
    if len(url) > LONGEST_URL:
        raise ToolError(f"The URL is too long. The limit is {LONGEST_URL} characters.")
    try:
        parsed = httpx.URL(url if _SCHEME.match(url) else f"https://{url}")
        host = parsed.raw_host.decode("ascii").lower().removesuffix(".")
    except (httpx.InvalidURL, UnicodeError) as error:
        raise ToolError(f"That is not a URL ({error}). Write it like https://example.org/page.") from None
    if parsed.scheme not in ("http", "https") or not host:
        raise ToolError("Only http and https URLs work. Write it like https://example.org/page.")
    if parsed.userinfo:
        raise ToolError(f"A URL may not hold a user name or password. This one leads to {host}.")
    if not 0 < (parsed.port or 80) < 65536:
        raise ToolError("The port must be from 1 to 65535.")
    return Reach(host, str(parsed), method, private=is_private(host))


def is_private(host: str) -> bool:
    """Whether this is ``localhost``, or an address, however it is spelled, that the open internet does not route."""
    address: ipaddress.IPv4Address | ipaddress.IPv6Address
    try:
        address = ipaddress.IPv6Address(host) if ":" in host else ipaddress.IPv4Address(socket.inet_aton(host))
    except (OSError, ValueError):
        return host == "localhost" or host.endswith(".localhost")
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return True
        if address in _NAT64 or address in _IPV4_COMPATIBLE or address.ipv4_mapped:
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.sixtofour:
            address = address.sixtofour
    return not address.is_global or address.is_multicast
