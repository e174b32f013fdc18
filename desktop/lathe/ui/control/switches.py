"""Switching groups and tools on or off for every chat."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from lathe.app import App
from lathe.core.tools import Tool
from lathe.system.settings import Tools
from lathe.ui.widgets import perform

AVAILABLE, IN_NEW_CHATS = 1, 2
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ToolSwitches(QTreeWidget):
    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._groups: dict[str, list[str]] = {}
        self.setAccessibleName("Groups and tools")
        self.setHeaderLabels(["Group or tool", "Available", "On in a new chat"])
        self.setFixedHeight(300)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(lambda item, column: perform(partial(self._save, item, column), self))

    def set_tools(self, tools: list[Tool]) -> None:
        groups: dict[str, list[str]] = {}
        for tool in tools:
            groups.setdefault(tool.group, []).append(tool.name)
        if groups != self._groups:
            self._groups = groups
            self.clear()
            for group, names in groups.items():
                parent = QTreeWidgetItem([group])
                parent.addChildren([QTreeWidgetItem([name]) for name in names])
                self.addTopLevelItem(parent)

    def show_settings(self, tools: Tools) -> None:
        self.blockSignals(True)
        for index, (group, names) in enumerate(self._groups.items()):
            parent = self.topLevelItem(index)
            assert parent
            for column, listed in ((AVAILABLE, tools.disabled), (IN_NEW_CHATS, tools.default)):
                on = [(group in listed or name in listed) != (column == AVAILABLE) for name in names]
                parent.setCheckState(column, _state(on))
                for child, each in enumerate(on):
                    parent.child(child).setCheckState(column, _state([each]))
        self.blockSignals(False)

    def _save(self, item: QTreeWidgetItem, column: int) -> None:
        """A list names the whole group where it can, so that it covers tools that the group gains later."""
        group = (item.parent() or item).text(0)
        names = self._groups[group]
        key = "disabled" if column == AVAILABLE else "default"
        listed = getattr(self._app.settings.load().tools, key)
        chosen = {name for name in names if group in listed or name in listed}
        switched = {item.text(0)} if item.parent() else set(names)
        add = (item.checkState(column) == _CHECKED) != (column == AVAILABLE)
        chosen = chosen | switched if add else chosen - switched
        others = [name for name in listed if name not in (group, *names)]
        with self._app.settings.edit() as document:
            document.setdefault("tools", {})[key] = others + ([group] if chosen == set(names) else sorted(chosen))


def _state(on: list[bool]) -> Qt.CheckState:
    return _CHECKED if all(on) else Qt.CheckState.PartiallyChecked if any(on) else _UNCHECKED
