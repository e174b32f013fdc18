"""The code viewer: read-only monospaced text with syntax highlighting."""

import asyncio
import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from lathe.core.escaping import printable
from lathe.ui import theme
from lathe.ui.widgets import highlight
from lathe.ui.widgets.tasks import spawn

LONGEST_WORD = 5000
"""Looking for a gap to wrap at takes Qt the square of a word's length, which is minutes for a file in base64."""
SLICE = 32_000
"""A longer text is shown this many characters at a time, between which the window responds."""


class CodeView(QPlainTextEdit):
    """As tall as its text, up to ``max_lines``, and then it scrolls. With ``None`` it fills the room it is given.

    ``language`` is a Pygments name (``python``, ``json``, ``diff``) or a file extension.
    """

    def __init__(self, text: str = "", language: str = "", *, max_lines: int | None = 16, wrap: bool = False) -> None:
        super().__init__()
        self._max_lines = max_lines
        self._height = 0
        self._language = language
        self._lexer: Any = None
        self._colouring: asyncio.Task[None] | None = None
        self._loading: asyncio.Task[None] | None = None
        self._late: list[str] = []
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setAccessibleName(f"{language} code" if language else "Text")
        self.setFont(theme.font(fixed=True))
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.setLineWrapMode(self.LineWrapMode.WidgetWidth if wrap else self.LineWrapMode.NoWrap)
        if max_lines:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self.document().documentLayout().documentSizeChanged.connect(self._fit)
            self.horizontalScrollBar().rangeChanged.connect(self._fit)
        theme.notifier().changed.connect(self.recolour)
        self.ensurePolished()  # the style sheet's padding is part of the height
        self.set_text(text)

    def set_text(self, text: str, language: str | None = None) -> None:
        if language is not None:
            self._language, self._lexer = language, None
        if self._loading:
            self._loading.cancel()
        self._late = []
        slices = _slices(text)
        first = next(slices, "")
        self.setWordWrapMode(_wrap_mode(first))
        self.setPlainText(printable(first))
        self._fit()
        self._loading = spawn(self._load(slices), self) if len(text) > SLICE else None
        if not self._loading:
            self.recolour()

    def append_text(self, text: str) -> None:
        """New lines are coloured without regard to those before, so call ``recolour`` after the last."""
        if self._loading and not self._loading.done():
            self._late.append(text)
            return
        bar = self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        first = self.document().lastBlock()
        cursor = QTextCursor(first)
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(printable(text))
        if self._lexer and self.document().characterCount() < highlight.MOST_CHARACTERS:
            for _ in highlight.colour(self._lexer, first):
                pass
        if following:
            bar.setValue(bar.maximum())

    def remove_last(self, count: int) -> None:
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        for _ in range(count):
            cursor.deletePreviousChar()

    def recolour(self) -> None:
        if self._colouring:
            self._colouring.cancel()
        if self._language and self.document().characterCount() < highlight.MOST_CHARACTERS:
            self._colouring = spawn(self._colour(), self)

    def sizeHint(self) -> QSize:
        return QSize(320, self._height) if self._max_lines else super().sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(80, self._height) if self._max_lines else super().minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if not self._max_lines:
            return
        document, bar = self.document(), self.horizontalScrollBar()
        first, margin = document.firstBlock(), document.documentMargin()
        first_height = self.blockBoundingRect(first).height() - (0 if first.next().isValid() else margin)
        lines = min(max(document.lineCount(), 1), self._max_lines)
        height = math.ceil(lines * first_height / max(first.lineCount(), 1) + 2 * (self.frameWidth() + margin + 1))
        if bar.maximum():
            height += bar.sizeHint().height()
        if height != self._height:
            self._height = height
            self.updateGeometry()

    async def _load(self, slices: Iterator[str]) -> None:
        for piece in chain(slices, self._late):
            await asyncio.sleep(0.002)
            if (mode := _wrap_mode(piece)) == QTextOption.WrapMode.WrapAnywhere:
                self.setWordWrapMode(mode)
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(printable(piece))
        self.recolour()

    async def _colour(self) -> None:
        self._lexer = self._lexer or await highlight.find_lexer(self._language)
        if self._lexer:
            await highlight.in_slices(highlight.colour(self._lexer, self.document().firstBlock()))


def _slices(text: str) -> Iterator[str]:
    """Each ends at a line's end. A line longer than a slice is broken, since Qt lays a line out whole."""
    start = 0
    while len(text) - start > SLICE:
        end = text.rfind("\n", start, start + SLICE) + 1
        yield text[start:end] if end else text[start : start + SLICE] + "\n"
        start = end or start + SLICE
    yield text[start:]


def _wrap_mode(text: str) -> QTextOption.WrapMode:
    solid = any(len(word) > LONGEST_WORD for word in text.split())
    return QTextOption.WrapMode.WrapAnywhere if solid else QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere
