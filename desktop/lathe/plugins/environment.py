"""The environment variables of a plugin's, a server's or an installer's process."""

import os

from lathe.system.processes import scrubbed_environment

_NEEDED = {
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY"),
}
_SYSTEM_CERTIFICATES = {"UV_SYSTEM_CERTS": "1", "NODE_USE_SYSTEM_CA": "1"}
"""Without these, uv and Node.js trust only the authorities that they were built with."""


def plugin_environment(**extra: str) -> dict[str, str]:
    """No keys, but enough to reach the network and the desktop as the user's other programs do."""
    inherited = {name: value for name, value in os.environ.items() if name.upper() in _NEEDED}
    return scrubbed_environment() | _SYSTEM_CERTIFICATES | inherited | extra
