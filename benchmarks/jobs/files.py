"""Generated folders. A folder's source maps each path to plain text, which the path's ending turns into a real file."""

import csv
import io
import os
import random
import re
import zipfile
from email.message import EmailMessage
from functools import cache
from pathlib import Path, PurePosixPath

Sources = dict[str, str]
Snapshot = dict[str, bytes]
MODIFIED = 1_750_000_000


def rendered(sources: Sources) -> Snapshot:
    return {path: _render(PurePosixPath(path).suffix.lower(), text) for path, text in sources.items()}


def write_folder(root: Path, files: Snapshot) -> None:
    for name, data in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        os.utime(path, (MODIFIED, MODIFIED))


def snapshot(root: Path) -> Snapshot:
    paths = (path for path in sorted(root.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def lines(path: str, data: bytes) -> list[str]:
    """What a person sees in a file, less blank lines and spacing, with `` | `` between cells. None if it is broken."""
    try:
        if path.endswith(".xlsx"):
            from openpyxl import load_workbook

            rows = [row for sheet in load_workbook(io.BytesIO(data)) for row in sheet.values]
            found = [" | ".join("" if cell is None else str(cell) for cell in row) for row in rows if any(row)]
        elif path.endswith(".docx"):
            from docx import Document

            found = [paragraph.text for paragraph in Document(io.BytesIO(data)).paragraphs]
        elif path.endswith(".csv"):
            text = data.decode("utf-8-sig")
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=_delimiter(text))
            found = [" | ".join(row) for row in rows]
        else:
            found = data.decode("utf-8-sig").splitlines()
    except (zipfile.BadZipFile, KeyError, ValueError, csv.Error):
        return []
    return [" ".join(line.split()) for line in found if line.strip()]


@cache
def _render(suffix: str, text: str) -> bytes:
    text = text.strip() + "\n"
    if suffix == ".csv" and _delimiter(text) == ";":  # as Excel saves it
        return text.replace("\n", "\r\n").encode("utf-8-sig")
    makers = {".xlsx": _workbook, ".docx": _document, ".pdf": _pdf, ".eml": _email, ".jpg": _jpeg, ".png": _png}
    return makers.get(suffix, str.encode)(text)


def _delimiter(text: str) -> str:
    return ";" if ";" in text.partition("\n")[0] else ","


def _saved(save, *arguments) -> bytes:
    save(buffer := io.BytesIO(), *arguments)
    return buffer.getvalue()


def _workbook(text: str) -> bytes:
    """CSV, with a ``# Name`` line before each sheet."""
    from openpyxl import Workbook

    def typed(cell: str) -> object:
        if re.fullmatch(r"-?\d+\.\d+", cell):
            return float(cell)
        return int(cell) if re.fullmatch(r"-?[1-9]\d*|0", cell) else cell

    book = Workbook()
    book.remove(book.active)
    for row in filter(None, csv.reader(text.splitlines())):
        if row[0].startswith("# "):
            book.create_sheet(row[0][2:])
        else:
            book.worksheets[-1].append([typed(cell) for cell in row])
    return _saved(book.save)


def _document(text: str) -> bytes:
    from docx import Document

    document = Document()
    for line in filter(None, text.splitlines()):
        document.add_paragraph(line.removeprefix("# "), "Heading 1" if line.startswith("# ") else None)
    return _saved(document.save)


def _pdf(text: str) -> bytes:
    """A form feed starts a page. The font is one of PDF's own, so the text must be Western European."""
    from fpdf import FPDF

    pdf = FPDF()
    pdf.core_fonts_encoding = "windows-1252"
    pdf.set_font("Helvetica", size=11)
    for page in text.split("\f"):
        pdf.add_page()
        pdf.multi_cell(0, 6, page.strip(), align="L")
    return bytes(pdf.output())


def _email(text: str) -> bytes:
    head, _, body = text.partition("\n\n")
    message = EmailMessage()
    for line in head.splitlines():
        name, _, value = line.partition(": ")
        message[name] = value
    message.set_content(body, cte="quoted-printable")
    return message.as_bytes()


def _picture(seed: str):
    from PIL import Image

    return Image.frombytes("RGB", (4, 3), random.Random(seed).randbytes(36)).resize((160, 120))


def _jpeg(seed: str) -> bytes:
    return _saved(_picture(seed).save, "JPEG")


def _png(seed: str) -> bytes:
    return _saved(_picture(seed).save, "PNG")
