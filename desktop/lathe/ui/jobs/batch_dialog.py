"""The dialog that sets up a batch: which items, what to ask, and which columns."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from lathe.app import App
from lathe.app.jobs.batches import Batch
from lathe.app.jobs.items import described_items
from lathe.app.jobs.schemas import parse_schema, schema_text
from lathe.core.errors import LatheError
from lathe.store.batches import BatchSpec
from lathe.ui.jobs.fields import ModelButton, labelled, request_box
from lathe.ui.theme import XS
from lathe.ui.widgets import STRETCH, Banner, Button, Dialog, ElidedLabel, column, pick_files, pick_folder, row

COLUMNS = (
    "Part them with commas. After a name, put float or int for a number, date for a date, bool for yes or no, "
    "or text for the model's own words. With no columns, each item gets one answer."
)
TABLES = "Tables (*.csv *.tsv *.xlsx *.xls *.ods *.parquet *.jsonl);;All files (*)"


class BatchDialog(Dialog):
    """Starts from ``like``, if given. Once it is accepted, ``batch`` is what to run."""

    batch: Batch

    def __init__(self, app: App, parent: QWidget, like: BatchSpec | None = None) -> None:
        super().__init__(parent, "For each file", width=560)
        self._app = app
        self._spec = spec = like or BatchSpec("", "", (), "")
        self._chosen = ElidedLabel(described_items(spec) if like else "None chosen yet", tone="muted")
        folder = Button("A folder…", self._pick_folder, icon="folder")
        files = Button("Files…", self._pick_files, icon="file")
        table = Button("A table's rows…", lambda: self._pick_files(by_row=True), icon="table")
        self.request = request_box(spec.request, "Get the shop, date and total from this receipt.")
        self.columns = QLineEdit(schema_text(spec.schema) if spec.schema else "")
        self.columns.setPlaceholderText("shop, date, total float")
        self._model = ModelButton(app, spec.model or None)
        self._problem = Banner()
        self.body.addLayout(labelled("Items", column(row(folder, files, table, STRETCH), self._chosen, spacing=XS)))
        self.body.addLayout(labelled("Request", self.request))
        self.body.addLayout(labelled("Columns", self.columns, COLUMNS))
        self.body.addWidget(self._problem)
        self.buttons.insertWidget(0, self._model)
        self.add_button("Cancel", self.reject)
        self.add_button("Start", self._start, kind="primary", default=True)
        (self.request if like else folder).setFocus()

    async def _pick_folder(self) -> None:
        if folder := await pick_folder(self, "Choose the folder", self._spec.folder):
            self._choose(folder, (".",), by_row=False)

    async def _pick_files(self, *, by_row: bool = False) -> None:
        if paths := await pick_files(self, "Choose the table" if by_row else "Choose the files", TABLES * by_row):
            folder = paths[0].parent
            self._choose(folder, tuple(it.name if it.parent == folder else str(it) for it in paths), by_row=by_row)

    def _choose(self, folder: Path, sources: tuple[str, ...], *, by_row: bool) -> None:
        self._spec = replace(self._spec, folder=str(folder), sources=sources, by_row=by_row)
        self._chosen.setText(described_items(self._spec))
        self._problem.show_message("")
        self.request.setFocus()

    async def _start(self) -> None:
        spec, columns = self._spec, self.columns.text().strip()
        try:
            if not spec.sources:
                raise LatheError("Choose a folder, some files or a table first.")
            self.batch = await self._app.batches.new(
                self.request.toPlainText().strip(),
                Path(spec.folder),
                spec.sources,
                parse_schema(columns) if columns else None,
                model=self._model.model,
                by_row=spec.by_row,
                system=spec.system,
                options=spec.options,
            )
        except LatheError as error:
            self._problem.show_message(str(error))
        else:
            self.accept()
