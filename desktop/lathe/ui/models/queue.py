"""The downloads that are running, waiting or paused."""

from PySide6.QtWidgets import QProgressBar, QWidget

from lathe.app import App
from lathe.app.models.downloads import Download
from lathe.library.hub_errors import NeedsToken
from lathe.library.units import size_text
from lathe.ui.models.parts import advised, ask_for_token, order_tabs
from lathe.ui.widgets import Button, Card, ElidedLabel, Label, column, confirm, listen, row


class DownloadQueue(QWidget):
    """The list of downloads and their progress. Takes no room while it is empty."""

    def __init__(self, app: App, parent: QWidget) -> None:
        super().__init__(parent)
        self._app = app
        self._cards: dict[Download, _DownloadCard] = {}
        self._column = column()
        self.setLayout(self._column)
        self.hide()
        for download in app.models.downloads.items:
            self._show(download)
        listen(app.models.downloads.changed, self._show, self)

    def _show(self, download: Download) -> None:
        if download not in self._cards:
            self._cards[download] = _DownloadCard(self._app, download)
            self._column.addWidget(self._cards[download])
            order_tabs(self.parentWidget() or self)
        self._cards[download].refresh()
        if download not in self._app.models.downloads.items:
            card = self._cards.pop(download)
            card.hide()
            card.deleteLater()
        self.setVisible(bool(self._cards))


class _DownloadCard(Card):
    def __init__(self, app: App, download: Download) -> None:
        self._app = app
        self._download = download
        self._bar = QProgressBar(maximum=1000)
        self._bar.setAccessibleName(f"Download of {download.plan.name}")
        self._status = Label(size="small", wrap=True, selectable=True)
        self._token = Button("Add a token", self._add_token)
        self._toggle = Button("Pause", self._pause_or_resume)
        title = ElidedLabel(download.plan.name, bold=True)
        super().__init__(row(title, self._token, self._toggle, Button("Cancel", self._cancel)), self._bar, self._status)

    def refresh(self) -> None:
        download = self._download
        self._bar.setValue(round(1000 * download.fraction))
        self._status.setText(advised(download.error) if download.error else download.summary)
        self._status.set_tone("danger" if download.error else "muted")
        self._token.setVisible(isinstance(download.error, NeedsToken))
        self._toggle.setText("Pause" if download.active else "Try again" if download.error else "Resume")

    async def _pause_or_resume(self) -> None:
        if self._download.active:
            await self._app.models.downloads.pause(self._download)
        else:
            self._app.models.downloads.resume(self._download)

    async def _cancel(self) -> None:
        received = self._download.received
        text = f"The {size_text(received)} fetched so far will be deleted. Pause keeps it."
        if not received or await confirm(self, "Cancel this download?", text, "Delete", danger=True):
            await self._app.models.downloads.cancel(self._download)

    async def _add_token(self) -> None:
        if await ask_for_token(self._app, self):
            self._app.models.downloads.resume(self._download)
