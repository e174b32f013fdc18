"""Fitting the conditional logit that ranks proposed calls, by the marginal likelihood of those that do the job."""

from dataclasses import dataclass

import numpy as np

from benchmarks.jobs.calibrate.intents import FOLDS, folds
from benchmarks.jobs.job import Job
from lathe.app.grounding.proposals.proposal import Proposal
from lathe.app.grounding.proposals.ranking import Choice, choose

SHARED_DECAY = 0.5
OWN_DECAY = 1.0
"""L2 penalties on a feature's weight for all actions, and on what each action adds to it."""
NEAR_ENOUGH = 0.1
"""A call whose merit is within this of the best is a right answer."""

RankerWeights = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Lineup:
    job: Job
    proposals: list[Proposal]
    merits: list[float]


class RankerFit:
    """The lineups as sparse matrices, with one more row in each for the choice of none."""

    def __init__(self, lineups: list[Lineup]) -> None:
        from scipy.sparse import csr_array

        self.lineups = lineups
        self._columns: dict[tuple[str, str], int] = {}
        parts: dict[tuple[str, int], int] = {}
        cells, members, right = [], [], []
        for lineup in lineups:
            least = max(max(lineup.merits, default=0) - NEAR_ENOUGH, 0)
            for proposal, merit in zip(lineup.proposals, lineup.merits, strict=True):
                for part in proposal.features:
                    if (key := (proposal.action, id(part))) not in parts:
                        parts[key] = len(parts)
                        cells += [
                            (parts[key], self._columns.setdefault((owner, name), len(self._columns)), value)
                            for name, value in part.items()
                            for owner in (("", proposal.action) if value else ())
                        ]
                    members.append((len(right), parts[key]))
                right.append(merit > least)
            right.append(not any(lineup.merits))
        rows, columns, values = np.array(cells, dtype=float).T
        self._parts = csr_array((values, (rows.astype(int), columns.astype(int))))
        self._members = csr_array(
            (np.ones(len(members)), np.array(members).T), shape=(len(right), self._parts.shape[0])
        )
        self._right = np.array(right)
        self._owners = np.repeat(range(len(lineups)), [len(it.proposals) + 1 for it in lineups])

    def weights(self, used: list[bool] | None = None) -> RankerWeights:
        """From the lineups that are ``used``, or all."""
        from scipy.optimize import minimize

        counted = np.array(used or [True] * len(self.lineups), dtype=float)
        decay = np.array([OWN_DECAY if owner else SHARED_DECAY for owner, _ in self._columns])
        owners = self._owners

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = np.exp((self._members @ (self._parts @ weights)).clip(-200, 200))
            total, right = np.bincount(owners, odds), np.bincount(owners, odds * self._right)
            slopes = counted[owners] * odds * (1 / total[owners] - self._right / right[owners])
            gradient = self._parts.T @ (self._members.T @ slopes) + decay * weights
            return counted @ np.log(total / right) + decay @ weights**2 / 2, gradient

        found = minimize(loss, np.zeros(len(decay)), jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
        fitted = dict(zip(self._columns, found.tolist(), strict=True))
        merged: RankerWeights = {}
        for action, name in sorted(it for it in fitted if it[0]):
            merged.setdefault(action, {})[name] = round(fitted[action, name] + fitted["", name], 2)
        return merged

    def held_out_choices(self) -> list[Choice | None]:
        """For each lineup, by weights that were fitted without its folder."""
        own = folds([it.job for it in self.lineups])
        fits = [self.weights([it != fold for it in own]) for fold in range(FOLDS)]
        return [choose(it.proposals, fits[fold]) for it, fold in zip(self.lineups, own, strict=True)]
