"""Saying what is wrong with ``settings.toml``, and on which line."""

import tomllib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from lathe.core.rules import Rule
from lathe.system.settings import Limits, ModelSettings, Provider, Settings, ToolSettings, Web

Location = Sequence[int | str]
_SECTIONS = (Settings, Limits, ToolSettings, Web, ModelSettings, Provider)
_EXPECTED = {
    "tuple_type": 'should be a list, such as ["a", "b"]',
    "dataclass_type": "should be a table",
    "model_type": "should be a table",
    "dict_type": "should be a table",
    "missing": "is missing",
}


def explain_syntax(text: str, error: tomllib.TOMLDecodeError) -> str:
    message, _, place = str(error).rpartition(" (at ")
    line = place.removesuffix(")") if place.startswith("line") else f"line {len(text.splitlines())}"
    curly = " Use straight quotes, not curly ones." if any(quote in text for quote in "“”") else ""
    return f"{line}: {message}.{curly}"


def explain_values(text: str, error: ValidationError) -> str:
    """A misspelt key also leaves the right one missing, so it is reported first."""
    unknown = ("extra_forbidden", "unexpected_keyword_argument")
    problem = min(error.errors(), key=lambda problem: problem["type"] not in unknown)
    location = problem["loc"]
    name = " ".join(str(part + 1) if isinstance(part, int) else part for part in location).replace("rules ", "rule ", 1)
    if problem["type"] in unknown:
        known = [key for section in _SECTIONS for key in section.model_fields] + [field.name for field in fields(Rule)]
        close = get_close_matches(str(location[-1]), known, 1)
        hint = (
            "" if not close else " It is under the wrong heading." if location[-1] in known else f" Is it {close[0]}?"
        )
        message = f"there is no such key.{hint}"
    elif location == ("rules",):
        message = "each rule starts with the line [[rules]]."
    else:
        message = _EXPECTED.get(problem["type"], problem["msg"].removeprefix("Value error, ")) + "."
    return f"line {_line_of(text, location[:-1] if problem['type'] == 'missing' else location)}: {name}: {message}"


def _line_of(text: str, location: Location) -> int:
    """The parser keeps no positions, so find the shortest start of the file that holds the key."""
    lines = text.split("\n")

    def defined_by(line: int) -> bool:
        for end in range(line, len(lines) + 1):
            try:
                return _holds(tomllib.loads("\n".join(lines[:end]) + "\n"), location)
            except tomllib.TOMLDecodeError:
                continue  # cut in the middle of a value
        return True

    return bisect_left(range(len(lines)), True, key=defined_by)


def _holds(value: Any, location: Location) -> bool:
    try:
        for part in location:
            value = value[part]
    except (LookupError, TypeError):
        return False
    return True
