"""What a call format has to say about itself."""

import json
from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar

from lathe.core.messages import Call
from lathe.core.tools import Definition
from lathe.engine.formats.grammar_rules import JSON, GrammarRules, Notation
from lathe.engine.formats.scanner import Malformed, Scanner, Wait
from lathe.engine.formats.schemas import Schema
from lathe.engine.formats.values import parse_value, read_key, read_object, read_value

Tools = Mapping[str, Schema]
"""The parameters of each tool that may be called, by name."""
Calls = Generator[Call | None, None, None]
"""Yields each call once it is whole, with the id that the model wrote if any, and ``None`` to wait for text."""

ARGUMENT_KEYS = ("arguments", "parameters")


class Format(ABC):
    """The base class of a tool-call format: how to detect it, parse it, write it and constrain it by a grammar."""

    name: ClassVar[str]
    openers: tuple[str, ...]
    """Any of these opens a call, unless it stands in code."""
    closer: str = ""
    thinking: tuple[str, str] = ("<think>", "</think>")
    silent: Mapping[str, str] = MappingProxyType({})
    """Markers that are never shown, each with the marker that ends the hidden text, if there is any."""
    result_opener: ClassVar[str] = ""
    """A model that writes this after a call is waiting for the result, or about to invent it."""
    inner_markers: ClassVar[tuple[str, ...]] = ()
    """Any other markers that a call holds."""
    refused: ClassVar[tuple[str, ...]] = ()
    """Text that commits the model to a call before an opener is whole."""
    refused_first: ClassVar[tuple[str, ...]] = ()
    """The same, at the start of a reply only."""
    after_thinking: ClassVar[str] = r"/\n{1,2}/?"
    """The grammar of what stands between the thinking and the answer."""
    answer_opener: ClassVar[str] = ""
    single: ClassVar[bool] = False
    """A step holds one call at most."""
    text_beside_calls: ClassVar[bool] = True
    """The template can render a message that has both."""
    notation: ClassVar[Notation] = JSON

    def __init__(self, template: str = "") -> None:
        self.template = template

    @staticmethod
    @abstractmethod
    def recognises(template: str) -> bool: ...

    @abstractmethod
    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        """Reads from the start of an opener to the end of its calls."""

    @abstractmethod
    def write(self, calls: Sequence[Call]) -> str:
        """Calls as the model would write them, for templates that do not render calls."""

    @abstractmethod
    def call_rule(self, name: str, rules: GrammarRules) -> str:
        """The grammar of the part of a call that depends on the tool."""

    @abstractmethod
    def calls_rule(self, call: str, most: int | None) -> str:
        """The grammar of all that ``read`` reads, given the rule for any tool's part and the ``most`` calls."""

    def opens_bare(self, scanner: Scanner, tools: Tools) -> Wait[bool]:
        """Looks ahead at the start of an answer, for a call that has no opener."""
        yield from ()
        return False

    def bare_start(self, name: str) -> str:
        """How a call to this tool starts, in a format that has no opener for the grammar to start at."""
        return ""

    def shown_id(self, id: str, name: str, number: int) -> str:
        """The id of a chat's call as the template gets it.

        Mistral's templates refuse any but nine letters and digits, and an API client sends what it likes.
        """
        return "".join(filter(lambda letter: letter.isascii() and letter.isalnum(), id))[-9:].rjust(9, "0")

    def describe(self, tool: Definition) -> Definition:
        """The definition in a form that the template shows whole."""
        return tool

    @property
    def markers(self) -> tuple[str, ...]:
        hidden = (*self.silent, *self.silent.values())
        every = (*self.openers, self.closer, *self.thinking, *hidden, self.result_opener, *self.inner_markers)
        return tuple(dict.fromkeys(filter(None, every)))


def listed(item: str, between: str, most: int | None) -> str:
    """The grammar of one item or more."""
    return item if most == 1 else f"{item} ({between} {item}){{0,{most - 1 if most else ''}}}"


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def bare(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def read_json_call(scanner: Scanner) -> Wait[Call]:
    """An object that holds a tool's name and its arguments."""
    found = yield from read_object(scanner)
    name, written_id = found.get("name"), found.get("id")
    arguments = next((found[key] for key in ARGUMENT_KEYS if key in found), None)
    if arguments is None and found.keys() <= {"name", "id", "type", *ARGUMENT_KEYS}:
        arguments = {}
    if isinstance(arguments, str):
        try:
            arguments = parse_value(arguments)
        except Malformed:
            raise Malformed("the arguments must be an object") from None
    if not isinstance(name, str) or not name or not isinstance(arguments, dict):
        raise Malformed("it needs a name, and an object of arguments")
    return Call(written_id if isinstance(written_id, str) else "", name, arguments)


def read_json_name(scanner: Scanner) -> Wait[str | None]:
    """The name at the start of a JSON call, if that is what starts here."""
    if not (yield from scanner.take("{")):
        return None
    key = yield from read_key(scanner)
    if key == "type" and (yield from read_value(scanner)) == "function":
        yield from scanner.expect(",")
        key = yield from read_key(scanner)
    name = (yield from read_value(scanner)) if key == "name" else None
    return name if isinstance(name, str) else None


def arguments_follow(scanner: Scanner) -> Wait[bool]:
    yield from scanner.expect(",")
    return (yield from read_key(scanner)) in ARGUMENT_KEYS
