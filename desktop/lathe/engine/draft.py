"""Guessing the next tokens, so that one pass can check several. A wrong guess costs time and changes nothing.

A guess is what followed the longest earlier occurrence of the latest tokens, or else what the call format
makes likely. The drafter guesses at every token, drafted or not, so it learns how far to trust each kind of guess.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lathe.engine.costs import Costs
from lathe.engine.reply import Reply

Matches = NDArray[np.int32]
"""For each position in the history, how many of the tokens before it equal the latest ones."""

LONGEST_DRAFT = 32
_HOPELESS = 0.1
_PRIORS = (0.85, 0.2, 0.4, 0.65, 0.85, 0.93, 0.97)
"""By a guess's strength: the format's own, then a match of 1, 2, 4, 8, 16 and 32 tokens or more."""


class Guess(NamedTuple):
    token: int
    strength: int
    in_call: bool
    after_forced: bool
    """A long match of forced tokens says little about the value that follows them."""


class Trust:
    """How often each kind of guess has lately been right."""

    def __init__(self) -> None:
        self._rates: dict[tuple[int, ...], float] = {}

    def chance(self, guess: Guess) -> float:
        return self._rates.get(guess[1:], min(_PRIORS[guess.strength], 0.4 if guess.after_forced else 1))

    def learn(self, guess: Guess, token: int) -> None:
        chance = self.chance(guess)
        self._rates[guess[1:]] = chance + 0.06 * ((token == guess.token) - chance)


@dataclass(slots=True)
class Draft:
    tokens: list[int] = field(default_factory=list)
    choices: list[int] = field(default_factory=lambda: [0])
    """After how many of the tokens the model has a choice, and so logits are needed."""


class Drafter:
    def __init__(self, prompt: Sequence[int], capacity: int, trust: Trust, costs: Costs, *, replays: bool) -> None:
        """``replays`` says that a wrong guess means processing the whole pass again."""
        self._history = np.full(capacity + 1, -1, np.int32)
        self._history[: len(prompt)] = prompt
        self._length = len(prompt)
        self._matches: Matches = np.zeros(capacity + 1, np.int32)
        self._after_forced = False
        self._trust, self._costs, self._replays = trust, costs, replays

    def add(self, token: int, reply: Reply, *, forced: bool) -> None:
        """Take in a token of the reply, before the reply itself does."""
        if not forced and (guess := self._guess(self._matches, reply.likely(), reply.in_call, self._after_forced)):
            self._trust.learn(guess, token)
        self._matches = self._advanced(self._matches, token)
        self._history[self._length] = token
        self._length += 1
        self._after_forced = forced

    def draft(self, reply: Reply, pending: int, room: int) -> Draft:
        """The draft, perhaps empty, that should get most done for its cost, in a pass after ``pending`` tokens."""
        costs = self._costs
        matches, likely, after_forced = self._matches, reply.likely(), self._after_forced
        draft, best, best_rate = Draft(), Draft(), 1.0
        alive, work, waste = 1.0, costs.of(pending), costs.snapshot if self._replays else 0.0
        ahead = reply.ahead()
        while guess := self._guess(matches, likely, ahead.in_call, after_forced):
            chance = self._trust.chance(guess)
            if alive * chance < _HOPELESS or (forced := ahead.step(guess.token)) is None:
                break
            run = [guess.token, *forced]
            if len(draft.tokens) + len(run) > min(room, LONGEST_DRAFT):
                break
            if self._replays:
                waste += alive * (1 - chance) * costs.token * (pending + len(draft.tokens))
            alive *= chance
            work += alive * costs.of(len(run))  # the pass that these tokens would have needed
            draft = Draft([*draft.tokens, *run], [*draft.choices, len(draft.tokens) + len(run)])
            rate = work / (costs.of(pending + len(draft.tokens), len(draft.choices)) + waste)
            if rate > best_rate:
                best, best_rate = draft, rate
            for token in run:
                matches = self._advanced(matches, token)
            likely, after_forced = likely[len(run) :], bool(forced)
        return best

    def _guess(self, matches: Matches, likely: list[int], in_call: bool, after_forced: bool) -> Guess | None:
        if likely:
            return Guess(likely[0], 0, in_call, False)
        latest = self._length - 1 - int(matches[: self._length][::-1].argmax())
        if not (length := int(matches[latest])):
            return None
        return Guess(int(self._history[latest]), min(length.bit_length(), len(_PRIORS) - 1), in_call, after_forced)

    def _advanced(self, matches: Matches, token: int) -> Matches:
        advanced = np.zeros(self._length + 1, np.int32)
        advanced[1:] = (matches[: self._length] + 1) * (self._history[: self._length] == token)
        return advanced
