"""Writes ``weights.json``. Run it as ``uv run --with scikit-learn python -m benchmarks.jobs.calibrate``."""

import argparse
import asyncio
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.jobs import CALIBRATION_SETS, SETS, load
from benchmarks.jobs.calibrate.intents import Example, fit_intents, fit_personal, held_out_chances
from benchmarks.jobs.calibrate.labels import label, merits
from benchmarks.jobs.calibrate.ranker import Lineup, RankerFit
from benchmarks.jobs.calibrate.small_talk import AFTERTHOUGHTS, SMALL_TALK
from benchmarks.jobs.job import Job
from benchmarks.jobs.run import run_job
from benchmarks.jobs.runners import Attempt, Conditions, product
from benchmarks.runners import add_model_options
from lathe.app.grounding import weighing
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.features import features
from lathe.app.grounding.intent import personal, restate
from lathe.app.grounding.proposals.clues import gather_clues
from lathe.app.grounding.proposals.ranking import CONFIDENT, plausible, proposals, with_priors
from lathe.app.grounding.reading import Reading, RequestReader
from lathe.app.grounding.weighing import EDITS, TIDYING, Action, Weights, centred, fitted


def training_jobs() -> list[Job]:
    """The latest reporting set is left out. Small talk takes place in the folders of other jobs."""
    jobs = [job for name in (*SETS[:-1], *CALIBRATION_SETS) for job in load(name)]
    hosts = jobs[:: len(jobs) // len(SMALL_TALK)]
    changes = [job for job in jobs if label(job) in (*EDITS, *TIDYING) and len(job.turns) == 1]
    talk = [replace(job, turns=(text,)) for job, text in zip(hosts, SMALL_TALK, strict=False)]
    pairs = zip(changes[:: len(changes) // len(AFTERTHOUGHTS)], AFTERTHOUGHTS, strict=False)
    talk += [replace(job, turns=(*job.turns, text)) for job, text in pairs]
    return jobs + [replace(job, checks=()) for job in talk]


async def gather(jobs: list[Job], attempt: Attempt) -> tuple[list[Example], RequestReader]:
    """Runs each job as far as the reading of its last request."""
    examples, readers, read = [], [], RequestReader.read

    async def note(reader: RequestReader, evidence: Evidence) -> list[Reading]:
        if evidence.request != job.turns[-1]:
            return await read(reader, evidence)
        for name in evidence.subjects:
            evidence.survey.text(name)  # which is kept, for when the folder is gone
        scores = await restate(reader.model, reader.base, evidence.request, finely=True)
        examples.append(Example(job, evidence, features(evidence), centred(scores)))
        readers[:] = [reader]
        return [Reading(evidence, {}, {"several": 1})]  # which ends the turn

    with patch.object(RequestReader, "read", note):
        for job in jobs:
            await run_job(job, attempt, 300)
    return examples, readers[0]


async def line_up(reader: RequestReader, examples: list[Example], chances: list[dict[Action, float]]) -> list[Lineup]:
    """The proposals for each request that is read as a change, rightly or not."""
    found = []
    for example, own in zip(examples, chances, strict=True):
        if next(iter(own)) in (*EDITS, *TIDYING):
            clues = await gather_clues(reader.model, reader.base, example.evidence, plausible(own))
            listed = with_priors(proposals(clues, plausible(own)), own)
            found.append(Lineup(example.job, listed, merits(example.job, listed)))
    return found


async def calibrate(conditions: Conditions) -> None:
    async with product.start(conditions) as attempt:
        examples, reader = await gather(training_jobs(), attempt)
        chances = held_out_chances(examples)
        ranker = RankerFit(await line_up(reader, examples, chances))
        questions = [it for it in examples if label(it.job) == "answer"]
        guesses = [await personal(reader.model, reader.base, it.evidence.request) for it in questions]
    right = sum(next(iter(own)) == label(it.job) for it, own in zip(examples, chances, strict=True))
    print(f"Cross-validated, the action is right for {right} of {len(examples)} requests.")
    outcomes = Counter(
        ("right" if lineup.merits[lineup.proposals.index(it.proposal)] else "wrong")
        if it and it.confidence >= CONFIDENT
        else "declined"
        for lineup, it in zip(ranker.lineups, ranker.held_out_choices(), strict=True)
    )
    print(f"The calls for the {outcomes.total()} that are read as changes: {dict(outcomes)}")
    files, wording = fit_intents(examples)
    weights: Weights = {
        "files": files,
        "wording": fitted()["wording"] | {reader.shape: wording},
        "personal": fitted()["personal"] | {reader.shape: fit_personal(questions, guesses)},
        "calls": ranker.weights(),
    }
    text = json.dumps(weights, indent=1)
    text = re.sub(r"(?<!:)\s+(?=[-\d\]])", "", text)  # one line for each list
    Path(weighing.__file__).with_name("weights.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.jobs.calibrate", description=__doc__)
    add_model_options(parser)
    given = parser.parse_args()
    asyncio.run(calibrate(Conditions(given.model.resolve(), given.threads, 600, {}, None, None)))
