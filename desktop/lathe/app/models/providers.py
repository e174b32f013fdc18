"""Models that another program runs, named ``provider/model``."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lathe.app import App
from lathe.core.errors import ModelError, SettingsError
from lathe.core.model import LanguageModel
from lathe.providers.address import DEFAULT_URLS, Endpoint
from lathe.system.key_names import HUB
from lathe.system.settings import ModelSettings, Provider

if TYPE_CHECKING:
    from lathe.providers.service import ProviderService


@dataclass(frozen=True, slots=True)
class Destination:
    """Where a chat's text goes."""

    provider: str
    host: str
    leaves_machine: bool


class Providers:
    """The registry of remote providers, such as OpenAI, Anthropic, Gemini and Ollama, and their connections."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._services: dict[Endpoint, ProviderService] = {}

    def all(self) -> list[Endpoint]:
        """The four that need no settings, then the user's own."""
        built_in = {kind: Provider.model_validate({"kind": kind}) for kind in DEFAULT_URLS}
        return [Endpoint(name, each) for name, each in (built_in | self._app.settings.load().providers).items()]

    def ready(self) -> list[Endpoint]:
        """Those worth asking for their models: all but the ones that lack a key that they need."""
        return [each for each in self.all() if not each.needs_key or self._app.keychain.source(each.name)]

    def serves(self, name: str) -> bool:
        """Whether this is ``provider/model``, for a provider that exists."""
        provider, _, model = name.partition("/")
        return bool(model) and any(each.name == provider for each in self.all())

    def model(self, name: str, settings: ModelSettings | None = None) -> LanguageModel:
        """Cheap, and connects to nothing until it is used. Of ``settings``, it reads only ``context_size``."""
        from lathe.providers.remote import RemoteModel

        provider, _, model = name.partition("/")
        return RemoteModel(self._service(provider), model, settings.context_size if settings else None)

    async def list_models(self, provider: str) -> list[str]:
        """Each as ``provider/model``. Raises a ``LatheError`` if the provider cannot say."""
        return [f"{provider}/{model}" for model in await self._service(provider).models()]

    def destination(self, name: str) -> Destination | None:
        """``None`` for a model that Lathe runs itself."""
        if not self.serves(name):
            return None
        provider, _, model = name.partition("/")
        endpoint = self._endpoint(provider)
        if not endpoint.on_this_machine:
            return Destination(provider, endpoint.host, leaves_machine=True)
        relay = self._services[endpoint].relays.get(model) if endpoint in self._services else None
        if model.endswith((":cloud", "-cloud")):  # Ollama's mark for the models that it passes on
            relay = relay or "ollama.com"
        return Destination(provider, relay or endpoint.host, leaves_machine=relay is not None)

    def save(self, name: str, settings: Provider) -> None:
        """Add or replace ``[providers.NAME]``."""
        import tomlkit

        if name == HUB or not re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", name):
            raise SettingsError("A provider's name is up to 40 lower-case letters, digits, - and _, such as work.")
        Endpoint(name, settings).check()
        with self._app.settings.edit() as document:
            providers = document.setdefault("providers", tomlkit.table(is_super_table=True))
            providers[name] = settings.model_dump(exclude_none=True)

    def remove(self, name: str) -> None:
        with self._app.settings.edit() as document:
            document.get("providers", {}).pop(name, None)

    def key_names(self) -> list[str]:
        """Every key that is set, the environment's for the user's own providers included."""
        keychain = self._app.keychain
        return sorted({*keychain.names(), *(each.name.lower() for each in self.all() if keychain.source(each.name))})

    async def close(self) -> None:
        while self._services:
            await self._services.popitem()[1].connection.close()

    def _endpoint(self, provider: str) -> Endpoint:
        endpoints = {each.name: each for each in self.all()}
        if provider not in endpoints:
            raise ModelError(f"There is no provider {provider!r}. The providers are: {', '.join(endpoints)}.")
        return endpoints[provider]

    def _service(self, provider: str) -> ProviderService:
        from lathe.providers.service import ProviderService

        endpoint = self._endpoint(provider)
        if endpoint not in self._services:
            self._services[endpoint] = ProviderService(endpoint, self._app.keychain)
        return self._services[endpoint]
