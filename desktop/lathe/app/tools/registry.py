"""Every tool that a chat can switch on, in groups."""

from __future__ import annotations

import asyncio
import difflib
import inspect
import pkgutil
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

import lathe_tools
from lathe.agent.context.history import split_turns
from lathe.agent.context.paging import READ_MORE
from lathe.agent.context.tool_selection import FIND_TOOLS
from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.tools.sources import Sources
from lathe.app.tools.toolboxes import OpenToolboxes
from lathe.core.errors import LatheError
from lathe.core.events import Notice
from lathe.core.tools import Tool
from lathe.plugins import skills
from lathe.plugins.catalogue import Catalogue, Item
from lathe.plugins.choice import parse_choice, toolbox_name
from lathe.plugins.config import unused_name
from lathe.plugins.contents import Contents, ToolboxType
from lathe.plugins.functions import as_tool
from lathe.plugins.modules import code_contents, module_contents
from lathe.plugins.source import Source
from lathe.plugins.toolbox import Toolbox, instance_tools, toolbox_type
from lathe.system.threads import in_thread

if TYPE_CHECKING:
    from lathe.app.tools.mcp_library import McpLibrary
    from lathe.app.tools.mcp_servers import McpServers
    from lathe.app.tools.plugins import Plugins


class ToolRegistry:
    """Resolves the names in a chat's setup to tools: built in, from plugins and MCP servers, or the caller's own."""

    def __init__(self, app: App) -> None:
        self._app = app
        modules = [found.name for found in pkgutil.iter_modules(lathe_tools.__path__)]
        self._groups = [*(name for name in modules if not name.startswith("_")), skills.GROUP]
        self._own_toolboxes: list[ToolboxType] = []
        self._settled: dict[str, tuple[Contents, Contents]] = {}
        self.sources = Sources(app, set(self._groups))

    @cached_property
    def plugins(self) -> Plugins:
        from lathe.app.tools.plugins import Plugins

        return Plugins(self._app, self.sources)

    @cached_property
    def servers(self) -> McpServers:
        from lathe.app.tools.mcp_servers import McpServers

        return McpServers(self._app, self.sources)

    @cached_property
    def library(self) -> McpLibrary:
        from lathe.app.tools.mcp_library import McpLibrary

        return McpLibrary(self.servers)

    def instructions(self, tools: Iterable[Tool]) -> list[str]:
        """For the system prompt: what the servers of these tools say of how to use them, in a steady order."""
        used = {tool.source for tool in tools}
        return [
            f"Notes from the {source.label} on its tools:\n{source.instructions}"
            for source in self.sources.known
            if source.label in used and source.instructions
        ]

    async def all(self) -> list[Tool]:
        """Starts every plugin and server. A toolbox's tools are listed, but work only once it is selected."""
        await self.start()
        return [
            tool for item in self.catalogue().items for tool in ([item] if isinstance(item, Tool) else item.unopened)
        ]

    async def start(self, sources: Iterable[Source] | None = None) -> None:
        """By default, all of them."""
        sources = self.sources.all() if sources is None else list(sources)
        await asyncio.gather(*(source.start() for source in sources))
        for source in sources:
            self.offered(source)  # names are claimed in this order, whichever was quickest to start

    async def load_built_in(self) -> None:
        """Off the event loop, so that ``catalogue`` is then quick."""
        await in_thread(lambda: [_built_in(group) for group in self._groups if group != skills.GROUP])

    def catalogue(self) -> Catalogue:
        """The built-in tools, and those of the plugins and servers that are running."""
        sources = self.sources.all()
        parts = [Contents(toolboxes=self._own_toolboxes), *map(self._group, self._groups), *map(self.offered, sources)]
        return Catalogue.of(parts, {source.name: source.label for source in sources})

    def offered(self, source: Source) -> Contents:
        """What it offers, with any clash of names resolved and noted."""
        contents = source.contents
        if not (contents.tools or contents.toolboxes):
            return contents
        if self._settled.get(source.name, [None])[0] is not contents:
            built_in = Catalogue.of(map(self._group, self._groups), {})
            reserved = {FIND_TOOLS.name, READ_MORE.name, *(item.name for item in built_in.items)}
            reserved |= {it.name for item in built_in.items if isinstance(item, ToolboxType) for it in item.methods}
            others = [other for other in self.sources.known if other.name != source.name]
            settled = self.sources.names.settle(source, others, reserved, set(self._groups))
            self._settled[source.name] = (contents, settled)
        return self._settled[source.name][1]

    def problems(self) -> list[str]:
        """What has failed, or was renamed or left out, among whatever has been started."""
        sources = self.sources.all()
        found = [self.sources.problem, *self._group(skills.GROUP).notes]
        for source in sources:
            found += [f"{source.label}: {text}" for text in (source.problem, *self.offered(source).notes) if text]
        return list(filter(None, found))

    async def select(self, names: Iterable[str], chat: Chat) -> list[Tool]:
        """Each name is a tool, a group or ``Toolbox("arg")``. What the settings disable is left out.

        A chat that is under way goes on without whatever is missing, and its turn gets a notice.
        """
        names, settings = list(dict.fromkeys(names)), self._app.settings.load().tools
        outcomes = await asyncio.gather(*(self._resolve(name, chat) for name in names), return_exceptions=True)
        chosen: list[Tool] = []
        for name, outcome in zip(names, outcomes, strict=True):
            if isinstance(outcome, list):
                chosen += _told_apart(outcome, name, names)
            elif isinstance(outcome, LatheError) and (chat.running or chat.turn_count or name in settings.default):
                _tell(chat, f"Going on without {toolbox_name(name)}. {outcome}")
            else:
                raise outcome
        named = set(map(toolbox_name, names))
        for toolbox in self._own_toolboxes:
            if not toolbox.required and toolbox.name not in named:
                chosen += await self._open(toolbox, toolbox.name, chat)
        return _distinct([tool for tool in chosen if not {tool.name, tool.group} & {*settings.disabled}])

    async def check(self, names: Iterable[str], chat: Chat) -> None:
        """Raises unless every name can be used. For names that the user has just typed."""
        for name in names:
            await self._resolve(name, chat)

    def own(self, given: Iterable[Any]) -> list[Tool]:
        """The caller's own functions, toolboxes or tools, which run without asking."""
        tools: list[Tool] = []
        for it in {id(it): it for it in given}.values():
            if inspect.isclass(it) and issubclass(it, Toolbox):
                parse_choice(it.__name__).settings(toolbox_type(it))
                it = it()
            if isinstance(it, Toolbox):
                tools += instance_tools(it, group="custom", source="Python")
            else:
                tools.append(it if isinstance(it, Tool) else as_tool(it, source="Python"))
        return _distinct([replace(tool, trusted=True) for tool in tools])

    def own_code(self, code_or_file: str) -> list[Tool]:
        """Its functions. Its toolboxes can then be selected by name, and those that need no settings are on."""
        contents = code_contents(code_or_file)
        self._own_toolboxes += contents.toolboxes
        return self.own(contents.tools)

    async def close(self) -> None:
        await self.sources.close()

    def _group(self, group: str) -> Contents:
        if group != skills.GROUP:
            return _built_in(group)
        found, problems = skills.read_skills(self.sources.skill_files())
        return Contents([skills.skill_tool(found)], notes=problems)

    async def _resolve(self, name: str, chat: Chat) -> list[Tool]:
        name = name.strip()
        catalogue = await self._catalogue_with(name)
        if (members := catalogue.members(name)) is not None:
            items = catalogue.covered(name)
            if members and not items:
                usages = " or ".join(item.usage for item in members if isinstance(item, ToolboxType))
                raise LatheError(f"The tools in {name} need settings. Choose {usages}.")
            return [tool for item in items for tool in await self._open(item, item.name, chat)]
        if item := catalogue.find(name):
            return await self._open(item, name, chat)
        bare = name.rpartition("/")[2]
        if toolbox := catalogue.owner(bare):
            return [tool for tool in await self._open(toolbox, toolbox.name, chat) if tool.name == bare]
        known = [*catalogue.groups, *(item.name for item in catalogue.items)]
        hint = "".join(f" Did you mean {it}?" for it in difflib.get_close_matches(toolbox_name(bare), known, 1))
        failed = [f" The {it.label} failed: {it.problem}" for it in self.sources.all() if it.state == "failed"]
        raise LatheError(
            f"There is no tool or group named {toolbox_name(name).removeprefix('*/')!r}.{hint} See `lathe tools list`."
            f"{''.join(failed)} {self.sources.problem}".strip()
        )

    async def _catalogue_with(self, text: str) -> Catalogue:
        """One that holds the name if any can, with as little imported and started as possible."""
        if text in self._groups:
            return Catalogue.of([self._group(text)], {})
        name = toolbox_name(text)
        sources = self.sources.all()
        wanted = [source for source in sources if source.name == name.partition("/")[0]]
        if not wanted:
            known = self.catalogue()
            if known.find(name) or known.owner(name.removeprefix("*/")):
                return known
            wanted = [it for it in sources if {name, *name.split("/")} & self.sources.names.last_offered(it)]
        await self.start(wanted)
        if wanted and all(source.state != "running" for source in wanted):
            cause = "is switched off." if wanted[0].state == "disabled" else f"failed: {wanted[0].problem}"
            raise LatheError(f"The {wanted[0].label} {cause}")
        known = self.catalogue()
        if known.members(name) is None and not known.find(name):
            await self.start()
        return self.catalogue()

    async def _open(self, item: Item, text: str, chat: Chat) -> list[Tool]:
        choice = parse_choice(text)
        if isinstance(item, Tool):
            if "(" in text:
                raise LatheError(f"{item.name} is a tool, not a toolbox, so it takes no settings.")
            return [item]
        if item.name in self._app.settings.load().tools.disabled:
            return []
        opened: OpenToolboxes = chat.state.setdefault("toolboxes", OpenToolboxes())
        tools = await opened.tools(item, choice.settings(item), chat.workspace)
        return [replace(tool, group=item.group, trusted=item in self._own_toolboxes) for tool in tools]


@cache
def _built_in(group: str) -> Contents:
    contents = module_contents(import_module(f"lathe_tools.{group}"), group=group, source="built in")
    assert not contents.notes, contents.notes
    return contents


def _distinct(tools: list[Tool]) -> list[Tool]:
    """Each tool once. Two instances of a toolbox have tools of one name, so the second's are numbered."""
    chosen: dict[str, Tool] = {}
    for tool in tools:
        first = chosen.get(tool.name)
        if first and (first.plan is tool.plan or first.group == tool.group == skills.GROUP):
            continue
        name = unused_name(tool.name, chosen, "_")
        chosen[name] = replace(tool, definition=replace(tool.definition, name=name))
    return list(chosen.values())


def _told_apart(tools: list[Tool], name: str, names: list[str]) -> list[Tool]:
    """Where a toolbox is chosen twice, the model must know which instance a tool belongs to."""
    if "(" not in name or sum(toolbox_name(other) == toolbox_name(name) for other in names) < 2:
        return tools
    described = [replace(it.definition, description=f"{it.definition.description} For {name}.") for it in tools]
    return [replace(tool, definition=definition) for tool, definition in zip(tools, described, strict=True)]


def _tell(chat: Chat, text: str) -> None:
    if chat.running and Notice(text) not in split_turns(chat.events)[-1]:
        chat.record(Notice(text))
