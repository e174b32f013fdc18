"""Fitting the logistic regressions that tell which action a request asks for, and whether it needs the files."""

from dataclasses import dataclass

import numpy as np

from benchmarks.jobs.calibrate.labels import label
from benchmarks.jobs.job import Job
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.weighing import ACTIONS, Action, Regression, logits, personal_cues, posterior

FOLDS = 6


@dataclass(frozen=True)
class Example:
    job: Job
    evidence: Evidence
    files: dict[str, float]
    wording: dict[str, float]


def folds(jobs: list[Job]) -> list[int]:
    """For each job, its fold for cross-validation, which the other jobs of its folder share."""
    folders = sorted({(it.set, it.folder) for it in jobs})
    return [folders.index((it.set, it.folder)) % FOLDS for it in jobs]


def fit_intents(examples: list[Example]) -> tuple[Regression, Regression]:
    """For the files and the wording. The first has balanced classes, which makes it a likelihood with no prior."""
    labels = [label(it.job) for it in examples]
    files = _fit([it.files for it in examples], labels, C=1, class_weight="balanced")
    return files, _fit([it.wording for it in examples], labels, C=0.03)


def held_out_chances(examples: list[Example]) -> list[dict[Action, float]]:
    """How each request is read by weights that were fitted without its folder."""
    pairs = list(zip(examples, folds([it.job for it in examples]), strict=True))
    fits = [fit_intents([it for it, own in pairs if own != fold]) for fold in range(FOLDS)]
    return [posterior(logits(fits[fold][0], it.files), logits(fits[fold][1], it.wording)) for it, fold in pairs]


def fit_personal(questions: list[Example], guesses: list[float]) -> dict[str, float]:
    """With balanced classes, since people ask more general questions than the jobs do."""
    from sklearn.linear_model import LogisticRegression

    rows = [personal_cues(it.files, it.wording, guess) for it, guess in zip(questions, guesses, strict=True)]
    names, table = _table(rows)
    own = [bool(it.job.checks) and it.job.kind != "no-file" for it in questions]
    model = LogisticRegression(max_iter=1000, class_weight="balanced", fit_intercept=False).fit(table, own)
    return dict(zip(names, model.coef_[0].round(3).tolist(), strict=True))


def _table(rows: list[dict[str, float]]) -> tuple[list[str], np.ndarray]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return names, np.array([[row.get(name, 0) for name in names] for row in rows])


def _fit(rows: list[dict[str, float]], labels: list[Action], **options: object) -> Regression:
    from sklearn.linear_model import LogisticRegression

    names, table = _table(rows)
    means = table.mean(axis=0)  # taken out, so that the solver converges
    model = LogisticRegression(max_iter=1000, **options).fit(table - means, [ACTIONS.index(it) for it in labels])
    return {
        "bias": (model.intercept_ - model.coef_ @ means).round(2).tolist(),
        "weights": dict(zip(names, model.coef_.T.round(3).tolist(), strict=True)),
    }
