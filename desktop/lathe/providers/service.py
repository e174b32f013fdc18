"""One provider while Lathe runs: its connection, and what is known of its models."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from lathe.core.errors import LatheError
from lathe.providers.adapter import Adapter, ModelInfo
from lathe.providers.address import Endpoint
from lathe.providers.anthropic import Messages
from lathe.providers.connection import ProviderConnection
from lathe.providers.failures import Failure
from lathe.providers.fallbacks import Fallbacks
from lathe.providers.gemini import Gemini
from lathe.providers.ollama import Ollama
from lathe.providers.openai_chat import ChatCompletions
from lathe.providers.openai_responses import Responses
from lathe.system.keychain import Keychain

logger = logging.getLogger(__name__)
ADAPTERS: dict[str, type[Adapter]] = {
    "chat": ChatCompletions,
    "responses": Responses,
    "anthropic": Messages,
    "gemini": Gemini,
    "ollama": Ollama,
}
FACTS_LAST_SECONDS = 600
IGNORANCE_LASTS_SECONDS = 30


class ProviderService:
    """One provider's adapter and connection, with a cache of what it says about its models."""

    def __init__(self, endpoint: Endpoint, keychain: Keychain) -> None:
        self.name = endpoint.name
        self.adapter = ADAPTERS[endpoint.api]()
        self.connection = ProviderConnection(endpoint, keychain, self.adapter.headers)
        self.keychain = keychain
        self.fallbacks: defaultdict[str, Fallbacks] = defaultdict(Fallbacks)
        self.relays: dict[str, str | None] = {}
        """For each model seen so far, the host that this provider passes its chats on to."""
        self._facts: dict[str, tuple[float, ModelInfo]] = {}

    async def models(self) -> list[str]:
        with self.decoding():
            found = await self.adapter.models(self.connection)
        self.relays |= {model: facts.relayed_to for model, facts in found.items()}
        return list(found)

    async def facts(self, model: str) -> ModelInfo:
        """Empty if the provider will not say. Whatever is wrong then, the request itself reports."""
        if model not in self._facts or self._facts[model][0] < time.monotonic():
            try:
                await self.connection.key()  # once read, it is masked in the first request too
                with self.decoding():
                    facts = await self.adapter.facts(self.connection, model)
            except LatheError as error:
                logger.debug("No facts about %s: %s", model, error)
                self._facts[model] = (time.monotonic() + IGNORANCE_LASTS_SECONDS, ModelInfo())
            else:
                self._facts[model] = (time.monotonic() + FACTS_LAST_SECONDS, facts)
                self.relays[model] = facts.relayed_to
        return self._facts[model][1]

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around code that trusts a reply to have its API's shape."""
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            endpoint = self.connection.endpoint
            raise Failure(
                f"The reply from {self.name} is not in the {endpoint.settings.kind} format. "
                f"Check its kind, and its address {endpoint.url}."
            ) from error
