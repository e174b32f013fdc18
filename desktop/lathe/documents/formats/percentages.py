"""The cells that a workbook's number formats show as percentages. calamine gives only their values, such as 0.15."""

import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Any

from lathe.documents.formats.containers import Element, ZipContainer, attribute, tag

Area = tuple[range, range]
"""Rows and columns, from 0."""

_BUILT_IN = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)([\s/][^>]*)?>")
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(rb"""\ss=["'](\d+)""")


def percent_areas(data: bytes) -> dict[str, list[Area]]:
    """By sheet, for .xlsx and .ods."""
    if not data.startswith(b"PK"):
        return {}
    with ZipContainer(data) as book:
        return dict(_of_ods(book) if "content.xml" in book.NameToInfo else _of_xlsx(book))


def with_percentages(rows: list[list[Any]], areas: list[Area], top: int = 0, left: int = 0) -> list[list[Any]]:
    """Changes each such number to text, with all its digits. ``rows`` start at ``top`` and ``left``."""
    for down, across in areas:
        for row in rows[max(down.start - top, 0) : max(down.stop - top, 0)]:
            for at in range(max(across.start - left, 0), min(across.stop - left, len(row))):
                if type(row[at]) in (int, float):
                    row[at] = f"{Decimal(f'{row[at]:.15g}').scaleb(2):f}%"
    return rows


def _of_xlsx(book: ZipContainer) -> Iterator[tuple[str, list[Area]]]:
    styles = book.xml("xl/styles.xml")
    codes = {it.get("numFmtId"): it.get("formatCode", "") for it in styles.iterfind("{*}numFmts/{*}numFmt")}
    formats = (_BUILT_IN - set(codes)) | {number for number, code in codes.items() if "%" in _LITERAL.sub("", code)}
    wanted = {at for at, it in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if it.get("numFmtId") in formats}
    targets = {it.get("Id"): it.get("Target", "") for it in book.xml("xl/_rels/workbook.xml.rels")}
    for sheet in book.xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet") if wanted else ():
        member = str(PurePosixPath("xl", targets.get(attribute(sheet, "id"), ""))).lstrip("/")
        if member in book.NameToInfo:
            yield sheet.get("name"), list(_styled(book.read(member), wanted))


def _styled(xml: bytes, styles: set[int]) -> Iterator[Area]:
    """A row or a cell with no reference follows the one before it."""
    row = column = -1
    for match in _ROW_OR_CELL.finditer(xml):
        reference = _REFERENCE.search(match[2] or b"")
        if match[1] == b"row":
            row, column = int(reference[2]) - 1 if reference else row + 1, -1
            continue
        column = _column(reference[1]) if reference else column + 1
        if (style := _STYLE.search(match[2] or b"")) and int(style[1]) in styles:
            yield range(row, row + 1), range(column, column + 1)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _of_ods(book: ZipContainer) -> Iterator[tuple[str, list[Area]]]:
    if b'"percentage"' in book.read("content.xml"):
        for table in book.xml("content.xml").iterfind("{*}body/{*}spreadsheet/{*}table"):
            yield attribute(table, "name"), list(_typed_as_percentage(table))


def _typed_as_percentage(table: Element) -> Iterator[Area]:
    down = range(0)
    for row in table.iter("{*}table-row"):
        down, across = range(down.stop, down.stop + int(attribute(row, "number-rows-repeated", "1"))), range(0)
        for cell in (it for it in row if tag(it).endswith("table-cell")):
            across = range(across.stop, across.stop + int(attribute(cell, "number-columns-repeated", "1")))
            if attribute(cell, "value-type") == "percentage":
                yield down, across
