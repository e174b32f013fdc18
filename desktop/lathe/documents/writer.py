"""Writes a Word document (.docx) from Markdown."""

import io
import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FONT_FLAGS = {"strong": "bold", "em": "italic", "s": "strike"}
_MONOSPACE = {"name": "Consolas"}
_WEB_LINK = re.compile(r"(https?|mailto):", re.IGNORECASE)


def docx_bytes(markdown: str) -> bytes:
    """Headings, lists, tables, emphasis, quotes, code and links become Word's own. All else stays text."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    writer = WordWriter()
    writer.blocks(SyntaxTreeNode(parser.parse(_NOT_XML.sub("", markdown.removeprefix("\ufeff")))))
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()


class WordWriter:
    """Adds a Markdown syntax tree to a new document, in Word's built-in styles."""

    def __init__(self) -> None:
        import docx

        self.document: Any = docx.Document()
        self.document.core_properties.author = self.document.core_properties.comments = ""

    def blocks(self, parent: "SyntaxTreeNode", style: str | None = None, depth: int = 0) -> None:
        for node in parent.children:
            self._block(node, style, depth)

    def _block(self, node: "SyntaxTreeNode", style: str | None, depth: int) -> None:
        match node.type:
            case "heading":
                _add_runs(self.document.add_heading(level=int(node.tag[1])), node, {})
            case "paragraph":
                _add_runs(self.document.add_paragraph(style=style), node, {})
            case "bullet_list" | "ordered_list":
                self._list(node, depth + 1)
            case "blockquote":
                self.blocks(node, "Quote", depth)
            case "fence" | "code_block":
                _add_run(self.document.add_paragraph(style=style), node.content.rstrip("\n"), _MONOSPACE)
            case "table":
                self._table([row for group in node.children for row in group.children])
            case _:
                self.document.add_paragraph()

    def _list(self, node: "SyntaxTreeNode", depth: int) -> None:
        level = f" {min(depth, 3)}" * (depth > 1)
        ordered = node.type == "ordered_list"
        style = f"List {'Number' if ordered else 'Bullet'}{level}"
        numbering = self._restart(style, int(node.attrs.get("start", 1))) if ordered else None
        for item in node.children:
            paragraph, rest = self.document.add_paragraph(style=style), list(item.children)
            if numbering:
                paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = numbering
            if rest and rest[0].type == "paragraph":
                _add_runs(paragraph, rest.pop(0), {})
            for child in rest:
                self._block(child, f"List Continue{level}", depth)

    def _restart(self, style: str, start: int) -> int:
        """A new count, or Word would number on from the list before."""
        numbering = self.document.part.numbering_part.element
        shared = numbering.num_having_numId(self.document.styles[style].element.pPr.numPr.numId.val)
        own = numbering.add_num(shared.abstractNumId.val)
        own.add_lvlOverride(0).add_startOverride(start)
        return int(own.numId)

    def _table(self, rows: "list[SyntaxTreeNode]") -> None:
        from docx.enum.text import WD_ALIGN_PARAGRAPH

        table = self.document.add_table(0, len(rows[0].children), "Table Grid")
        for row in rows:
            for cell, node in zip(table.add_row().cells, row.children, strict=True):
                _add_runs(cell.paragraphs[0], node, {"bold": True} if node.type == "th" else {})
                if side := str(node.attrs.get("style", "")).removeprefix("text-align:"):
                    cell.paragraphs[0].alignment = getattr(WD_ALIGN_PARAGRAPH, side.upper())
        self.document.add_paragraph()  # or Word would join two tables into one


def _add_runs(paragraph: Any, parent: "SyntaxTreeNode", font: dict[str, object]) -> None:
    for node in parent.children:
        if node.type in ("softbreak", "hardbreak"):  # as in a letter's address, a new line is meant
            paragraph.add_run().add_break()
        elif node.type == "link":
            _add_link(paragraph, node, font)
        elif node.type == "image":
            _add_run(paragraph, f"{node.content} ({node.attrs['src']})".lstrip(), font)
        elif node.children:
            _add_runs(paragraph, node, font | ({_FONT_FLAGS[node.type]: True} if node.type in _FONT_FLAGS else {}))
        elif node.type == "code_inline":
            _add_run(paragraph, node.content, font | _MONOSPACE)
        elif node.content:
            _add_run(paragraph, re.sub(r"<br ?/?>", "\n", node.content), font)


def _add_run(paragraph: Any, text: str, font: dict[str, Any]) -> None:
    run = paragraph.add_run(text)
    for name, value in font.items():
        setattr(run.font, name, value)


def _add_link(paragraph: Any, node: "SyntaxTreeNode", font: dict[str, object]) -> None:
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml.ns import qn
    from docx.oxml.parser import OxmlElement

    address, before = str(node.attrs["href"]), len(paragraph._p)
    if not _WEB_LINK.match(address):  # a click must not start a program or open a share
        _add_runs(paragraph, node, font)
        _add_run(paragraph, f" ({address})", font)
        return
    _add_runs(paragraph, node, font | {"underline": True})
    target = paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = OxmlElement("w:hyperlink", {qn("r:id"): target})
    link.extend(paragraph._p[before:])
    paragraph._p.append(link)
