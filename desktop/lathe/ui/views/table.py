"""The viewer for a table result, whose rows can be sorted and copied."""

import json
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from lathe.core.escaping import printable
from lathe.core.results import Table
from lathe.ui.views.chart_data import is_number
from lathe.ui.widgets.labels import tip

MOST_ROWS_SHOWN = 10
WIDEST_COLUMN = 280
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()


def cell_text(value: Any) -> str:
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


class _Rows(QAbstractTableModel):
    def __init__(self, table: Table, parent: QTableView) -> None:
        super().__init__(parent)
        self._columns = table.columns
        self._rows = list(table.rows)
        self._money = {at for at in range(len(table.columns)) if _has_cents([_cell(row, at) for row in table.rows])}

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        named = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return cell_text(self._columns[section]) if named else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = _cell(self._rows[index.row()], index.column())
        if role == Role.DisplayRole and is_number(value) and index.column() in self._money:
            return f"{value:.2f}"
        if role == Role.DisplayRole:
            return "" if value is None else cell_text(value)
        if role == Role.ToolTipRole and len(text := cell_text(value)) > 30:
            return tip(text[:2000])
        if role == Role.TextAlignmentRole and is_number(value):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Empty cells, then numbers by value, then text in any case."""

        def key(row: list[Any]) -> tuple[int, Any]:
            value = _cell(row, column)
            return (0, 0) if value is None else (1, value) if is_number(value) else (2, cell_text(value).casefold())

        if column >= 0:
            self.beginResetModel()
            self._rows.sort(key=key, reverse=order == Qt.SortOrder.DescendingOrder)
            self.endResetModel()


def _cell(row: list[Any], column: int) -> Any:
    return row[column] if column < len(row) else None


def _has_cents(cells: list[Any]) -> bool:
    """Then 12.5 and 3 are shown as 12.50 and 3.00, and the column lines up."""
    floats = [cell for cell in cells if isinstance(cell, float)]
    return all(cell == round(cell, 2) for cell in floats) and any(cell != round(cell, 1) for cell in floats)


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
