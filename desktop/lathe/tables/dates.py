"""Parsing dates as people write them: any order of day and month, and the names of months in any language."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from lathe.tables.numbers import ascii_digits

_CLOCK = r"(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([AaPp])\.?[Mm]\.?)?"
_WITH_TIME = re.compile(rf"(.*?\S)(?:T|,?\s+){_CLOCK}\s*(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)[.日일]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)\.?")
_WORDS = re.compile(r"[^\d\s,./-]{2,}")


def parse_date(text: str) -> dict[str, date]:
    """The date under each order that it could be in: ``day`` first and ``month`` first. Empty if it is not one."""
    if not 6 <= len(text) <= 50:
        return {}
    text = ascii_digits(text)
    timed = _WITH_TIME.fullmatch(text)
    readings: dict[str, date] = {}
    for order, (year, month, day) in _orders(timed[1] if timed else text).items():
        with suppress(ValueError):
            found = date(year if year > 99 else year + (2000 if year < 69 else 1900), month, day)
            readings[order] = datetime.combine(found, time()) + _clock(*timed.groups()[1:]) if timed else found
    return readings


def _orders(text: str) -> dict[str, tuple[int, int, int]]:
    if found := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(("day", "month"), (int(found[1]), int(found[2]), int(found[3])))
    if found := _YEAR_LAST.fullmatch(text):
        if found[2] == "." and len(found[4]) == 2 and len(text) < 8:
            return {}  # a version, such as 1.2.10
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        return {"day": (year, second, first), "month": (year, first, second)}
    numbers, words = re.findall(r"\d+", text), _WORDS.findall(text)
    if len(numbers) == 2 and 1 <= len(words) <= 4 and (len(numbers[0]) == 4 or len(numbers[1]) == 4 or "-" in text):
        year_text, day_text = numbers if len(numbers[0]) == 4 else numbers[::-1]
        if len(year_text) in (2, 4) and len(day_text) <= 2 and re.match(r"(19|20)?\d\d$", year_text):
            month = next(filter(None, map(month_number, reversed(words))), 0)
            return dict.fromkeys(("day", "month"), (int(year_text), month, int(day_text)))
    return {}


def _clock(hour: str, minute: str, second: str | None, half: str | None) -> timedelta:
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    return timedelta(hours=hours, minutes=int(minute), seconds=float((second or "0").replace(",", ".")))


def month_number(word: str) -> int:
    """From 1 to 12, or 0 if the word is no month's name."""
    return _months().get(word.casefold(), 0)


@lru_cache(1)
def _months() -> dict[str, int]:
    """Where a word is two months in two languages, the more widely used language has it."""
    from importlib import import_module

    from dateparser.data import language_order  # type: ignore[import-untyped]

    keys = "january february march april may june july august september october november december".split()  # noqa: SIM905
    months: dict[str, int] = {}
    for language in language_order[:40]:
        names = import_module(f"dateparser.data.date_translation_data.{language}").info
        for number, key in enumerate(keys, 1):
            months |= {name: number for name in names[key] if name not in months and len(name) > 2}
    return months
