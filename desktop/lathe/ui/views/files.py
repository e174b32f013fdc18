"""Viewers for the images and files in a tool's result."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImageReader, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from lathe.core.errors import LatheError
from lathe.core.results import File, Image
from lathe.system import file_errors
from lathe.system.atomic import write_atomically
from lathe.ui.widgets import STRETCH, CopyButton, ElidedLabel, IconButton, IconLabel, Label, column, pick_save_path, row

TALLEST = 420
_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp")  # not SVG, which can name local files


async def save_as(parent: QWidget, name: str, data: bytes) -> None:
    if path := await pick_save_path(parent, "Save", name):
        try:
            write_atomically(path, data)
        except OSError as error:
            raise LatheError(f"Cannot save {path}: {file_errors.reason(error)}.") from None


class FittedPicture(QWidget):
    """Shrinks to the width that it is given, and never grows."""

    def __init__(self, pixmap: QPixmap, tallest: int = TALLEST) -> None:
        super().__init__()
        self._tallest = tallest
        self._pixmap = pixmap
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName("Image")

    def _fitted(self, width: int) -> QSize:
        size = self._pixmap.size()
        return size.scaled(size.boundedTo(QSize(width, self._tallest)), Qt.AspectRatioMode.KeepAspectRatio)

    def heightForWidth(self, width: int) -> int:
        return self._fitted(width).height()

    def sizeHint(self) -> QSize:
        return self._fitted(320)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._fitted(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(0, 0, size.width(), size.height(), self._pixmap)


class ImageView(QWidget):
    """The image viewer."""

    def __init__(self, image: Image) -> None:
        super().__init__()
        data = QByteArray.fromBase64(image.base64.encode(errors="replace"))
        source = QBuffer()
        source.setData(data)
        reader = QImageReader(source)
        kind = bytes(reader.format().data())
        pixmap = QPixmap.fromImageReader(reader) if kind in _FORMATS else QPixmap()
        caption = "This picture cannot be shown." if pixmap.isNull() else f"{pixmap.width()} × {pixmap.height()}"
        name = f"image.{kind.decode() or 'bin'}"
        save = IconButton("save", "Save", lambda: save_as(self, name, bytes(data.data())))
        layout = column(row(Label(caption, tone="muted", size="small"), STRETCH, save))
        if not pixmap.isNull():
            layout.insertWidget(0, FittedPicture(pixmap))
        self.setLayout(layout)


class FileView(QWidget):
    """Offers the file's folder and not the file, since opening a file that a model wrote might run it."""

    def __init__(self, file: File) -> None:
        super().__init__()
        folder = IconButton("folder", "Show folder", lambda: show_folder(Path(file.path)))
        copy = CopyButton(lambda: file.path, "Copy path")
        self.setLayout(row(IconLabel("file"), ElidedLabel(file.path, fixed=True), copy, folder))


def show_folder(file: Path) -> None:
    if not file.parent.is_dir() or file.parent.suffix == ".app":  # macOS would start that one
        raise LatheError(f"{file.parent} is not a folder that can be shown.")
    QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent))
