"""JSON Schema validation for schemas that others wrote: ECMA-262 patterns, tuple ``items``, and a time limit.

Python's ``re`` cannot be interrupted, so one pattern that backtracks (ReDoS) would hang the process. Patterns run in
``regex`` instead, which has a timeout.
"""

import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

import regex  # type: ignore[import-untyped]
from jsonschema import Draft7Validator, Draft202012Validator, FormatChecker, SchemaError, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend, validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from lathe.core.errors import LatheError

PATTERN_SECONDS = 0.5
VALIDATION_SECONDS = 2.0
"""Of this thread's processor time, so that a busy machine refuses nothing that an idle one accepts."""
LARGEST_PATTERN = 50_000
"""In atoms, with counted repeats written out, as the compiler holds them."""

_Errors = Iterator[ValidationError]
_deadline: ContextVar[float] = ContextVar("deadline")
_TOKEN = regex.compile(r"\\u\{\w+\}|\\k<\w+>|\\[pP]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|.", regex.DOTALL)


class UncheckableSchema(LatheError):
    """A value cannot be checked against a schema: it takes too long, or a ``$ref`` leads nowhere."""


def schema_fault(schema: dict[str, Any]) -> str | None:
    """Why this is not a JSON Schema, or None. Draft 7's keywords are accepted under any ``$schema``."""
    faults = []
    for draft in (_draft_of(schema), Draft7Validator):
        try:
            draft.check_schema(schema, format_checker=FormatChecker(formats=()))  # or ``re`` would judge patterns
        except SchemaError as error:
            faults.append(error.message)
        except RecursionError:
            return "it is nested too deeply"
        else:
            return None
    return faults[0]


class SchemaValidator:
    """Checks values against one schema, or parts of it. All of its checks share one time limit."""

    def __init__(self, schema: dict[str, Any]) -> None:
        # An empty registry, so that a $ref is never fetched.
        self._validator = _bounded(_draft_of(schema))(schema, registry=Registry())
        self._deadline = time.thread_time() + VALIDATION_SECONDS

    def error(self, value: Any, part: Any = None) -> ValidationError | None:
        """The most telling way in which the value does not fit. Raises ``UncheckableSchema``."""
        _deadline.set(self._deadline)
        validator = self._validator if part is None else self._validator.evolve(schema=part)
        try:
            error: ValidationError | None = best_match(validator.iter_errors(value))
        except RecursionError:
            raise UncheckableSchema("the schema refers to itself without end") from None
        except Unresolvable as missing:
            raise UncheckableSchema(f"the schema refers to {missing.ref!r}, which it does not hold") from None
        return error


def _draft_of(schema: dict[str, Any]) -> Any:
    named = isinstance(schema.get("$schema"), str)
    return validator_for(schema, default=Draft202012Validator) if named else Draft202012Validator


@cache
def _bounded(draft: Any) -> Any:
    """The draft's validator class, with no use of ``re``, and a look at the clock before each keyword."""
    stock = draft.VALIDATORS

    def items(validator: Any, wanted: Any, value: Any, schema: Any) -> Any:
        return (Draft7Validator.VALIDATORS if isinstance(wanted, list) else stock)["items"](
            validator, wanted, value, schema
        )

    def additional(validator: Any, wanted: Any, value: Any, schema: Any) -> Any:
        if isinstance(value, dict) and (patterns := schema.get("patternProperties")):
            matched = [key for key in value if any(_search(pattern, key) is not False for pattern in patterns)]
            schema = {"properties": dict.fromkeys([*schema.get("properties", ()), *matched])}
        return stock["additionalProperties"](validator, wanted, value, schema)

    keywords = stock | {
        "items": items,
        "additionalItems": Draft7Validator.VALIDATORS["additionalItems"],
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": additional,
        "uniqueItems": _unique_items,
        # The library's own runs ``re`` on every pattern that it can reach, so this one is left to the tool.
        "unevaluatedProperties": lambda *_: None,
    }
    bounded = extend(draft, {name: _timed(check) for name, check in keywords.items()})  # type: ignore[no-untyped-call]
    stock_evolve = bounded.evolve

    def evolve(validator: Any, *, schema: Any, **changes: Any) -> Any:
        if isinstance(schema, dict) and "$schema" in schema:  # which would switch back to the library's class
            schema = {key: value for key, value in schema.items() if key != "$schema"}
        return stock_evolve(validator, schema=schema, **changes)

    bounded.evolve = evolve
    return bounded


def _timed(check: Callable[..., Any]) -> Callable[..., Any]:
    def timed(*arguments: Any) -> Any:
        _check_clock()
        return check(*arguments)

    return timed


def _check_clock() -> None:
    if time.thread_time() > _deadline.get():
        raise UncheckableSchema(f"checking them takes over {VALIDATION_SECONDS:g} seconds")


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> _Errors:
    if isinstance(value, str) and _search(pattern, value) is False:
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: dict[str, Any], value: Any, schema: Any) -> _Errors:
    for key in value if isinstance(value, dict) else ():
        for pattern, wanted in patterns.items():
            if _search(pattern, key):
                yield from validator.descend(value[key], wanted, path=key, schema_path=pattern)


def _unique_items(validator: Any, wanted: bool, value: Any, schema: Any) -> _Errors:
    """By hashing, where the library compares every pair."""
    if wanted and isinstance(value, list) and len(set(map(_hashable, value))) < len(value):
        yield ValidationError(f"{value!r} has non-unique elements")


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    if isinstance(value, list):
        return ("array", *map(_hashable, value))
    return ("boolean", value) if isinstance(value, bool) else value


def _search(pattern: str, text: str) -> bool | None:
    """None for a pattern that cannot be compiled, which is left to the tool to enforce."""
    _check_clock()
    if (compiled := _compiled(pattern)) is None:
        return None
    try:
        return compiled.search(text, timeout=PATTERN_SECONDS, concurrent=False) is not None
    except (TimeoutError, MemoryError):
        raise UncheckableSchema(f"matching {text[:40]!r} to the pattern {pattern[:100]!r} takes too long") from None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    tokens = _TOKEN.findall(pattern) if len(pattern) <= LARGEST_PATTERN // 10 else None
    if tokens is None or _unrolled_size(tokens) > LARGEST_PATTERN:
        return None
    try:
        return regex.compile("".join(map(_from_ecma, tokens)), cache_pattern=False)
    except (regex.error, RecursionError, ValueError):
        return None


def _from_ecma(token: str) -> str:
    """ECMA-262's own spellings. Classes such as ``\\w`` stay Unicode, as servers in Python mean them."""
    if token.startswith("\\k<"):
        return f"(?P={token[3:-1]})"
    spelled: str = regex.sub(r"\\u\{([0-9a-fA-F]{1,6})\}", lambda code: f"\\U{code[1]:0>8}", token)
    return {"[^]": r"[\s\S]", "[]": "(?!)"}.get(token, spelled)


def _unrolled_size(tokens: list[str]) -> int:
    groups, last = [0], 0
    for token in tokens:
        if token == "(":
            groups.append(0)
            continue
        if token == ")" and len(groups) > 1:
            last = added = groups.pop()
        elif least := regex.match(r"\+|\{(\d+)", token):
            added = last * int((least[1] or "1")[:10])
            last += added
        else:
            last = added = 1
        groups[-1] += added
    return sum(groups)
