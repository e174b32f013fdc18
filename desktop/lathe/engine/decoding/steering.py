"""Settling a model's close decisions about calls. docs/accuracy.md has the evidence for each rule.

The rules that read logits leave a model that is sure alone. They bar tokens rather than bias them, so that they
mean the same at every temperature.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from lathe.core.messages import Call
from lathe.core.model import Request
from lathe.core.tools import Definition
from lathe.engine.decoding.grammar import Grammars
from lathe.engine.formats import schemas
from lathe.engine.prompt.vocabulary import Vocabulary

FLAG_MARGIN = 3.0
RETRY_MARGIN = 4.0
"""Both in logits."""
_LONGEST_CALL = 600
"""In characters. Each close choice goes over the call again, so a long one is left alone."""
_MOST_RIVALS = 4
_STEM = 4
_WORD = re.compile(r"[^\W\d_]+|[1-9](?:\d*[1-9])?")
"""Letters, or a number's digits without the zeros around them: 5% may be written 0.05, and 2 km as 2000."""
_DIGIT_GROUPS = re.compile(r"(?<=\d)[,.'_](?=\d)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Steering:
    """For one reply."""

    def __init__(
        self, vocabulary: Vocabulary, grammars: Grammars, request: Request, tools: Mapping[str, Definition]
    ) -> None:
        self._vocabulary, self._grammars, self._request, self._tools = vocabulary, grammars, request, tools
        self._called: set[str] = set()

    def retry(self, logits: NDArray[np.float32], opener: int) -> None:
        """Starts the reply to an error with a call, in place, if the model has one in mind at all.

        A small model would rather apologise, even where it could put the call right.
        """
        if self._first_failure() and logits[opener] > logits.max() - RETRY_MARGIN:
            keep_only(logits, opener)

    def named_flag(self, logits: NDArray[np.float32], call: str) -> list[int]:
        """The tokens that go on to an optional flag which the user named, if the model narrowly passes it over.

        ``call`` is the call so far. The tokens end before the value, which stays the model's to choose. Any other
        kind of argument is left alone, since the model would have to make a value up.
        """
        near = np.flatnonzero(logits > logits.max() - FLAG_MARGIN)
        if len(near) < 2 or len(call) > _LONGEST_CALL:
            return []
        best, *rivals = near[np.argsort(-logits[near])][: _MOST_RIVALS + 1].tolist()
        for key, tool in self._wanted(call):
            matcher = self._grammars.matcher([tool])
            if matcher.consume_tokens(self._grammars.tokenize(call)) and not matcher.validate_tokens([best]):
                for rival, gap in product(rivals, ("", " ")):  # a format may leave the space after a comma open
                    tokens = _with_forced(matcher.deep_copy(), [rival, *self._grammars.tokenize(gap)])
                    if key in call + self._vocabulary.decode(tokens):
                        return tokens
        return []

    def is_guess(self, call: Call) -> bool:
        """Whether a call follows one to another tool, with values that nothing in the chat suggests.

        Such values stand in for a result that the model has yet to see.
        """
        follows_another = bool(self._called) and call.name not in self._called
        self._called.add(call.name)
        if not follows_another or call.name not in self._tools:
            return False
        listed = _parameters(self._tools[call.name])
        free = [value for key, value in call.arguments.items() if "enum" not in listed.get(key, {})]
        words = set(_words(free))
        return bool(words) and words.isdisjoint(self._chat_words)

    def _first_failure(self) -> bool:
        """Every call of the last step failed, none by being denied, and no call failed in the step before."""
        messages = self._request.messages
        last, before = messages[-1].answers, messages[-3].answers if len(messages) > 2 else ()
        return bool(last) and not any(answer.ok or answer.denied for answer in last) and all(a.ok for a in before)

    def _wanted(self, call: str) -> Iterator[tuple[str, Definition]]:
        """Each optional flag that the user named and the call lacks, with its tool changed to demand it next."""
        for tool in (tool for tool in self._tools.values() if tool.name in call):
            root = schemas.arguments(tool.parameters)
            listed, needed = schemas.properties(root), schemas.required(root)
            kept = {key: schema for key, schema in listed.items() if key in needed or key in call}
            # A word that the tool's name or another argument has says nothing about this one.
            asked = self._asked - _stems([tool.name, *kept])
            for key, flat in _parameters(tool).items():
                if key not in kept and flat.get("type") == "boolean" and _stems(key) & asked:
                    demand = {"properties": {**kept, key: listed[key]}, "required": [*needed, key]}
                    yield key, replace(tool, parameters={**tool.parameters, **demand})

    @cached_property
    def _asked(self) -> set[str]:
        return _stems(next((said.text for said in reversed(self._request.messages) if said.role == "user"), ""))

    @cached_property
    def _chat_words(self) -> set[str]:
        said = [[each.text, [answer.text for answer in each.answers]] for each in self._request.messages]
        return set(_words(said))


def keep_only(logits: NDArray[np.float32], token: int) -> None:
    logits[:token] = logits[token + 1 :] = -np.inf


def _with_forced(matcher: LLMatcher, more: list[int]) -> list[int]:
    tokens: list[int] = []
    while more and matcher.try_consume_tokens(more) == len(more):
        tokens += more
        more = matcher.compute_ff_tokens()
    return tokens


def _parameters(tool: Definition) -> schemas.Schema:
    return schemas.properties(schemas.flatten(tool.parameters))


def _words(value: Any) -> Iterator[str]:
    """In all of a value's texts and numbers."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words(item)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        text = _HUMP.sub(" ", str(value)).casefold()
        yield from _WORD.findall(f"{text} {_DIGIT_GROUPS.sub('', text)}")


def _stems(value: Any) -> set[str]:
    return {word[:_STEM] for word in _words(value) if len(word) > 2}
