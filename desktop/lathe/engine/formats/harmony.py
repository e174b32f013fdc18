"""Messages on channels, where a call is a message with a recipient: gpt-oss."""

import re
from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from lathe.core.messages import Call
from lathe.core.tools import Definition
from lathe.engine.formats import schemas
from lathe.engine.formats.base import Calls, Format, Tools, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, Notation, literal
from lathe.engine.formats.scanner import Malformed, Scanner, Wait
from lathe.engine.formats.values import read_object

_NAME = re.compile(r"[^\s<]*")
_HEADER_END = r'(/<\|channel\|>(commentary|analysis)/)? (/ ?(<\|constrain\|>)?json/)? "<|message|>"'


class _Compact(Notation):
    """The model writes JSON without spaces, and its template with them."""

    comma = "/, ?/"
    colon = "/: ?/"


class Harmony(Format):
    """The Harmony tool-call format of gpt-oss."""

    name = "harmony"
    openers = ("<|start|>assistant to=", "<|channel|>commentary to=", "<|channel|>analysis to=")
    thinking = ("<|channel|>analysis<|message|>", "<|end|>")
    silent = MappingProxyType({"<|start|>assistant": "", "<|channel|>": "<|message|>"})
    result_opener = "<|call|>"
    inner_markers = ("<|constrain|>",)
    refused = ("<|start|>assistant to", "<|channel|>comment", "<|channel|>analysis to")
    refused_first = (" to",)
    after_thinking = literal("<|start|>assistant")
    answer_opener = "<|channel|>final<|message|>"
    single = True
    text_beside_calls = False
    notation = _Compact()

    @staticmethod
    def recognises(template: str) -> bool:
        return "<|channel|>" in template

    def opens_bare(self, scanner: Scanner, tools: Tools) -> Wait[bool]:
        return bool((yield from scanner.take("to=functions.")))

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.until("to=")
        name = (yield from scanner.span(_NAME)).removeprefix("functions.")
        yield from scanner.until("<|message|>")
        arguments = yield from read_object(scanner)
        if not name:
            raise Malformed("the recipient is missing")
        yield Call("", name, arguments)

    def write(self, calls: Sequence[Call]) -> str:
        return "".join(
            f"<|channel|>commentary to=functions.{call.name} <|constrain|>json<|message|>{to_json(call.arguments)}"
            for call in calls
        )

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        return f"{literal(name)} {rules.terminal(_HEADER_END)} {rules.arguments()}"

    def calls_rule(self, call: str, most: int | None) -> str:
        return rf"/((<\|start\|>assistant)? |<\|channel\|>(commentary|analysis) )?to=functions\./ {call}"

    def describe(self, tool: Definition) -> Definition:
        parameters = schemas.flatten(tool.parameters)
        return replace(tool, description=tool.description or tool.name, parameters=parameters)
