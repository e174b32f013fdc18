"""Models that another program runs, named ``provider/model``."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import tomlkit

from lathe.app import App
from lathe.core.errors import ModelError, SettingsError
from lathe.core.model import Model
from lathe.providers.address import DEFAULT_URLS, Endpoint
from lathe.system.key_names import HUB
from lathe.system.settings import ModelSettings, Provider

if TYPE_CHECKING:
    from lathe.providers.connection import Connection


@dataclass(frozen=True, slots=True)
class Destination:
    """Where a chat's text goes."""

    provider: str
    host: str
    leaves_machine: bool


class Providers:
    def __init__(self, app: App) -> None:
        self._app = app
        self._connections: dict[Endpoint, Connection] = {}

    def all(self) -> list[Endpoint]:
        """The four that need no settings, then the user's own."""
        built_in = {kind: Endpoint(kind, kind, url) for kind, url in DEFAULT_URLS.items()}
        own = {name: Endpoint.of(name, each) for name, each in self._app.settings.load().providers.items()}
        return list((built_in | own).values())

    def ready(self) -> list[Endpoint]:
        """Those worth asking for their models: with a key, in the settings, or on this machine."""
        own = self._app.settings.load().providers
        return [
            each
            for each in self.all()
            if each.name in own or each.on_this_machine or self._app.keychain.source(each.name)
        ]

    def serves(self, name: str) -> bool:
        """Whether this is ``provider/model``, for a provider that exists."""
        provider, _, model = name.partition("/")
        return bool(model) and any(each.name == provider for each in self.all())

    def model(self, name: str, settings: ModelSettings | None = None) -> Model:
        """Cheap, and connects to nothing until it is used. Of ``settings``, it reads only ``context_size``."""
        from lathe.providers.remote import RemoteModel

        provider, _, model = name.partition("/")
        return RemoteModel(self._connection(provider), model, settings.context_size if settings else None)

    async def list_models(self, provider: str) -> list[str]:
        """Each as ``provider/model``. Raises ``ModelError`` if the provider cannot say."""
        from lathe.providers.remote import list_models

        return [f"{provider}/{model}" for model in await list_models(self._connection(provider))]

    def destination(self, name: str) -> Destination | None:
        """``None`` for a model that Lathe runs itself."""
        if not self.serves(name):
            return None
        provider, _, model = name.partition("/")
        endpoint = self._endpoint(provider)
        if endpoint.on_this_machine and model.endswith((":cloud", "-cloud")):  # a local Ollama passes these on
            return Destination(provider, "ollama.com", leaves_machine=True)
        return Destination(provider, endpoint.host, leaves_machine=not endpoint.on_this_machine)

    def add(self, name: str, settings: Provider) -> None:
        """Save ``[providers.NAME]``."""
        if name == HUB or not re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", name):
            raise SettingsError("A provider's name is up to 40 lower-case letters, digits, - and _, such as work.")
        Endpoint.of(name, settings).host  # noqa: B018
        with self._app.settings.edit() as document:
            providers = document.setdefault("providers", tomlkit.table(is_super_table=True))
            providers[name] = settings.model_dump(exclude_none=True)

    def remove(self, name: str) -> None:
        with self._app.settings.edit() as document:
            document.get("providers", {}).pop(name, None)

    async def close(self) -> None:
        while self._connections:
            await self._connections.popitem()[1].close()

    def _endpoint(self, provider: str) -> Endpoint:
        endpoints = {each.name: each for each in self.all()}
        if provider not in endpoints:
            raise ModelError(f"There is no provider {provider!r}. The providers are: {', '.join(endpoints)}.")
        return endpoints[provider]

    def _connection(self, provider: str) -> Connection:
        from lathe.providers.connection import Connection

        endpoint = self._endpoint(provider)
        if endpoint not in self._connections:
            self._connections[endpoint] = Connection(endpoint, self._app.keychain)
        return self._connections[endpoint]
