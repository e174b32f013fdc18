"""A section of calls, each a name and JSON between special tokens: Kimi K2 and DeepSeek V3.1."""

import re
from collections.abc import Sequence

from lathe.core.messages import Call
from lathe.engine.formats.base import Calls, Format, Tools, listed, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, literal
from lathe.engine.formats.scanner import Scanner
from lathe.engine.formats.values import read_object

_HEAD = re.compile(r"[^<{]*")
_KIMI_ID = re.compile(r"functions\.(.+):\d+")


class SectionFormat(Format):
    """The base of such tool-call formats. ``inner_markers`` begin a call, begin its arguments, and end it."""

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        begin, middle, end = self.inner_markers
        yield from scanner.take(*self.openers)
        yield from scanner.expect(begin)
        while True:
            head = yield from scanner.name(_HEAD, middle)
            arguments = yield from read_object(scanner)
            yield from scanner.close(end)
            yield self._call(head, arguments)
            if (yield from scanner.expect(begin, self.closer)) == self.closer:
                return

    def write(self, calls: Sequence[Call]) -> str:
        begin, middle, end = self.inner_markers
        each = (f"{begin}{self._head(call, at)}{middle}{to_json(call.arguments)}{end}" for at, call in enumerate(calls))
        return self.openers[0] + "".join(each) + self.closer

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        return literal(name + self.inner_markers[1]) + rules.arguments()

    def calls_rule(self, call: str, most: int | None) -> str:
        begin, _, end = map(literal, self.inner_markers)
        return f"{literal(self.openers[0])} {listed(f'{begin} {call} {end}', '', most)} {literal(self.closer)}"

    def _head(self, call: Call, number: int) -> str:
        return call.name

    def _call(self, head: str, arguments: dict[str, object]) -> Call:
        return Call("", head, arguments)


class DeepSeek(SectionFormat):
    """The tool-call format of DeepSeek V3.1. R1's templates, which fence the JSON, cannot go on after a result."""

    name = "deepseek"
    openers = ("<｜tool▁calls▁begin｜>",)
    closer = "<｜tool▁calls▁end｜>"
    result_opener = "<｜tool▁output▁begin｜>"
    inner_markers = ("<｜tool▁call▁begin｜>", "<｜tool▁sep｜>", "<｜tool▁call▁end｜>")

    @staticmethod
    def recognises(template: str) -> bool:
        return DeepSeek.openers[0] in template and "```json" not in template


class Kimi(SectionFormat):
    """The tool-call format of Kimi K2, in which a call's id holds the tool's name."""

    name = "kimi"
    openers = ("<|tool_calls_section_begin|>",)
    closer = "<|tool_calls_section_end|>"
    inner_markers = ("<|tool_call_begin|>", "<|tool_call_argument_begin|>", "<|tool_call_end|>")

    @staticmethod
    def recognises(template: str) -> bool:
        return Kimi.openers[0] in template

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        return f"{literal(f'functions.{name}:')} /[0-9]{{1,6}}/ {literal(self.inner_markers[1])} {rules.arguments()}"

    def shown_id(self, id: str, name: str, number: int) -> str:
        return id if _KIMI_ID.fullmatch(id) else f"functions.{name}:{number}"

    def _head(self, call: Call, number: int) -> str:
        return self.shown_id(call.id, call.name, number)

    def _call(self, head: str, arguments: dict[str, object]) -> Call:
        named = _KIMI_ID.fullmatch(head)
        return Call(head, named[1], arguments) if named else Call("", head, arguments)
