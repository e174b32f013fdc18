"""A name, then keys and bare values in tags: GLM 4.5 and later, Ling, Laguna."""

import re
from collections.abc import Sequence
from types import MappingProxyType

from lathe.core.messages import Call
from lathe.engine.formats import schemas
from lathe.engine.formats.bare_values import typed, value_rule
from lathe.engine.formats.base import Calls, Format, Tools, bare
from lathe.engine.formats.grammar_rules import GrammarRules, literal
from lathe.engine.formats.scanner import Malformed, Scanner

_NAME = re.compile(r"[^<\n]*")


class Glm(Format):
    """The tool-call format of GLM."""

    name = "glm"
    openers = ("<tool_call>",)
    closer = "</tool_call>"
    result_opener = "<tool_response>"
    silent = MappingProxyType({"</tool_response>": ""})
    inner_markers = ("<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>")

    def __init__(self, template: str = "") -> None:
        super().__init__(template)
        self._gap = "" if "</arg_key><arg_value>" in template else "\n"

    @staticmethod
    def recognises(template: str) -> bool:
        return "<tool_call>" in template and "<arg_key>" in template

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take(*self.openers)
        yield from scanner.space()
        name, arguments = (yield from scanner.span(_NAME)).strip(), {}
        while (yield from scanner.expect("<arg_key>", self.closer)) != self.closer:
            key = yield from scanner.name(_NAME, "</arg_key>")
            yield from scanner.expect("<arg_value>")
            arguments[key] = typed((yield from scanner.until("</arg_value>")), tools.get(name, {}), key)
        if not name:
            raise Malformed("the tool's name is missing")
        yield Call("", name, arguments)

    def write(self, calls: Sequence[Call]) -> str:
        def one(call: Call) -> str:
            pairs = (f"{self._key(key)}{bare(value)}</arg_value>" for key, value in call.arguments.items())
            return self._gap.join([f"<tool_call>{call.name}", *pairs, self.closer])

        return self._gap.join(map(one, calls))

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        gap = r"/\n?/" if self._gap else ""  # the templates that break lines do not agree where
        members = rules.members(
            schemas.arguments(rules.root),
            key=lambda key: f"({gap} {literal(self._key(key))})",
            any_key=rf'{gap} "<arg_key>" /[^<\n]+/ {literal(f"</arg_key>{self._gap}<arg_value>")}',
            value=lambda schema: value_rule(schema, rules, "", "</arg_value>"),
            between="",
        )
        return f"{literal(name)} {members}"

    def calls_rule(self, call: str, most: int | None) -> str:
        return f'"<tool_call>" {call} ' + (r"/\n{0,2}<\/tool_call>/" if self._gap else literal(self.closer))

    def _key(self, key: str) -> str:
        return f"<arg_key>{key}</arg_key>{self._gap}<arg_value>"
