"""A route, which is the calls that a small model is led through in one turn, and what a route is planned from."""

import re
from dataclasses import dataclass, field
from typing import Any

from lathe.app.grounding.briefing import Briefing
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.intent import Reading
from lathe.core.passages import Passage

MOST_PASSAGES = 3
LEAST_COVERAGE = 0.12
"""A passage that holds less of the request's words is taken for noise."""
SURE_COVERAGE = 0.45
_ASKS = re.compile(r"[?？؟]\W*$")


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
        names = self.evidence.new_names
        return Stage("write_file", {"path": {"enum": names}} if names else {})
