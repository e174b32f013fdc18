"""Gives a file to its format's parser, after the checks that every format shares."""

import importlib
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from lathe.core.errors import ToolError
from lathe.core.messages import Picture
from lathe.documents.kinds import HEAD, OLE, PDF, SPREADSHEET, ZIP, ZIPPED, Format, format_of
from lathe.documents.model import Extract
from lathe.documents.text import extract_text

LARGEST_UNPACKED = 1_000_000_000
MOST_COMPRESSION = 200
"""Real documents unpack to some 10 or 20 times their size, and a zip bomb to 1,000."""


def parse(data: bytes, name: str, pages: str = "") -> Extract:
    if not (kind := format_of(data[:HEAD], name)):
        return extract_text(data, name)
    with _failing_as(kind.called, name):
        kind = _ole_format(data, name) if kind is OLE else _zip_format(data, name) if kind in (ZIP, *ZIPPED) else kind
        read = importlib.import_module(f"lathe.documents.formats.{kind.parser}").read
        found: Extract = read(data, name, pages) if kind.parser in ("pdf", "slides") else read(data, name)
    return found


def pictures(data: bytes, name: str, pages: str = "") -> list[Picture]:
    from lathe.documents.formats import images

    is_pdf = format_of(data[:HEAD], name) is PDF
    with _failing_as(PDF.called if is_pdf else "a picture", name):
        return images.of_pdf(data, name, pages) if is_pdf else images.of_image(data, name)


@contextmanager
def _failing_as(called: str, name: str) -> Iterator[None]:
    try:
        yield
    except ToolError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file, and few are documented
        cause = "it is damaged or cut short." if isinstance(error, zipfile.BadZipFile) else str(error)[:200]
        raise ToolError(f"{name} cannot be read as {called}: {cause or type(error).__name__}") from None


def _zip_format(data: bytes, name: str) -> Format:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size, names = sum(member.file_size for member in archive.infolist()), archive.namelist()
        if size > min(LARGEST_UNPACKED, max(MOST_COMPRESSION * len(data), 20_000_000)):
            raise ToolError(f"{name} is too large to read: it unpacks to {size / 1e6:,.0f} MB.")
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise ToolError(f"{name} is locked with a password.")
        if "mimetype" in names and b"opendocument.spreadsheet" in archive.read("mimetype"):
            return SPREADSHEET
    for kind in ZIPPED:
        if any(re.fullmatch(kind.member, member) for member in names):
            return kind
    raise ToolError(f"{name} is a zip archive, not a document. Unpack it first.")


def _ole_format(data: bytes, name: str) -> Format:
    def has_stream(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        raise ToolError(f"{name} is locked with a password.")
    if (has_stream("Workbook") or has_stream("Book")) and not name.lower().endswith((".doc", ".ppt", ".msg")):
        return SPREADSHEET
    raise ToolError(f"{name} is in an old Office format that cannot be read. Save it as .docx, .pptx, .eml or PDF.")
