"""Intent classification: what a request asks for, as a small model reads it in any language."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from lathe.app.grounding.classifier import FewShotClassifier
from lathe.core.model import ChoiceScorer, Request

Intent = Literal[
    "find", "total", "explain", "summarise", "list", "time", "draw",
    "add", "change", "remove", "create", "move", "rename", "copy", "delete",
]  # fmt: skip
QUESTIONS: tuple[Intent, ...] = ("find", "total", "explain", "summarise")
EDITS: tuple[Intent, ...] = ("add", "change", "remove")
TIDYING: tuple[Intent, ...] = ("move", "rename", "copy", "delete")
Aggregate = Literal["amount", "average", "highest", "lowest", "most", "least"]
FileKind = Literal["any", "image", "video", "audio", "pdf", "document", "table", "archive"]
_CLAUSE_END = re.compile(r"[,;.]\s+|[，；。]")

_OPENINGS: dict[str, Intent] = {
    "Find": "find", "Calculate": "total", "Count": "total", "Explain": "explain", "List": "list", "Clock": "time",
    "Draw": "draw", "Add": "add", "Change": "change", "Fix": "change", "Update": "change", "Mark": "change",
    "Remove": "remove", "Create": "create", "Move": "move", "Rename": "rename", "Copy": "copy", "Delete": "delete",
    "Summarize": "summarise",
}  # fmt: skip
_CREATIONS: dict[str, Intent] = {
    "Create a new file": "create", "Create a file": "create", "Create a copy": "copy", "Create a backup": "copy",
    "Create a folder": "move", "Create a new folder": "move",
}  # fmt: skip
_TASK = (
    "The user has a folder of files. Say in a few English words what they want done, starting with one of: Find, "
    "Calculate, Explain, List, Clock, Draw, Add, Change, Fix, Remove, Create, Move, Rename, Copy, Delete."
)
_EXAMPLES = {
    "When does my gym membership run out?": "Find the end date",
    "Stick batteries on the hardware list": "Add batteries to the list",
    "Who painted the Mona Lisa?": "Explain who painted it",
    "The bank statements belong under Taxes": "Move those files",
    "The meeting is at 3 now, not 2, the agenda is wrong": "Change the time",
    "How much did I spend on train tickets last year?": "Calculate the total",
    "Throw away the old installers": "Delete those files",
    "Save a note with the wine we liked: Rioja 2019": "Create a new file",
    "what have I got in here?": "List the files",
    "Anna isn't coming, cross her off the guest list": "Remove her line",
    "make me a spare of the budget": "Copy that file",
    "what time is it in Sydney": "Clock time in Sydney",
    "call the untitled document cover letter instead": "Rename that file",
    "Wo habe ich den Ersatzschlüssel hingelegt?": "Find the place",
    "show me a bouncing ball animation": "Draw it",
    "哪个客户的订单最多？": "Calculate who has the most",
    "the parser crashes on empty input": "Fix the code",
    "Gather the wedding videos in one place": "Move those files",
    "Ajoute du riz à la liste de courses": "Add rice to the list",
    "Удали видео с прошлой недели": "Delete those files",
    "Write me a poem about autumn": "Explain it in verse",
    "Põe os recibos na pasta do banco": "Move those files",
    "I've sent the parcel, so mark it as done": "Change it to done",
    "what do you call a baby goat": "Explain the word",
    "We also sell candles now, at 4 each": "Add candles to the list",
    "what's my locker number": "Find the number",
}
_AUDIENCE_TASK = (
    "Could anyone answer this from general knowledge (Public), or only someone who has the user's own notes (Private)?"
)
_AUDIENCE_EXAMPLES = {
    "What is the boiling point of water?": "Public",
    "When is the boiler service?": "Private",
    "Wie lautet meine Steuernummer?": "Private",
    "what's 12 times 31": "Public",
    "what's the pin for the side gate": "Private",
    "Quelle est la plus longue rivière du monde ?": "Public",
    "会议几点开始？": "Private",
    "translate good morning into Dutch": "Public",
    "¿Cuánto mide la terraza?": "Private",
    "世界で一番高い山は？": "Public",
    "who is bringing the cake": "Private",
    "who wrote Middlemarch": "Public",
    "what did the electrician charge": "Private",
    "Hi, how are you?": "Public",
}
_AUDIENCE_ANCHORS = (
    "Which day is the skip collected?",
    "Wo steht unser Auto?",
    "How many legs does a spider have?",
    "¿Quién pintó el Guernica?",
)
_AGGREGATE_TASK = "Say what is asked: Sum, Count, Average, Highest, Lowest, or Who or Which has the most or least."
_AGGREGATE_EXAMPLES = {
    "How much did we pay for heating?": "Sum",
    "Which driver has done the most miles?": "Which has the most",
    "how many parcels came back": "Count",
    "What does a delivery typically weigh?": "Average",
    "What was the biggest single donation?": "Highest",
    "Wer hat am wenigsten gezahlt?": "Who has the least",
    "what did March bring in altogether": "Sum",
    "quel est le prix le plus bas ?": "Lowest",
    "who is our best customer": "Who has the most",
    "Qual é a nota média?": "Average",
    "Сколько мы потратили на такси?": "Sum",
    "哪个月花得最多？": "Which has the most",
}
_KIND_TASK = "Say which type of file is meant: Pictures, Videos, Music, PDF, Word, Spreadsheets, Zip, or Unknown."
_KIND_EXAMPLES = {
    "The snaps on my desktop go in Holidays": "Pictures",
    "bin the old drafts": "Unknown",
    "Lösch die Lieder von gestern": "Music",
    "move the PDFs into Archive": "PDF",
    "file the March invoices under Paid": "Unknown",
    "Copia los vídeos al disco": "Videos",
    "back up my Excel sheet": "Spreadsheets",
    "put the notes in the Photos folder": "Unknown",
    "get rid of the zipped stuff": "Zip",
    "把照片都放到相册里": "Pictures",
    "the Word files belong in Letters": "Word",
    "Удали черновик": "Unknown",
}
_EXCEPTION_TASK = "Say in a few English words what the user wants done, starting with Delete or Keep."
_EXCEPTION_EXAMPLES = {
    "Throw away the old installers": "Delete the installers",
    "Clear out the drafts apart from the final one": "Keep the final one",
    "I've got the ticket twice, lose the second one": "Delete the second one",
    "Ich brauche nur noch den Vertrag von 2024, der Rest kann weg": "Keep the 2024 one",
    "Borra las fotos borrosas": "Delete the blurred photos",
    "remove every backup except March": "Keep March",
    "the 2019 bills aren't needed any more": "Delete the 2019 bills",
}
_EXCEPTIONS = FewShotClassifier(_EXCEPTION_TASK, _EXCEPTION_EXAMPLES, {"Keep": "keep", "Delete": "delete"})
_INTENTS = FewShotClassifier(_TASK, _EXAMPLES, _OPENINGS)
_AUDIENCES = FewShotClassifier(
    _AUDIENCE_TASK, _AUDIENCE_EXAMPLES, {"Private": "own", "Public": "common"}, _AUDIENCE_ANCHORS
)
_AGGREGATES = FewShotClassifier[Aggregate](_AGGREGATE_TASK, _AGGREGATE_EXAMPLES, {
    "Sum": "amount", "Count": "amount", "Average": "average", "Highest": "highest", "Lowest": "lowest",
    "Who has the most": "most", "Which has the most": "most",
    "Who has the least": "least", "Which has the least": "least",
})  # fmt: skip
_KINDS = FewShotClassifier[FileKind](_KIND_TASK, _KIND_EXAMPLES, {
    "Pictures": "image", "Videos": "video", "Music": "audio", "PDF": "pdf", "Word": "document",
    "Spreadsheets": "table", "Zip": "archive", "Unknown": "any",
})  # fmt: skip


@dataclass(frozen=True, slots=True)
class Reading:
    """What the model makes of a request."""

    odds: dict[Intent, float]
    personal: float = 0.5
    """The probability that only the user's own files could answer it."""
    aggregate: Aggregate = "amount"
    """What it would ask of a table."""
    file_kind: FileKind = "any"
    """Of the files to tidy, which their names seldom say."""
    keeps: bool = False
    """The files that it names may be those to spare, not those to delete."""
    clauses: tuple[tuple[str, Intent], ...] = ()
    """Its parts, if it may ask for several kinds of change."""


async def read_request(
    model: ChoiceScorer, base: Request, text: str, *, matched: bool, tabular: bool, several: bool
) -> Reading:
    """``matched`` says that a passage fits it well, ``tabular`` that a table may have to be summed up for it, and
    ``several`` that it names more than one file.
    """
    reading = Reading(odds := await classify(model, base, text))
    if sum(odds[it] for it in (*QUESTIONS, "list")) > 0.1:
        if not matched:
            reading = replace(reading, personal=(await _AUDIENCES.odds(model, base, text))["own"])
        if tabular:
            reading = replace(reading, aggregate=_aggregate(await _AGGREGATES.odds(model, base, text)))
    if sum(odds[it] for it in (*TIDYING, "remove")) > 0.3:
        kinds = await _KINDS.odds(model, base, text)
        kind: FileKind = next((kind for kind, share in kinds.items() if share > 0.6), "any")
        reading = replace(reading, file_kind=kind)
    if several and sum(odds[it] for it in QUESTIONS) < 0.5:
        reading = replace(reading, clauses=await _clauses(model, base, text))
    if odds["delete"] + odds["remove"] > 0.3:
        reading = replace(reading, keeps=(await _EXCEPTIONS.odds(model, base, text))["keep"] > 0.5)
    return reading


def _aggregate(odds: dict[Aggregate, float]) -> Aggregate:
    """A plain total, unless the model is surer of something else than the rarity of that warrants."""
    weights: dict[Aggregate, float] = {"least": 0.15, "lowest": 0.5, "most": 0.7}
    return max(odds, key=lambda kind: odds[kind] * weights.get(kind, 1))


async def classify(model: ChoiceScorer, base: Request, text: str) -> dict[Intent, float]:
    """The probability of each intent."""
    odds = await _INTENTS.odds(model, base, text)
    if odds["create"] == max(odds.values()):  # a copy and a folder are created too
        created, odds["create"] = odds["create"], 0
        for intent, share in (await replace(_INTENTS, openings=_CREATIONS).odds(model, base, text)).items():
            odds[intent] += created * share
    return odds


async def _clauses(model: ChoiceScorer, base: Request, text: str) -> tuple[tuple[str, Intent], ...]:
    parts = [part for part in _CLAUSE_END.split(text) if len(part.encode()) > 15]
    clauses = []
    for part in parts if 1 < len(parts) < 5 else ():
        odds = await classify(model, base, part)
        intent = max((*TIDYING, *EDITS), key=odds.__getitem__)
        clauses += [(part, intent)] * (odds[intent] > 0.3)
    return tuple(clauses)
