"""Cases from the Berkeley Function Calling Leaderboard (BFCL), and a checker for them.

The data is the work of the Gorilla team at UC Berkeley (Patil, Mao and others; Apache 2.0), and comes from
their ``bfcl-eval`` package. The checker is a simpler form of theirs, so its figures are not the leaderboard's.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, zip_longest
from pathlib import Path
from typing import Any, Literal

from jsonschema import Draft202012Validator

from lathe.core.messages import Call, Message
from lathe.core.tools import Definition
from tests.support.cache import unpacked_package

RELEASE = "2026.3.23"
CATEGORIES = ("simple_python", "multiple", "parallel", "parallel_multiple", "irrelevance")

_SEED = 0
_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


@dataclass(frozen=True)
class Case:
    id: str
    category: str
    messages: tuple[Message, ...]
    tools: tuple[Definition, ...]
    expected: tuple[tuple[str, dict[str, list[Any]]], ...]
    """Each call's name, and the values that each argument may have. An empty string says that it may be left out."""


def load(category: str) -> list[Case]:
    data = unpacked_package("bfcl-eval", RELEASE) / "bfcl_eval" / "data"
    name = f"BFCL_v4_{category}.json"
    answers = [] if category == "irrelevance" else _rows(data / "possible_answer" / name)
    truths = {row["id"]: row["ground_truth"] for row in answers}
    return [
        Case(
            row["id"],
            category,
            tuple(Message.of(message["role"], message["content"]) for message in row["question"][0]),
            tuple(Definition(_name(f["name"]), f["description"], _schema(f["parameters"])) for f in row["function"]),
            tuple((_name(name), values) for call in truths.get(row["id"], ()) for name, values in call.items()),
        )
        for row in _rows(data / name)
    ]


def sample(half: Literal["develop", "report"], each: int) -> list[Case]:
    """``each`` cases of every category from one half of a seeded shuffle. A larger sample starts with a smaller one."""
    chosen = []
    for category in CATEGORIES:
        cases = load(category)
        random.Random(_SEED).shuffle(cases)
        chosen.append(cases[half == "report" :: 2][:each])
    return [case for row in zip_longest(*chosen) for case in row if case]


def miss(case: Case, calls: Sequence[Call]) -> str | None:
    """The kind of mistake that the calls make, or ``None`` if they are right. Their order does not matter."""
    if not case.expected:
        return "called when no tool fits" if calls else None
    if not calls:
        return "no call"
    if len(calls) != len(case.expected):
        return "too few calls" if len(calls) < len(case.expected) else "too many calls"
    if sorted(call.name for call in calls) != sorted(name for name, _ in case.expected):
        return "wrong tool"
    fits = [[c.name == name and _members_fit(c.arguments, values) for name, values in case.expected] for c in calls]
    matched = any(
        all(row[at] for row, at in zip(fits, order, strict=True)) for order in permutations(range(len(calls)))
    )
    return None if matched else "wrong arguments"


def is_valid(case: Case, call: Call) -> bool:
    """Whether the call names an offered tool and fits its schema."""
    return any(
        tool.name == call.name and Draft202012Validator(tool.parameters).is_valid(call.arguments) for tool in case.tools
    )


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _name(name: str) -> str:
    """OpenAI's API allows no dots in a name, so BFCL itself replaces them."""
    return name.replace(".", "_")


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    """BFCL writes Python's names for types."""
    schema = dict(schema)
    if "type" in schema:
        schema["type"] = _TYPES.get(schema["type"], schema["type"])
    if "properties" in schema:
        schema["properties"] = {name: _schema(member) for name, member in schema["properties"].items()}
    if "items" in schema:
        schema["items"] = _schema(schema["items"])
    return schema


def _members_fit(given: dict[str, Any], allowed: dict[str, Any]) -> bool:
    options = {name: values if isinstance(values, list) else [values] for name, values in allowed.items()}
    return all(name in given or "" in values for name, values in options.items()) and all(
        any(_same(value, option) for option in options.get(name, ())) for name, value in given.items()
    )


def _same(value: Any, option: Any) -> bool:
    if isinstance(value, str) and isinstance(option, str):
        return _plain(value) == _plain(option)
    if isinstance(value, list) and isinstance(option, list):
        return len(value) == len(option) and all(map(_same, value, option))
    if isinstance(value, dict) and isinstance(option, dict):
        return _members_fit(value, option)
    return value == option and isinstance(value, bool) == isinstance(option, bool)


def _plain(text: str) -> str:
    """BFCL ignores case, spaces and light punctuation."""
    return re.sub(r"[ ,./_*^-]", "", text).lower().replace("'", '"')
