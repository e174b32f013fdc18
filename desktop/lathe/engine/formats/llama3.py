"""A reply that is one JSON object, with no marker: Llama 3.1 to 3.3."""

from collections.abc import Sequence

from lathe.core.messages import Call
from lathe.engine.formats.base import Calls, Format, Tools, arguments_follow, read_json_call, read_json_name, to_json
from lathe.engine.formats.grammar_rules import GrammarRules, literal
from lathe.engine.formats.scanner import Scanner, Wait


class Llama3(Format):
    """The JSON tool-call format of Llama 3."""

    name = "llama3"
    openers = ("<|python_tag|>",)
    refused_first = ("{",)
    single = True
    text_beside_calls = False

    @staticmethod
    def recognises(template: str) -> bool:
        return "ipython<|end_header_id|>" in template and '"parameters": ' in template

    def opens_bare(self, scanner: Scanner, tools: Tools) -> Wait[bool]:
        name = yield from read_json_name(scanner)
        return name is not None and (name in tools or (yield from arguments_follow(scanner)))

    def bare_start(self, name: str) -> str:
        return f'{{"name": {to_json(name)}'

    def read(self, scanner: Scanner, tools: Tools) -> Calls:
        yield from scanner.take(*self.openers)
        call = yield from read_json_call(scanner)
        yield call

    def write(self, calls: Sequence[Call]) -> str:
        return "\n".join(to_json({"name": call.name, "parameters": call.arguments}) for call in calls)

    def call_rule(self, name: str, rules: GrammarRules) -> str:
        return literal(f'{to_json(name)}, "parameters": ') + rules.arguments()

    def calls_rule(self, call: str, most: int | None) -> str:
        # In the pieces that a JSON answer also has: llguidance's lexer cannot go back once they differ.
        kind = r'/"type": ?/ /"function"/ /,\s{0,5}/'
        return rf'"<|python_tag|>"? "{{" /\s{{1,5}}/? ({kind})? /"name": ?/ {call} "}}"'
