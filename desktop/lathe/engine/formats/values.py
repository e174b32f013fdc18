"""Reads a value in any family's notation: JSON, Python's literals, or Gemma's delimited strings."""

import math
import re
from typing import Any

from lathe.engine.formats.scanner import Malformed, Scanner, Wait

MAX_DEPTH = 64
RAW_QUOTE = '<|"|>'

_WORDS = {"true": True, "false": False, "null": None, "True": True, "False": False, "None": None}
_WORD = re.compile(r"[\w.+-]*")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,999})(?P<fraction>(\.\d+)?([eE][+-]?\d+)?)", re.ASCII)
_BARE_KEY = re.compile(r"[^:{}\[\],\n]*")
_INSIDE = {quote: re.compile(rf"[^{quote}\\]*") for quote in "\"'"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|[\"'\\/bfnrt])")
_CONTROLS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


def read_value(scanner: Scanner, depth: int = 0) -> Wait[Any]:
    if depth > MAX_DEPTH:
        raise Malformed(f"values nest more than {MAX_DEPTH} deep")
    yield from scanner.space()
    match (yield from scanner.take("{", "[", '"', "'", RAW_QUOTE)):
        case "{":
            return (yield from _members(scanner, depth + 1))
        case "[":
            return (yield from _items(scanner, depth + 1))
        case "":
            return (yield from _word(scanner))
        case quote:
            return (yield from _string(scanner, quote))


def read_object(scanner: Scanner) -> Wait[dict[str, Any]]:
    yield from scanner.expect("{")
    return (yield from _members(scanner, 1))


def read_key(scanner: Scanner) -> Wait[str]:
    """A key, quoted or bare, and its colon."""
    yield from scanner.space()
    if quote := (yield from scanner.take('"', "'", RAW_QUOTE)):
        key = yield from _string(scanner, quote)
    else:
        key = (yield from scanner.span(_BARE_KEY)).rstrip()
    yield from scanner.expect(":")
    return key


def goes_on(scanner: Scanner, closer: str, *, first: bool) -> Wait[bool]:
    """Moves past a comma or the closing bracket, and says whether another item follows."""
    if not first and (yield from scanner.expect(",", closer)) == closer:
        return False
    yield from scanner.space()
    return not (yield from scanner.take(closer))


def parse_value(text: str) -> Any:
    """The value that the whole of ``text`` spells."""
    scanner = Scanner()
    scanner.text, scanner.ended = text.strip(), True
    try:
        next(read_value(scanner))
    except StopIteration as done:
        if scanner.exhausted:
            return done.value
    raise Malformed("expected one value")


def _members(scanner: Scanner, depth: int) -> Wait[dict[str, Any]]:
    members: dict[str, Any] = {}
    while (yield from goes_on(scanner, "}", first=not members)):
        key = yield from read_key(scanner)
        members[key] = yield from read_value(scanner, depth)
    return members


def _items(scanner: Scanner, depth: int) -> Wait[list[Any]]:
    items: list[Any] = []
    while (yield from goes_on(scanner, "]", first=not items)):
        items.append((yield from read_value(scanner, depth)))
    return items


def _word(scanner: Scanner) -> Wait[Any]:
    word = yield from scanner.span(_WORD)
    if word in _WORDS:
        return _WORDS[word]
    if not (number := _NUMBER.fullmatch(word)):
        if scanner.exhausted:
            yield from scanner.more()
        raise Malformed("expected a value; text needs quotes")
    if not number["fraction"]:
        return int(word)
    if math.isinf(float(word)):
        raise Malformed("a number is too large")
    return float(word)


def _string(scanner: Scanner, quote: str) -> Wait[str]:
    if quote == RAW_QUOTE:
        return (yield from scanner.until(quote))
    start = scanner.at
    while True:
        yield from scanner.span(_INSIDE[quote])
        if (yield from scanner.next()) == quote:
            break
        yield from scanner.next()
    text = _ESCAPE.sub(_unescape, scanner.text[start : scanner.at - 1])
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # joins JSON's surrogate pairs
    except UnicodeDecodeError:
        raise Malformed("a \\u escape is half a character") from None


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)
