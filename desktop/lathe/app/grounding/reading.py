"""Reading a request: what it asks for, whether that is one thing or two, and the slots that its route needs."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

from lathe.app.grounding import extraction, intent
from lathe.app.grounding.classifier import LONGEST_REQUEST
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.features import features
from lathe.app.grounding.intent import Aggregate, FileKind, Intent
from lathe.app.grounding.proposals.clues import gather_clues
from lathe.app.grounding.proposals.ranking import Choice, choose, plausible, proposals, with_priors
from lathe.app.grounding.weighing import (
    ACTIONS,
    EDITS,
    TIDYING,
    Action,
    centred,
    fitted,
    logits,
    personal_cues,
    posterior,
    sigmoid,
    uncalibrated,
)
from lathe.core.model import ChoiceScorer, Request
from lathe.system.threads import in_thread
from lathe.tables.schema import is_table

LEAST_COVERAGE = 0.12
"""A passage that holds less of the request's words is taken for noise."""
SURE_COVERAGE = 0.45
PERSONAL = 0.2
"""From this probability on, a question is taken to be about the user's own files."""
SURE = 0.8
"""The least probability on which a file that is there is changed."""
BETTER_THAN_THE_MODEL = 0.5
"""From this confidence on, the ranker picks the files to tidy even for a model that writes its own edits."""
SURE_KIND = 0.6
MAYBE_SEVERAL = 0.03
BARELY_SEVERAL = 0.0005
"""Enough to try a request in halves, if each of them names a file of its own."""
MOST_SPLITS = 3


@dataclass(frozen=True, slots=True)
class Reading:
    """What the model and the files make of a request, or of one part of it."""

    evidence: Evidence
    odds: dict[Intent, float]
    """The model's own."""
    chances: dict[Action, float]
    """Those odds weighed against the files, the likeliest first."""
    wording: dict[str, float] = field(default_factory=dict)
    """The centred score of each way to restate it."""
    files: dict[str, float] = field(default_factory=dict)
    """The features of its fit with the files."""
    personal: float = 0.5
    """The probability that only the user's own files could answer it."""
    aggregate: Aggregate = "amount"
    """What it would ask of a table."""
    source: str = ""
    """The file whose name suggests the answer, where no passage fits well."""
    file_kind: FileKind = "any"
    """Of the files to tidy, which their names seldom say."""
    keeps: bool = False
    """The files that it names may be those to spare, not those to delete."""
    new_name: str = ""
    """The whole of a new file's name, which may hold spaces."""
    starts: dict[str, float] = field(default_factory=dict)
    """If it dictates a new file's text, the probability for each of its words that the text starts there."""
    choice: Choice | None = None
    """The likeliest call that would make the change, where that is not left to the model."""

    @property
    def action(self) -> Action:
        return next(iter(self.chances))

    @property
    def is_sure(self) -> bool:
        return self.chances[self.action] >= SURE


@dataclass(frozen=True)
class RequestReader:
    """Each question that it puts to the model is one short pass, so it asks only what the action calls for."""

    model: ChoiceScorer
    base: Request
    tiny: bool
    shape: str = ""
    """Of the model's network, by which its calibration is found."""

    async def read(self, evidence: Evidence) -> list[Reading]:
        """One reading for each thing that the request asks for."""
        whole = await self.weigh(evidence)
        return [await self._filled(reading) for reading in await self._halves(whole) or [whole]]

    async def weigh(self, evidence: Evidence) -> Reading:
        calibration = fitted()["wording"].get(self.shape)
        scores = await intent.restate(self.model, self.base, evidence.request, finely=bool(calibration))
        odds = intent.odds_of(scores)
        wording, files = centred(scores), await in_thread(partial(features, evidence))
        worded = logits(calibration, wording) if calibration else uncalibrated(odds)
        return Reading(evidence, odds, await in_thread(lambda: _possible(evidence, worded, files)), wording, files)

    async def _halves(self, whole: Reading) -> list[Reading]:
        """The request in two, if it parts into changes that are each sure, and each say all that their kind needs."""
        found, several = [], whole.chances["several"]
        for texts in whole.evidence.splits[-MOST_SPLITS:] if several >= BARELY_SEVERAL else ():
            if several < MAYBE_SEVERAL and not await in_thread(partial(_name_other_files, whole.evidence, texts)):
                continue
            halves = [await self.weigh(whole.evidence.of(text)) for text in texts]
            if all([await in_thread(partial(_is_complete, it)) for it in halves]):
                found += [halves] * (halves[0].action != halves[1].action)
        return max(found, key=lambda halves: math.prod(it.chances[it.action] for it in halves), default=[])

    async def _filled(self, reading: Reading) -> Reading:
        evidence, action = reading.evidence, reading.action
        asked = (self.model, self.base, evidence.request)
        if action in TIDYING or (self.tiny and action in EDITS):
            choice = await self._choose(reading)
            if self.tiny or (choice and choice.confidence >= BETTER_THAN_THE_MODEL):
                return replace(reading, choice=choice)
        if evidence.new_names:
            reading = replace(
                reading, new_name=await extraction.whole_name(*asked, evidence.new_names[0], evidence.files)
            )
        if action in ("answer", "save"):
            return await self._as_question(reading)
        if action in TIDYING:
            kinds = await intent.file_kinds(*asked)
            kind = max(kinds, key=kinds.__getitem__) if max(kinds.values()) > SURE_KIND else "any"
            return replace(reading, file_kind=kind, keeps=action == "delete" and await intent.exceptions(*asked) > 0)
        origin = await extraction.text_origin(*asked) if self.tiny and action == "create" and evidence.new_names else ""
        if origin == "looked up":  # which a tiny model would invent
            return await self._as_question(replace(reading, chances={"save": 1}))
        return replace(reading, starts=await extraction.text_starts(*asked)) if origin == "dictated" else reading

    async def _choose(self, reading: Reading) -> Choice | None:
        actions = [it for it in plausible(reading.chances) if self.tiny or it in TIDYING]
        clues = await gather_clues(self.model, self.base, reading.evidence, actions)
        return await in_thread(
            lambda: choose(with_priors(proposals(clues, actions), reading.chances), fitted()["calls"])
        )

    async def _personal(self, reading: Reading) -> float:
        guess = await intent.personal(self.model, self.base, reading.evidence.request)
        if not (weights := fitted()["personal"].get(self.shape)):
            return guess
        return sigmoid(weights, personal_cues(reading.files, reading.wording, guess))

    async def _as_question(self, reading: Reading) -> Reading:
        evidence = reading.evidence
        asked, passages = (self.model, self.base, evidence.request), evidence.survey.passages
        if reading.action == "save":
            reading = replace(reading, personal=1)
        elif not (evidence.attached or any(it.coverage >= SURE_COVERAGE for it in passages)):
            reading = replace(reading, personal=await self._personal(reading))
        if self.tiny and any(
            map(is_table, [*(it.path.name for it in passages), *(it.name for it in evidence.attached)])
        ):
            reading = replace(reading, aggregate=await intent.aggregate(*asked))
        if not (self.tiny or evidence.attached) and await in_thread(partial(_needs_a_source, reading)):
            reading = replace(reading, source=await extraction.likely_source(*asked, evidence.files))
        return reading


def _possible(evidence: Evidence, wording: list[float], files: dict[str, float]) -> dict[Action, float]:
    """A request that comes with a text of its own, and names no file, is about that text."""
    chances = posterior(wording, logits(fitted()["files"], files))
    if evidence.is_pasted and not evidence.new_names and max(map(evidence.naming, evidence.files), default=0) < 1:
        return {it: float(it == "answer") for it in ACTIONS}
    return chances


def _name_other_files(evidence: Evidence, texts: tuple[str, str]) -> bool:
    one, other = ({it for it in half.files if half.naming(it) >= 1} for half in map(evidence.of, texts))
    return bool(one - other and other - one)


def _is_complete(reading: Reading) -> bool:
    """Whether part of a request is a sure change, and names its files."""
    evidence = reading.evidence
    if reading.action in EDITS:
        return reading.is_sure and any(evidence.naming(name) >= 0.5 for name in evidence.editable[:1])
    if reading.action in TIDYING:
        return reading.is_sure and any(evidence.naming(name) for group in evidence.groups() for name in group)
    return reading.action == "create" and bool(evidence.new_names)


def _needs_a_source(reading: Reading) -> bool:
    """Whether it is a question about the user's files that no passage fits well, and that names none of them."""
    evidence = reading.evidence
    return (
        reading.personal >= PERSONAL
        and sum(reading.odds[it] for it in ("list", "time", "draw")) < 0.7
        and len(evidence.request) <= LONGEST_REQUEST
        and all(it.coverage < 2 * LEAST_COVERAGE for it in evidence.survey.passages)
        and max(map(evidence.naming, evidence.files), default=1) < 1
    )
