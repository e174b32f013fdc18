"""Few-shot classification by the chat model itself, for text in any language.

Only the probabilities of the first words of its reply are read. That costs one pass over the text, since the examples
before it stay in the prompt cache.
"""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from lathe.app.models.pooled_model import PooledModel
from lathe.core.messages import Message
from lathe.core.model import ChoiceScorer, Request
from lathe.system.atomic import write_atomically

LONGEST_REQUEST = 400
Label = TypeVar("Label", bound=str)


def label_odds(openings: Mapping[str, Label], scores: Sequence[float]) -> dict[Label, float]:
    """The softmax of the openings' scores, summed by label."""
    weights = [math.exp(score - max(scores)) for score in scores]
    odds = dict.fromkeys(openings.values(), 0.0)
    for label, weight in zip(openings.values(), weights, strict=True):
        odds[label] += weight / sum(weights)
    return odds


@dataclass(frozen=True)
class FewShotClassifier(Generic[Label]):
    task: str
    examples: Mapping[str, str]
    """The reply to each."""
    openings: Mapping[str, Label]
    """The label that each start of a reply stands for."""
    anchors: tuple[str, ...] = ()
    """Texts that hold each label equally often. A model's leaning on them is taken out of its odds (calibration)."""
    lead: str = ""
    """What every reply starts with, before the examples' words and the openings."""
    _leanings: dict[str, list[float]] = field(default_factory=dict, init=False)

    async def odds(self, model: ChoiceScorer, base: Request, text: str) -> dict[Label, float]:
        """The probability of each label."""
        scores = await self.scores(model, base, text)
        if self.anchors:
            if model.name not in self._leanings:
                self._leanings[model.name] = await self._leaning(model, base)
            scores = [score - leaning for score, leaning in zip(scores, self._leanings[model.name], strict=True)]
        return label_odds(self.openings, scores)

    async def scores(self, model: ChoiceScorer, base: Request, text: str) -> list[float]:
        """The log-probability of each opening."""
        if len(text) > LONGEST_REQUEST:
            text = f"{text[: LONGEST_REQUEST // 2]} … {text[-LONGEST_REQUEST // 2 :]}"
        messages = [Message.of("system", self.task)]
        for asked, answer in self.examples.items():
            messages += [Message.of("user", asked), Message.of("assistant", self.lead + answer)]
        request = Request((*messages, Message.of("user", text)), date=base.date)
        return await model.score(request, [self.lead + opening for opening in self.openings])

    async def _leaning(self, model: ChoiceScorer, base: Request) -> list[float]:
        """Kept on disk, or every new process would read the anchors again."""
        key = (self.task, self.examples, self.openings, self.anchors, self.lead)
        file = model.cache_file("leanings", key) if isinstance(model, PooledModel) else None
        if file:
            with suppress(OSError, ValueError):
                return TypeAdapter(list[float]).validate_json(file.read_bytes())
        rows = [await self.scores(model, base, anchor) for anchor in self.anchors]
        leaning = list(map(fmean, zip(*rows, strict=True)))
        if file:
            with suppress(OSError):
                write_atomically(file, json.dumps(leaning).encode())
        return leaning
