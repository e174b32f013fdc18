"""Labels whose text is never read as markup."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from lathe.core.escaping import printable
from lathe.ui.icons import icon
from lathe.ui.theme import Size, Tone, font
from lathe.ui.widgets.layout import restyle


def tip(text: str) -> str:
    """As a tooltip, which Qt would otherwise read as HTML."""
    wrapping = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space: {wrapping}">{html.escape(printable(text))}</p>' if text else ""


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(tip(text))


def elided(text: str, width: int) -> str:
    """Shortened in the middle, so that a file's name keeps its extension."""
    return QFontMetrics(font()).elidedText(text, Qt.TextElideMode.ElideMiddle, width)


class Label(QLabel):
    """A themed plain-text label."""

    def __init__(
        self,
        text: str = "",
        *,
        tone: Tone = "text",
        size: Size = "body",
        bold: bool = False,
        fixed: bool = False,
        wrap: bool = False,
        selectable: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setFont(font(size, bold=bold, fixed=fixed))
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # or one long word would widen the window
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(printable(text))

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone)


class ElidedLabel(Label):
    """One line that takes the spare width, and ends in an ellipsis when that is too little."""

    def __init__(
        self, text: str = "", *, tone: Tone = "text", size: Size = "body", bold: bool = False, fixed: bool = False
    ) -> None:
        super().__init__(text, tone=tone, size=size, bold=bold, fixed=fixed)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text[:1000].split()))
        self._offer_tip()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_tip()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._shown())

    def _shown(self) -> str:
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.contentsRect().width() + 1)

    def _offer_tip(self) -> None:
        set_tip(self, "" if self._shown() == self.text() else self.text())


class Badge(Label):
    """A word or two on a tint."""

    def __init__(self, text: str = "", tone: Tone = "muted") -> None:
        super().__init__(text, tone=tone, size="small")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)


class IconLabel(QWidget):
    """A label that shows an icon."""

    def __init__(self, name: str, tone: Tone = "muted", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._icon = icon(name, tone)

    def set_icon(self, name: str, tone: Tone = "muted") -> None:
        self._icon = icon(name, tone)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())
