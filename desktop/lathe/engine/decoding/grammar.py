"""Holds a model to a format and its tools' schemas, through llguidance."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from llguidance import LLMatcher, LLTokenizer, TokenizerWrapper

from lathe.core.tools import Definition
from lathe.engine.formats.base import Format
from lathe.engine.formats.grammar_rules import JSON, GrammarRules, either, literal
from lathe.engine.formats.schemas import Schema
from lathe.engine.prompt.vocabulary import Vocabulary

_ANYTHING: Schema = {"type": "object", "additionalProperties": True}


@dataclass(frozen=True, slots=True)
class Compiled:
    """One schema's part of a grammar."""

    rule: str
    lark: str
    loosened: tuple[str, ...]
    """What the schema asks for that the grammar does not enforce."""


class _Tokens:
    """A vocabulary in the shape that llguidance's wrapper reads."""

    bos_token_id = None

    def __init__(self, vocabulary: Vocabulary, barred: set[int], tokenize: Callable[[str], list[int]]) -> None:
        self.tokens = vocabulary.pieces
        self.eos_token_id = min(vocabulary.end_tokens, default=0)
        self.special_token_ids = sorted(barred)
        self._tokenize = tokenize

    def __call__(self, data: bytes) -> list[int]:
        return self._tokenize(data.decode())


class Grammars:
    """Makes matchers for one model. To them the format's markers are text, and every other marker is barred."""

    def __init__(self, vocabulary: Vocabulary, format: Format) -> None:
        self._vocabulary, self._format = vocabulary, format
        self.markers = {marker for text in format.markers for _, marker in vocabulary.find_markers(text)}
        """The vocabulary's markers that the format uses."""
        self.reported: set[tuple[str, tuple[str, ...]]] = set()
        """Each tool with a loosened schema that the user has been told about."""
        self._tokenizer: LLTokenizer | None = None
        self._building = threading.Lock()
        self._compile = lru_cache(256)(self._compile_schema)
        self._matcher = lru_cache(8)(lambda lark: LLMatcher(self.tokenizer(), lark, log_level=0))

    def tokenizer(self) -> LLTokenizer:
        """Takes a few tenths of a second, the first time."""
        with self._building:
            if self._tokenizer is None:
                vocabulary = self._vocabulary
                barred = {token for marker, token in vocabulary.markers.items() if marker not in self.markers}
                tokens = _Tokens(vocabulary, barred | vocabulary.end_tokens, self.tokenize)
                # Slices would more than double the time, to speed up masks, which are rarely needed.
                self._tokenizer = LLTokenizer(TokenizerWrapper(tokens), slices=[])
            return self._tokenizer

    def tokenize(self, text: str) -> list[int]:
        """Tokens for text in the middle of a call."""
        cuts = [start + 1 for start, marker in self._vocabulary.find_markers(text) if marker not in self.markers]
        return self._vocabulary.encode(text, cuts, joined=True)

    def matcher(
        self,
        tools: Sequence[Definition],
        most: int | None = None,
        *,
        answer: Schema | None = None,
        thought: bool = False,
        think: bool = False,
    ) -> LLMatcher:
        """For a call to one of the tools, or else the ``answer`` as JSON, or else (``think``) the start of thinking.

        ``most`` limits a list of calls. ``thought`` says that the thinking has just ended.
        """
        format = self._format
        parts = [self.tool(tool) for tool in tools]
        lines = [f"call: {either(part.rule for part in parts)}"] if tools else []
        options = [format.calls_rule("call", most)] if tools else []
        if answer is not None:
            parts.append(self.answer(answer))
            options.append(f"{literal(format.answer_opener) if format.answer_opener else ''} {parts[-1].rule}")
        if think:
            options.append(rf"{literal(format.thinking[0])} /\n/?")
        lines.append(f"start: {format.after_thinking if thought else ''} {either(options)}")
        return self._matcher("\n".join([*lines, *dict.fromkeys(part.lark for part in parts)])).deep_copy()

    def tool(self, tool: Definition) -> Compiled:
        return self._compile(f"t{tool.name.encode().hex()}", tool.name, json.dumps(tool.parameters))

    def answer(self, schema: Schema) -> Compiled:
        return self._compile("answer", None, json.dumps(schema))

    def _compile_schema(self, prefix: str, tool: str | None, schema: str) -> Compiled:
        def build(root: Schema) -> Compiled:
            rules = GrammarRules(root, prefix, JSON if tool is None else self._format.notation)
            rule = rules.value(root) if tool is None else self._format.call_rule(tool, rules)
            return Compiled(prefix, f"{prefix}: {rule}\n{rules.lark}", tuple(sorted(rules.loosened)))

        compiled = build(json.loads(schema))
        if LLMatcher.validate_grammar(f"start: {prefix}\n{compiled.lark}"):
            return Compiled(prefix, build(_ANYTHING).lark, ("the schema",))
        return compiled
