"""The tool catalogue: resolving the names in a chat's selection, and changing a selection."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lathe.core.tools import Tool
from lathe.plugins.choice import toolbox_name
from lathe.plugins.contents import Contents, ToolboxType

Item = Tool | ToolboxType


@dataclass(frozen=True, slots=True)
class Catalogue:
    """Every available tool, group and toolbox, looked up by name."""

    items: list[Item]
    labels: Mapping[str, str] = field(default_factory=dict)
    """Each plugin's and server's name, with the ``source`` that its tools carry."""

    @classmethod
    def of(cls, parts: Iterable[Contents], labels: Mapping[str, str]) -> "Catalogue":
        items: list[Item] = []
        for part in parts:
            items += [*part.tools, *part.toolboxes]
        return cls(items, labels)

    @property
    def groups(self) -> dict[str, list[Item]]:
        groups: dict[str, list[Item]] = {}
        for item in self.items:
            groups.setdefault(item.group, []).append(item)
        return groups

    def members(self, name: str) -> list[Item] | None:
        """If the name is that of a group, plugin or server, what it holds. This wins over a tool of the same name."""
        found = [item for item in self.items if name == item.group or self.labels.get(name) == item.source]
        return found if found or name in self.labels else None

    def find(self, text: str) -> Item | None:
        """By ``name``, ``group/name`` or ``*/name``, with or without settings."""
        name = toolbox_name(text)
        return next((it for it in self.items if name in (it.name, f"{it.group}/{it.name}", f"*/{it.name}")), None)

    def owner(self, name: str) -> ToolboxType | None:
        """The toolbox that has a tool of this name."""
        toolboxes = (item for item in self.items if isinstance(item, ToolboxType))
        return next((it for it in toolboxes if any(method.name == name for method in it.methods)), None)

    def knows(self, name: str) -> bool:
        return bool(self.members(name) or self.find(name) or self.owner(name))

    def covered(self, name: str) -> list[Item]:
        """What a name switches on. A group leaves out the toolboxes that need settings."""
        if (members := self.members(name)) is not None:
            return [item for item in members if isinstance(item, Tool) or not item.required]
        return [item] if (item := self.find(name)) else []

    def is_on(self, names: Iterable[str]) -> set[str]:
        """The names of the tools and toolboxes that a selection switches on."""
        return {item.name for name in names for item in self.covered(name)}

    def switched(self, names: Iterable[str], items: Iterable[Item], on: bool) -> tuple[str, ...]:
        """A selection with some items switched. Settings, and names that mean nothing just now, are kept."""
        names = list(names)
        changing = {item.name for item in items}
        bare = self.is_on(name for name in names if "(" not in name)
        kept = [name for name in names if "(" in name or not self.covered(name)]
        if on:
            bare |= changing - self.is_on(kept)
        else:
            bare -= changing
            kept = [name for name in kept if not self.is_on([name]) & changing]
        written: list[str] = []
        for group in self.groups:
            members = [item for item in self.covered(group) if item.group == group]
            chosen = [item for item in members if item.name in bare]
            whole = chosen and len(chosen) == len(self.covered(group))
            written += [group] if whole else [self.spelled(item) for item in chosen]
        return tuple(dict.fromkeys([*written, *kept]))

    def spelled(self, item: Item) -> str:
        return item.name if self.members(item.name) is None else f"{item.group}/{item.name}"
