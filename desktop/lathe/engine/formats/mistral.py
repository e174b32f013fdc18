"""Calls after ``[TOOL_CALLS]``: a JSON list (Nemo), or a name and ``[ARGS]``, with an id (Small 3.2) or without."""

import re
from collections.abc import Sequence

from lathe.core.messages import Call
from lathe.engine.formats.base import Calls, Format, Tools, listed, read_json_call, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, literal
from lathe.engine.formats.scanner import Malformed, Scanner
from lathe.engine.formats.values import goes_on, read_object

_NAME = re.compile(r"[^\s\[{]*")


class Mistral(Format):
    """The tool-call formats of Mistral's models."""

    name = "mistral"
    openers = ("[TOOL_CALLS]",)
    thinking = ("[THINK]", "[/THINK]")
    result_opener = "[TOOL_RESULTS]"
    inner_markers = ("[CALL_ID]", "[ARGS]")

    def __init__(self, template: str = "") -> None:
        super().__init__(template)
        self._listed = self.recognises(template) and "[ARGS]" not in template
        self._with_id = "[CALL_ID]" in template

    @staticmethod
    def recognises(template: str) -> bool:
        return "[TOOL_CALLS]" in template

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take(*self.openers)
        yield from scanner.space()
        if (yield from scanner.take("[")):
            first = True
            while (yield from goes_on(scanner, "]", first=first)):
                first = False
                call = yield from read_json_call(scanner)
                yield call
            return
        name = yield from scanner.span(_NAME)
        written_id = (yield from scanner.span(_NAME)) if (yield from scanner.take("[CALL_ID]")) else ""
        yield from scanner.expect("[ARGS]")
        arguments = yield from read_object(scanner)
        if not name:
            raise Malformed("the tool's name is missing")
        yield Call(written_id, name, arguments)

    def write(self, calls: Sequence[Call]) -> str:
        if self._listed:
            return "[TOOL_CALLS]" + to_json([{"name": call.name, "arguments": call.arguments} for call in calls])
        return "".join(
            f"[TOOL_CALLS]{call.name}{f'[CALL_ID]{call.id}' if self._with_id else ''}[ARGS]{to_json(call.arguments)}"
            for call in calls
        )

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        if self._listed:
            return literal(f'{to_json(name)}, "arguments": ') + rules.arguments()
        middle = r"/\[CALL_ID\][A-Za-z0-9]{9}\[ARGS\]/" if self._with_id else '"[ARGS]"'
        return f"{literal(name)} {middle} {rules.arguments()}"

    def calls_rule(self, call: str, most: int | None) -> str:
        if not self._listed:
            return f'"[TOOL_CALLS]" {call}'
        one = rf'/\{{"name": / {call} /(, "id": "[A-Za-z0-9]{{9}}")?\}}/'
        return rf'/\[TOOL_CALLS\] ?\[/ {listed(one, self.notation.comma, most)} "]"'
