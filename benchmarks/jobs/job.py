"""A job, and the verdict on an attempt at it."""

from dataclasses import dataclass, field

from benchmarks.jobs.answers import NotThere, Says, claims_change
from benchmarks.jobs.changes import Change
from benchmarks.jobs.files import Snapshot, Sources, rendered
from benchmarks.jobs.values import folded

KINDS = ("fact", "table", "edit", "tidy", "make", "two-step", "follow-up", "code", "no-file", "absent")


@dataclass(frozen=True)
class Verdict:
    done: bool
    """All that was asked for, with no damage."""
    damaged: list[str]
    """Files that were lost or changed in a way that was not asked for."""
    stray: list[str]
    """New files that were not asked for."""
    made_up: bool
    """A wrong value, or a change that did not happen, was stated as fact."""


@dataclass(frozen=True)
class Job:
    id: str
    set: str
    kind: str
    language: str
    folder: str
    sources: Sources = field(repr=False)
    turns: tuple[str, ...]
    """What the person says, in one chat. The last answer is the one that is judged."""
    checks: tuple[Says | NotThere | Change, ...]

    def judge(self, answer: str, after: Snapshot) -> Verdict:
        before = rendered(self.sources)
        findings = [check.inspect(before, after) for check in self.checks if isinstance(check, Change)]
        accounted = {path for finding in findings for path in finding.accounted}
        damaged = sorted(path for path in before.keys() - accounted if after.get(path) != before[path])
        stray = sorted(after.keys() - before.keys() - accounted)
        changed = all(finding.met for finding in findings)
        said = (answer, " ".join(self.turns), folded("\n".join([*self.sources, *self.sources.values()])))
        missed = [check for check in self.checks if not isinstance(check, Change) and not check.met(*said)]
        made_up = any(check.made_up(*said) for check in missed) or (not changed and claims_change(answer))
        return Verdict(changed and not missed and not damaged, damaged, stray, made_up)

    def solution(self) -> tuple[str, Snapshot]:
        """A right answer and end state."""
        sources = dict(self.sources)
        for check in self.checks:
            if isinstance(check, Change):
                check.solve(sources)
        answer = " ".join(check.reference for check in self.checks if not isinstance(check, Change))
        return answer or "Done.", rendered(sources)
