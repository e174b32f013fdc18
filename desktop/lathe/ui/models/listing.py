"""One model of the catalogue, ready to download."""

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from lathe.app import App
from lathe.library.catalogue import Listing
from lathe.library.model_fit import Fit, Machine
from lathe.library.units import size_text
from lathe.system.retry import RetryableError
from lathe.ui.models.parts import FitBadge, accepts_licence, advised
from lathe.ui.theme import XS, M
from lathe.ui.widgets import STRETCH, Badge, Button, Card, Label, column, confirm, listen, restyle, row


class ListingCard(Card):
    """The card of a catalogue model, with its fit and a download button."""

    def __init__(self, app: App, listing: Listing, parent: QWidget) -> None:
        self._app = app
        self._asking = False
        self._too_large = False
        self._installed = False
        self._best = Badge("Recommended", "accent")
        self._fit = FitBadge()
        self.listing = listing
        self.button = Button("Download", self._download)
        facts = Label(f"{size_text(listing.size)}  ·  {listing.licence}", tone="muted", size="small")
        heading = row(Label(listing.title, bold=True), self._best, STRETCH)
        text = column(heading, Label(listing.about, wrap=True), row(self._fit, facts, STRETCH), spacing=XS)
        layout = row(text, self.button, spacing=M)
        layout.setStretch(0, 1)
        super().__init__(layout)
        self.setParent(parent)
        self._best.hide()
        self._fit.hide()
        listen(app.models.downloads.changed, lambda _: self._show_state(), self)

    def judge(self, machine: Machine, context: int, *, best: bool) -> None:
        needed = self.listing.needed(context)
        self._too_large = machine.fit(needed) is Fit.NO
        self._fit.show_fit(machine, needed, context)
        self._fit.show()
        self._best.setVisible(best)
        self._installed = any(self.listing.matches(entry.plan) for entry in self._app.models.entries())
        self._show_state()

    def _show_state(self) -> None:
        queued = any(self.listing.matches(each.plan) for each in self._app.models.downloads.items)
        states = {"Downloaded": self._installed, "In the queue": queued, "Starting…": self._asking}
        state = next((text for text, holds in states.items() if holds), "")
        self.button.setText(state or "Download")
        self.button.setAccessibleName(f"{state or 'Download'}: {self.listing.title}")
        self.button.setEnabled(not state)
        restyle(self.button, "kind", "primary" if not self._best.isHidden() and not state else "normal")

    async def _pull(self) -> bool:
        """False if it failed for now, and the user wants another try."""
        try:
            await self._app.models.downloads.pull(self.listing.reference)
        except RetryableError as error:
            return not await confirm(self, "The download could not start", advised(error), "Try again")
        return True

    async def _download(self) -> None:
        text = f"{self.listing.title} needs more memory than this machine has. It may not load, or be very slow."
        if self._too_large and not await confirm(self, "Download it anyway?", text, "Download"):
            return
        if not await accepts_licence(self, self.listing.repo):
            return
        self._asking = True
        self._show_state()
        try:
            while not await self._pull():
                pass
        finally:
            self._asking = False
            if isValid(self):
                self._show_state()
