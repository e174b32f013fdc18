"""Tools by group, with a search and their cost."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from lathe.agent.context.tool_selection import written
from lathe.app import App
from lathe.core.escaping import printable
from lathe.core.tools import Definition
from lathe.ui.icons import icon
from lathe.ui.theme import L, font
from lathe.ui.widgets import listen, spawn
from lathe.ui.widgets.labels import tip

BYTES_PER_TOKEN = 4
LOOK_EVERY_MS = 1500
PURPOSES = {
    "core": "Do sums, and tell the time",
    "files": "Read, write, move and delete files",
    "search": "Find answers in your documents",
    "tables": "Answer from spreadsheets and CSV files",
    "display": "Show pages and charts",
    "code": "Run Python and JavaScript",
    "shell": "Run programs and git",
    "web": "Search the web, and read its pages",
    "data": "Query a database",
    "skills": "Follow instructions that you have saved",
    "memory": "Keep notes from one chat to the next",
}
"""Of the built-in groups. Any other is described by its tools' names."""


def tokens(definitions: Iterable[Definition]) -> int:
    """An estimate, which needs no model to be loaded."""
    return sum(round(len(written(definition).encode()) / BYTES_PER_TOKEN) for definition in definitions)


def follow_sources(app: App, owner: QWidget, show: Callable[[], object]) -> None:
    """While ``owner`` is visible: notice saved files, start whatever is new, and call ``show`` after each change."""

    def changed() -> None:
        if owner.isVisible():
            show()
            if waiting := [source for source in app.tools.sources.known if source.state == "stopped"]:
                spawn(app.tools.start(waiting), owner)

    soon = QTimer(owner, singleShot=True, interval=30)
    soon.timeout.connect(changed)
    listen(app.tools.sources.changed, lambda _: soon.start(), owner)
    looking = QTimer(owner, interval=LOOK_EVERY_MS)
    looking.timeout.connect(lambda: owner.isVisible() and app.tools.sources.all())
    looking.start()


@dataclass(frozen=True, slots=True)
class ToolRow:
    """One row of the tool tree."""

    group: str
    name: str
    description: str
    tokens: int


class ToolTree(QTreeWidget):
    """``search`` is its search field, for the owner to place. With ``purposes``, it says what each row is for."""

    def __init__(self, *, purposes: bool = False) -> None:
        super().__init__()
        self._rows: list[ToolRow] = []
        self.setAccessibleName("Tools")
        self.setColumnCount(3)
        self.setHeaderLabels(["Tool", "Tokens", "What it is for"])
        self.headerItem().setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setUniformRowHeights(True)
        self.setIndentation(L)
        self.setMinimumWidth(232)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(2 if purposes else 0, QHeaderView.ResizeMode.Stretch)
        self.header().moveSection(2, 1)
        self.header().resizeSection(0, 170)
        self.setColumnHidden(2, not purposes)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.search = QLineEdit(placeholderText="Search tools", clearButtonEnabled=True)
        self.search.setAccessibleName("Search tools")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(self._filter)

    def set_rows(self, rows: list[ToolRow], *, expanded: bool) -> None:
        """Groups that were already there stay open or shut."""
        if rows == self._rows:
            return
        was_open = {item.text(0): item.isExpanded() for item in self.groups()}
        self._rows = rows
        self.clear()
        groups: dict[str, QTreeWidgetItem] = {}
        for index, row in enumerate(rows):
            if row.group not in groups:
                groups[row.group] = _item(self, row.group, sum(it.tokens for it in rows if it.group == row.group))
                groups[row.group].setFont(0, font(bold=True))
                names = ", ".join(it.name.replace("_", " ") for it in rows if it.group == row.group)
                _describe(groups[row.group], PURPOSES.get(row.group, names))
            child = _item(groups[row.group], row.name, row.tokens)
            _describe(child, row.description)
            child.setData(0, Qt.ItemDataRole.UserRole, index)
        for group in groups.values():
            group.setExpanded(was_open.get(group.text(0), expanded))
        self._filter()

    def groups(self) -> list[QTreeWidgetItem]:
        return self.leaves(self.invisibleRootItem())

    def leaves(self, item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
        """A group's rows, or a row itself."""
        if item.parent():
            return [item]
        return [child for index in range(item.childCount()) if (child := item.child(index))]

    def rows(self) -> Iterator[QTreeWidgetItem]:
        return (row for group in self.groups() for row in self.leaves(group))

    def position(self, row: QTreeWidgetItem) -> int:
        """In the list that ``set_rows`` was given."""
        return int(row.data(0, Qt.ItemDataRole.UserRole))

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for group in self.groups():
            for item in self.leaves(group):
                row = self._rows[self.position(item)]
                text = f"{row.group} {row.name} {row.description}".casefold()
                item.setHidden(not all(word in text for word in words))
            group.setHidden(all(item.isHidden() for item in self.leaves(group)))
            group.setExpanded(group.isExpanded() or bool(words))


def _describe(item: QTreeWidgetItem, text: str) -> None:
    item.setText(2, printable(" ".join(text[:400].split())))
    for column in (0, 2):
        item.setToolTip(column, tip(text[:400]))


def _item(parent: QTreeWidget | QTreeWidgetItem, name: str, cost: int) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [printable(name), f"{cost:,}" if cost else ""])
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
