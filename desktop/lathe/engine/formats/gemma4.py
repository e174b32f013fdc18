"""``call:name{key:value}``, with strings between delimiters and no escapes: Gemma 4."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from lathe.core.messages import Call
from lathe.core.tools import Definition
from lathe.engine.formats import schemas
from lathe.engine.formats.base import Calls, Format, Tools, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, Notation, either, ended_by, literal
from lathe.engine.formats.scanner import Malformed, Scanner
from lathe.engine.formats.schemas import Schema
from lathe.engine.formats.values import RAW_QUOTE, read_object

_NAME = re.compile(r"[^\s{<]*")
_VANISHING = ("description", "type", "properties", "required", "nullable")


class _Delimited(Notation):
    comma = literal(",")
    colon = literal(":")
    any_key = r"""/[^:{}\[\],\s"'<][^:{}\[\],\n]*/"""

    def key(self, name: str) -> str:
        return literal(name if re.fullmatch(self.any_key[1:-1], name) else _spell(name))

    def order(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=str.lower)

    def constant(self, value: Any) -> str:
        return either([literal("null"), literal("None")]) if value is None else literal(_spell(value))

    def string(self, rules: GrammarRules, limits: Schema) -> str:
        return rules.terminal(f"{literal(RAW_QUOTE)} {ended_by(rules.text(limits), RAW_QUOTE)}")


class Gemma4(Format):
    """The tool-call format of Gemma 4."""

    name = "gemma4"
    openers = ("<|tool_call>",)
    closer = "<tool_call|>"
    thinking = ("<|channel>thought", "<channel|>")
    silent = MappingProxyType({"<|channel>": "", "<tool_response|>": ""})
    result_opener = "<|tool_response>"
    inner_markers = (RAW_QUOTE,)
    after_thinking = ""
    text_beside_calls = False
    notation = _Delimited()

    @staticmethod
    def recognises(template: str) -> bool:
        return "<|tool_call>call:" in template

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take(*self.openers)
        yield from scanner.expect("call:")
        name = yield from scanner.span(_NAME)
        arguments = yield from read_object(scanner)
        if not name:
            raise Malformed("the tool's name is missing")
        yield from scanner.close(self.closer)
        yield Call("", name, arguments)

    def write(self, calls: Sequence[Call]) -> str:
        return "".join(f"<|tool_call>call:{call.name}{_spell(call.arguments)}<tool_call|>" for call in calls)

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        return literal(name) + rules.arguments()

    def calls_rule(self, call: str, most: int | None) -> str:
        return f'"<|tool_call>call:" {call} "<tool_call|>"'

    def describe(self, tool: Definition) -> Definition:
        parameters = schemas.flatten(tool.parameters)
        notes = "".join(f" Also takes {path}: {to_json(schema)}." for path, schema in _vanishing(parameters, ""))
        return replace(tool, description=tool.description + notes, parameters=parameters)


def _vanishing(schema: Schema, path: str) -> Iterable[tuple[str, Schema]]:
    """The parameters that the template leaves out, because it takes their names for keywords."""
    for name, member in schemas.properties(schema).items():
        yield from [(path + name, member)] if name in _VANISHING else _vanishing(member, f"{path}{name}.")
    if schema.get("items"):
        yield from _vanishing(schema["items"], path)


def _spell(value: Any) -> str:
    if isinstance(value, str):
        return RAW_QUOTE + value + RAW_QUOTE
    if isinstance(value, list):
        return f"[{','.join(map(_spell, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_spell(value[key])}" for key in sorted(value, key=str.lower)) + "}"
    return to_json(value)
