"""Constraints for the smallest models, which copy whatever is nearest: a call's text must come from the request."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from lathe.core.words import matching_words, words

MOST_PIECES = 40
MOST_CHOICES = 60
_SPACELESS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{_SPACELESS}]|[^\s{_SPACELESS}]+")
_EDGES = " \t.,;:!?\"'“”‘’«»()¿¡。，、：；！？「」"
_VALUE = re.compile(r"[\w.+-]+@[\w.-]+\w|(?<![A-Za-z])[A-Z]{0,3}-?\d+(?:[.,:/ -]\d+)*[A-Z]?(?![A-Za-z]{3})", re.ASCII)
_WORD = re.compile(r"[^\W\d_]\w*(?:['’-]\w+)*")
_BULLET = re.compile(r"^[-*+] (\[.\] )?")
_SEPARATORS = ("\t", ";", "|", ",", ": ", "：", " = ", " - ", " – ")
_OPEN_BOX, _TICKED_BOX = "[ ]", "[x]"


def spans(text: str, longest: int = 12) -> list[str]:
    """Each run of words in a text, or of letters where a script has no spaces, less the punctuation around it."""
    pieces = list(_PIECE.finditer(text))[:MOST_PIECES]
    runs = (text[first.start() : last.end()] for at, first in enumerate(pieces) for last in pieces[at : at + longest])
    return [it for it in dict.fromkeys(run.strip(_EDGES) for run in runs) if it]


def additions(request: str, name: str, others: Iterable[str] = ()) -> list[str]:
    """What a request may want added to the file ``name``: its own words or those of ``others``, but not that name."""
    naming = matching_words(request, name)
    found = [it for text in (request, *others) for it in spans(text)]
    return [it for it in dict.fromkeys(found) if not {*words(it)} <= naming and it != request.strip(_EDGES)]


def new_record(lines: list[str], sources: list[str], name: str) -> dict[str, Any] | None:
    """The JSON Schema of another line with the fields that the last ones have, each filled from ``sources``."""
    last = [_BULLET.sub("", line) for line in lines[-2:]]
    separators = [it for it in _SEPARATORS if len(lines) > 2 and last[0].count(it) == last[-1].count(it) > 0]
    if not separators:
        return None
    separator = max(separators, key=last[-1].count)
    found = [it for it in additions(sources[0], name, sources[1:]) if separator.strip() not in it or separator == "\t"]
    values = list(dict.fromkeys(value for source in sources for value in _VALUE.findall(source)))
    fields = []
    for column, old in enumerate(last[-1].split(separator)):
        if _VALUE.fullmatch(old.strip()):
            alike = [it for it in values if _shape(it) == _shape(old.strip())]
            fields.append(
                one_of(alike)
                if alike
                else re.sub(r"\d", "[0-9]", one_of([old]))
                if "-" in old
                else one_of(values or [""])
            )
        else:
            known = {cells[column] for line in lines[1:] if len(cells := line.split(separator)) > column}
            named = sorted(it for it in known if words(it) and {*words(it)} <= matching_words(it, sources[0]))
            longest = 1 + max(len(_PIECE.findall(it)) for it in known | {old})
            texts = [it for it in found if len(_PIECE.findall(it)) <= longest and _shapes(it) <= _shapes(old)]
            choices = [*named[:MOST_CHOICES], *texts, *(it[0].upper() + it[1:] for it in texts)]
            fields.append(one_of(dict.fromkeys(choices)) if old else "")
    return {"type": "string", "pattern": "^" + one_of([separator]).join(fields) + "$"}


def rewrites(line: str, request: str, name: str) -> list[str]:
    """The line with one value replaced by a new value of the same sort from the request, or with its box ticked."""
    found = []
    for new in (it for it in _VALUE.findall(request) if it not in line and it not in name):
        olds = list(_VALUE.finditer(line))
        named = [old for old in olds if old[0] in _VALUE.findall(request)]
        alike = [old for old in named or olds if _shape(old[0]) == _shape(new)]
        found += [line[: old.start()] + new + line[old.end() :] for old in alike or named or olds]
    if not found and _OPEN_BOX in line:
        return [line.replace(_OPEN_BOX, _TICKED_BOX, 1)]
    if not found:
        known = matching_words(request, f"{line} {name}")
        news = [it for it in _names(request) if not {*words(it)} <= known]
        olds = [it for it in _WORD.finditer(line) if it[0] in _names(line) and not matching_words(it[0], request)]
        found = [line[: old.start()] + new + line[old.end() :] for new in news for old in olds]
    return list(dict.fromkeys(found))[:MOST_CHOICES]


def respellings(line: str, request: str, text: str) -> list[str]:
    """The line with a word that the request quotes, and the file has only here, changed to a like word of both."""
    asked, written = {*_WORD.findall(request)}, _WORD.findall(text)
    odd = [word for word in _WORD.findall(line) if word in asked and written.count(word) == 1]
    alike = {word: get_close_matches(word, asked & {*written} - {word}, 1, 0.75) for word in odd}
    return [line.replace(word, others[0]) for word, others in alike.items() if others]


def splice(line: str, request: str) -> dict[str, Any]:
    """The JSON Schema of the line with any few words of it replaced by words of the request."""
    pieces = list(_PIECE.finditer(line))[:MOST_PIECES]
    heads, tails = [line[: it.start()] for it in pieces] + [f"{line} "], [line[it.end() :] for it in pieces]
    parts = (heads[len(heads) > 2 :], spans(request, 5), tails)
    return {"type": "string", "pattern": "^" + "".join(one_of(part) for part in parts) + "$"}


def one_of(texts: Iterable[str]) -> str:
    """A regular expression for any of the texts."""
    return "(" + "|".join(re.sub(r"[][\\^$.|?*+(){}]", r"\\\g<0>", text) for text in texts) + ")"


def _shape(value: str) -> str:
    return re.sub(r"[A-Z]+", "A", re.sub(r"\d+([.,]\d+)?", "0", value)) if "@" not in value else "@"


def _shapes(text: str) -> set[str]:
    return set(map(_shape, _VALUE.findall(text)))


def _names(text: str) -> list[str]:
    """Capitalised words that do not open a sentence."""
    opening = {it.end() for it in re.finditer(r"(?:^|[.!?]\s)\W*", text)}
    return [it[0] for it in _WORD.finditer(text) if it[0][0].isupper() and len(it[0]) > 1 and it.start() not in opening]
