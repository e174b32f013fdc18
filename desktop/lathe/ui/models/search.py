"""Finding a model on the hub, and choosing its quantisation."""

import asyncio
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from lathe.app import App
from lathe.core.errors import LatheError, ModelError
from lathe.library.catalogue import caution_for
from lathe.library.download_plan import DownloadPlan
from lathe.library.hub import Hit, Repo
from lathe.library.model_fit import UNKNOWN_CACHE_PER_TOKEN, Machine
from lathe.library.reference import Reference
from lathe.library.units import size_text
from lathe.system.memory_estimate import memory_needed
from lathe.ui.models.parts import order_tabs
from lathe.ui.theme import XS, M
from lathe.ui.widgets import Banner, Button, Card, Dialog, ElidedLabel, Label, clear, column, row, show_dialog, spawn


class HubSearch(QWidget):
    """The search box for the Hugging Face hub, with its results and their quantisations."""

    def __init__(self, app: App, context: Callable[[], int]) -> None:
        super().__init__()
        self._app = app
        self._context = context
        self._task: asyncio.Task[None] | None = None
        self._banner = Banner()
        self._hits = column(spacing=XS)
        self._field = QLineEdit(maxLength=1000, clearButtonEnabled=True)
        self._field.setPlaceholderText("Search the hub, or paste OWNER/REPO or an address")
        self._field.setAccessibleName("Search the hub")
        self._field.returnPressed.connect(self._submit)
        self._field.textChanged.connect(self._reset)
        self.setLayout(column(row(self._field, Button("Search", self._submit)), self._banner, self._hits))

    def _reset(self) -> None:
        if self._task:
            self._task.cancel()
        clear(self._hits)
        self._banner.show_message("")

    def _submit(self) -> None:
        self._reset()
        if text := self._field.text().strip():
            self._start(text)

    def _start(self, text: str) -> None:
        if self._task:
            self._task.cancel()
        self._task = spawn(self._ask(text), self)

    async def _ask(self, text: str) -> None:
        self._banner.show_message("Asking the hub…", "muted")
        try:
            if "/" in text:
                await self._offer(Reference.parse(text))
            else:
                self._list(await self._app.models.downloads.search(text))
        except LatheError as error:
            self._banner.show_message(str(error))

    def _list(self, hits: list[Hit]) -> None:
        self._banner.show_message("" if hits else "No GGUF repository matches that. Try fewer words.", "muted")
        for hit in hits:
            choose = Button("Choose…", partial(self._start, hit.repo))
            choose.setAccessibleName(f"Choose from {hit.repo}")
            downloads = Label(f"{hit.downloads:,} downloads", tone="muted", size="small")
            card = Card(row(ElidedLabel(hit.repo), downloads, choose))
            card.body.setContentsMargins(M, XS, XS, XS)
            self._hits.addWidget(card)
        order_tabs(self)

    async def _offer(self, reference: Reference) -> None:
        models = self._app.models
        repo = await models.downloads.look_up(reference)
        dialog = _RepoDialog(repo, reference.choice, await models.machine(), self._context(), self)
        self._banner.show_message("")
        if await show_dialog(dialog):
            models.downloads.add(dialog.plan)


class _RepoDialog(Dialog):
    def __init__(self, repo: Repo, choice: str, machine: Machine, context: int, parent: QWidget) -> None:
        super().__init__(parent, "Choose a quantisation", width=560)
        self._plans = repo.plans
        self._table = table = QTreeWidget()
        table.setRootIsDecorated(False)
        table.setAccessibleName("Quantisations")
        table.setHeaderLabels(["File", "Size", "On this machine"])
        table.setTextElideMode(Qt.TextElideMode.ElideLeft)
        table.header().setStretchLastSection(False)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for plan in repo.plans:
            fit = machine.fit(memory_needed(plan.size, UNKNOWN_CACHE_PER_TOKEN * context))
            parts = f" in {len(plan.files)} parts" if len(plan.files) > 1 else ""
            table.addTopLevelItem(QTreeWidgetItem([plan.name, size_text(plan.size) + parts, fit.value]))
        notes = [
            caution_for(repo.name),
            "It is gated: accept its terms on the hub, and give Lathe a token." if repo.gated else "",
        ]
        try:
            chosen = repo.choose(choice)
        except ModelError as error:
            chosen = repo.choose()
            notes.append(str(error))
        table.setCurrentIndex(table.model().index(repo.plans.index(chosen), 0))
        self.body.addWidget(Label(f"{repo.name}  ·  Licence: {repo.licence or 'not stated'}", wrap=True))
        self.body.addWidget(table, 1)
        advice = "A smaller file is quicker and less accurate. Q4_K_M is the usual balance."
        self.body.addWidget(Label(advice, tone="muted", size="small", wrap=True))
        self.body.addWidget(Banner(" ".join(filter(None, notes)), "warning"))
        self.add_button("Cancel", self.reject)
        self.add_button("Download", self.accept, kind="primary", default=True)
        table.setFocus()

    @property
    def plan(self) -> DownloadPlan:
        return self._plans[self._table.currentIndex().row()]
