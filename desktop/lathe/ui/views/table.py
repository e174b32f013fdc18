"""The viewer for a table result, whose rows can be sorted and copied."""

import json
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from lathe.core.escaping import printable
from lathe.core.results import Table
from lathe.ui.widgets.labels import tip

MOST_ROWS_SHOWN = 10
WIDEST_COLUMN = 280
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()


def cell_text(value: Any) -> str:
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


class _Rows(QAbstractTableModel):
    def __init__(self, table: Table, parent: QTableView) -> None:
        super().__init__(parent)
        self._columns = table.columns
        self._rows = list(table.rows)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        named = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return cell_text(self._columns[section]) if named else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = _cell(self._rows[index.row()], index.column())
        if role == Role.DisplayRole:
            return "" if value is None else cell_text(value)
        if role == Role.ToolTipRole and len(text := cell_text(value)) > 30:
            return tip(text[:2000])
        if role == Role.TextAlignmentRole and _is_number(value):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Empty cells, then numbers by value, then text in any case."""

        def key(row: list[Any]) -> tuple[int, Any]:
            value = _cell(row, column)
            return (0, 0) if value is None else (1, value) if _is_number(value) else (2, cell_text(value).casefold())

        if column >= 0:
            self.beginResetModel()
            self._rows.sort(key=key, reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()


def _cell(row: list[Any], column: int) -> Any:
    return row[column] if column < len(row) else None


class TableView(QTableView):
    """A read-only data grid."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.setAccessibleName("Table")
        self.setModel(_Rows(table, self))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setResizeContentsPrecision(50)
        header.setMaximumSectionSize(WIDEST_COLUMN)
        self.setSortingEnabled(True)
        self.resizeColumnsToContents()
        header.setMaximumSectionSize(-1)
        self.ensurePolished()
        rows = min(len(table.rows), MOST_ROWS_SHOWN) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(header.sizeHint().height() + rows + self.horizontalScrollBar().sizeHint().height() + 4)
