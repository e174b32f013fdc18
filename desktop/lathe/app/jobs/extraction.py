"""Structured extraction from one item: the schema that a model is held to, and the values that its answer means."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from string import capwords
from typing import Any

from lathe.app.jobs.schemas import OWN_WORDS, Schema, checked_answer, object_of
from lathe.tables.dates import parse_date
from lathe.tables.numbers import parse_number
from lathe.tables.results import json_value

MOST_CANDIDATES = 3000
"""A source with more is not listed, since compiling its grammar would take longer than reading it."""
LONGEST_SPAN = 12
_NUMBER = re.compile(r"(?:(?<![\w.,])-)?(?<![\d.,])\d+(?:[.,'’\u00a0\u202f]\d+)*")
_SPACED_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?!\d)")
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?")
_RUN = re.compile(r"\d+|[^\W\d_]+")
_CELL_BREAK = re.compile(r"\s{2,}|\t|[|：]|:\s|\s[-–—·•]\s")
_PIECE = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\s\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+")
_DECORATION = ' *#=~_-–—,;:!"“”<>[]'


@dataclass(frozen=True, slots=True)
class Extraction:
    """Any field may be null. A small model makes values up, so it chooses each among the source's own spans."""

    schema: Schema
    candidates: dict[str, dict[Any, Any]]
    """For each field that is held to the source, what the model may write, and the value that each stands for."""

    @classmethod
    def of(cls, schema: Schema, source: str | None) -> "Extraction":
        """With no ``source``, the model writes its values freely."""
        fields: dict[str, Schema] = {}
        candidates = {}
        for name, wanted in schema["properties"].items():
            found = None if source is None else _candidates(wanted, source)
            if found is None or len(found) > MOST_CANDIDATES:
                fields[name] = {"anyOf": [wanted, {"type": "null"}]}
            else:
                fields[name], candidates[name] = {"enum": [*found, None]}, found
        definitions = {key: schema[key] for key in ("$defs", "definitions") if key in schema}
        return cls(object_of(fields) | definitions, candidates)

    def values(self, answer: str) -> dict[str, Any]:
        given = checked_answer(answer, self.schema | {"required": [], "additionalProperties": True})
        return {
            name: self.candidates[name].get(given.get(name)) if name in self.candidates else given.get(name)
            for name in self.schema["properties"]
        }


def _candidates(field: Any, source: str) -> dict[Any, Any] | None:
    """``None`` for a field that is a judgement, or that has limits of its own."""
    if not isinstance(field, dict) or field.get("title") == OWN_WORDS:
        return None
    match {key: value for key, value in field.items() if key not in ("title", "description")}:
        case {"type": "string", "format": "date", **limits} if not limits:
            dates = dates_in(source)
            return dates | {day: day for day in dates.values()}
        case {"type": "number", **limits} if not limits:
            return _spellings(numbers_in(source), source)
        case {"type": "integer", **limits} if not limits:
            return _spellings({text: it for text, it in numbers_in(source).items() if isinstance(it, int)}, source)
        case {"type": "string", **limits} if not limits:
            spans = spans_in(source)  # a model tends to write a name that is in capitals as names are written
            bare = {value: text for text, value in numbers_in(source).items()}
            return {capwords(it): it for it in spans if it.isupper()} | {it: it for it in spans} | bare
    return None


def as_amounts(column: list[Any]) -> list[Any]:
    """As numbers if all are text with two decimals, in at most one currency. Any other column is left as it is."""
    written = {it: parse_number(it) for it in column if isinstance(it, str) and re.search(r"\d[.,]\d\d\D*$", it)}
    amounts = {text: number for text, number in written.items() if number and not number.ambiguous}
    if len({it.unit for it in amounts.values()} - {""}) > 1:
        return column
    if not all(it is None or (isinstance(it, str) and it in amounts) for it in column):
        return column
    return [it and float(amounts[it].value(".")) for it in column]


def dates_in(source: str) -> dict[str, str]:
    """Each date as written, with its ISO form. One that could be either of two days stays as it is written."""
    found: dict[str, str] = {}
    for line in source.splitlines():
        runs = list(_RUN.finditer(line))
        for size in range(3, 7):  # the shortest reading first, so that no word nearby is taken in
            for first, last in zip(runs, runs[size - 1 :], strict=False):
                text = line[first.start() : last.end()]
                if ":" not in text and not any(it in text for it in found) and (days := {*parse_date(text).values()}):
                    found[text] = days.pop().isoformat() if len(days) == 1 else text
    return found


def numbers_in(source: str) -> dict[str, int | float]:
    """Those that are no part of a date or time. The source's other numbers say whether 1.250 has a decimal point."""
    for date in dates_in(source):
        source = source.replace(date, "|")
    source = _CLOCK.sub("|", source)
    written = (*_NUMBER.findall(source), *_SPACED_NUMBER.findall(source))
    numbers = {text: number for text in written if (number := parse_number(text))}
    marks = Counter(mark for it in numbers.values() if len(it.readings) == 1 for mark in it.readings)
    return {
        text: json_value(it.value(marks.most_common(1)[0][0]) if marks else max(it.readings.values(), key=abs))
        for text, it in numbers.items()
    }


def _spellings(numbers: dict[str, int | float], source: str) -> dict[Any, int | float]:
    """Bare, quoted or after a currency sign: a model that is refused the form it has in mind takes null instead."""
    signs = sorted({"", *(letter for letter in {*source} if unicodedata.category(letter) == "Sc")})
    return {form: value for text, value in numbers.items() for form in (value, *(sign + text for sign in signs))}


def spans_in(source: str) -> list[str]:
    """Each run of words within a line, or of letters in a script with no spaces."""
    found: dict[str, None] = {}
    for cell in (cell for line in source.splitlines() for cell in _CELL_BREAK.split(line)):
        pieces = list(_PIECE.finditer(cell))
        runs = (
            cell[it.start() : last.end()] for at, it in enumerate(pieces) for last in pieces[at : at + LONGEST_SPAN]
        )
        for run in (cell, *runs):
            found |= dict.fromkeys((run.strip(_DECORATION), run.strip(_DECORATION + ".")))
        if len(found) > 2 * MOST_CANDIDATES:
            break
    return [text for text in found if _RUN.search(text)]
