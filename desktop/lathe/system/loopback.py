"""Which hosts are this machine. It is apart from ``network``, which the window's start does not import."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Whether a connection to this name or address stays on this machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
