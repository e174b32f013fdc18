"""Spreadsheets (.xlsx, .xls, .ods) as rows of text, with calamine."""

import datetime
import io
import re
import zipfile
from itertools import islice

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from lathe.core.errors import ToolError
from lathe.documents.formats.outline import Outline
from lathe.documents.formats.percentages import percent_areas, with_percentages
from lathe.documents.model import Extract

SECTION_ROWS = 100
MOST_CELLS = 2_000_000
"""Of one sheet."""

_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_ERROR = re.compile(rb'<c [^>]*t="e"')
_TEXT_RESULT = re.compile(rb't="str"[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)')


def read(data: bytes, name: str) -> Extract:
    outline = Outline()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise ToolError(f"{name} is locked with a password.") from None
    percentages = percent_areas(data)
    for facts in book.sheets_metadata:
        if facts.typ != SheetTypeEnum.WorkSheet:
            outline.left_out["chart or macro sheet"] += 1
            continue
        sheet = book.get_sheet_by_name(facts.name)
        if not sheet.start:
            continue
        title = facts.name + " (hidden)" * (facts.visible != SheetVisibleEnum.Visible)
        most = MOST_CELLS // sheet.width
        cells = with_percentages(sheet.to_python(nrows=most), percentages.get(facts.name, []), *sheet.start)
        rows = enumerate(cells, sheet.start[0] + 1)
        filled = ((number, row) for number, row in rows if any(cell != "" for cell in row))
        while some := list(islice(filled, SECTION_ROWS)):
            outline.start(f"{title}, rows {some[0][0]}-{some[-1][0]}")
            outline.table([_shown(cell) for cell in row] for _, row in some)
        if sheet.height > most:
            outline.omissions.append(f"Only the first {most:,} of the {sheet.height:,} rows of {title} were read.")
    if data.startswith(b"PK"):
        _count_unread(data, outline)
    return outline.finish()


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a spreadsheet's own precision, which hides 0.1 + 0.2's tail
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _count_unread(data: bytes, outline: Outline) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.namelist():
            if member.startswith("xl/media/"):
                outline.left_out["picture"] += 1
            elif member.startswith("xl/charts/chart"):
                outline.left_out["chart"] += 1
            elif member.startswith("xl/comments"):
                outline.left_out["comment"] += archive.read(member).count(b"<comment ")
            elif member.startswith("xl/worksheets/sheet"):  # a script's formulas have no result until they are opened
                xml = archive.read(member)
                outline.left_out["error value"] += len(_ERROR.findall(xml))
                outline.left_out["uncalculated formula"] += len(_NO_RESULT.findall(xml)) - len(
                    _TEXT_RESULT.findall(xml)
                )
