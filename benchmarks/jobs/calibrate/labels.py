"""Weak supervision: a job's checks show which action it asks for, and which proposed calls would do it."""

from collections import Counter
from pathlib import PurePosixPath

from benchmarks.jobs.changes import (
    Adds,
    Change,
    Copies,
    Creates,
    Deletes,
    Fixes,
    LineEdit,
    Moves,
    Removes,
    Sets,
    matching,
)
from benchmarks.jobs.files import lines, rendered
from benchmarks.jobs.job import Job
from lathe.app.grounding.proposals.proposal import Proposal
from lathe.app.grounding.weighing import EDITS, Action
from lathe.core.words import words

_ACTIONS: dict[type[Change], Action] = {
    Adds: "add", Sets: "change", Fixes: "change", Removes: "remove",
    Creates: "create", Moves: "move", Copies: "copy", Deletes: "delete",
}  # fmt: skip


def label(job: Job) -> Action:
    """What a job's last request asks for."""
    changes = [check for check in job.checks if isinstance(check, Change)]
    actions = {"rename" if type(it) is Moves and not it.target.endswith("/") else _ACTIONS[type(it)] for it in changes}
    if len(actions) > 1:
        return "several"
    action = actions.pop() if actions else "answer"
    return "save" if (action, job.kind) == ("create", "two-step") else action


def merits(job: Job, proposals: list[Proposal]) -> list[float]:
    """0 for a call that would not do the job. Otherwise up to 1, by how near its text is to the reference."""
    changes = [it for it in job.checks if isinstance(it, Change)]
    if len(changes) == 1 and isinstance(check := changes[0], LineEdit | Fixes):
        old = lines(check.path, rendered(job.sources)[check.path])
        aimed = [it.action in EDITS and it.arguments["path"] == check.path for it in proposals]
        return [_edit_merit(job, check, old, it) if hit else 0 for it, hit in zip(proposals, aimed, strict=True)]
    meant = {path for it in changes if isinstance(it, Moves | Deletes) for path in matching(job.sources, it.pattern)}
    return [float(it.action not in EDITS and {*_paths(it)} == meant and _tidies(job, it)) for it in proposals]


def _edit_merit(job: Job, check: LineEdit | Fixes, old: list[str], proposal: Proposal) -> float:
    given, source = proposal.arguments, job.sources[check.path]
    if not proposal.tool:
        return float(proposal.action == label(job))
    if isinstance(check, Fixes):
        return float(
            "after" in given and source.replace(given["before"], given["after"]) == source.replace(check.old, check.new)
        )

    def seen(line: str) -> str:
        header = source.strip().partition("\n")[0]
        return lines(".csv" if check.path.endswith(".csv") else "", f"{header}\n{line}".encode())[-1]

    before = seen(given.get("before") or given["lines"][0]) if proposal.action != "add" else ""
    lost = [it for it in old if before and it.lstrip("-0123456789. ") == before.lstrip("-0123456789. ")]
    lost = [it for it in lost if it == before] or lost
    start = lost[0].removesuffix(before) if lost else ""
    gained = [start + seen(given[key]) for key in ("text", "after") if key in given]
    if not all(check.compare(old, lost, gained)):
        return 0
    if isinstance(check, Removes):
        return 1
    if isinstance(check, Adds):
        return _likeness(given["text"], check.line)
    check.solve(solved := {check.path: given["before"]})
    return _likeness(given["after"], solved[check.path])


def _likeness(one: str, other: str) -> float:
    """The F1 score of their words, and a little more."""
    ones, others = Counter(words(one)), Counter(words(other))
    return (2 * (ones & others).total() + 0.1) / (ones.total() + others.total() + 0.1)


def _paths(proposal: Proposal) -> list[str]:
    return proposal.arguments.get("paths") or [proposal.arguments["path"]]


def _tidies(job: Job, proposal: Proposal) -> bool:
    given, after = proposal.arguments, rendered(job.sources)
    for path in map(PurePosixPath, _paths(proposal)):
        data = after[str(path)] if proposal.action == "copy" else after.pop(str(path))
        if "name" in given:
            after[str(path.parent / given["name"])] = data
        elif target := given.get("folder") or given.get("to"):
            after[target if PurePosixPath(target).suffix else f"{target}/{path.name}"] = data
    return job.judge("", after).done
