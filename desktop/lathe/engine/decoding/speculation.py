"""Choosing how many guessed tokens to check in one pass. A wrong guess costs time and changes nothing."""

from dataclasses import dataclass, field

from lathe.engine.decoding.constraints import ConstrainedReply, Lookahead
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.decoding.prompt_lookup import AcceptanceRates, Position, PromptLookup

LONGEST_DRAFT = 32
_HOPELESS = 0.15
_MARGIN, _MOST_MARGIN = 0.3, 0.12
"""Of what a draft adds to the cost, and of a pass. A draft that barely pays by the estimates tends to lose."""


@dataclass(frozen=True, slots=True)
class Draft:
    """The tokens that one pass of speculative decoding will verify."""

    tokens: list[int] = field(default_factory=list)
    choices: list[int] = field(default_factory=lambda: [0])
    """After how many of the tokens the model has a choice, and so logits are needed."""


class Drafter:
    """The drafter for speculative decoding: extends a draft while its likely acceptance outweighs its cost."""

    def __init__(
        self, reply: ConstrainedReply, lookup: PromptLookup, trust: AcceptanceRates, costs: PassCosts, *, replays: bool
    ) -> None:
        """``replays`` says that a wrong guess means processing the whole pass again."""
        self._reply, self._lookup, self._trust, self._costs, self._replays = reply, lookup, trust, costs, replays

    def add(self, token: int, *, forced: bool) -> None:
        """Take in a token before the reply does. Scoring a guess is free, so it is done even when none was drafted."""
        reply, lookup = self._reply, self._lookup
        likely = [] if forced else reply.likely()
        guesses = () if forced else lookup.guesses(lookup.position, likely, reply.in_call)
        if guess := next((guess for guess in guesses if reply.allows(guess.token)), None):
            self._trust.learn(guess, token)
        lookup.add(token, skeleton=forced or likely[:1] == [token])

    def draft(self, pending: int, room: int, sequences: int = 1) -> Draft:
        """The draft, perhaps empty, that should get most done for its cost, in a pass after ``pending`` tokens.

        The more ``sequences`` share the pass, the less there is to gain by saving one.
        """
        costs = self._costs.shared(sequences)
        position, likely, ahead = self._lookup.position, self._reply.likely(), self._reply.ahead()
        draft, best, best_rate = Draft(), Draft(), 1.0
        alive, work, waste = 1.0, costs.of(pending), costs.snapshot if self._replays else 0.0
        while alive > _HOPELESS and (likely or not ahead.after_call):
            run, chance = self._next_run(position, likely, ahead)
            if not 0 < len(run) <= min(room, LONGEST_DRAFT) - len(draft.tokens):
                break
            if self._replays:
                waste += alive * (1 - chance) * costs.token * (pending + len(draft.tokens))
            alive *= chance
            work += alive * costs.of(len(run))  # the pass that these tokens would have needed
            draft = Draft([*draft.tokens, *run], [*draft.choices, len(draft.tokens) + len(run)])
            cost = costs.of(pending + len(draft.tokens), len(draft.choices)) + waste
            rate = (work - min(_MOST_MARGIN, _MARGIN * max(0, cost - costs.of(pending)))) / cost
            if rate > best_rate:
                best, best_rate = draft, rate
            position = self._lookup.after(position, run, skeleton=len(run) > 1 or bool(likely))
            likely = likely[len(run) :] or ahead.likely()
        return best

    def _next_run(self, position: Position, likely: list[int], ahead: Lookahead) -> tuple[list[int], float]:
        """A guess with the tokens that it would force, and the chance that it is right."""
        for guess in self._lookup.guesses(position, likely, ahead.in_call):
            if (forced := ahead.step(guess.token)) is not None:
                return [guess.token, *forced], self._trust.chance(guess)
        return [], 0.0
