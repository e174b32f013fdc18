"""JSON as a tree. A branch is filled when it is opened, so a large value costs nothing up front."""

import json
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from lathe.ui import theme
from lathe.ui.views.table import cell_text
from lathe.ui.widgets.labels import tip

MOST_ROWS_SHOWN = 12
BATCH = 200


class _Node(QTreeWidgetItem):
    """``start`` is set on the node that stands for the rest of a long list or object."""

    def __init__(self, name: str, value: Any, start: int = 0) -> None:
        super().__init__([cell_text(name), _summary(value, start)])
        self.value = value
        self.start = start
        if value and isinstance(value, dict | list):
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        elif isinstance(value, str) and len(value) > 40:
            self.setToolTip(1, tip(value[:2000]))


def _summary(value: Any, start: int) -> str:
    if value and isinstance(value, dict | list):
        count = len(value) - start
        return f"{count:,} {'key' if isinstance(value, dict) else 'item'}{'' if count == 1 else 's'}"
    return cell_text(json.dumps(value, ensure_ascii=False))


def _children(value: dict[str, Any] | list[Any], start: int) -> list[QTreeWidgetItem]:
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    nodes: list[QTreeWidgetItem] = [_Node(str(name), item) for name, item in islice(pairs, start, start + BATCH)]
    return [*nodes, _Node("more", value, start + BATCH)] if len(value) > start + BATCH else nodes


class JsonTree(QTreeWidget):
    """The collapsible JSON viewer."""

    def __init__(self, value: dict[str, Any] | list[Any]) -> None:
        super().__init__()
        self.setAccessibleName("JSON")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setFont(theme.font(fixed=True))
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.addTopLevelItems(_children(value, 0))
        self.itemExpanded.connect(self._fill)
        self.itemCollapsed.connect(self._fit)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, chosen in (("Copy value", self._selected), ("Copy all as JSON", lambda: value)):
            action = QAction(text, self)
            action.triggered.connect(
                lambda _=False, chosen=chosen: QGuiApplication.clipboard().setText(cell_text(chosen()))
            )
            self.addAction(action)
        self._fit()

    def _selected(self) -> Any:
        item = self.currentItem()
        return item.value if isinstance(item, _Node) else ""

    def _fill(self, item: _Node) -> None:
        if not item.childCount():
            item.addChildren(_children(item.value, item.start))
        self._fit()

    def _fit(self) -> None:
        self.ensurePolished()
        rows, item = 0, self.topLevelItem(0)
        while item is not None and rows < MOST_ROWS_SHOWN:
            rows, item = rows + 1, self.itemBelow(item)
        self.setFixedHeight(rows * self.sizeHintForRow(0) + 2 * self.frameWidth() + theme.XS)
