"""The Models page."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from lathe.app import App
from lathe.app.models.downloads import Download
from lathe.core.errors import LatheError, ModelError
from lathe.library.catalogue import catalogue, recommend
from lathe.library.gguf_header import GgufFacts, read_facts
from lathe.library.index import LibraryEntry
from lathe.library.model_fit import Machine
from lathe.system.threads import in_thread
from lathe.ui.models.document_search import EmbedderCard, IndexesCard
from lathe.ui.models.installed import InstalledCard
from lathe.ui.models.listing import ListingCard
from lathe.ui.models.parts import add_file, ask_for_token, order_tabs
from lathe.ui.models.queue import DownloadQueue
from lathe.ui.models.search import HubSearch
from lathe.ui.theme import M
from lathe.ui.widgets import Button, ElidedLabel, Label, Page, column, listen, row, spawn

CONTEXTS = (4096, 8192, 16384, 32768, 65536, 131072)


class ModelsPage(Page):
    """The page for installed models, the catalogue, hub search and downloads."""

    def __init__(self, app: App) -> None:
        super().__init__("Models", "Models that run on this machine. Once downloaded, they work offline.")
        self._app = app
        self._machine: Machine | None = None
        self._cards: dict[LibraryEntry, InstalledCard] = {}
        self._seen: set[Download] = set()
        self.buttons.addWidget(Button("Hub token", lambda: ask_for_token(app, self), icon="key"))
        self.buttons.addWidget(Button("Add a file", lambda: add_file(app, self), icon="add"))

        self._installed = column()
        self._empty = Label(tone="muted", wrap=True)
        self._queue = DownloadQueue(app, self)
        self.add_section("Your models")
        self.body.addLayout(column(self._queue, self._empty, self._installed))

        self._hardware = ElidedLabel(tone="muted")
        self._context = self._context_choice()
        self._listings = [ListingCard(app, listing, self) for listing in catalogue()]
        self.add_section("From the hub")
        self.body.addWidget(HubSearch(app, self._context.currentData))
        self.add_section("Good at calling tools")
        self.body.addLayout(row(self._hardware, Label("Fit at a context of", tone="muted"), self._context))
        self.body.addLayout(column(*self._listings))

        self._embedder, self._indexes = EmbedderCard(app, self), IndexesCard(app, self)
        self.add_section("For searching your documents")
        self.body.addLayout(column(self._embedder, self._indexes))

        self._found = column()
        self._found_heading = Label("Found in other folders, and used in place", bold=True)
        self._found_heading.setContentsMargins(0, M, 0, 0)
        self.body.addWidget(self._found_heading)
        self.body.addLayout(self._found)
        self._found_heading.hide()

        listen(app.models.changed, self._changed, self)
        listen(app.models.downloads.changed, self._download_changed, self)

    async def refresh(self) -> None:
        try:
            self._embedder.refresh()
            self._indexes.refresh()
            await self._app.models.local()
            await self._show()
            self._machine = await self._app.models.machine()
            await self._show()
        except LatheError as error:
            self.banner.show_message(str(error))
        else:
            self.banner.show_message("")

    def _context_choice(self) -> QComboBox:
        try:
            usual = self._app.models.usual_context()
        except LatheError:  # refresh shows it
            usual = CONTEXTS[1]
        box = QComboBox()
        box.setAccessibleName("Context to judge the fit at")
        for size in sorted({*CONTEXTS, usual}):
            box.addItem(f"{size:,} tokens", size)
        box.setCurrentIndex(box.findData(usual))
        box.currentIndexChanged.connect(self._changed)
        return box

    def _changed(self, _: object) -> None:
        if self.isVisible():
            spawn(self._show(), self)

    def _download_changed(self, download: Download) -> None:
        """A new download is brought into view, since its button may be far down the page."""
        items = set(self._app.models.downloads.items)
        if items - self._seen:
            self.verticalScrollBar().setValue(0)
        self._seen = items
        self._show_empty()

    def _show_empty(self) -> None:
        found = sum(bool(entry.found_in) for entry in self._cards)
        others = "use one that was found on this machine, at the end of this page" if found else "add a GGUF file"
        self._empty.setText(f"None yet. Download one below, or {others}.")
        self._empty.setVisible(found == len(self._cards) and not self._app.models.downloads.items)
        self._found_heading.setVisible(found > 0)

    async def _show(self) -> None:
        """Cards are kept and updated, so that the keyboard's focus stays where it is."""
        entries = self._app.models.entries()
        facts = await in_thread(lambda: [_facts(entry.path) for entry in entries])
        if entries != self._app.models.entries():
            return  # a later change is about to be shown
        context = self._context.currentData()
        for gone in self._cards.keys() - entries:
            self._cards.pop(gone).deleteLater()
        for entry, its_facts in zip(entries, facts, strict=True):
            if entry not in self._cards:
                self._cards[entry] = InstalledCard(self._app, entry, self)
                (self._found if entry.found_in else self._installed).addWidget(self._cards[entry])
            self._cards[entry].refresh(its_facts, self._machine, context)
        self._show_empty()
        order_tabs(self.widget() or self)
        if self._machine:
            self._hardware.setText(f"This machine has {self._machine}.")
            best = recommend(self._machine, context)
            for card in self._listings:
                card.judge(self._machine, context, best=card.listing == best)


def _facts(path: Path) -> GgufFacts | ModelError:
    try:
        return read_facts(path)
    except ModelError as error:
        return error
