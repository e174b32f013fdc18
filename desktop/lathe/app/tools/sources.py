"""The plugins, tools files and MCP servers that this data folder has now."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.core.signal import Signal
from lathe.plugins.config import Config, ConfigFile, PluginEntry, ServerEntry, plain_name, unused_name
from lathe.plugins.layout import entry_files, is_tools_file, skill_files
from lathe.plugins.naming import Names
from lathe.plugins.source import Source

Recipe = tuple[str, object, Callable[[], Source]]
"""A name, something that changes whenever the source must be made again, and how to make it."""


class Sources:
    """Looks at the disk whenever it is asked, so a saved file or another Lathe process's change is seen at once."""

    def __init__(self, app: App, reserved: set[str]) -> None:
        self._app = app
        self._reserved = reserved
        self._made: dict[str, tuple[object, Source]] = {}
        self._stopping: set[asyncio.Task[None]] = set()
        self.config = ConfigFile(app.paths.config / "plugins.json")
        self.names = Names(app.paths.plugins / "names.json")
        self.tools_folder = app.paths.config / "tools"
        self.skills_folder = app.paths.config / "skills"
        self.problem = ""
        """Why the record of plugins cannot be read."""
        self.changed: Signal[None] = Signal()

    def all(self) -> list[Source]:
        """None is started by this."""
        config = self._load()
        before, self._made = self._made, {}
        fresh = False
        for name, stamp, make in self._recipes(config):
            stamp = (stamp, name in config.disabled)
            if name in before and before[name][0] == stamp:
                self._made[name] = before.pop(name)
                continue
            source, fresh = make(), True
            source.state = "disabled" if name in config.disabled else "stopped"
            source.changed.connect(lambda _: self.changed.emit(None))
            self._made[name] = (stamp, source)
        for _, source in before.values():
            self._stopping.add(task := asyncio.create_task(source.stop(then="disabled")))
            task.add_done_callback(self._stopping.discard)
        if fresh or before:
            self.changed.emit(None)
        return self.known

    @property
    def known(self) -> list[Source]:
        """As ``all`` last found them."""
        return [source for _, source in self._made.values()]

    def get(self, name: str) -> Source:
        for source in self.all():
            if source.name == name:
                return source
        raise LatheError(f"There is no plugin or MCP server named {name!r}.")

    def free_name(self, wanted: str, also_taken: Iterable[str] = ()) -> str:
        """One that no group has, in any case, since keys and some file systems ignore it."""
        name = plain_name(wanted)
        taken = {it.lower() for it in (*self._reserved, *also_taken, *(source.name for source in self.all()))}
        return name + unused_name(name.lower(), taken)[len(name) :]

    async def set_enabled(self, name: str, enabled: bool) -> None:
        self.get(name)
        with self.config.edit() as config:
            config.disabled = sorted({*config.disabled} - {name} if enabled else {*config.disabled, name})
        await self.settle()

    async def forget(self, name: str) -> None:
        """Take it out of the record, and wait until it has stopped."""
        with self.config.edit() as config:
            config.plugins.pop(name, None)
            config.servers.pop(name, None)
            config.disabled = [it for it in config.disabled if it != name]
        self.names.forget(name)
        await self.settle()

    async def settle(self) -> None:
        """Catch up with the disk, and wait for whatever that stops."""
        self.all()
        await asyncio.gather(*self._stopping)

    def skill_files(self) -> list[Path]:
        config = self._load()
        installed = [self.folder(it) / "code" for name, it in config.plugins.items() if name not in config.disabled]
        return [path for folder in (self.skills_folder, *installed) for path in skill_files(folder)]

    def folder(self, entry: PluginEntry) -> Path:
        return self._app.paths.plugins / "installed" / entry.folder

    def plugin(self, name: str, entry: PluginEntry) -> Source:
        from lathe.plugins.host.source import HostedSource, Layout
        from lathe.plugins.skills import SkillPack

        code, packages = self.folder(entry) / "code", self.folder(entry) / "packages"
        origin = f"{entry.origin} ({entry.version})" if entry.version else str(entry.origin)
        if not packages.exists() and not entry_files(code):
            return SkillPack(name, origin, code)
        layout = Layout(code if code.exists() else None, packages if packages.exists() else None, self.data(name))
        return HostedSource(name, "plugin", origin, self._app.keychain.redact, layout)

    def data(self, name: str) -> Path:
        return self._app.paths.plugins / "data" / name

    async def close(self) -> None:
        made, self._made = self._made, {}
        await asyncio.gather(*self._stopping, *(source.stop(then="disabled") for _, source in made.values()))

    def _load(self) -> Config:
        try:
            config, self.problem = self.config.load(), ""
        except LatheError as error:
            config, self.problem = Config(), str(error)
        return config

    def _recipes(self, config: Config) -> Iterator[Recipe]:
        for name, plugin in config.plugins.items():
            yield name, plugin, partial(self.plugin, name, plugin)
        for name, server in config.servers.items():
            yield name, server, partial(self._server, name, server)
        paths = sorted(self.tools_folder.glob("*.py"))
        helpers = [_stamp(path) for path in paths if path.name.startswith("_")]
        taken = {*self._reserved, *config.plugins, *config.servers}
        for path in filter(is_tools_file, paths):
            taken.add(name := unused_name(plain_name(path.stem), taken))
            yield name, (_stamp(path), helpers), partial(self._file, name, path)

    def _server(self, name: str, entry: ServerEntry) -> Source:
        from lathe.plugins.mcp.source import ServerSource

        return ServerSource(name, entry, self._app.keychain, self._app.paths.locks)

    def _file(self, name: str, path: Path) -> Source:
        from lathe.plugins.host.source import HostedSource, Layout

        return HostedSource(name, "file", str(path), self._app.keychain.redact, Layout(path, None, self.data(name)))


def _stamp(path: Path) -> object:
    try:
        facts = path.stat()
    except OSError:  # an editor is replacing it
        return None
    return path, facts.st_mtime_ns, facts.st_size, facts.st_ino
