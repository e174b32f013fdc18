"""Text extraction: the one way in which tools, search, attachments and pipes read a file."""

import hashlib
import mimetypes
import re
import threading
from collections import OrderedDict
from pathlib import Path

from lathe.core.errors import ToolError
from lathe.core.messages import Picture
from lathe.documents.kinds import HEAD, format_named, format_of
from lathe.documents.model import Extract, Section
from lathe.documents.text import LARGEST_TEXT, check_size, extract_text, read_bytes, read_head

__all__ = ["Extract", "Section", "can_extract", "extract"]

LARGEST_DOCUMENT = 200_000_000
"""In bytes."""
MOST_CACHED = 5_000_000
"""In characters. A document is often searched, and then read a part at a time."""

_NO_TEXT = re.compile(
    r"\.(7z|a|bin|bz2|class|db|deb|dll|dmg|doc|dylib|exe|gguf|gz|heic|iso|jar|msg|msi|npy|o|onnx|parquet|ppt|pt|pyc|rar"
    r"|safetensors|so|sqlite3?|tar|tgz|ttf|wasm|webp|whl|woff2?|xz|zip|zst)"
)
_cache: OrderedDict[tuple[bytes, str, str], tuple[Extract, int]] = OrderedDict()
_cache_lock = threading.Lock()


def extract(
    source: Path | bytes, name: str = "", *, pages: str = "", cancelled: threading.Event | None = None
) -> Extract:
    """The text that a person sees in a file, with its places. Blocks, and raises ``ToolError`` with the cause.

    ``name`` is used in errors, and its suffix tells the formats that are made of text, such as HTML and mail.
    ``pages``, such as "2-4, 9", chooses among the pages or slides of a file that has them.
    """
    name = name or (source.name if isinstance(source, Path) else "The file")
    kind = format_of(read_head(source) if isinstance(source, Path) else source[:HEAD], name)
    data = _whole(source, LARGEST_DOCUMENT if kind else LARGEST_TEXT, name)
    if not kind:
        return extract_text(data, name)
    key = (hashlib.sha256(data).digest(), name, pages)
    if cached := _cache.get(key):
        return cached[0]
    from lathe.documents.worker import PARSERS

    it = PARSERS.call("extract", data, name, cancelled, pages=pages)
    sections = tuple(Section(**section) for section in it["sections"])
    found = Extract(sections, tuple(it["omissions"]), tuple(it["scanned"]), it["pages"])
    with _cache_lock:
        _cache[key] = found, 5000 + sum(len(section.text) for section in sections)
        while sum(size for _, size in _cache.values()) > MOST_CACHED:
            _cache.popitem(last=False)
    return found


def read_pictures(
    source: Path | bytes, name: str = "", *, pages: str = "", cancelled: threading.Event | None = None
) -> list[Picture]:
    """An image file, or some pages of a PDF, upright and no larger than a vision model can use."""
    from lathe.documents.worker import PARSERS

    name = name or (source.name if isinstance(source, Path) else "The file")
    data = _whole(source, LARGEST_DOCUMENT, name)
    return [Picture(**picture) for picture in PARSERS.call("pictures", data, name, cancelled, pages=pages)]


def is_document(source: Path | bytes, name: str = "") -> bool:
    """Whether a file's text is only to be had from ``extract``, unlike that of a text file or a web page."""
    kind = format_of(read_head(source), source.name) if isinstance(source, Path) else format_of(source[:HEAD], name)
    return kind is not None and not kind.is_source


def can_extract(path: Path) -> bool:
    """A guess, by the name alone, at whether a file has text to extract."""
    if format_named(path.name) or (suffix := path.suffix.lower()) in (".ts", ".mts"):  # not video
        return True
    media_type = mimetypes.guess_type(path.name)[0] or ""
    return not (_NO_TEXT.fullmatch(suffix) or media_type.startswith(("image/", "audio/", "video/", "font/")))


def read_document(path: Path) -> str:
    """The text of a document, or the source of a text file, with every line ending in ``\\n``."""
    if is_document(path):
        return _text(extract(path), path.name)
    return "".join(section.text for section in extract_text(read_bytes(path), path.name).sections)


def pdf_text(data: bytes, name: str) -> str:
    return _text(extract(data, name), name)


def _text(found: Extract, name: str) -> str:
    if found.pages and not found.sections:
        raise ToolError(f"{name} holds no text. It may be a scan.")
    return found.text


def _whole(source: Path | bytes, limit: int, name: str) -> bytes:
    if isinstance(source, Path):
        return read_bytes(source, limit)
    check_size(len(source), limit, name)
    return source
