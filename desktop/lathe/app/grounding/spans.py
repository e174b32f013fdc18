"""Spans of a request or a line, in any script: runs of words, quotations, values and fields."""

import re
from collections.abc import Iterable
from typing import Any

from lathe.core.words import matching_words, words

MOST_PIECES = 40
LONGEST_GROWTH = 400
_SPACELESS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
PIECE = re.compile(rf"[{_SPACELESS}]|[^\s{_SPACELESS}]+")
EDGES = " \t.,;:!?\"'“”‘’«»()¿¡。，、：；！？「」"
VALUE = re.compile(r"[\w.+-]+@[\w.-]+\w|(?<![A-Za-z])[A-Z]{0,3}-?\d+(?:[.,:/ -]\d+)*[A-Z]?(?![A-Za-z]{3})", re.ASCII)
QUOTED = re.compile(r"(?<![A-Za-z])(?:['‘]|[\"“„«»「] ?)([^\"“”«»」\n]+?) ?['\"“”’«»」](?![A-Za-z])")
BULLET = re.compile(r"^[-*+] (\[.\] )?")
_SEPARATORS = ("\t", ";", "|", ",", ": ", "：", " = ", " - ", " – ")
OPEN_BOX, TICKED_BOX = "[ ]", "[x]"


def is_spaceless(text: str) -> bool:
    """Whether it starts in a script that puts no spaces between words."""
    return bool(re.match(f"[{_SPACELESS}]", text))


def spans(text: str, longest: int = 12) -> list[str]:
    """Each run of words in a text, or of letters where a script has no spaces, less the punctuation around it."""
    pieces = list(PIECE.finditer(text))[:MOST_PIECES]
    runs = (text[first.start() : last.end()] for at, first in enumerate(pieces) for last in pieces[at : at + longest])
    return [it for it in dict.fromkeys(run.strip(EDGES) for run in runs) if it]


def spellings(name: str, request: str) -> list[str]:
    """A file name in a request, and the longer ones that it may be the end of, since a name can hold spaces."""
    before = re.split(r"[,:;.!?\"“”«»「」] ?", request.partition(name)[0])[-1]
    starts = [it.start() for it in PIECE.finditer(before)]
    return [name, *(before[start:] + name for start in reversed(starts[-3:]))]


def quotations(request: str, name: str) -> list[str]:
    """What a request has in quotation marks, other than the name of the file."""
    return [it for it in QUOTED.findall(request) if not {*words(it)} <= matching_words(request, name)]


def values(text: str) -> list[str]:
    """Its numbers, codes and addresses."""
    return VALUE.findall(text)


def rewording(line: str, request: str) -> dict[str, Any]:
    """The JSON Schema of one line that is no longer than the old one and the request together, so cannot run on."""
    return {"type": "string", "pattern": f"^[^\\n]{{1,{len(line) + min(len(request), LONGEST_GROWTH)}}}$"}


def one_of(texts: Iterable[str]) -> str:
    """A regular expression for any of the texts."""
    return "(" + "|".join(re.sub(r"[][\\^$.|?*+(){}]", r"\\\g<0>", text) for text in texts) + ")"


def field_separator(lines: list[str], *, header: bool) -> str | None:
    """What parts the fields of the last lines, if they are records. A table's header shows it."""
    last = lines[:1] if header else [BULLET.sub("", line) for line in lines[-2:] if len(lines) > 2]
    found = [it for it in _SEPARATORS if last and last[0].count(it) == last[-1].count(it) > 0]
    return max(found, key=last[-1].count) if found else None


def split_fields(line: str, separator: str) -> list[str]:
    """Each as it is written. A separator inside quotation marks parts nothing."""
    return re.split(rf'{re.escape(separator)}(?=(?:[^"]*"[^"]*")*[^"]*$)', line)


def shape(text: str) -> str:
    """Its word shape, such as ``Aa 0`` for ``Room 12``."""
    classes = ("0" if it.isdigit() else "A" if it.isupper() else "a" if it.isalpha() else it for it in text)
    return "@" if "@" in text else re.sub(r"(.)\1+", r"\1", "".join(classes))


def cased_like(model: str, text: str) -> str:
    """With a capital letter if the model starts with one. A capital is never taken away, since it may be a name's."""
    return text[:1].upper() + text[1:] if model[:1].isupper() and text.split()[0].islower() else text
