"""The line icons in ``lathe_resources/icons``, drawn at any scale in the theme's current colours."""

from functools import cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from lathe.ui.theme import RESOURCES, Tone, colors


@cache
def icon(name: str, tone: Tone = "muted") -> QIcon:
    """Follows the theme by itself, so set it once."""
    _source(name)  # a wrong name fails here, not while painting
    return QIcon(_Engine(name, tone))


@cache
def app_icon() -> QIcon:
    return icon("lathe")


class _Engine(QIconEngine):
    def __init__(self, name: str, tone: Tone) -> None:
        super().__init__()
        self._name = name
        self._tone = tone

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = colors().disabled if mode == QIcon.Mode.Disabled else colors().of(self._tone)
        _renderer(self._name, color.name()).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._tone)


@cache
def _source(name: str) -> bytes:
    return (RESOURCES / "icons" / f"{name}.svg").read_bytes()


@cache
def _renderer(name: str, color: str) -> QSvgRenderer:
    renderer = QSvgRenderer(_source(name).replace(b"currentColor", color.encode()))
    renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    return renderer
