"""PDF text, page by page, with PDFium. Filled-in forms and comments are part of a page."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import compress, groupby

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from lathe.core.errors import ToolError
from lathe.documents.formats.bidi import RIGHT_TO_LEFT, visual_word
from lathe.documents.formats.outline import Outline, one_line
from lathe.documents.formats.page_layout import Box, page_text
from lathe.documents.formats.pages import chosen_pages
from lathe.documents.model import Extract, number_ranges

MOST_PAGES = 2000
"""In one reading."""
LONGEST_STAMP = 100
"""In characters. A scanner app may print its name or a page number over the picture of a page."""

_HYPHEN = "\ufffe"
"""How PDFium gives the hyphen of a word that is broken across lines."""
_LINE = re.compile(f"[^\r\n{_HYPHEN}]+{_HYPHEN}?")
_WORD = re.compile(r"[^\s\0]+")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0b7": "•", "\0": ""})


def read(data: bytes, name: str, pages: str = "") -> Extract:
    outline, scanned = Outline(), []
    with closing(open_pdf(data, name)) as document:
        chosen = chosen_pages(pages, len(document), name)
        for number in chosen[:MOST_PAGES]:
            comments = _flatten(document, number - 1)
            with closing(document[number - 1]) as page:
                text, pictures = _text(page.get_textpage()), _picture_sizes(page)
                covered = sum(pictures) > 0.7 and len(text) < LONGEST_STAMP
                if covered or (not text and raw.FPDFPage_CountObjects(page) and (pictures or _is_drawn(page))):
                    scanned.append(number)
                else:
                    outline.left_out["picture"] += sum(size > 0.02 for size in pictures)
            outline.start(f"page {number}", number)
            outline.paragraph("\n".join([text, *comments]))
        if scanned:
            outline.omissions.append(f"Scanned pages, with no text to read: {number_ranges(scanned)}.")
        if rest := chosen[MOST_PAGES:]:
            outline.omissions.append(f"Pages not read, as the limit is {MOST_PAGES} at a time: {number_ranges(rest)}.")
        return outline.finish(len(document), scanned)


def open_pdf(data: bytes, name: str) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise ToolError(f"{name} is locked with a password.") from None
        raise ValueError("it is damaged or cut short.") from None
    document.init_forms()
    return document


def _flatten(document: pdfium.PdfDocument, index: int) -> list[str]:
    """Make what was typed into a page's fields part of its text, and return its comments."""
    comments, typed = [], False
    with closing(document[index]) as page:
        for number in range(raw.FPDFPage_GetAnnotCount(page)):
            note = raw.FPDFPage_GetAnnot(page, number)
            kind = raw.FPDFAnnot_GetSubtype(note)
            if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
                typed = True
            elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
                buffer = (ctypes.c_ushort * (raw.FPDFAnnot_GetStringValue(note, b"Contents", None, 0) // 2))()
                raw.FPDFAnnot_GetStringValue(note, b"Contents", buffer, ctypes.sizeof(buffer))
                if comment := one_line(bytes(buffer)[:-2].decode("utf-16-le", "replace")):
                    comments.append(f"[Comment: {comment}]")
            raw.FPDFPage_CloseAnnot(note)
        if typed:
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return comments


def _picture_sizes(page: pdfium.PdfPage) -> list[float]:
    """Each as a share of the page."""
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=3))
    return [(right - left) * (top - bottom) / math.prod(page.get_size()) for left, bottom, right, top in boxes]


def _is_drawn(page: pdfium.PdfPage) -> bool:
    """More than a blank page's background: letters that were turned into outlines, or a drawing."""
    return sum(1 for _ in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=3)) > 3


def _text(page: pdfium.PdfTextPage) -> str:
    count, handle = page.count_chars(), page.raw
    text = page.get_text_range(errors="replace")
    if len(text) != count:  # each character must keep its index
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes).replace("\x02", _HYPHEN)
    lines = [(line, _quarter_turns(handle, line)) for line in _LINE.finditer(text) if line[0].strip()]
    weights: Counter[float] = Counter()
    for line, turns in lines:
        weights[turns] += len(line[0])
    usual = max(weights, key=weights.__getitem__, default=0)
    words, aside, is_bidi = [], [], bool(RIGHT_TO_LEFT.search(text))
    for line, turns in lines:
        boxes = list(_words(handle, line, int(turns), is_bidi)) if turns == usual and turns.is_integer() else []
        if boxes and not any(box.height > 2 * box.width and len(box.text) > 3 for box in boxes):
            words += boxes
        else:  # a watermark, a note up the margin, or vertical writing
            aside.append(line[0].strip())
    whole = "\n".join([page_text(words, is_bidi), *aside]).strip()
    whole = re.sub(rf"{_HYPHEN}\n(\S+) ?\n?", _mended, whole).replace(_HYPHEN, "-").translate(_LIGATURES)
    return whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _mended(broken: re.Match[str]) -> str:
    """A hyphen before a capital or a digit belongs to the word, as in a name or a code."""
    return f"{'' if broken[1][0].islower() else '-'}{broken[1]}\n"


def _quarter_turns(handle: object, line: re.Match[str]) -> float:
    first = line.end() - len(line[0].lstrip())
    turns = float(raw.FPDFText_GetCharAngle(handle, first)) / (math.pi / 2)
    return float(round(turns) % 4) if abs(turns - round(turns)) < 0.3 else turns  # slanted letters lean a little


def _words(handle: object, line: re.Match[str], turns: int, is_bidi: bool) -> Iterator[Box]:
    """With ``is_bidi``, each word's letters are in visual order."""
    for word in _WORD.finditer(line.string, line.start(), line.end()):
        places = range(*word.span()) if is_bidi else (word.start(), word.end() - 1)
        boxes = list(map(partial(_box, handle, turns), places))
        lefts, rights, tops, bottoms = zip(*boxes, strict=True)
        text = word[0]
        if is_bidi:  # the letters of one glyph share its box, and a glyph that is only part of a letter has none
            known = (not raw.FPDFText_HasUnicodeMapError(handle, at) for at in places)
            glyphs = groupby(compress(zip(text, boxes, strict=True), known), key=lambda pair: pair[1])
            text = visual_word([("".join(it for it, _ in pairs), (box[0] + box[1]) / 2) for box, pairs in glyphs])
        yield Box(text or "\ufffd", min(lefts), max(rights), min(tops), max(bottoms))


def _box(handle: object, turns: int, index: int) -> tuple[float, float, float, float]:
    """A character's left, right, top and bottom, with the page turned so that the text is upright."""
    raw.FPDFText_GetLooseCharBox(handle, index, box := raw.FS_RECTF())
    left, right, top, bottom = box.left, box.right, -box.top, -box.bottom
    for _ in range(turns):
        left, right, top, bottom = top, bottom, -right, -left
    return left, right, top, bottom
