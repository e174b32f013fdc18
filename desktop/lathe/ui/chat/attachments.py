"""An attachment as a chip: a thumbnail for a picture, and a name for a document."""

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QIcon, QImageReader, QPixmap
from PySide6.QtWidgets import QWidget

from lathe.core.messages import Attachment, Document, Picture
from lathe.ui.widgets import Button, CodeView, Dialog, elided, set_tip, show_dialog
from lathe.ui.widgets.buttons import Action

THUMBNAIL = QSize(64, 40)
_FORMATS = (b"png", b"jpeg", b"gif", b"webp")


def attachment_chip(file: Attachment, remove: Action | None = None) -> Button:
    """A click shows it or, in the composer, removes it."""
    name = elided(file.name, 180)
    chip: Button = Button(f"{name}  ×" if remove else name, remove or (lambda: _show(chip, file)), icon="file")
    chip.setProperty("chip", True)
    if isinstance(file, Picture) and not (thumbnail := _thumbnail(file)).isNull():
        chip.setIcon(QIcon(thumbnail))
        chip.setIconSize(thumbnail.size().scaled(THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio) + QSize(4, 0))
    chip.setAccessibleName(f"Remove {file.name}" if remove else file.name)
    size = f" ({len(file.text):,} characters)" if isinstance(file, Document) else ""
    set_tip(chip, chip.accessibleName() + size)
    return chip


async def show_text(parent: QWidget, title: str, text: str) -> None:
    await _show_in_dialog(parent, title, CodeView(text, max_lines=None, wrap=True))


async def _show(parent: QWidget, file: Attachment) -> None:
    if isinstance(file, Document):
        await show_text(parent, file.name, file.text)
    else:
        from lathe.core.results import Image
        from lathe.ui.views.files import ImageView

        await _show_in_dialog(parent, file.name, ImageView(Image(file.base64, file.media_type)))


async def _show_in_dialog(parent: QWidget, title: str, content: QWidget) -> None:
    dialog = Dialog(parent, title, width=560)
    dialog.body.addWidget(content)
    dialog.add_button("Close", dialog.accept, default=True)
    dialog.resize(720, 560)
    await show_dialog(dialog)


def _thumbnail(picture: Picture) -> QPixmap:
    """Twice as large as it is shown, for dense screens."""
    source = QBuffer()
    try:
        source.setData(picture.data)
    except ValueError:  # an imported chat may hold anything
        return QPixmap()
    reader = QImageReader(source)
    if bytes(reader.format().data()) not in _FORMATS:
        return QPixmap()
    reader.setScaledSize(reader.size().scaled(THUMBNAIL * 2, Qt.AspectRatioMode.KeepAspectRatio))
    return QPixmap.fromImageReader(reader)
