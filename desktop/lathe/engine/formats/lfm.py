"""A list of Python-like calls: LFM2 and 2.5."""

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

from lathe.core.messages import Call
from lathe.engine.formats import schemas
from lathe.engine.formats.base import Calls, Format, Tools, listed, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, Notation, either, literal
from lathe.engine.formats.scanner import Scanner
from lathe.engine.formats.schemas import Schema
from lathe.engine.formats.values import goes_on, read_value

_NAME = re.compile(r"""[^=()\[\],"'\n]*""")


class _Pythonic(Notation):
    """Both Python's spelling and JSON's: the templates mix them."""

    any_key = either([Notation.any_key, r"/'[^'\\\n]*'/"])

    def key(self, name: str) -> str:
        return self.constant(name)

    def constant(self, value: Any) -> str:
        return either([super().constant(value), literal(repr(value))])

    def string(self, rules: GrammarRules, limits: Schema) -> str:
        insides = {quote: rules.text(limits, rf"(\\(?s:.)|[^{quote}\\])") for quote in "\"'"}
        return either(rules.terminal(f"{literal(quote)} {text} {literal(quote)}") for quote, text in insides.items())


class Lfm(Format):
    """The Pythonic tool-call format of LFM2."""

    name = "lfm"
    openers = ("<|tool_call_start|>",)
    closer = "<|tool_call_end|>"
    result_opener = "<|tool_response_start|>"
    silent = MappingProxyType({"<|tool_response_end|>": ""})
    notation = _Pythonic()

    @staticmethod
    def recognises(template: str) -> bool:
        return "List of tools:" in template

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take(*self.openers)
        yield from scanner.expect("[")
        first = True
        while (yield from goes_on(scanner, "]", first=first)):
            first = False
            name = yield from scanner.name(_NAME, "(")
            arguments: dict[str, Any] = {}
            while (yield from goes_on(scanner, ")", first=not arguments)):
                key = yield from scanner.name(_NAME, "=")
                arguments[key] = yield from read_value(scanner)
            yield Call("", name, arguments)
        yield from scanner.space()
        yield from scanner.take(self.closer)

    def write(self, calls: Sequence[Call]) -> str:
        def one(call: Call) -> str:
            values = {key: to_json(v) if isinstance(v, str | list | dict) else v for key, v in call.arguments.items()}
            return f"{call.name}({', '.join(f'{key}={value}' for key, value in values.items())})"

        return f"<|tool_call_start|>[{', '.join(map(one, calls))}]<|tool_call_end|>"

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        members = rules.members(
            schemas.arguments(rules.root),
            key=lambda key: literal(f"{key}="),
            any_key=r"/[A-Za-z_][A-Za-z0-9_.-]*=/",
            value=rules.value,
            between=self.notation.comma,
        )
        return f'{literal(f"{name}(")} {members} ")"'

    def calls_rule(self, call: str, most: int | None) -> str:
        return f'"<|tool_call_start|>[" {listed(call, self.notation.comma, most)} "]<|tool_call_end|>"'
