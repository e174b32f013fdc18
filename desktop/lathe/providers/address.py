"""Where a provider is, and which API it speaks."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from lathe.core.errors import SettingsError
from lathe.system.loopback import is_loopback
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
    """A provider's base URL and the API that it speaks."""

    name: str
    """Also the name of its key."""
    settings: Provider

    @property
    def url(self) -> str:
        """With or without the API's version, as each one's own SDK takes it."""
        url = (self.settings.base_url or DEFAULT_URLS[self.settings.kind]).strip().rstrip("/")
        versioned = re.search(r"/v\d\w*$", url)
        match self.settings.kind:
            case "anthropic" if not versioned:
                return f"{url}/v1"
            case "gemini" if not versioned:
                return f"{url}/v1beta"
            case "ollama":
                return re.sub(r"(?<!/)/(v1|api)$", "", url)
        return url

    @property
    def host(self) -> str:
        """Empty if the address has none. ``check`` says why."""
        try:
            return urlsplit(self.url).hostname or ""
        except ValueError:
            return ""

    @property
    def on_this_machine(self) -> bool:
        return is_loopback(self.host)

    @property
    def needs_key(self) -> bool:
        """True at the address of the company that defined the API. Any other server speaks for itself."""
        return not self.on_this_machine and self.host == urlsplit(DEFAULT_URLS[self.settings.kind]).hostname

    @property
    def api(self) -> str:
        """OpenAI's own reasoning models take tools only through Responses. Other servers know Chat Completions."""
        if self.settings.kind != "openai":
            return self.settings.kind
        return self.settings.api or ("responses" if self.needs_key else "chat")

    def check(self) -> None:
        """The address is left out of each message, as it may hold a key."""
        problem = f"The base_url of {self.name} must be an address like http://127.0.0.1:8000/v1."
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            raise SettingsError(problem) from None
        if not usable or re.search(r"\s", self.url):
            raise SettingsError(problem)
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise SettingsError(f"{problem} It may hold no password or query: use lathe keys set {self.name}.")
