"""Tags around bare values: Qwen3-Coder, Qwen 3.5 and later. It only looks like XML: nothing is escaped."""

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

from lathe.core.messages import Call
from lathe.engine.formats import schemas
from lathe.engine.formats.bare_values import typed, value_rule
from lathe.engine.formats.base import Calls, Format, Tools, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, Notation, either, literal
from lathe.engine.formats.scanner import Scanner, Unfinished

_NAME = re.compile(r"[^<>\n]*")
_VALUE_END = "\n</parameter>\n"


class _Words(Notation):
    """JSON, and also the ``True``, ``False`` and ``None`` that the templates write."""

    def constant(self, value: Any) -> str:
        words = [literal(str(value))] if value is None or isinstance(value, bool) else []
        return either([super().constant(value), *words])


class QwenXml(Format):
    """The XML-like tool-call format of Qwen."""

    name = "qwen_xml"
    openers = ("<tool_call>", "<function=")
    closer = "</tool_call>"
    result_opener = "<tool_response>"
    silent = MappingProxyType({"</tool_response>": ""})
    notation = _Words()

    @staticmethod
    def recognises(template: str) -> bool:
        return "<tool_call>" in template and "<parameter=" in template

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take("<tool_call>")
        yield from scanner.expect("<function=")
        name = yield from scanner.name(_NAME, ">")
        arguments = {}
        while (yield from scanner.expect("<parameter=", "</function>")) == "<parameter=":
            key = yield from scanner.name(_NAME, ">")
            try:
                text = yield from scanner.until(_VALUE_END)
            except Unfinished:
                raise Unfinished("</parameter> must stand on a line of its own") from None
            arguments[key] = typed(text.removeprefix("\n"), tools.get(name, {}), key)
        yield from scanner.close(self.closer)
        yield Call("", name, arguments)

    def write(self, calls: Sequence[Call]) -> str:
        def one(call: Call) -> str:
            values = {key: to_json(v) if isinstance(v, dict | list) else v for key, v in call.arguments.items()}
            body = "".join(f"<parameter={key}>\n{value}{_VALUE_END}" for key, value in values.items())
            return f"<tool_call>\n<function={call.name}>\n{body}</function>\n</tool_call>"

        return "\n".join(map(one, calls))

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        members = rules.members(
            schemas.arguments(rules.root),
            key=lambda key: literal(f"<parameter={key}>"),
            any_key=r"/<parameter=[^<>\n]+>/",
            value=lambda schema: value_rule(schema, rules, "\n", _VALUE_END),
            between="",
        )
        return literal(f"{name}>\n") + members

    def calls_rule(self, call: str, most: int | None) -> str:
        return rf'"<tool_call>\n"? "<function=" {call} "</function>\n</tool_call>"'
