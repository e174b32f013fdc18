"""The first run: one button from no model to a model."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lathe.core.errors import LatheError
from lathe.ui.models.parts import add_file, order_tabs
from lathe.ui.theme import XL, XS, M
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    Card,
    ElidedLabel,
    IconLabel,
    Label,
    centred,
    clear,
    column,
    holding,
    listen,
    row,
    spawn,
)

if TYPE_CHECKING:
    from lathe.app import App

WIDTH = 520
MOST_FOUND = 3


class Welcome(QWidget):
    """The first-run view. Does no work until it is shown."""

    manage_requested = Signal()

    def __init__(self, app: App) -> None:
        super().__init__()
        self._app = app
        self._filling: asyncio.Task[None] | None = None
        self._banner = Banner()
        self._offer = column()
        self._found = column()
        title = Label("Welcome to Lathe", size="title")
        text = Label(
            "Lathe runs a model on this machine and gives it tools. Get one to begin.", tone="muted", wrap=True
        )
        for label in (title, text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        others = row(
            STRETCH,
            Button("Use a file", lambda: add_file(app, self), icon="folder", kind="flat"),
            Button("See all models", self.manage_requested.emit, icon="list", kind="flat"),
            STRETCH,
        )
        heading = column(row(STRETCH, IconLabel("lathe", size=40), STRETCH), title, text)
        body = column(heading, self._banner, self._offer, self._found, others, spacing=M)
        self.setLayout(column(STRETCH, centred(holding(body), WIDTH), STRETCH, margin=XL))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._filling is None or self._filling.done():
            self._filling = spawn(self._fill(), self)

    async def _fill(self) -> None:
        try:
            if self._offer.isEmpty():
                self._offer.addWidget(Label("Looking at this machine…", tone="muted"), 0, Qt.AlignmentFlag.AlignCenter)
            await self._show_found()
            await self._show_offer()
            self._banner.show_message("")
        except LatheError as error:
            clear(self._offer)
            self._banner.show_message(str(error))

    async def _show_offer(self) -> None:
        from lathe.library.catalogue import recommend
        from lathe.ui.models.listing import ListingCard
        from lathe.ui.models.queue import DownloadQueue

        models = self._app.models
        machine, context = await models.machine(), models.usual_context()
        card = ListingCard(self._app, recommend(machine, context), self)
        card.judge(machine, context, best=True)
        clear(self._offer)
        self._offer.addWidget(card)
        self._offer.addWidget(DownloadQueue(self._app, self))
        card.setVisible(not models.downloads.items)
        order_tabs(self)
        if not self.window().focusWidget() or self.isAncestorOf(self.window().focusWidget()):
            card.button.setFocus()
        listen(models.downloads.changed, lambda _: card.setVisible(not models.downloads.items), card)

    async def _show_found(self) -> None:
        entries = [entry for entry in await self._app.models.local() if entry.found_in]
        clear(self._found)
        if entries:
            self._found.addWidget(Label("Or use one that is already on this machine", tone="muted", size="small"))
        for entry in entries[:MOST_FOUND]:
            use = Button("Use", partial(self._app.models.set_default, entry.name))
            use.setAccessibleName(f"Use {entry.name}")
            source = Label(entry.source, tone="muted", size="small")
            card = Card(row(ElidedLabel(entry.name), source, use))
            card.body.setContentsMargins(M, XS, XS, XS)
            self._found.addWidget(card)
