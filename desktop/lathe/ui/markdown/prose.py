"""Paragraphs, lists and tables, written straight into a text document."""

import asyncio
import math
from functools import cache
from unicodedata import bidirectional

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QFont,
    QResizeEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextImageFormat,
    QTextLength,
    QTextListFormat,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from lathe.ui import theme
from lathe.ui.markdown import formulas
from lathe.ui.markdown.blocks import Grid, Paragraph, Runs, Span, openable
from lathe.ui.theme import XL, XS, L, M, Tone
from lathe.ui.widgets import spawn
from lathe.ui.widgets.labels import tip

LINE_HEIGHT = 1.5
"""As a multiple of the font's size."""
_ALIGNMENTS = {"center": Qt.AlignmentFlag.AlignHCenter, "right": Qt.AlignmentFlag.AlignRight}
_TICKS = {"☐": QTextBlockFormat.MarkerType.Unchecked, "☑": QTextBlockFormat.MarkerType.Checked}


class Prose(QTextBrowser):
    """Selectable text, always as tall as what it holds."""

    def __init__(self, tone: Tone = "text") -> None:
        super().__init__()
        self._tone = tone
        self._shown: list[Paragraph] | Grid = []
        self._ends: list[int] = []
        self._height = 0
        self._to_typeset: dict[formulas.Formula, None] = {}
        self._typesetting: asyncio.Task[None] | None = None
        self.setFrameShape(self.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(XL)
        self.anchorClicked.connect(_open)
        theme.notifier().changed.connect(self._redraw)

    def show_paragraphs(self, paragraphs: list[Paragraph]) -> None:
        """Only what differs from before is written again, so a selection above it survives."""
        before = self._shown if isinstance(self._shown, list) else []
        if paragraphs == before:
            return
        same = 0
        while same < min(len(before), len(paragraphs)) and before[same] == paragraphs[same]:
            same += 1
        del self._ends[same:]
        cursor = self._erase_from(self._ends[-1] if same else 0)
        for paragraph in paragraphs[same:]:
            self._write(cursor, paragraph)
            self._ends.append(cursor.position())
        self._finish(cursor, paragraphs)

    def show_grid(self, grid: Grid) -> None:
        if grid == self._shown:
            return
        self._ends.clear()
        cursor = self._erase_from(0)
        layout = QTextTableFormat()
        layout.setBorder(0)
        layout.setBorderCollapse(True)
        layout.setCellPadding(6)
        layout.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        table = cursor.insertTable(len(grid.rows), len(grid.rows[0]), layout)
        ruled = QTextTableCellFormat()
        ruled.setBottomBorder(1)
        ruled.setBottomBorderBrush(theme.colors().border)
        ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        for y, cells in enumerate(grid.rows):
            for x, runs in enumerate(cells):
                table.cellAt(y, x).setFormat(ruled)
                cell = table.cellAt(y, x).firstCursorPosition()
                if grid.alignments[x] in _ALIGNMENTS:
                    block = cell.blockFormat()
                    block.setAlignment(_ALIGNMENTS[grid.alignments[x]] | Qt.AlignmentFlag.AlignAbsolute)
                    cell.setBlockFormat(block)
                self._write_runs(cell, runs, {"strong"} if y == 0 else set())
        self._finish(cursor, grid)

    def sizeHint(self) -> QSize:
        """Not a height for each width: layouts try several, and each would lay the whole text out again."""
        return QSize(XL, self._height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self.isVisible() and (height := math.ceil(self.document().size().height())) != self._height:
            self._height = height
            self.updateGeometry()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()

    def _erase_from(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setPosition(position)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        return cursor

    def _finish(self, cursor: QTextCursor, shown: list[Paragraph] | Grid) -> None:
        cursor.endEditBlock()
        self._shown = shown
        self._fit()
        if self._to_typeset and not self._typesetting:
            self._typesetting = spawn(self._typeset(), self)

    async def _typeset(self) -> None:
        """Until then, a formula is shown as it was written."""
        while wanted := list(self._to_typeset):
            await formulas.typeset(wanted)
            self._to_typeset = {formula: None for formula in self._to_typeset if formula not in wanted}
        self._redraw()
        self._to_typeset, self._typesetting = {}, None

    def _write(self, cursor: QTextCursor, paragraph: Paragraph) -> None:
        block = QTextBlockFormat()
        least = QTextBlockFormat.LineHeightTypes.MinimumHeight.value
        block.setLineHeight(round(self.fontInfo().pixelSize() * LINE_HEIGHT), least)
        block.setTopMargin(L if paragraph.heading else XS if paragraph.depth else M)
        indent = L * paragraph.quoted + XL * (paragraph.depth - (paragraph.marker is not None))
        if _is_right_to_left(paragraph.runs):
            block.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
            block.setRightMargin(indent)
        else:
            block.setLeftMargin(indent)
        if len(paragraph.runs) == 1 and (formula := paragraph.runs[0].formula) and formula[1]:
            block.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        if paragraph.marker in _TICKS:
            block.setMarker(_TICKS[str(paragraph.marker)])
        if self._ends:
            cursor.insertBlock(block, QTextCharFormat())
        else:
            if in_list := cursor.currentList():
                in_list.remove(cursor.block())
            cursor.setBlockFormat(block)
        if paragraph.marker is not None:
            self._mark(cursor, paragraph.marker)
        styles = {"strong": paragraph.heading, "large": 0 < paragraph.heading < 3, "muted": paragraph.quoted}
        self._write_runs(cursor, paragraph.runs, {name for name, wanted in styles.items() if wanted})

    def _mark(self, cursor: QTextCursor, marker: int | str) -> None:
        """Each item is a list of its own, so that it can be written without those before it."""
        style = QTextListFormat()
        style.setStyle(style.Style.ListDecimal if isinstance(marker, int) else style.Style.ListDisc)
        if isinstance(marker, int):
            style.setStart(marker)
        cursor.createList(style)

    def _write_runs(self, cursor: QTextCursor, runs: Runs, styles: set[str]) -> None:
        for run in runs:
            if not (run.formula and self._write_formula(cursor, run.formula)):
                cursor.insertText(run.text, self._format(run, styles))
            if run.link:
                self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _write_formula(self, cursor: QTextCursor, formula: formulas.Formula) -> bool:
        if not formulas.is_typeset(formula):
            self._to_typeset[formula] = None
        picture = formulas.picture(formula, theme.colors().of(self._tone), self)
        if picture is None:
            return False
        style, size = QTextImageFormat(), picture.deviceIndependentSize()
        style.setName(f"formula:{hash(formula)}")
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(style.name()), picture)
        style.setWidth(size.width())
        style.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        style.setProperty(QTextCharFormat.Property.ImageAltText, formula[0])
        style.setToolTip(tip(formula[0]))
        cursor.insertImage(style)
        return True

    def _format(self, run: Span, styles: set[str]) -> QTextCharFormat:
        style = QTextCharFormat(_styled(run.styles | styles, self._tone, theme.colors().dark, theme.notifier().zoom))
        if run.link:
            style.setAnchor(True)
            style.setAnchorHref(run.link)
            style.setToolTip(tip(run.link))
            style.setForeground(theme.colors().accent)
            style.setFontUnderline(True)
        return style

    def _redraw(self) -> None:
        shown, self._shown = self._shown, []
        if isinstance(shown, Grid):
            self.show_grid(shown)
        else:
            self.show_paragraphs(shown)


@cache
def _styled(styles: frozenset[str], tone: Tone, dark: bool, zoom: int) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(theme.colors().of("muted" if "muted" in styles else tone))
    if "code" in styles:
        style.setFont(theme.font(fixed=True))
        style.setBackground(theme.colors().tint)
    if "large" in styles:
        style.setFontPointSize(theme.font().pointSizeF() * 1.25)
    if "strong" in styles:
        style.setFontWeight(QFont.Weight.DemiBold)
    style.setFontItalic("em" in styles)
    style.setFontStrikeOut("s" in styles)
    return style


def _is_right_to_left(runs: Runs) -> bool:
    """By its first letter, as Unicode's bidirectional algorithm has it."""
    kinds = (bidirectional(letter) for run in runs for letter in run.text[:200])
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"


def plain(text: str) -> list[Paragraph]:
    """Text to be shown just as it was typed."""
    return [Paragraph((Span(text.replace("\n", "\u2028")),))]


def _open(url: QUrl) -> None:
    if openable(url.toString()):
        QDesktopServices.openUrl(url)
