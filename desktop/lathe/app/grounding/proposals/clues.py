"""All that is known of a request before its possible calls are listed: its words, the files, and the model's odds."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from lathe.app.grounding import intent
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.intent import FileKind
from lathe.app.grounding.proposals import pointers
from lathe.app.grounding.proposals.mentions import Mention, Tokenized
from lathe.app.grounding.proposals.pointers import Pointing
from lathe.app.grounding.weighing import TIDYING, Action
from lathe.core.model import ChoiceScorer, Request
from lathe.system.threads import in_thread


@dataclass(frozen=True)
class Clues:
    evidence: Evidence
    request: Tokenized
    new_line: Pointing = field(default_factory=Pointing)
    new_value: Pointing = field(default_factory=Pointing)
    new_name: Pointing = field(default_factory=Pointing)
    destination: Pointing = field(default_factory=Pointing)
    subject: Pointing = field(default_factory=Pointing)
    kinds: dict[FileKind, float] = field(default_factory=dict)
    """The probability of each type of file."""
    several: float = 0
    """The log odds that more than one file is meant."""
    new_folder: float = 0
    """The log odds that a folder is to be made."""
    keeps: float = 0
    """The log odds that some of the files that it names are to be spared."""

    def edges(self, mention: Mention, pointing: Pointing) -> dict[str, float]:
        """Quotation marks settle where a mention starts and ends, which leaves only whether it is the one."""
        found = self.request.edges(mention) | pointing.features(mention)
        if mention not in self.request.quotations:
            return found | {"passes over a quotation": bool(self.request.quotations)}
        last = mention == self.request.quotations[-1]
        return dict.fromkeys(found, 0.0) | {
            "is quoted": 1,
            "is the last quotation": last,
            "start odds": found["start odds"],
        }


async def gather_clues(model: ChoiceScorer, base: Request, evidence: Evidence, actions: Collection[Action]) -> Clues:
    """Puts to the model only the questions that these actions call for."""
    clues = Clues(evidence, Tokenized(evidence.request))
    asked, wanted = (model, base, clues.request), {*actions}
    if "add" in wanted:
        shown = await in_thread(lambda: _last_lines(evidence))
        clues = replace(clues, new_line=await pointers.NEW_LINE.point(*asked, shown))
    if "change" in wanted:
        clues = replace(clues, new_value=await pointers.NEW_VALUE.point(*asked))
    if wanted & {"rename", "copy"}:
        clues = replace(clues, new_name=await pointers.NEW_NAME.point(*asked))
    if wanted & {"move", "copy"}:
        new_folder = await intent.new_folder(model, base, evidence.request)
        clues = replace(clues, destination=await pointers.DESTINATION.point(*asked), new_folder=new_folder)
    if wanted & {*TIDYING}:
        clues = replace(clues, subject=await pointers.SUBJECT.point(*asked))
    if wanted & {"move", "copy", "delete"}:
        kinds = await intent.file_kinds(model, base, evidence.request)
        clues = replace(clues, kinds=kinds, several=await intent.plurality(model, base, evidence.request))
    if "delete" in wanted:
        clues = replace(clues, keeps=await intent.exceptions(model, base, evidence.request))
    return clues


def _last_lines(evidence: Evidence) -> str:
    if not (name := next(iter(evidence.editable), "")):
        return ""
    lines = [line.strip(" -*")[:40] for line in evidence.survey.text(name).split("\n") if line.strip()]
    return "\n".join([f"[{PurePosixPath(name).stem}]", *lines[-3:]])
