"""Listing the calls that a request may mean, and ranking them with a conditional logit that may also choose none."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lathe.app.grounding.proposals.additions import additions
from lathe.app.grounding.proposals.clues import Clues
from lathe.app.grounding.proposals.proposal import Features, Proposal
from lathe.app.grounding.proposals.substitutions import substitutions
from lathe.app.grounding.proposals.targets import Target, targets
from lathe.app.grounding.proposals.tidying import tidyings
from lathe.app.grounding.weighing import EDITS, TIDYING, Action
from lathe.core.words import words

CONFIDENT = 0.8
"""The least confidence on which a call is made."""
LEAST_CHANCE = 0.02
"""Of an action whose calls are listed."""


@dataclass(frozen=True, slots=True)
class Choice:
    proposal: Proposal
    confidence: float
    """The probability that it, or one that comes to the same, is what the request means."""


def plausible(chances: Mapping[Action, float]) -> list[Action]:
    return [it for it in (*EDITS, *TIDYING) if chances.get(it, 0) >= LEAST_CHANCE]


def proposals(clues: Clues, actions: Collection[Action]) -> list[Proposal]:
    found = list(tidyings(clues, actions)) if {*actions} & {*TIDYING} else []
    for target in targets(clues) if {*actions} & {*EDITS} else ():
        found += _edits(target, actions)
    return found


def _edits(target: Target, actions: Collection[Action]) -> Iterator[Proposal]:
    if not target.clues.evidence.is_writable(target.name):
        features = (target.features, *(it.features for it in target.lines[:1]), {"read only": 1})
        yield from (Proposal(it, "", {"path": target.name}, features) for it in EDITS if it in actions)
        return
    if "add" in actions:
        yield from additions(target)
    if "change" in actions:
        yield from substitutions(target)
    for line in target.lines if "remove" in actions else ():
        arguments = {"path": target.name, "lines": [line.text]}
        yield Proposal("remove", "remove_lines", arguments, (target.features, line.features))


def with_priors(found: Sequence[Proposal], chances: Mapping[Action, float]) -> list[Proposal]:
    """Each with the probability of its action as one more feature."""
    priors = {it: {"bias": 1, "prior": math.log(chance + LEAST_CHANCE / 10)} for it, chance in chances.items()}
    return [replace(it, features=(*it.features, priors[it.action])) for it in found]


def choose(found: Sequence[Proposal], weights: Mapping[str, Features]) -> Choice | None:
    """The likeliest. ``weights`` are by action, and that none of them is right has a score of 0."""
    known: dict[tuple[Action, int], float] = {}

    def score(action: Action, part: Features) -> float:
        if (key := (action, id(part))) not in known:
            known[key] = sum(weights[action].get(name, 0) * value for name, value in part.items())
        return known[key]

    odds = [math.exp(min(sum(score(it.action, part) for part in it.features), 200)) for it in found]
    if not odds:
        return None
    best = found[odds.index(max(odds))]
    return Choice(best, sum(it for it, other in zip(odds, found, strict=True) if _agree(best, other)) / (1 + sum(odds)))


def _agree(one: Proposal, other: Proposal) -> bool:
    """Whether they are the same call, or add the same line give or take an article or the like."""
    if one.tool == other.tool == "append_file" and one.arguments["path"] == other.arguments["path"]:
        ones, others = words(one.arguments["text"]), words(other.arguments["text"])
        return len(odd := "".join({*ones} ^ {*others})) < 4 and not any(map(str.isdigit, odd))
    return (one.tool, one.arguments) == (other.tool, other.arguments)
