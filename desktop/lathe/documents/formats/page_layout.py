"""Layout analysis: turns the positioned words of a PDF page into lines, and into tables that keep their columns.

Distances are in line heights, so that no rule depends on a font's size or on a language.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from lathe.documents.formats.bidi import logical_order
from lathe.documents.formats.outline import table_row

CELL_GAP = 0.85
"""A wider space between two words parts two cells."""
LOOSE_GAP = 3
"""The same, in justified text and after a list's marker."""
TABLE_GAP = 2.5
"""A taller space between two lines ends a table."""
PROSE_LINES, PROSE_WIDTH = 5, 10
"""So many lines of this width, one under another, are a column of running text."""

_LIST_MARKER = re.compile(r"\W|\(?\w{1,3}[.)]")


@dataclass(slots=True)
class Box:
    """Text and where it is. ``top`` is less than ``bottom``."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    is_prose: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left

    def gap_to(self, other: "Box | PageColumn") -> float:
        """Sideways. Negative if one is above the other."""
        return max(self.left, other.left) - min(self.right, other.right)

    def is_level_with(self, other: "Box") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > min(self.height, other.height) / 2

    def add(self, other: "Box") -> None:
        self.text += f" {other.text}"
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)


@dataclass(slots=True)
class PageColumn:
    """A column of a table: its extent, and its text by row."""

    left: float
    right: float
    cells: dict[int, str] = field(default_factory=dict)


Line = list[Box]


def page_text(words: list[Box], is_visual: bool = False) -> str:
    """``words`` are in the order that the file draws them, which for running text is the reading order of lines.

    With ``is_visual``, some of the text runs right to left, and each word is spelled from left to right.
    """
    phrases = _phrases(words, is_visual)
    for phrase in phrases if is_visual else ():
        phrase.text = logical_order(phrase.text)
    return "\n".join(text for group in _groups(_lines(phrases)) for text in _written(group))


def _phrases(words: list[Box], is_visual: bool) -> list[Box]:
    """Words that follow each other closely on one line."""
    runs: list[Line] = []
    for word in words:
        if runs and word.is_level_with(runs[-1][-1]):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs if is_visual else ():
        run.sort(key=lambda word: word.left)
    gaps = [[one.gap_to(other) / max(one.height, other.height, 1) for one, other in pairwise(run)] for run in runs]
    margins = [
        run[-1].right if len(run) > 3 and max(it) < CELL_GAP else inf for run, it in zip(runs, gaps, strict=True)
    ]
    phrases = []
    for number, run in enumerate(runs):
        # Justified text has wide spaces too, but it ends at the same margin as the tighter lines around it.
        is_flush = any(abs(run[-1].right - it) < 1 for it in margins[max(number - 4, 0) : number + 5])
        widest = LOOSE_GAP if is_flush and max(gaps[number], default=0) < LOOSE_GAP else CELL_GAP
        is_listed = _LIST_MARKER.fullmatch(run[0].text)
        phrases.append(run[0])
        for gap, word in zip(gaps[number], run[1:], strict=True):
            if gap < (LOOSE_GAP if is_listed and word is run[1] else widest):
                phrases[-1].add(word)
            else:
                phrases.append(word)
    _mark_prose(phrases)
    return phrases


def _mark_prose(phrases: list[Box]) -> None:
    blocks: list[list[Box]] = []
    for phrase in phrases:
        if blocks and phrase.top > (above := blocks[-1][-1]).top and phrase.gap_to(above) < 0:
            blocks[-1].append(phrase)
        else:
            blocks.append([phrase])
    for block in blocks:
        if sum(phrase.width > PROSE_WIDTH * phrase.height for phrase in block) >= max(PROSE_LINES, len(block) / 2):
            for phrase in block:
                phrase.is_prose = True


def _lines(phrases: list[Box]) -> list[Line]:
    """Phrases that are level share a line, in whatever order they were drawn, except in columns of running text."""
    lines: list[Line] = []
    has_columns, last = False, list[Box]()
    for phrase in phrases:
        if not (last and phrase.is_level_with(last[-1])):
            level = next((line for line in reversed(lines) if phrase.is_level_with(line[0])), [])
            apart = (
                bool(level) and (phrase.is_prose or level[0].is_prose) and all(phrase.gap_to(it) > 0 for it in level)
            )
            has_columns |= apart and phrase.is_prose
            if not (last := [] if apart else level):
                lines.append(last)
        last.append(phrase)
    for line in lines:
        line.sort(key=lambda phrase: phrase.left)
    return lines if has_columns else sorted(lines, key=lambda line: line[0].top)


def _groups(lines: list[Line]) -> Iterator[list[Line]]:
    """Each table's lines together, and any other line alone."""
    table: list[Line] = []
    fullest: Line = []
    for line in lines:
        if table:
            above = table[-1][0]
            spans = len(line) == 1 and sum(line[0].gap_to(cell) < 0 for cell in fullest) > 1
            if spans or not -above.height <= line[0].top - above.bottom <= TABLE_GAP * above.height:
                yield table
                table, fullest = [], []
        if table or len(line) > 1:
            table.append(line)
            fullest = max(fullest, line, key=len)
        else:
            yield [line]
    if table:
        yield table


def _written(lines: list[Line]) -> Iterator[str]:
    columns = _columns(lines) if len(lines) > 1 else []
    for row, line in enumerate(lines):
        cells = [column.cells.get(row, "") for column in columns] or [phrase.text for phrase in line]
        yield table_row(cells) if any(cells[1:]) else cells[0]


def _columns(lines: list[Line]) -> list[PageColumn]:
    """The fullest lines go first, so that a cell that spans two columns does not fuse them."""
    columns: list[PageColumn] = []
    order = sorted(range(len(lines)), key=lambda row: -len(lines[row]))
    for row in order:
        for phrase in lines[row]:
            if not (under := [column for column in columns if phrase.gap_to(column) < 0]):
                columns += (under := [PageColumn(phrase.left, phrase.right)])
            column = min(under, key=lambda column: column.left)
            if len(under) == 1:
                column.left, column.right = min(column.left, phrase.left), max(column.right, phrase.right)
            column.cells[row] = f"{column.cells.get(row, '')} {phrase.text}".lstrip()
    return _under_headers(sorted(columns, key=lambda column: column.left), order[0])


def _under_headers(columns: list[PageColumn], header: int) -> list[PageColumn]:
    """A header at the left of its cell and numbers at the right do not overlap, yet they are one column."""

    def heads(one: PageColumn, other: PageColumn) -> bool:
        is_bare = max(one.cells) == header and not re.search(r"\d", one.cells[header])
        return is_bare and min(other.cells) > header

    merged = columns[:1]
    for column in columns[1:]:
        if heads(merged[-1], column) or heads(column, merged[-1]):
            merged[-1].cells |= column.cells
        else:
            merged.append(column)
    return merged
