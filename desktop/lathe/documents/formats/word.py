"""Word documents (.docx)."""

import io

import docx
from docx.table import Table

from lathe.documents.formats.outline import Outline
from lathe.documents.model import Extract


def read(data: bytes, name: str) -> Extract:
    outline = Outline()
    for block in docx.Document(io.BytesIO(data)).iter_inner_content():
        if isinstance(block, Table):
            outline.table([cell.text for cell in row.cells] for row in block.rows)
        elif block.style and (style := block.style.name or "").startswith("Heading "):
            outline.heading(int(style[-1]) if style[-1].isdigit() else 1, block.text)
        else:
            outline.paragraph(block.text)
    return outline.finish()
