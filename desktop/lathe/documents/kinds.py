"""File type detection: which parser a file needs, by its first bytes and then by its name."""

import re
from dataclasses import dataclass
from pathlib import PurePath

HEAD = 1024
"""How many bytes tell the type."""


@dataclass(frozen=True, slots=True)
class Format:
    """A file format that needs a parser."""

    parser: str
    """A module of ``lathe.documents.formats``."""
    called: str
    suffixes: str = ""
    member: str = ""
    """For a zip container, a pattern for the name of a file that only this format holds."""
    is_source: bool = False
    """It is text that people also edit as text."""


PDF = Format("pdf", "a PDF", ".pdf")
SPREADSHEET = Format("sheets", "a spreadsheet", ".xlsx .xlsm .xlsb .xltx .xls .ods", r"xl/workbook\.(xml|bin)")
HTML = Format("html", "a web page", ".html .htm .xhtml", is_source=True)
MAIL = Format("mail", "a mail", ".eml")
NOTEBOOK = Format("notebook", "a notebook", ".ipynb", is_source=True)
ZIPPED = (
    Format("word", "a Word document", ".docx .docm .dotx", r"word/document\d*\.xml"),
    Format("slides", "a presentation", ".pptx .pptm", r"ppt/presentation\.xml"),
    SPREADSHEET,
    Format("epub", "an e-book", ".epub", r"META-INF/container\.xml"),
    Format("opendocument", "an OpenDocument file", ".odt .odp", r"content\.xml"),
)
ZIP = Format("", "a zip archive")
"""Only its members tell what it is."""
OLE = Format("", "an old Office file")
"""The container of .xls, .doc and .ppt, and of a newer Office file that has a password."""

_BY_SUFFIX = {suffix: kind for kind in (PDF, HTML, MAIL, NOTEBOOK, *ZIPPED) for suffix in kind.suffixes.split()}
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,7}\0|RIFF....WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|.{4}ftypavif", re.S
)


def format_named(name: str) -> Format | None:
    return _BY_SUFFIX.get(PurePath(name).suffix.lower())


def format_of(head: bytes, name: str) -> Format | None:
    """``None`` for plain text, and for what no parser reads."""
    named = format_named(name)
    if re.match(rb"(\xef\xbb\xbf)?[\s\0]*%PDF-", head) or (named is PDF and b"%PDF-" in head[:HEAD]):
        return PDF
    if head.startswith(b"PK\x03\x04"):
        return named if named in ZIPPED else ZIP
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return OLE
    if named in ZIPPED and re.search(rb"(?i)<(html|table)\b", head[:HEAD]):
        return HTML  # what many web sites export as .xls
    return named if named in (HTML, MAIL, NOTEBOOK) else None


def looks_like_picture(head: bytes) -> bool:
    return bool(_PICTURE.match(head))
