"""HTML as a browser shows it: headings, paragraphs, lists and tables, without scripts or styles."""

import re

from lxml import etree

from lathe.documents.formats.containers import Element
from lathe.documents.formats.outline import Outline, one_line
from lathe.documents.model import Extract
from lathe.documents.text import guess_text, readable

_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "iframe", "select", "rt"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCK = re.compile(
    r"address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|fieldset|fig(caption|ure)|footer|form"
    r"|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|summary|t(able|[dhr])"
)
_MOST_SPANNED = 100


def read(data: bytes, name: str) -> Extract:
    outline = Outline()
    add_html(guess_text(data, name)[0].text, outline)
    return outline.finish()


def add_html(html: str, outline: Outline) -> None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    html = re.sub(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", "", readable(html))  # XHTML's, open in HTML
    if (root := etree.fromstring(html.encode(errors="replace") or b" ", parser)) is not None:
        flow = HtmlFlow(outline)
        flow.add(root)
        flow.end_line()


class HtmlFlow:
    """Gathers inline text into lines, which each block element ends."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._line: list[str] = []
        self._marker = ""

    def add(self, element: Element) -> None:
        kind = element.tag
        if not _is_shown(element):
            return
        if is_block := _BLOCK.fullmatch(kind):
            self.end_line()
        if re.fullmatch("h[1-6]", kind):
            self._outline.heading(int(kind[1]), self._flat(element))
        elif kind == "pre":
            self._outline.paragraph("".join(element.itertext()))
        elif kind == "table" and _holds_data(element):
            self._table(element)
        elif kind == "img":
            self._outline.left_out["picture"] += element.get("width") not in ("0", "1")
        else:
            if kind == "li":
                self._marker = _list_marker(element)
            self._line.append(element.text or "")
            for child in element:
                self.add(child)
                self._line.append(child.tail or "")
        if is_block:
            self.end_line()

    def end_line(self) -> None:
        if text := one_line("".join(self._line)):
            self._outline.paragraph(self._marker + text)
            self._marker = ""
        self._line = []

    def _flat(self, element: Element) -> str:
        if not _is_shown(element):
            return ""
        self._outline.left_out["picture"] += element.tag == "img"
        inner = (element.text or "") + "".join(self._flat(child) + (child.tail or "") for child in element)
        return f" {inner} " if _BLOCK.fullmatch(element.tag) else inner

    def _table(self, table: Element) -> None:
        for caption in table.iterfind("caption"):
            self._outline.paragraph(one_line(self._flat(caption)))
        rows, taken = [], set[tuple[int, int]]()
        for number, row in enumerate(filter(_is_shown, table.iter("tr"))):
            cells: list[str] = []
            for cell in row.iterchildren("td", "th"):
                while (number, len(cells)) in taken:
                    cells.append("")
                down, across = _span(cell, "rowspan"), _span(cell, "colspan")
                taken.update((number + y, len(cells) + x) for y in range(1, down) for x in range(across))
                cells += [self._flat(cell), *[""] * (across - 1)]
            rows.append(cells)
        self._outline.table(rows)


def _is_shown(element: Element) -> bool:
    if not isinstance(element.tag, str) or element.tag in _UNSEEN:
        return False
    return element.get("hidden") is None and not _HIDDEN.search(element.get("style", ""))


def _holds_data(table: Element) -> bool:
    """Mail and old pages use tables to lay out the whole page."""
    is_layout = table.get("role") == "presentation" or table.xpath(".//table | .//h1 | .//h2")
    return not is_layout and bool(table.xpath(".//tr[*[2]]"))


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), _MOST_SPANNED) if value.isdecimal() else 1


def _list_marker(item: Element) -> str:
    parent = item.getparent()
    indent = "  " * max(sum(1 for _ in item.iterancestors("ul", "ol")) - 1, 0)
    if parent.tag != "ol":
        return f"{indent}- "
    start = parent.get("start", "")
    return f"{indent}{int(item.xpath('count(preceding-sibling::li)')) + (int(start) if start.isdecimal() else 1)}. "
