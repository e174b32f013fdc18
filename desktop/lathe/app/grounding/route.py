"""A route, which is the calls that a small model is led through in one turn, and what a route is planned from."""

from dataclasses import dataclass, field, replace
from typing import Any

from lathe.app.grounding.briefing import Briefing
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.quotation import best_sentence
from lathe.app.grounding.reading import Reading
from lathe.core.passages import Passage

MOST_PASSAGES = 3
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
    texts: dict[str, str] = field(default_factory=dict)
    """By name, the files whose syntax an edit must not break."""


@dataclass(frozen=True, slots=True)
class Situation:
    """One request, as the files and the model see it. Planning its route also writes its briefing."""

    reading: Reading
    briefing: Briefing
    tiny: bool
    """The model is so small that it only chooses among whole calls."""
    agreed: str = ""
    """Lathe's last reply, if the user has sent the same request again, which agrees to a guess in it."""

    @property
    def evidence(self) -> Evidence:
        return self.reading.evidence

    @property
    def new_names(self) -> list[str]:
        """The request's names for new files, the first with the words that belong before it."""
        return [
            self.reading.new_name if not at and self.reading.new_name.endswith(it) else it
            for at, it in enumerate(self.evidence.new_names)
        ]

    def passages(self, least_coverage: float) -> list[Passage]:
        passages = self.evidence.survey.passages
        return [it for it in passages if it.coverage >= least_coverage and it.score >= 0.5 * passages[0].score]

    def creation(self, content: str | None = None) -> Stage:
        names = self.new_names
        if names and (folders := self.evidence.named_folders()):
            self.briefing.parts.append("Folders: " + ", ".join(f"{it}/" for it in folders))
            names += [f"{folder}/{it}" for folder in folders for it in names if "/" not in it]
        return Stage(
            "write_file",
            {"path": {"enum": names} if names else _NEW_NOTE} | ({"content": {"const": content}} if content else {}),
        )

    def quote(self, passages: list[Passage]) -> str | None:
        """The sentence of the first passage that clearly fits, which is then all of the briefing."""
        for passage in passages[:1]:
            if sentence := best_sentence(self.evidence.request, passage.path.name, passage.text):
                self.briefing.add_passages([replace(passage, text=sentence)])
                return sentence
        return None
