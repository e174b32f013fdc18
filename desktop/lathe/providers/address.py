"""Where a provider is."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from lathe.core.errors import SettingsError
from lathe.system.settings import Provider

DEFAULT_URLS = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
    "ollama": "http://127.0.0.1:11434",
}
"""By kind. Each kind is also a provider of that name, which needs no settings."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    name: str
    """Also the name of its key."""
    kind: str
    url: str
    context_size: int | None = None

    @classmethod
    def of(cls, name: str, settings: Provider) -> "Endpoint":
        url = (settings.base_url or DEFAULT_URLS[settings.kind]).strip().rstrip("/")
        return cls(name, settings.kind, url, settings.context_size)

    @property
    def host(self) -> str:
        """Raises ``SettingsError`` if the address cannot be used."""
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.port != 0
        except ValueError:
            usable = False
        if not (usable and parts.hostname):
            raise SettingsError(f"The base_url of {self.name} must be an address like http://127.0.0.1:8000/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise SettingsError(
                f"The base_url of {self.name} may hold no password or query. Save a key with: lathe keys set {self.name}"
            )
        return parts.hostname

    @property
    def on_this_machine(self) -> bool:
        host = self.host
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def official(self) -> bool:
        """At the address of the company that defined its API."""
        return self.kind != "ollama" and self.host == urlsplit(DEFAULT_URLS[self.kind]).hostname
