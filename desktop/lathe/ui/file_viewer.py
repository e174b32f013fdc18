"""The file viewer, which opens a source at its page, and hands a file to the system's own program."""

import asyncio
import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QPixmap
from PySide6.QtWidgets import QScrollArea, QWidget

from lathe.core.errors import LatheError
from lathe.core.messages import Picture
from lathe.documents.kinds import looks_like_picture
from lathe.documents.reader import extract, read_pictures
from lathe.documents.text import read_head
from lathe.system.threads import in_thread
from lathe.ui.theme import XL
from lathe.ui.views.files import FittedPicture, show_folder
from lathe.ui.widgets import STRETCH, Button, CodeView, Dialog, IconButton, Label, clear, column, show_dialog, spawn

OPENED_BY_THE_SYSTEM = {
    *(".txt", ".md", ".csv", ".tsv", ".json", ".log", ".eml", ".pdf", ".rtf"),
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".png", ".jpg", ".jpeg", ".gif", ".webp"),
}
"""To open any other kind of file, which a model may have written, could be to run it."""


async def view_file(parent: QWidget, path: Path, page: int | None = None) -> None:
    if not await in_thread(path.is_file):
        raise LatheError(f"{path} is no longer there.")
    await show_dialog(FileViewer(parent, path, page))


class FileViewer(Dialog):
    """A PDF's page or a picture as it looks, and any other file as the text that the model reads."""

    def __init__(self, parent: QWidget, path: Path, page: int | None) -> None:
        super().__init__(parent, path.name, width=560)
        self.resize(760, min(860, parent.window().height() - 2 * XL))
        self._path = path
        self._page = page or 1
        self._last = 0
        self._loading: asyncio.Task[None] | None = None
        self._content = column(Label("Reading…", tone="muted"), STRETCH)
        self._place = Label(tone="muted")
        self._back = IconButton("chevron-left", "Previous page", partial(self._turn, -1))
        self._on = IconButton("chevron-right", "Next page", partial(self._turn, 1))
        self.body.addLayout(self._content)
        for place, widget in enumerate((self._back, self._place, self._on)):
            self.buttons.insertWidget(place, widget)
            widget.hide()
        self.buttons.addWidget(Button("Show in folder", partial(show_folder, path), icon="folder"))
        if path.resolve().suffix.lower() in OPENED_BY_THE_SYSTEM:
            self.buttons.addWidget(Button("Open", self._open, icon="external"))
        self.add_button("Close", self.accept, default=True)
        self._turn(0)

    def _turn(self, by: int) -> None:
        self._page += by
        self._back.setEnabled(self._page > 1)
        self._on.setEnabled(self._page < self._last)
        if self._loading:
            self._loading.cancel()
        self._loading = spawn(self._load(self._page), self)

    async def _load(self, page: int) -> None:
        cancelled = threading.Event()
        try:
            shown, self._last = await in_thread(lambda: _read(self._path, page, cancelled))
        except LatheError as error:
            shown = str(error)
        finally:
            cancelled.set()
        clear(self._content)
        self._content.addWidget(CodeView(shown, max_lines=None, wrap=True) if isinstance(shown, str) else _sheet(shown))
        self._place.setText(f"Page {page} of {self._last}")
        self._on.setEnabled(page < self._last)
        for widget in (self._back, self._place, self._on):
            widget.setVisible(self._last > 1)

    def _open(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._path.resolve())):
            raise LatheError(f"No program on this machine opens {self._path.name}.")


def _read(path: Path, page: int, cancelled: threading.Event) -> tuple[Picture | str, int]:
    """What to show, and how many pages there are."""
    head = read_head(path)
    if looks_like_picture(head):
        return read_pictures(path, cancelled=cancelled)[0], 0
    if path.suffix.lower() == ".pdf":
        count = extract(path, pages="1", cancelled=cancelled).pages
        return read_pictures(path, pages=str(page), cancelled=cancelled)[0], count
    found = extract(path, cancelled=cancelled)
    if last := max((section.page or 0 for section in found.sections), default=0):
        return "\n\n".join(section.text for section in found.sections if section.page == page), last
    return found.text, 0


def _sheet(picture: Picture) -> QScrollArea:
    pixmap, area = QPixmap(), QScrollArea(widgetResizable=True)
    pixmap.loadFromData(picture.data)
    area.setWidget(FittedPicture(pixmap, tallest=pixmap.height()))
    area.setAccessibleName(picture.name)
    return area
