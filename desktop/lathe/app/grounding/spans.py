"""Constraints for the smallest models, which copy whatever is nearest: a call's text must come from the request."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Any

from lathe.core.words import matching_words, words

MOST_PIECES = 40
MOST_CHOICES = 60
LONGEST_GROWTH = 400
LEAST_START = 0.25
_SPACELESS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{_SPACELESS}]|[^\s{_SPACELESS}]+")
_EDGES = " \t.,;:!?\"'“”‘’«»()¿¡。，、：；！？「」"
_VALUE = re.compile(r"[\w.+-]+@[\w.-]+\w|(?<![A-Za-z])[A-Z]{0,3}-?\d+(?:[.,:/ -]\d+)*[A-Z]?(?![A-Za-z]{3})", re.ASCII)
_WORD = re.compile(r"[^\W\d_]\w*(?:['’-]\w+)*")
_QUOTED = re.compile(r"(?<![A-Za-z])['\"“‘«「] ?([^'\"”’»」\n]+?) ?['\"”’»」](?![A-Za-z])")
_BULLET = re.compile(r"^[-*+] (\[.\] )?")
_LABELLED = re.compile(r"(?P<label>[^:：=]+)[:：=] *(?P<quote>[\"']?)(?P<value>[^\W\d][\w ]*)(?P=quote),?")
_FIELD_END = re.compile(r'("[^"]*")|,')
_SEPARATORS = ("\t", ";", "|", ",", ": ", "：", " = ", " - ", " – ")
_OPEN_BOX, _TICKED_BOX = "[ ]", "[x]"


def spans(text: str, longest: int = 12) -> list[str]:
    """Each run of words in a text, or of letters where a script has no spaces, less the punctuation around it."""
    pieces = list(_PIECE.finditer(text))[:MOST_PIECES]
    runs = (text[first.start() : last.end()] for at, first in enumerate(pieces) for last in pieces[at : at + longest])
    return [it for it in dict.fromkeys(run.strip(_EDGES) for run in runs) if it]


def spellings(name: str, request: str) -> list[str]:
    """A file name in a request, and the longer ones that it may be the end of, since a name can hold spaces."""
    before = re.split(r"[,:;.!?\"“”«»「」] ?", request.partition(name)[0])[-1]
    starts = [it.start() for it in _PIECE.finditer(before)]
    return [name, *(before[start:] + name for start in reversed(starts[-3:]))]


def quotations(request: str, name: str) -> list[str]:
    """What a request has in quotation marks, other than the name of the file."""
    return [it for it in _QUOTED.findall(request) if not {*words(it)} <= matching_words(request, name)]


def additions(request: str, name: str, others: Iterable[str] = ()) -> list[str]:
    """What a request may want added to the file ``name``: its own words or those of ``others``, but not that name."""
    if quoted := quotations(request, name):
        return quoted
    naming = matching_words(request, name)
    found = [it for text in (request, *others) for it in spans(text)]
    return [it for it in dict.fromkeys(found) if not {*words(it)} <= naming and it != request.strip(_EDGES)]


def after_colon(request: str, name: str) -> str:
    """What follows a colon, in a request that has named the file before it."""
    lead, *rest = re.split(r": |：", request, maxsplit=1)
    return rest[0].strip(_EDGES) if rest and matching_words(lead, PurePosixPath(name).stem) else ""


def leads_to_the_name(start: str, request: str, name: str) -> bool:
    """Whether a word is part of what the request calls the file: in its name, or just before it."""
    stem, word, asked = PurePosixPath(name).stem.casefold(), start.casefold(), request.casefold()
    return (word in spans(stem, 1) and asked.count(word) == 1) or asked.partition(word)[2].lstrip().startswith(stem)


def new_record(lines: list[str], sources: list[str], name: str) -> dict[str, Any] | None:
    """The JSON Schema of another line with the fields that the last ones have, each filled from ``sources``."""
    if not (separator := _separator(lines)):
        return None
    found = [it for it in additions(sources[0], name, sources[1:]) if separator.strip() not in it or separator == "\t"]
    values = list(dict.fromkeys(value for source in sources for value in _VALUE.findall(source)))
    fields = []
    for column, old in enumerate(_BULLET.sub("", lines[-1]).split(separator)):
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


def updated_records(lines: list[str], request: str, name: str) -> dict[str, list[str]]:
    """The records whose key the request names, each with a field changed to a new value, or to one that others have.

    The key is the first field, if that is text and no two records share it.
    """
    if not (separator := _separator(lines)):
        return {}
    header = name.lower().endswith((".csv", ".tsv"))
    rows = {line: line.split(separator) for line in lines[header:] if separator in line}
    keys = [tuple(words(cells[0])) for cells in rows.values()]
    if len({*keys}) < len(keys) or any(word.isdigit() for key in keys for word in key):
        return {}
    asked, found = {*words(request)}, {}
    for (line, cells), key in zip(rows.items(), keys, strict=True):
        if key and {*key} <= asked:
            others = dict.fromkeys((at, it) for row in rows.values() for at, it in enumerate(row[: len(cells)]) if at)
            named = [(at, it) for at, it in others if it != cells[at] and words(it) and {*words(it)} <= asked]
            swapped = [separator.join([*cells[:at], it, *cells[at + 1 :]]) for at, it in named]
            found[line] = new_values(line, request, name) or swapped
    return found


def _separator(lines: list[str]) -> str | None:
    """What parts the fields of the last lines, if they are records."""
    last = [_BULLET.sub("", line) for line in lines[-2:]]
    found = [it for it in _SEPARATORS if len(lines) > 2 and last[0].count(it) == last[-1].count(it) > 0]
    return max(found, key=last[-1].count) if found else None


def likeliest(texts: list[str], starts: Mapping[str, float]) -> list[str]:
    """The texts whose first word is about as likely as any other's to start what is to be written."""
    odds = {it: starts.get(next(iter(spans(it, 1)), ""), 0) for it in texts}
    return [it for it in texts if odds[it] >= 0.5 * max(odds.values())]


def rewrites(line: str, request: str, name: str, starts: Mapping[str, float] | None = None) -> list[str]:
    """The line with one value or name replaced by a new one of the same sort from the request, or its box ticked."""
    if found := new_values(line, request, name):
        return found
    if _OPEN_BOX in line:
        return [line.replace(_OPEN_BOX, _TICKED_BOX, 1)]
    known = matching_words(request, f"{line} {name}")
    news = [it for it in _names(request) if not {words(it)[0]} <= known]
    likely = [it for it, odds in (starts or {}).items() if odds > 0.5 and it.istitle() and words(it)[0] not in known]
    news = list(dict.fromkeys([*news, *likely])) if news else []  # a name may open a sentence, beside a weekday
    label = min((line.find(it) for it in _SEPARATORS if it in _BULLET.sub("", line)), default=-1)
    if label >= 0:  # what comes first says what the line is about, and stays
        olds = [it for it in _WORD.finditer(line) if it.start() > label and it[0][0].isupper()]
        olds = [it for it in olds if matching_words(it[0], request)][-1:] * (
            len(olds) > 1 and _is_named(line[:label], request)
        ) or olds
    else:  # a name that the request repeats says which line is meant, unless it is the only one
        olds = [it for it in _WORD.finditer(line) if it[0] in _names(line)]
        olds = [it for it in olds if not matching_words(it[0], request)] or olds * (len(olds) == 1)
    return _replaced(line, [(old, new) for new in news for old in olds]) or _relabelled(
        line, request, name, starts or {}
    )


def _relabelled(line: str, request: str, name: str, starts: Mapping[str, float]) -> list[str]:
    """A line of a label that the request names and a short value, with as many other words of the request instead."""
    if not (pair := _LABELLED.fullmatch(line)) or not matching_words(pair["label"], request):
        return []
    size, known = len(_PIECE.findall(pair["value"])), matching_words(request, f"{line} {name}")
    news = [it for it in spans(request, size) if len(_PIECE.findall(it)) == size and not known & {*words(it)}]
    news = [it for it in news if len(it) > 1 or len(it.encode()) > 2 or len(pair["value"]) == 1]  # not a lone letter
    news = [it for it in likeliest(news, starts) if size < 4 and starts.get(spans(it, 1)[0], 0) > LEAST_START]
    return [line[: pair.start("value")] + it + line[pair.end("value") :] for it in news]


def rewording(line: str, request: str) -> dict[str, Any]:
    """The JSON Schema of one line that is no longer than the old one and the request together, so cannot run on."""
    return {"type": "string", "pattern": f"^[^\\n]{{1,{len(line) + min(len(request), LONGEST_GROWTH)}}}$"}


def new_values(line: str, request: str, name: str, *, quoted: bool = False) -> list[str]:
    """The line with a number, code or address replaced. With ``quoted``, only one that the request gives as the old."""
    news, cells = [it for it in _VALUE.findall(request) if it not in name], line
    if name.lower().endswith(".csv") and not {";", "\t"} & {*line}:  # a comma there ends a value
        news, cells = [it for it in news if "," not in it], _FIELD_END.sub(lambda it: it[1] or "\t", line)
    olds, pairs = list(_VALUE.finditer(cells)), []
    named = [old for old in olds if old[0] in _VALUE.findall(request)]
    for new in (it for it in news if it not in {old[0] for old in olds}):
        pool = named if quoted or named else olds
        pairs += [(old, new) for old in [old for old in pool if _shape(old[0]) == _shape(new)] or pool]
    return _replaced(line, pairs)


def _replaced(line: str, pairs: list[tuple[re.Match[str], str]]) -> list[str]:
    return list(dict.fromkeys(line[: old.start()] + new + line[old.end() :] for old, new in pairs))[:MOST_CHOICES]


def _is_named(text: str, request: str) -> bool:
    return bool(matching_words(text, request))


def respellings(line: str, request: str, text: str) -> list[str]:
    """The line with a word that the request quotes, and the file has only here, changed to a like word of both."""
    asked, written = {*_WORD.findall(request)}, _WORD.findall(text)
    odd = [word for word in _WORD.findall(line) if word in asked and written.count(word) == 1]
    alike = {word: get_close_matches(word, asked & {*written} - {word}, 1, 0.75) for word in odd}
    return [line.replace(word, others[0]) for word, others in alike.items() if others and _is_typo(word, others[0])]


def _is_typo(word: str, other: str) -> bool:
    return abs(len(word) - len(other)) < 2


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
