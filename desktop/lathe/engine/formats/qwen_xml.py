"""Tags around bare values: Qwen3-Coder, Qwen 3.5 and later. It only looks like XML: nothing is escaped."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from lathe.core.messages import Call
from lathe.engine.formats import schemas
from lathe.engine.formats.base import Calls, Format, Tools, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, Notation, either, ended_by, literal
from lathe.engine.formats.scanner import Malformed, Scanner, Unfinished
from lathe.engine.formats.schemas import Schema
from lathe.engine.formats.values import parse_value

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
    silent: ClassVar = {"</tool_response>": ""}
    notation = _Words()

    @staticmethod
    def recognises(template: str) -> bool:
        return "<tool_call>" in template and "<parameter=" in template

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take("<tool_call>")
        yield from scanner.expect("<function=")
        name = yield from scanner.name(_NAME, ">")
        root = tools.get(name, {})
        schema = schemas.arguments(root)
        arguments = {}
        while (yield from scanner.expect("<parameter=", "</function>")) == "<parameter=":
            key = yield from scanner.name(_NAME, ">")
            try:
                text = yield from scanner.until(_VALUE_END)
            except Unfinished:
                raise Unfinished("</parameter> must stand on a line of its own") from None
            declared = schemas.properties(schema).get(key, schema.get("additionalProperties"))
            arguments[key] = _typed(text.removeprefix("\n"), schemas.branches(declared, root))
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
            value=lambda schema: _value_rule(schema, rules),
            between="",
        )
        return literal(f"{name}>\n") + members

    def calls_rule(self, call: str, most: int | None) -> str:
        return rf'"<tool_call>\n"? "<function=" {call} "</function>\n</tool_call>"'


def _typed(text: str, branches: list[Schema]) -> Any:
    """A bare value. It stays a string unless the schema has a place for what else it spells."""
    if any(isinstance(choices := branch.get("enum"), list) and text in choices for branch in branches):
        return text
    try:
        value = parse_value(text)
    except Malformed:
        return text
    kinds = {branch.get("type") for branch in branches}
    if "string" not in kinds:
        return text if isinstance(value, str) and None in kinds else value
    if schemas.type_of(value) in ("integer", "number") and {"type": "string"} in map(_constraints, branches):
        return text
    return value if any(schemas.fits(value, kind) for kind in kinds - {"string"} if kind) else text


def _constraints(schema: Schema) -> Schema:
    return {key: schema[key] for key in ("type", "enum", "pattern", "format") if key in schema}


def _value_rule(schema: Any, rules: GrammarRules) -> str:
    """From the end of a parameter's opening tag to the end of its closing one."""
    options = []
    for branch in rules.branches(schema):
        if choices := rules.choices(branch):
            if texts := [literal(f"\n{choice}{_VALUE_END}") for choice in choices if isinstance(choice, str)]:
                options.append(rules.terminal(either(texts)))
            if not (others := [choice for choice in choices if not isinstance(choice, str)]):
                continue
            branch = {"enum": others}
        elif branch.get("type", "string") == "string":
            limits = rules.limits({**branch, "type": "string"})
            body = rf'("\n" {rules.text(limits)})'
            if not limits:  # every other value is such a text too
                return rules.terminal(ended_by(f"{body}?", _VALUE_END))
            options.append(rules.terminal(ended_by(body, _VALUE_END)))
            continue
        options.append(rf'"\n" {rules.branch(branch)} {literal(_VALUE_END)}')
    return either(options)
