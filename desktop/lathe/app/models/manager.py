"""The models that a chat can use: files on this machine, and those of providers."""

from __future__ import annotations

import asyncio
import difflib
import logging
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lathe.app import App
from lathe.app.models.pool import ModelPool
from lathe.app.models.pooled_model import PooledModel
from lathe.app.models.providers import Providers
from lathe.core.errors import LatheError, ModelError
from lathe.core.events import Status
from lathe.core.model import LanguageModel
from lathe.core.signal import Signal
from lathe.library import names
from lathe.library.discovery import find_models, sole_model
from lathe.library.gguf_header import check_model, read_facts
from lathe.library.index import Index, LibraryEntry
from lathe.library.model_fit import Machine
from lathe.system import file_errors, hardware
from lathe.system.memory_estimate import MIB, USUAL_CONTEXT
from lathe.system.settings import ModelSettings
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.app.models.downloads import Downloads

logger = logging.getLogger(__name__)
LISTING_SECONDS = 5


class ModelManager:
    """Resolves a name to a local or remote model, and keeps the model library, the default and the model pool."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._found: list[LibraryEntry] = []
        self._sole: LibraryEntry | None = None
        self._machine: Machine | None = None
        self.pool = ModelPool(self._budget, lambda: self.changed.emit(None))
        self.index = Index(app.paths.models)
        self.providers = Providers(app)
        self.changed: Signal[None] = Signal()
        """The local models changed, or the default, or which are loaded."""

    @cached_property
    def downloads(self) -> Downloads:
        from lathe.app.models.downloads import Downloads

        return Downloads(self._app)

    @property
    def loaded(self) -> list[str]:
        """The names of the local models that are in memory."""
        known = {entry.path: entry.name for entry in self.entries()}
        return list(dict.fromkeys(known.get(spec.path, spec.name) for spec in self.pool.loaded))

    async def get(self, name: str | None = None, overrides: Mapping[str, Any] | None = None) -> LanguageModel:
        """By name, GGUF path or ``provider/model``; ``None`` is the default. It loads on first use."""
        name = name or self.default() or await self._only_model()
        settings = self._app.settings.load()
        if self._is_remote(name):
            return self.providers.model(name, settings.for_model(name).overridden(overrides or {}))
        entry = await self.find(name)
        if not _as_file(str(entry.path)):
            raise ModelError(f"The file of {entry.name} is missing: {entry.path}. Put it back, or pick another model.")
        chosen = settings.for_model(entry.name).overridden(overrides or {})
        return PooledModel(self.pool, entry.path, entry.name, chosen, self._app.paths.cache)

    async def prepare(
        self, model: LanguageModel, show: Callable[[Status], object] = lambda _: None, *, grammars: bool = True
    ) -> None:
        """Load a local model, telling ``show`` what it waits for. It keeps no lease."""
        if isinstance(model, PooledModel):
            await model.load(show, grammars=grammars)

    def portable_name(self, name: str) -> str:
        """A name that means the same model from any folder, to be saved with a chat."""
        if entry := self._known(name):
            return entry.name
        return str(_as_file(name) or name)

    def default(self) -> str | None:
        """The one in the settings; else the first that was added; else the only one that ``local`` has found."""
        if chosen := self._app.settings.load().default_model:
            return chosen
        added = (entry.name for entry in self.index.models() if _as_file(str(entry.path)))
        return next(added, self._sole.name if self._sole else None)

    def has_any(self) -> bool:
        """Whether a chat that names no model has one to use."""
        return self.default() is not None

    def remote_host(self, name: str | None) -> str | None:
        """Where a chat with this model is sent, if it leaves this machine. ``None`` is the default model."""
        name = name or self.default() or ""
        destination = self.providers.destination(name) if self._is_remote(name) else None
        return destination.host if destination and destination.leaves_machine else None

    async def local(self) -> list[LibraryEntry]:
        """Those that were downloaded or added, then those in other programs' folders, which it looks through."""
        known = self.index.models()
        found = await in_thread(lambda: find_models(self.index.folder, known))
        if found != self._found:
            self._found, self._sole = found, await in_thread(lambda: sole_model(found))
            self.changed.emit(None)
        return self.entries()

    def entries(self) -> list[LibraryEntry]:
        """Like ``local``, with what it found last time."""
        known = self.index.models()
        paths = {entry.path for entry in known}
        return known + [entry for entry in self._found if entry.path not in paths]

    async def remote(self) -> list[str]:
        """Each as ``provider/model``. A provider that does not answer soon is left out."""

        async def listed(provider: str) -> list[str]:
            try:
                return await asyncio.wait_for(self.providers.list_models(provider), LISTING_SECONDS)
            except (LatheError, TimeoutError) as error:
                logger.debug("%s listed no models: %r", provider, error)
                return []

        lists = await asyncio.gather(*(listed(each.name) for each in self.providers.ready()))
        return [name for models in lists for name in models]

    async def find(self, name: str) -> LibraryEntry:
        """A local model, by name, path or ``OWNER/REPO[:QUANT]``."""
        if entry := self._known(name):
            return entry
        if path := _as_file(name):
            return LibraryEntry(names.stem(path.name), path)
        entries = await self.local()
        if entry := self._known(name):
            return entry
        if name.lower().endswith(".gguf"):
            raise ModelError(f"There is no file {name}.")
        close = difflib.get_close_matches(name[:200], [entry.name for entry in entries], 1, 0.4)
        advice = f"Did you mean {close[0]}?" if close else "`lathe models list` shows what is here."
        if name.count("/") == 1:
            advice += f" If it is on the hub, `lathe models pull {name}` downloads it."
        raise ModelError(f"There is no model {name!r}. {advice}")

    async def add(self, path: Path) -> LibraryEntry:
        """Use a GGUF where it is. For a split model, any part will do."""
        path = names.first_part(Path(os.path.expanduser(path)))  # noqa: PTH111
        if os.fsencode(path).decode(errors="replace") != str(path):
            raise ModelError(f"The name of {path} is not valid UTF-8. Rename it, and add it again.")
        await in_thread(lambda: check_model(path))
        found = next((entry.name for entry in await self.local() if entry.path == path), None)
        entry = self.index.add_file(path, found or names.stem(path.name))
        self.changed.emit(None)
        return entry

    async def set_default(self, name: str) -> str:
        """Returns the name that was saved."""
        if not self._is_remote(name):
            entry = await self.find(name)
            await in_thread(lambda: read_facts(entry.path))
        chosen = self.portable_name(name)
        with self._app.settings.edit() as document:
            document["default_model"] = chosen
        self.changed.emit(None)
        return chosen

    def configure(self, name: str, settings: ModelSettings) -> None:
        """Save ``[models.NAME]``. It takes effect from the next turn."""
        import tomlkit

        with self._app.settings.edit() as document:
            models = document.setdefault("models", tomlkit.table(is_super_table=True))
            table = models.setdefault(name, {})
            for key, value in settings.model_dump().items():
                if value is None:
                    table.pop(key, None)
                elif table.get(key) != value:
                    table[key] = value
            if not table:
                del models[name]
        self.changed.emit(None)

    async def remove(self, name: str) -> LibraryEntry:
        """Forget a model. Its files are deleted only if Lathe downloaded them."""
        entry = await self.find(name)
        if entry not in self.index.models():
            where = f"was found in {entry.found_in}" if entry.found_in else "was never added"
            raise ModelError(f"{entry.name} {where}, and Lathe deletes only what it downloaded. It is at {entry.path}.")
        await self.pool.unload(lambda spec: spec.path == entry.path)
        if entry.plan:
            try:
                entry.plan.delete(self.index.folder)
            except OSError as error:
                raise ModelError(f"{error.filename} cannot be deleted: {file_errors.reason(error)}.") from None
        default = self._app.settings.load().default_model
        if default and self._known(default) == entry:
            with self._app.settings.edit() as document:
                document.pop("default_model", None)
        self.index.remove(entry.name)
        await self.local()
        self.changed.emit(None)
        return entry

    async def load(self, name: str) -> None:
        """Load a local model now, rather than at its first prompt."""
        await self.prepare(await self.get(name))

    async def unload(self, name: str) -> None:
        """Free a local model's memory. Raises ``ModelError`` if it is in use."""
        path = (await self.find(name)).path
        await self.pool.unload(lambda spec: spec.path == path)

    async def machine(self) -> Machine:
        """The memory that models can have here."""
        from lathe.app.models.machine import measure_machine

        if self._machine is None:
            self._machine = await in_thread(measure_machine)
        return self._machine

    def call_formats(self) -> list[str]:
        from lathe.engine.formats import FORMATS

        return list(FORMATS)

    def usual_context(self) -> int:
        """The context size to judge a model's fit at."""
        return self._app.settings.load().engine.context_size or USUAL_CONTEXT

    async def close(self) -> None:
        if "downloads" in vars(self):
            await self.downloads.close()
        await self.pool.close()
        await self.providers.close()

    async def _budget(self, used: int) -> int:
        if (megabytes := self._app.settings.load().model_memory_mb) is not None:
            return megabytes * MIB
        return (await self.machine()).budget(used + hardware.memory().available)

    def _is_remote(self, name: str) -> bool:
        return self.providers.serves(name) and not _as_file(name) and not self._known(name)

    def _known(self, name: str) -> LibraryEntry | None:
        entries, path = self.entries(), _as_file(name)
        by_name = (entry for entry in entries if entry.name.casefold() == name.casefold())
        by_origin = [entry for entry in entries if entry.path == path or name.casefold() in _hub_names(entry)]
        return next(by_name, by_origin[0] if len(by_origin) == 1 else None)

    async def _only_model(self) -> str:
        entries = await self.local()
        if name := self.default():
            return name
        if len(entries) == 1 and entries[0].found_in == "Ollama":
            raise ModelError(
                f"The only model here, {entries[0].name}, is a build for Ollama's own engine. Use it through Ollama, "
                f"as ollama/{entries[0].name}, or download the one that suits this machine with `lathe models pull`."
            )
        if entries:
            raise ModelError(
                "No model is the default. Pick one in the window, or with `lathe models default NAME`. "
                f"The models here are: {', '.join(entry.name for entry in entries)}."
            )
        raise ModelError(
            "There is no model yet. Download the one that suits this machine with `lathe models pull`, "
            "or use a file that you have with `lathe models add PATH`. In the window, open Models."
        )


def _as_file(name: str) -> Path | None:
    """Unlike ``Path``'s own methods, these take any text without raising."""
    path = os.path.expanduser(name)  # noqa: PTH111
    return names.first_part(Path(path)) if os.path.isfile(path) else None  # noqa: PTH113


def _hub_names(entry: LibraryEntry) -> list[str]:
    plan = entry.plan
    return [plan.repo.casefold(), f"{plan.repo}:{plan.quant}".casefold()] if plan else []
