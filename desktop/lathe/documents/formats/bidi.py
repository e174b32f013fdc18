"""Bidirectional text: from the visual order of glyphs on a page to the logical order in which they are read.

PDFium reverses a whole stretch of text if much of it is right-to-left, with the English words in it, and the letters
of a ligature. So on such a page the order is taken from where the glyphs are.
"""

import re
import unicodedata
from functools import cache

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

Glyph = tuple[str, float]
"""Its letters as PDFium gives them, and how far right its middle is."""

_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "d", "AN": "d", "ES": ",", "CS": ",", "ET": "%", "NSM": "m"}
_LEFT_TO_RIGHT_RUN = re.compile(r"(?:%?d(?:,?d)*%?)?L(?:[^R]*[Ld])?(?:m+(?!m*R))?|%?d(?:,?d)*%?")
_RIGHT_TO_LEFT_RUN = re.compile(r"m*R(?:[^L]*R)?")


def visual_word(glyphs: list[Glyph]) -> str:
    """From left to right. Each right-to-left glyph's own letters and marks are too, so that reversing restores them."""
    bases = sorted((it for it in glyphs if not _is_mark(it[0])), key=lambda it: it[1]) or glyphs[:1]
    texts = [it[::-1] if RIGHT_TO_LEFT.search(it) and it not in _ligatures() else it for it, _ in bases]
    for mark, middle in (it for it in glyphs if it not in bases):
        texts[min(range(len(bases)), key=lambda at: abs(bases[at][1] - middle))] += mark
    return "".join(text[::-1] if RIGHT_TO_LEFT.search(text) else text for text in texts)


def logical_order(visual: str) -> str:
    """Of one line, whose direction is that of most of its letters."""
    classes = _classes(visual)
    if classes.count("R") >= max(classes.count("L"), 1):
        return _right_to_left(visual)
    for run in _RIGHT_TO_LEFT_RUN.finditer(classes):
        visual = visual[: run.start()] + _right_to_left(visual[run.start() : run.end()]) + visual[run.end() :]
    return visual


def _right_to_left(visual: str) -> str:
    """Reversed, but for numbers and runs of left-to-right words."""
    letters = list(visual)
    for run in _LEFT_TO_RIGHT_RUN.finditer(_classes(visual)):
        letters[run.start() : run.end()] = letters[run.start() : run.end()][::-1]
    return "".join(reversed(letters))


def _classes(text: str) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(letter), " ") for letter in text)


def _is_mark(text: str) -> bool:
    return all(unicodedata.category(letter) == "Mn" for letter in text)


@cache
def _ligatures() -> frozenset[str]:
    """The letters of those that Unicode has a code for, which PDFium spells out in the right order."""
    return frozenset(unicodedata.normalize("NFKD", chr(code)) for code in range(0xFB1D, 0xFEFD)) | frozenset(
        unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB1D, 0xFEFD)
    )
