"""The posterior over what a request asks for: the model's reading of it, times the likelihood of what the files show.

Both factors are multinomial logistic regressions, which ``python -m benchmarks.jobs.calibrate`` fits. The one for
the files serves every model. The one for the wording corrects a single model's biases, so most models have none.
"""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import Literal, TypedDict, get_args

from lathe.app.grounding.classifier import label_odds
from lathe.app.grounding.intent import Intent

Action = Literal["answer", "save", "create", "add", "change", "remove", "move", "rename", "copy", "delete", "several"]
"""``save`` looks something up and writes it to a new file. ``several`` is more than one kind of change."""
ACTIONS: tuple[Action, ...] = get_args(Action)
EDITS: tuple[Action, ...] = ("add", "change", "remove")
TIDYING: tuple[Action, ...] = ("move", "rename", "copy", "delete")
FLOOR = 0.005
"""Added to an uncalibrated model's odds, since it is surer than it is right."""
SHARPNESS = 1.5
"""The weight of those odds beside the files', which suited SmolLM3-3B best."""
WORDING_SCALE = 0.15
"""Brings log-probabilities to the range of the other features, which one penalty then suits."""
SYNONYMY = 0.3
"""The share of "remove" that means a file, and of "delete" that means a line."""


class Regression(TypedDict):
    """Each list has a weight for each of ``ACTIONS``."""

    bias: list[float]
    weights: dict[str, list[float]]


class Weights(TypedDict):
    files: Regression
    wording: dict[str, Regression]
    """By the shape of a model's network, which its quantisations share."""
    personal: dict[str, dict[str, float]]
    """Likewise by shape, a logistic regression on ``personal_cues``."""
    calls: dict[str, dict[str, float]]
    """By action, for ranking proposed calls."""


@cache
def fitted() -> Weights:
    weights: Weights = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return weights


def centred(scores: Mapping[str, float]) -> dict[str, float]:
    """Log-probabilities less their mean, which leaves out how likely the words before them were."""
    mean = fmean(scores.values())
    return {name: score - mean for name, score in scores.items()}


def personal_cues(files: Mapping[str, float], wording: Mapping[str, float], personal: float) -> dict[str, float]:
    """The features that tell whether a question is about the user's files. ``personal`` is the model's own guess."""
    own = {"bias": 1, "model's log odds": math.log((personal + 1e-6) / (1 - personal + 1e-6))}
    return {**own, **files, **{f"opens with {name}": WORDING_SCALE * score for name, score in wording.items()}}


def sigmoid(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return (1 + math.tanh(sum(weights.get(name, 0) * value for name, value in features.items()) / 2)) / 2


def logits(regression: Regression, features: Mapping[str, float]) -> list[float]:
    weights = regression["weights"]
    return [
        bias + sum(weights[name][at] * value for name, value in features.items())
        for at, bias in enumerate(regression["bias"])
    ]


def uncalibrated(odds: Mapping[Intent, float]) -> list[float]:
    """Logits from a model's own odds."""
    shares: dict[str, float] = {intent: share for intent, share in odds.items() if intent in ACTIONS}
    shares["answer"] = sum(odds.values()) - sum(shares.values())
    shares["save"] = (shares["answer"] + odds["create"]) / 2
    shift = SYNONYMY * (odds["remove"] - odds["delete"])
    shares |= {"remove": odds["remove"] - shift, "delete": odds["delete"] + shift}
    return [SHARPNESS * math.log(shares.get(action, 0) + FLOOR) for action in ACTIONS]


def posterior(*factors: list[float]) -> dict[Action, float]:
    """The probability of each action, the likeliest first, from the logits of independent classifiers."""
    sums = list(map(sum, zip(*factors, strict=True)))
    odds = label_odds({it: it for it in ACTIONS}, sums)
    return {it: odds[it] for it in sorted(odds, key=lambda it: -odds[it])}
