"""JSON between ``<tool_call>`` tags: Qwen 2.5 and 3, Granite 4, SmolLM3."""

from collections.abc import Sequence
from types import MappingProxyType

from lathe.core.messages import Call
from lathe.engine.formats.base import Calls, Format, Tools, arguments_follow, read_json_call, read_json_name, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, literal
from lathe.engine.formats.scanner import Scanner, Wait


class Hermes(Format):
    """The Hermes tool-call format."""

    name = "hermes"
    openers = ("<tool_call>",)
    closer = "</tool_call>"
    result_opener = "<tool_response>"
    silent = MappingProxyType({"</tool_response>": ""})

    @staticmethod
    def recognises(template: str) -> bool:
        tagged = all(text in template for text in ("<tool_call>", "<tool_response>", '"arguments'))
        return tagged or ("named SmolLM" in template and "/no_think" in template)

    def opens_bare(self, scanner: Scanner, tools: Tools) -> Wait[bool]:
        return (yield from read_json_name(scanner)) in tools and (yield from arguments_follow(scanner))

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        tagged = yield from scanner.take(*self.openers)
        call = yield from read_json_call(scanner)
        if tagged:
            yield from scanner.close(self.closer)
        yield call

    def write(self, calls: Sequence[Call]) -> str:
        bodies = (to_json({"name": call.name, "arguments": call.arguments}) for call in calls)
        return "\n".join(f"<tool_call>\n{body}\n</tool_call>" for body in bodies)

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        return literal(f'{to_json(name)}, "arguments": ') + rules.arguments()

    def calls_rule(self, call: str, most: int | None) -> str:
        return " ".join([literal('<tool_call>\n{"name": '), call, literal("}\n</tool_call>")])
