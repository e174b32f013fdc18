"""Installing, updating and removing plugins, and saving tools files."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from lathe.app import App
from lathe.app.tools.sources import Sources
from lathe.core.errors import LatheError
from lathe.plugins.config import PluginEntry
from lathe.plugins.install import Installer, Proposal, remove_folder
from lathe.plugins.layout import is_tools_name
from lathe.plugins.origin import Origin, read_origin
from lathe.plugins.source import Source
from lathe.system.atomic import write_atomically
from lathe.system.threads import in_thread


class Plugins:
    def __init__(self, app: App, sources: Sources) -> None:
        self._app = app
        self._sources = sources
        self._installer = Installer(app.paths.plugins)

    def origin(self, name: str) -> Origin:
        """Where to update it from."""
        entry = self._sources.config.load().plugins.get(name)
        if entry is None:
            raise LatheError(f"No plugin named {name!r} is installed. See `lathe plugins list`.")
        return entry.origin

    @asynccontextmanager
    async def proposing(self, source: str | Origin) -> AsyncIterator[Proposal]:
        """Fetch a plugin, to show the user. Unless ``install`` then succeeds, nothing of it is left."""
        origin = read_origin(source) if isinstance(source, str) else source
        installed = self._sources.config.load().plugins
        same = next((name for name, entry in installed.items() if entry.origin.is_same_plugin(origin)), None)
        proposal = await self._installer.propose(same or self._sources.free_name(origin.name), origin)
        try:
            yield proposal
        finally:
            if all(entry.folder != proposal.folder.name for entry in self._sources.config.load().plugins.values()):
                await in_thread(lambda: remove_folder(proposal.folder))

    async def install(self, proposal: Proposal) -> Source:
        """And start it. An update that does not load leaves the old version in place."""
        await self._installer.install(proposal)
        entry = PluginEntry(origin=proposal.origin, folder=proposal.folder.name, version=proposal.version)
        old = self._sources.config.load().plugins.get(proposal.name)
        if old:
            await self._try(self._sources.plugin(proposal.name, entry))
        with self._sources.config.edit() as config:
            config.plugins[proposal.name] = entry
        await self._sources.settle()
        if old:
            await in_thread(lambda: remove_folder(self._sources.folder(old)))
        source = self._sources.get(proposal.name)
        await self._app.tools.start([source])
        return source

    async def remove(self, name: str) -> None:
        """A plugin with its packages and data, or a tools file."""
        source = self._sources.get(name)
        if source.kind == "file":
            Path(source.origin).unlink()
            folders = []
        else:
            self.origin(name)
            folders = [self._sources.folder(self._sources.config.load().plugins[name])]
        await self._sources.forget(name)
        await in_thread(lambda: list(map(remove_folder, [*folders, self._sources.data(name)])))

    def new_file(self, name: str) -> Path:
        """Where a new tools file of this name would go."""
        path = self._sources.tools_folder / f"{name.strip().removesuffix('.py')}.py"
        if not re.fullmatch(r"[A-Za-z][\w-]{0,39}", name.strip().removesuffix(".py"), re.ASCII) or not is_tools_name(
            path
        ):
            raise LatheError("Name it with up to 40 letters, digits, - and _, starting with a letter and not test_.")
        if self._sources.free_name(path.stem) != path.stem:
            raise LatheError(f"The name {path.stem} is taken.")
        return path

    def save_file(self, path: Path, code: str) -> Source:
        write_atomically(path, code.encode())
        return next(source for source in self._sources.all() if source.origin == str(path))

    async def _try(self, source: Source) -> None:
        try:
            await source.start()
            if source.state != "running":
                raise LatheError(f"The new version does not load, so the old one stays. {source.problem}")
        finally:
            await source.stop()
