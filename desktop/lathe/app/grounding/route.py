"""A route, which is the calls that a small model is led through in one turn, and what a route is planned from."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lathe.app.grounding.briefing import Briefing
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.intent import Reading
from lathe.app.grounding.spans import spellings
from lathe.core.passages import Passage
from lathe.tables.schema import is_table

MOST_PASSAGES = 3
LEAST_COVERAGE = 0.12
"""A passage that holds less of the request's words is taken for noise."""
SURE_COVERAGE = 0.45
_ASKS = re.compile(r"[?？؟]\W*$")
_NEW_NOTE = {"type": "string", "pattern": r"^[^/\\.\n]{1,60}\.[a-z]{2,4}$"}


@dataclass(frozen=True, slots=True)
class Stage:
    """One call that the model must make."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    """JSON Schemas that replace those of some of its parameters, in the grammar. ``None`` leaves one out."""
    most_calls: int = 1
    """In one step."""
    either: tuple[dict[str, Any], ...] = ()
    """Alternatives, each added to ``arguments``, for parameters that depend on each other."""
    quoted: bool = False
    """A result of one row is the answer as it stands, since the model might miscopy it."""


@dataclass(frozen=True, slots=True)
class Route:
    """What a turn is led through. With no stages and no verdict, the model just answers."""

    stages: tuple[Stage, ...] = ()
    verdict: str = ""
    """Said in place of an answer, where the model could only guess."""
    quotation: str = ""
    """The line that best fits a question. It is added to an answer that only repeats the question."""


@dataclass(frozen=True, slots=True)
class Situation:
    """One request, as the files and the model see it. Planning its route also writes its briefing."""

    evidence: Evidence
    reading: Reading
    briefing: Briefing
    tiny: bool
    """The model is so small that the text of its arguments is constrained too."""

    @property
    def asks(self) -> bool:
        return bool(_ASKS.search(self.evidence.request))

    def passages(self, least_coverage: float) -> list[Passage]:
        passages = self.evidence.survey.passages
        return [it for it in passages if it.coverage >= least_coverage and it.score >= 0.5 * passages[0].score]

    def creation(self) -> Stage:
        names = [it for name in self.evidence.new_names for it in spellings(name, self.evidence.request)]
        return Stage("write_file", {"path": {"enum": names} if names else _NEW_NOTE})

    def add_best_line(self) -> bool:
        """Of the passage that fits best, for a tiny model to copy into a file. Given more, it copies more."""
        passages = [it for it in self.passages(2 * LEAST_COVERAGE) if not is_table(it.path)][:1]
        lines = [line for it in passages for line in self.evidence.lines(self.evidence.survey.name(it.path), it.text)]
        self.briefing.add_passages(replace(it, text=lines[0]) for it in passages if lines)
        return bool(lines)
