import math
import re

import pytest

from lathe.app.chats.run_spec import TurnOptions
from lathe.app.grounding import intent, lookup
from lathe.core.approval import Decision
from tests.support.scripted import ScriptedModel

FILES = {
    "notes/boat.txt": "The mooring fee is 410 a year.\nThe bilge pump is under the aft locker.",
    "guests.md": "# Guests\n\n- Ivo Marsh\n- Petra Lind\n- Sol Amari\n",
    "rota.txt": "Monday: Ivo, desk 12\nTuesday: Petra, desk 31\n",
    "trips.csv": "day,port,miles\n"
    + "".join(f"2025-0{1 + n % 3}-1{n % 9},{port},{n}\n" for n, port in enumerate(["Oban", "Mull"] * 9)),
    "scans/tide 1.png": "",
    "scans/tide 2.png": "",
    "scans/logo.png": "",
    "charts/north.txt": "Soundings in metres.",
}


class SmallModel(ScriptedModel):
    """Restates each request with a word that the test chooses."""

    parameters = 3e8

    def __init__(self, opening, *replies, personal=True, also=("add up", "Unknown", "Delete")):
        super().__init__(*replies)
        self.likely = (opening.lower(), "create a new file", "Private" if personal else "Public", *also)

    async def score(self, request, choices):
        if request.messages[-1].text in intent._AUDIENCE_ANCHORS:
            return [0.0] * len(choices)
        if "find" in (choices := list(map(opening, choices))):
            return [
                0.0 if choice in self.likely[:1] else -10.0 if choice in self.likely else -20.0 for choice in choices
            ]
        likely = ("Keep",) if "Keep" in choices and "Keep" in self.likely else self.likely
        starts = [it.split(" ")[0] for it in likely if not choices[0].endswith(";")]
        return [0.0 if choice.removesuffix(";") in (*likely, *starts) else -20.0 for choice in choices]


def opening(choice):
    """Less the words that every reply to its question starts with."""
    return re.sub(rf"^({intent._LEAD}|[A-Z][a-z ]+: )", "", choice)


@pytest.fixture
def folder(workspace):
    for name, text in FILES.items():
        (workspace / name).parent.mkdir(exist_ok=True)
        (workspace / name).write_text(text)
    return workspace


@pytest.fixture
def small(monkeypatch):
    async def parameters_of(model):
        return model.parameters if isinstance(model, SmallModel) else math.inf

    monkeypatch.setattr(lookup, "parameters_of", parameters_of)
    return SmallModel


@pytest.fixture
def reader(small):
    """Makes a small model that gives each opening the score that the test chooses."""

    def reader(odds, *replies):
        class Reader(small):
            async def score(self, request, choices):
                return [odds.get(opening(choice), -20.0) for choice in choices]

        return Reader("", *replies)

    return reader


@pytest.fixture
def ask(app, folder):
    """Runs a grounded turn with the default tools, and keeps the questions in ``ask.questions``."""

    async def ask(prompt, model, chat=None, choice="once"):
        async def approver(question):
            ask.questions.append(question)
            return Decision(choice)

        ask.chat = chat or app.chats.new(workspace=".")
        ask.chat.model = model
        return [event async for event in ask.chat.ask(prompt, TurnOptions(approver, grounded=True))]

    ask.questions = []
    return ask
