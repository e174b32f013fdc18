"""A block of ``<invoke>`` elements with bare values: MiniMax M2, and DeepSeek's DSML from V3.2 on."""

import re
from collections.abc import Sequence
from typing import Any

from lathe.core.messages import Call
from lathe.engine.formats import schemas
from lathe.engine.formats.bare_values import typed, value_rule
from lathe.engine.formats.base import Calls, Format, Tools, bare, listed
from lathe.engine.formats.grammar_rules import GrammarRules, literal
from lathe.engine.formats.scanner import Scanner

_NAME = re.compile(r'[^"<>\n]*')


class InvokeFormat(Format):
    """The base of the tool-call formats that are made of ``invoke`` and ``parameter`` tags."""

    prefix = ""
    """What each tag's name starts with."""
    before_text = before_json = '">'
    """From the end of a parameter's name to its value."""

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        invoke, parameter = (f'<{self.prefix}{tag} name="' for tag in ("invoke", "parameter"))
        yield from scanner.take(*self.openers)
        yield from scanner.expect(invoke)
        while True:
            name, arguments = (yield from scanner.name(_NAME, '">')), {}
            while (yield from scanner.expect(parameter, f"</{self.prefix}invoke>")) == parameter:
                key = yield from scanner.span(_NAME)
                is_json = (yield from scanner.expect(self.before_text, self.before_json)) != self.before_text
                text = yield from scanner.until(self._value_end)
                arguments[key] = self._value(text, tools.get(name, {}), key, is_json)
            yield Call("", name, arguments)
            if (yield from scanner.expect(invoke, self.closer)) == self.closer:
                return

    def write(self, calls: Sequence[Call]) -> str:
        lines = [self.openers[0]]
        for call in calls:
            lines.append(f'<{self.prefix}invoke name="{call.name}">')
            for key, value in call.arguments.items():
                before = self.before_text if isinstance(value, str) else self.before_json
                lines.append(f'<{self.prefix}parameter name="{key}{before}{bare(value)}{self._value_end}')
            lines.append(f"</{self.prefix}invoke>")
        return "\n".join([*lines, self.closer])

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        start = f'\n<{self.prefix}parameter name="'
        after_quote = self.before_text[1:], self._value_end, self.before_json[1:]
        members = rules.members(
            schemas.arguments(rules.root),
            key=lambda key: literal(f'{start}{key}"'),
            any_key=rf'{literal(start)} /[^"<>\n]+"/',
            value=lambda schema: value_rule(schema, rules, *after_quote),
            between="",
        )
        return literal(f'{name}">') + members

    def calls_rule(self, call: str, most: int | None) -> str:
        start, end = literal(f'\n<{self.prefix}invoke name="'), literal(f"\n</{self.prefix}invoke>")
        closer = literal(f"\n{self.closer}")
        return f"{literal(self.openers[0])} {listed(f'{start} {call} {end}', '', most)} {closer}"

    @property
    def _value_end(self) -> str:
        return f"</{self.prefix}parameter>"

    def _value(self, text: str, root: schemas.Schema, key: str, is_json: bool) -> Any:
        if self.before_text == self.before_json:
            return typed(text, root, key)
        return typed(text, {}, key) if is_json else text


class MiniMax(InvokeFormat):
    """The tool-call format of MiniMax M2."""

    name = "minimax"
    openers = ("<minimax:tool_call>",)
    closer = "</minimax:tool_call>"

    @staticmethod
    def recognises(template: str) -> bool:
        return "<minimax:tool_call>" in template


class Dsml(InvokeFormat):
    """The tool-call format of DeepSeek V3.2 and V4."""

    name = "dsml"
    prefix = "｜DSML｜"
    before_text, before_json = '" string="true">', '" string="false">'

    def __init__(self, template: str = "") -> None:
        super().__init__(template)
        block = "function_calls" if "function_calls>" in template else "tool_calls"
        self.openers, self.closer = (f"<{self.prefix}{block}>",), f"</{self.prefix}{block}>"

    @staticmethod
    def recognises(template: str) -> bool:
        return Dsml.prefix in template
