"""PDF text, page by page, with PDFium."""

from contextlib import closing

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from lathe.core.errors import ToolError
from lathe.documents.model import Extract, Section, number_ranges


def read(data: bytes, name: str) -> Extract:
    sections, scanned = [], []
    with closing(_open(data, name)) as document:
        for number, page in enumerate(document, 1):
            if text := page.get_textpage().get_text_range().replace("\r\n", "\n").strip():
                sections.append(Section(text, number, f"page {number}"))
            else:
                scanned.append(number)
    notes = [f"Scanned pages, with no text to read: {number_ranges(scanned)}."] * bool(scanned)
    return Extract(tuple(sections), tuple(notes), tuple(scanned))


def _open(data: bytes, name: str) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise ToolError(f"{name} is locked with a password.") from None
        raise
