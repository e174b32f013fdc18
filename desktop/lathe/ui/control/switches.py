"""Switching groups and tools on or off for every chat."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from lathe.app import App
from lathe.core.tools import Tool
from lathe.system.settings import ToolSettings
from lathe.ui.widgets import perform

AVAILABLE = 1
_KEYS = {AVAILABLE: "disabled", 2: "default", 3: "local"}
"""The setting that each column shows."""
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ToolSwitches(QTreeWidget):
    """The switches that enable and disable tools globally."""

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._groups: dict[str, list[str]] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._children: dict[str, QTreeWidgetItem] = {}
        self._need_settings: set[str] = set()
        self.setAccessibleName("Groups and tools")
        self.setHeaderLabels(["Group or tool", "Available", "On in a new chat", "Also with a local model"])
        self.setFixedHeight(300)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(lambda item, column: perform(partial(self._save, item, column), self))

    def set_tools(self, tools: list[Tool]) -> None:
        catalogue = self._app.tools.catalogue()
        groups: dict[str, list[str]] = {}
        for tool in tools:
            groups.setdefault(tool.group, []).append(tool.name)
        self._need_settings = {tool.name for tool in tools if (box := catalogue.owner(tool.name)) and box.required}
        if groups != self._groups:
            self._groups = groups
            self.clear()
            self._items = {group: QTreeWidgetItem(self, [group]) for group in groups}
            self._children = {it.name: QTreeWidgetItem(self._items[it.group], [it.name]) for it in tools}

    def show_settings(self, tools: ToolSettings) -> None:
        self.blockSignals(True)
        for column, key in _KEYS.items():
            listed = getattr(tools, key)
            for group, parent in self._items.items():
                on = {
                    it: (group in listed or it in listed) != (column == AVAILABLE) for it in self._names(group, column)
                }
                for name, each in on.items():
                    self._children[name].setCheckState(column, _state([each]))
                if on:
                    parent.setCheckState(column, _state(list(on.values())))
        self.blockSignals(False)

    def _names(self, group: str, column: int) -> list[str]:
        """A toolbox that needs settings is switched on in a chat, where they can be given."""
        return [name for name in self._groups[group] if column == AVAILABLE or name not in self._need_settings]

    def _save(self, item: QTreeWidgetItem, column: int) -> None:
        """A list names the whole group where it can, so that it covers tools that the group gains later."""
        group = (item.parent() or item).text(0)
        names = self._names(group, column)
        key = _KEYS[column]
        listed = getattr(tools := self._app.settings.load().tools, key)
        chosen = {name for name in names if group in listed or name in listed}
        switched = {item.text(0)} if item.parent() else set(names)
        add = (item.checkState(column) == _CHECKED) != (column == AVAILABLE)
        chosen = chosen | switched if add else chosen - switched
        others = [name for name in listed if name not in (group, *names)]
        with self._app.settings.edit() as document:
            if key == "default":  # which would otherwise empty the other
                document.setdefault("tools", {}).setdefault("local", list(tools.local))
            document.setdefault("tools", {})[key] = others + ([group] if chosen == set(names) else sorted(chosen))


def _state(on: list[bool]) -> Qt.CheckState:
    return _CHECKED if all(on) else Qt.CheckState.PartiallyChecked if any(on) else _UNCHECKED
