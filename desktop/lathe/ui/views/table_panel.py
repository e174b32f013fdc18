"""A table result with its toolbar: the rows or a chart of them, and saving either."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QMenu, QWidget

from lathe.core.results import ChartKind, Table
from lathe.system.threads import in_thread
from lathe.ui.theme import XS
from lathe.ui.views.chart import ChartView
from lathe.ui.views.chart_data import chart_data
from lathe.ui.views.files import save_as
from lathe.ui.views.table import TableView
from lathe.ui.widgets import STRETCH, Button, IconButton, Label, clear, column, confirm, perform, row

_TABS: dict[ChartKind | None, str] = {None: "Table", "bar": "Bar", "line": "Line", "scatter": "Scatter"}


class TablePanel(QWidget):
    """Any table with numbers in it can be switched to a chart."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._chart: ChartView | None = None
        self._body = column()
        self._caption = Label(tone="muted", size="small", wrap=True)
        menu = QMenu(self)
        menu.addAction("Save as Excel workbook…", lambda: perform(partial(self._save_rows, "table.xlsx"), self))
        menu.addAction("Save as CSV…", lambda: perform(partial(self._save_rows, "table.csv"), self))
        self._picture = menu.addAction("Save chart as picture…", lambda: perform(self._save_chart, self))
        save = IconButton("save", "Save")
        save.setMenu(menu)
        tabs = QButtonGroup(self)
        has_numbers = chart_data(table, "bar") is not None
        shown = table.chart if has_numbers else None
        for kind, name in _TABS.items() if has_numbers else ():
            tab = Button(name, partial(self._show, kind), kind="flat")
            tab.setCheckable(True)
            tab.setChecked(kind == shown)
            tabs.addButton(tab)
        self.setLayout(column(row(*tabs.buttons(), STRETCH, save, spacing=XS), self._body, self._caption, spacing=XS))
        self._show(shown)

    def _show(self, kind: ChartKind | None) -> None:
        clear(self._body)
        data = chart_data(self._table, kind) if kind else None
        self._chart = ChartView(data, kind) if data and kind else None
        self._body.addWidget(self._chart or TableView(self._table))
        self._picture.setVisible(self._chart is not None)
        notes = [self._cut()] * bool(self._table.more_rows) + (data.notes if data else [])
        notes += filter(None, [self._table.caption])
        self._caption.setText("\n".join(notes))
        self._caption.setVisible(bool(notes))

    def _cut(self) -> str:
        count = len(self._table.rows)
        return f"Only the first {count:,} of {count + self._table.more_rows:,} rows are here."

    async def _save_rows(self, name: str) -> None:
        from lathe.tables.export import table_bytes

        advice = f"{self._cut()} To save them all, ask for the result to be exported."
        if not self._table.more_rows or await confirm(self, "Save part of the result?", advice, "Save these rows"):
            await save_as(self, name, await in_thread(partial(table_bytes, self._table, name)))

    async def _save_chart(self) -> None:
        assert self._chart
        await save_as(self, "chart.png", self._chart.png())
