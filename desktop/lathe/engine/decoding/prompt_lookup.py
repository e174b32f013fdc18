"""Guessing one token: what the call format or the request makes likely, or else what followed the latest text before.

Matching is on text, not tokens, since a word is tokenised differently after a quote mark, and a file differently
once it is escaped inside a JSON string.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from lathe.engine.decoding.tool_guess import ToolGuess
from lathe.engine.prompt.vocabulary import Vocabulary

Kind = tuple[str, int, str]
"""Where a guess is made, how long its match is, and what it goes on with."""

_LONGEST_MATCH = 96
_MATCH_PRIORS = (0.08, 0.2, 0.35, 0.6, 0.85, 0.95, 0.98)
"""For a match of at least 1, 3, 6, 12, 24, 48 and 96 bytes."""
_WHOLE_VALUE_PRIORS = {"word": 0.8, "space": 0.65, "mark": 0.4}


class Guess(NamedTuple):
    """A candidate for the next draft token, and where it came from."""

    token: int
    kind: Kind
    prior: float


class Position(NamedTuple):
    """Where prompt lookup stands in the text of a reply and its draft."""

    tail: bytes
    """The latest text."""
    value: int
    """How many bytes the model has written freely since the last of a call's skeleton."""


class AcceptanceRates:
    """How often each kind of guess has lately been right, with this model."""

    def __init__(self) -> None:
        self._records: dict[Kind, tuple[float, float]] = {}

    def chance(self, guess: Guess) -> float:
        right, tries = self._records.get(guess.kind, (0.0, 0.0))
        return (right + 8 * guess.prior) / (tries + 8)

    def learn(self, guess: Guess, token: int) -> None:
        right, tries = self._records.get(guess.kind, (0.0, 0.0))
        self._records[guess.kind] = (0.98 * right + (token == guess.token), 0.98 * tries + 1)


class PromptLookup:
    """Prompt lookup decoding: proposes tokens for speculative decoding from earlier text, with no draft model."""

    def __init__(self, vocabulary: Vocabulary, prompt: str, tool: ToolGuess | None = None) -> None:
        self._vocabulary, self._prompt, self._tool = vocabulary, prompt, tool
        self._encode = lru_cache(128)(lambda text: vocabulary.encode(text, (), joined=True))
        self._matches = lru_cache(1)(self._find_matches)  # a position is asked about to draft, and again to score
        self._history = bytearray(prompt.encode(errors="replace"))
        self.position = Position(bytes(self._history[-_LONGEST_MATCH:]), 0)

    def add(self, token: int, *, skeleton: bool) -> None:
        self._history += self._vocabulary.piece(token)
        self.position = self.after(self.position, [token], skeleton=skeleton)

    def after(self, position: Position, tokens: Sequence[int], *, skeleton: bool) -> Position:
        text = b"".join(map(self._vocabulary.piece, tokens))
        return Position((position.tail + text)[-_LONGEST_MATCH:], 0 if skeleton else position.value + len(text))

    def guesses(self, position: Position, likely: list[int], in_call: bool) -> Iterator[Guess]:
        """The best first. The next is for when the grammar refuses it."""
        if likely:
            yield Guess(likely[0], ("format", 0, ""), 0.9)
            return
        if in_call and self._tool and (found := self._tool.after(position.tail)):
            name, lead, prior = found
            yield Guess(self._encode(name)[0], ("tool", 0, lead), prior)
        for length, text in self._matches(position.tail, in_call):
            if length and (tokens := self._encode(text)):
                yield Guess(tokens[0], *_judge(length, text, position.value, in_call))

    def _find_matches(self, tail: bytes, in_call: bool) -> list[tuple[int, str]]:
        sources = (self._history, self._escaped) if in_call else (self._history,)
        return sorted((_match(source, tail) for source in sources), key=lambda match: -match[0])

    @cached_property
    def _escaped(self) -> bytes:
        return json.dumps(self._prompt, ensure_ascii=False).encode(errors="replace")


def _match(source: bytes | bytearray, tail: bytes) -> tuple[int, str]:
    """The length of the longest end of ``tail`` that occurs in ``source``, and what follows it there last."""
    low, high, end = 0, len(tail), 0
    while low < high:
        length = high if high == len(tail) else (low + high + 1) // 2  # a long quote is found at once
        if (at := source.rfind(tail[-length:], 0, len(source) - 1)) < 0:
            high = length - 1
        else:
            low, end = length, at + length
    return low, source[end : end + 24].decode(errors="ignore")


def _judge(length: int, following: str, value: int, in_call: bool) -> tuple[Kind, float]:
    strength = (length // 3).bit_length()
    prior = _MATCH_PRIORS[strength]
    goes_on = "word" if following[0].isalnum() else "space" if following[0] == " " else "mark"
    if not in_call:
        place = "text"
    elif not value:  # a long match of skeleton says little about the value after it
        place, prior = "start of a value", min(prior, 0.5)
    elif length >= value:
        place, prior = "whole value", max(prior, _WHOLE_VALUE_PRIORS[goes_on])
    else:
        place = "part of a value"
    return (place, strength, goes_on if length < 24 else ""), prior
