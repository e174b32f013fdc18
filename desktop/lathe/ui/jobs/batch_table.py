"""The table of a batch, which fills in while it runs."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from lathe.app.jobs.batches import Batch
from lathe.ui.icons import icon
from lathe.ui.theme import Tone
from lathe.ui.views.chart_data import is_number
from lathe.ui.views.table import WIDEST_COLUMN, Index, Role, cell_text
from lathe.ui.widgets import listen
from lathe.ui.widgets.labels import tip

NARROWEST_COLUMN = 96
_TOP = QModelIndex()


class BatchModel(QAbstractTableModel):
    """A batch's columns, and last the state of each row."""

    def __init__(self, batch: Batch, parent: QTableView) -> None:
        super().__init__(parent)
        self._batch = batch
        self._rows, self._columns = batch.rows, batch.columns
        listen(batch.changed, self._changed, self)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._columns) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        named = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return cell_text([*self._columns, "State"][section]) if named else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, value = self._rows[index.row()], None
        if index.column() < len(self._columns):
            value = self._batch.cells(row)[index.column()]
        else:
            picture, tone, value = self._state(index.row())
            if role == Role.DecorationRole:
                return icon(picture, tone)
        if role == Role.DisplayRole:
            return _shown(value)
        if role == Role.ToolTipRole and len(text := _shown(value)) > 30:
            return tip(text[:2000])
        if role == Role.TextAlignmentRole and is_number(value):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def _state(self, position: int) -> tuple[str, Tone, str]:
        row = self._rows[position]
        if row.problem:
            return "error", "danger", f"Failed: {row.problem}"
        if row.values is None:
            return "clock", "muted", "Waiting" if self._batch.running else "Not done"
        return ("warning", "warning", f"Done. {row.note}") if row.note else ("success", "success", "Done")

    def _changed(self, position: int | None) -> None:
        if position is not None:
            self.dataChanged.emit(self.index(position, 0), self.index(position, len(self._columns)))
        elif self._rows is self._batch.rows:  # a reset would lose the selection
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._rows) - 1, len(self._columns)))
        else:
            self.beginResetModel()
            self._rows, self._columns = self._batch.rows, self._batch.columns
            self.endResetModel()


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value == round(value, 2):
        return f"{value:.2f}"
    return "" if value is None else cell_text(value)


class BatchTable(QTableView):
    """A read-only grid whose columns can widen as their values arrive."""

    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self.setAccessibleName("Results")
        self.setAccessibleDescription("Enter opens a row's source")
        self.setModel(model := BatchModel(batch, self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        model.modelReset.connect(self.widen)
        self.widen()

    def widen(self) -> None:
        header = self.horizontalHeader()
        for at in range(header.count() - 1):
            wanted = max(self.sizeHintForColumn(at) + 8, header.sectionSizeHint(at), NARROWEST_COLUMN)
            self.setColumnWidth(at, max(self.columnWidth(at), min(wanted, WIDEST_COLUMN)))
