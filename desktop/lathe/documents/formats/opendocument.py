"""OpenDocument text and presentations (.odt, .odp)."""

from collections.abc import Iterator

from lathe.documents.formats.containers import Element, ZipContainer, attribute, tag
from lathe.documents.formats.outline import Outline, one_line
from lathe.documents.model import Extract

_UNSEEN = {"tracked-changes", "note-citation", "creator", "date", "title", "desc", "binary-data", "forms"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_NOTES = {"note": "Footnote", "annotation": "Comment"}
_MOST_REPEATS = 100


def read(data: bytes, name: str) -> Extract:
    with ZipContainer(data) as container:
        body = container.xml("content.xml").find("{*}body")
    outline, slides = Outline(), body.findall("*/{*}page")
    for number, slide in enumerate(slides, 1):
        outline.start(f"slide {number}", number)
        _add_blocks(slide, outline)
    if not slides:
        _add_blocks(body, outline)
    outline.left_out["picture"] = len(body.findall(".//{*}image"))
    return outline.finish(len(slides))


def _add_blocks(parent: Element, outline: Outline, marker: str = "") -> None:
    for element in parent:
        match tag(element):
            case "h":
                outline.heading(int(attribute(element, "outline-level", "1")), _text(element))
            case "p":
                outline.paragraph(marker + _text(element))
            case "list":
                _add_blocks(element, outline, f"  {marker}" if marker else "- ")
            case "table":
                rows = (row for row in element.iter("{*}table-row") if next(row.iterancestors("{*}table")) is element)
                outline.table(list(_cells(row)) for row in rows)
            case kind if kind not in _UNSEEN:
                _add_blocks(element, outline, marker)


def _cells(row: Element) -> Iterator[str]:
    for cell in row:
        yield from [_text(cell)] * min(int(attribute(cell, "number-columns-repeated", "1")), _MOST_REPEATS)


def _text(element: Element) -> str:
    if (kind := tag(element)) in _UNSEEN:
        return ""
    inner = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    if kind in _NOTES:
        return f" [{_NOTES[kind]}: {one_line(inner)}]"
    return _CHARACTERS.get(kind, inner) + "\n" * (kind in ("p", "h"))
