"""A quick score of a model on a few everyday jobs, each done as a chat would do it, in a folder of made-up files."""

import re
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from lathe.app import App
from lathe.app.chats.run_spec import RunSpec, TurnOptions
from lathe.core.approval import Decision, Question
from lathe.core.effects import Read, Write
from lathe.core.events import Prompt, ToolResult
from lathe.core.messages import Text
from lathe.core.model import LanguageModel
from lathe.system.paths import Paths
from lathe.system.settings import ModelSettings

MOST_TOKENS = 2048
MOST_STEPS = 6
FILES = {
    "allotment.md": "# Allotment\n\nPlot 23 is ours.\nThe padlock code for the shed is 7351.\nNo water in winter.\n",
    "packing.txt": "tent\nsleeping bag\ntorch\n",
    "choir.txt": "Conductor: Ines Marlow\nRehearsal room: 12\nFee: 40 a term\n",
    "fuel.csv": "month,car,litres\nMay,van,41\nMay,estate,27\nJune,van,38\nJune,estate,30\nJuly,van,46\n",
    "Fahrrad.txt": "Das Fahrrad wurde bei Radhaus Kessler gekauft.\nDie Rahmennummer ist WK48213.\n",
    "scan0007.txt": "Warranty card for the kettle.\n",
}


@dataclass(frozen=True, slots=True)
class Case:
    """One job. It passes if the answer and the whole folder are right afterwards."""

    skill: str
    prompt: str
    says: str = ""
    changes: Mapping[str, str | None] = field(default_factory=dict)
    """By name, a pattern for all of a file's new text, or ``None`` if it should be gone. The rest must not change."""


CASES = (
    Case("Finds a fact in a note", "What's the code for the shed padlock?", "7351"),
    Case("Adds up a table", "How many litres of fuel did the van use in total?", "125"),
    Case(
        "Adds to a list",
        "Put matches on the packing list",
        changes={"packing.txt": re.escape(FILES["packing.txt"]) + r"\W*matches\W*"},
    ),
    Case(
        "Changes one line",
        "The choir's rehearsal room is 15 now, please update it",
        changes={"choir.txt": re.escape(FILES["choir.txt"].replace("12", "15").strip()) + r"\s*"},
    ),
    Case(
        "Renames a file",
        "Rename scan0007.txt to warranty.txt",
        changes={"scan0007.txt": None, "warranty.txt": re.escape(FILES["scan0007.txt"])},
    ),
    Case("Works in another language", "Wie lautet die Rahmennummer von meinem Fahrrad?", "WK48213"),
    Case("Answers when no file is needed", "How do you say thank you in Spanish?", "gracias"),
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a model did on one job."""

    skill: str
    passed: bool
    reply: str
    """What is wrong with the folder, if anything, and then the model's answer."""
    seconds: float


async def check_model_on_jobs(app: App, model: LanguageModel) -> AsyncGenerator[Outcome, None]:
    """One outcome for each of ``CASES``, with the sampling settings that a chat would have.

    The jobs run in an ``App`` of their own, so they leave nothing in the user's log, undo history or search index.
    """
    sampling = asdict(app.settings.load().for_model(model.name).options)
    options = {key: value for key, value in sampling.items() if value is not None and key in ModelSettings.model_fields}
    await app.models.prepare(model)  # so that no case is timed with the load
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        async with App(Paths.under(Path(name, "data"))) as scratch:
            for number, case in enumerate(CASES):
                folder = Path(name, str(number), "Documents").resolve()
                folder.mkdir(parents=True)
                for file, text in FILES.items():
                    (folder / file).write_text(text, encoding="utf-8")
                start = time.monotonic()
                answer = await _answer(scratch, model, case, folder, {"max_tokens": MOST_TOKENS} | options)
                faults = _faults(case, folder)
                passed = not faults and case.says.casefold() in answer.casefold()
                reply = " ".join([*faults, *answer.split()]) or "(nothing)"
                yield Outcome(case.skill, passed, reply[:199] + "…" * (len(reply) > 199), time.monotonic() - start)


async def _answer(app: App, model: LanguageModel, case: Case, folder: Path, options: dict[str, object]) -> str:
    usual = app.settings.load().tools  # named, so that a provider's model has them too
    setup = app.chats.fresh_setup(workspace=str(folder), tools=(*usual.default, *usual.local), options=options)
    turn = TurnOptions(partial(_approve_inside, folder), max_steps=MOST_STEPS, grounded=True)
    answer = ""
    async with aclosing(app.chats.run(RunSpec(Prompt(case.prompt), setup, turn, model))) as events:
        async for event in events:
            if isinstance(event, Text | ToolResult):
                answer = answer + event.text if isinstance(event, Text) else ""
    return answer


async def _approve_inside(folder: Path, question: Question) -> Decision:
    inside = all(isinstance(it, Read | Write) and it.path.is_relative_to(folder) for it in question.effects)
    return Decision("once") if inside else Decision("deny", "Work only in this folder.")


def _faults(case: Case, folder: Path) -> list[str]:
    found = {it.relative_to(folder).as_posix(): it for it in folder.rglob("*") if it.is_file()}
    wanted = {name: re.escape(text) for name, text in FILES.items()} | dict(case.changes)
    faults = []
    for name in sorted({*found, *wanted}):
        if (pattern := wanted.get(name)) is None:
            faults += [f"{name} should not be there."] * (name in found)
        elif name not in found:
            faults.append(f"{name} is missing.")
        elif not re.fullmatch(pattern, found[name].read_text("utf-8", "replace"), re.IGNORECASE):
            faults.append(f"{name} does not hold what it should.")
    return faults
