"""The "For each file" page: starting, watching, resuming and saving a batch."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QMenu, QProgressBar, QWidget

from lathe.app import App
from lathe.app.jobs.batches import Batch
from lathe.app.jobs.items import described_items
from lathe.core.approval import Approver, one_line
from lathe.store.batches import BatchSpec
from lathe.system.threads import in_thread
from lathe.ui.file_viewer import view_file
from lathe.ui.jobs.batch_dialog import BatchDialog
from lathe.ui.jobs.batch_table import BatchTable
from lathe.ui.views.files import save_as
from lathe.ui.widgets import (
    Banner,
    Button,
    ElidedLabel,
    EmptyState,
    IconButton,
    Page,
    clear,
    column,
    confirm,
    elided,
    listen,
    perform,
    row,
    show_dialog,
)
from lathe.ui.widgets.buttons import Action

LIST_WIDTH = 260


class BatchPage(Page):
    """Shows one batch, at first the latest."""

    def __init__(self, app: App, approver: Approver) -> None:
        super().__init__("For each file", fill=True)
        self._app, self._approver = app, approver
        self._batch: Batch | None = None
        self._specs: list[BatchSpec] = []
        self._earlier = QComboBox()
        self._earlier.setAccessibleName("Tables")
        self._earlier.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._earlier.activated.connect(lambda at: perform(lambda: self._show(app.batches.open(self._specs[at])), self))
        self._new = Button("New table…", self._set_up, icon="add")
        self.buttons.addWidget(self._earlier)
        self.buttons.addWidget(self._new)

    def refresh(self) -> None:
        latest = self._app.batches.recent()[:1]
        self._show(self._batch or next(map(self._app.batches.open, latest), None))

    def _show(self, batch: Batch | None) -> None:
        self._specs = self._app.batches.recent()
        if batch and batch.spec not in self._specs:
            self._specs.insert(0, batch.spec)
        self._earlier.clear()
        self._earlier.addItems(
            [elided(one_line(f"{Path(it.folder).name}: {it.title}"), LIST_WIDTH) for it in self._specs]
        )
        self._earlier.setVisible(len(self._specs) > 1)
        self._new.setVisible(bool(batch))
        if batch:
            self._earlier.setCurrentIndex(self._specs.index(batch.spec))
        if batch is None or batch is not self._batch:
            self._batch = batch
            clear(self.body)
            self.body.addWidget(self._panel(batch) if batch else self._empty())

    def _panel(self, batch: Batch) -> QWidget:
        return BatchPanel(
            batch, partial(self._start, batch), partial(self._set_up, batch.spec), partial(self._delete, batch)
        )

    def _empty(self) -> QWidget:
        text = "Choose files or a table's rows, write one request, and name the columns that you want:\n"
        start = Button("New table…", self._set_up, kind="primary")
        return EmptyState("table", "Turn many files into one table", f"{text}shop, date and total, say.", start)

    async def _set_up(self, like: BatchSpec | None = None) -> None:
        dialog = BatchDialog(self._app, self, like)
        if await show_dialog(dialog):
            self._show(batch := dialog.batch)
            await self._start(batch)

    async def _start(self, batch: Batch) -> None:
        host = batch.remote_host
        text = f"{described_items(batch.spec)} will leave this machine."
        if not batch.running and (not host or await confirm(self, f"Send these to {host}?", text, "Send")):
            batch.start(self._approver, agreed_host=host)

    async def _delete(self, batch: Batch) -> None:
        if await confirm(self, "Delete this table?", "The files that it came from are kept.", "Delete", danger=True):
            await self._app.batches.delete(batch.spec)
            self._batch = None
            self.refresh()


class BatchPanel(QWidget):
    """One batch: what was asked, how far it is, and its table."""

    def __init__(self, batch: Batch, start: Action, edit: Action, delete: Action) -> None:
        super().__init__()
        self._batch = batch
        self._problem = Banner()
        self._progress = ElidedLabel(tone="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(120, 6)
        self._go = Button("", lambda: batch.stop() if batch.running else start())
        self._save = Button("Save", icon="save")
        self._save.setMenu(menu := QMenu(self))
        for text, suffix in (("As Excel workbook…", ".xlsx"), ("As CSV…", ".csv")):
            menu.addAction(text, partial(perform, partial(self._save_as, suffix), self))
        changes = IconButton("edit", "Change the request", edit), IconButton("delete", "Delete this table", delete)
        self.table = BatchTable(batch)
        self.table.activated.connect(lambda index: perform(partial(self._open_source, index.row()), self))
        about = f"{described_items(batch.spec)}  ·  {batch.spec.model}  ·  Double-click a row to open its source"
        self.setLayout(
            column(
                column(
                    ElidedLabel(batch.spec.title, bold=True), ElidedLabel(about, tone="muted", size="small"), spacing=0
                ),
                row(self._bar, self._progress, self._go, self._save, *changes),
                self._problem,
                self.table,
            )
        )
        self._soon = QTimer(self, singleShot=True, interval=100)  # unchanged rows settle by the thousand
        self._soon.timeout.connect(self._show_state)
        listen(batch.changed, self._changed, self)
        self._show_state()

    def _changed(self, position: int | None) -> None:
        if position is None:
            self._show_state()
        elif not self._soon.isActive():
            self._soon.start()

    def _show_state(self) -> None:
        batch = self._batch
        self.table.widen()
        self._bar.setRange(0, max(len(batch.rows), 1))
        self._bar.setValue(batch.done + batch.failed)
        self._progress.setText("Looking for the items…" if batch.running and not batch.rows else batch.progress)
        left = len(batch.rows) - batch.done
        verb = (
            "Start" if not batch.rows else "Update" if not left else "Try again" if left == batch.failed else "Continue"
        )
        self._go.setText("Stop" if batch.running else verb)
        self._save.setEnabled(batch.done > 0)
        self._problem.show_message(batch.problem)

    async def _open_source(self, position: int) -> None:
        await view_file(self, Path(self._batch.rows[position].path))

    async def _save_as(self, suffix: str) -> None:
        from lathe.tables.export import table_bytes

        batch = self._batch
        name, text = Path(batch.spec.folder).name + suffix, f"{batch.progress}. The other rows will have empty fields."
        if batch.done == len(batch.rows) or await confirm(self, "Save an unfinished table?", text, "Save"):
            await save_as(self, name, await in_thread(partial(table_bytes, batch.table(), name)))
