"""Slot filling by the model's odds: a new name, where dictated text starts, and where an answer may be."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Literal

from lathe.app.grounding.classifier import FewShotClassifier
from lathe.app.grounding.spans import spans, spellings
from lathe.core.messages import Message
from lathe.core.model import ChoiceScorer, Request

Origin = Literal["dictated", "composed", "looked up"]
MOST_SOURCES = 60
DOUBT = 2.5
"""In log odds, by which "no file" must win. A file read in vain costs less than an answer that is missed."""
_NO_FILE = "None"
_LAST_QUESTION = re.compile(r"(?<=[.!] )\w+(?=[^.!]*\?\W*$)")
"""The word that opens a closing question, such as "can you?", which is no name for all its capital letter."""
_NEW_NAMES = FewShotClassifier[str](
    "Give only the name of the new file.",
    {
        "jot this in a file called ideas.md: paint the fence": "ideas.md",
        "Save the figure as water bill.txt please": "water bill.txt",
        "Leg eine neue Datei einkauf.txt an": "einkauf.txt",
        "put the date into summer trip plan.md": "summer trip plan.md",
        "Crea una nota llamada cena.txt": "cena.txt",
        "I want a new list named gifts.txt with socks on it": "gifts.txt",
        "Переименуй скан в старый паспорт.pdf": "старый паспорт.pdf",
        "write that down in codes.txt": "codes.txt",
        "Write hello to b.txt": "b.txt",
    },
    {},
)
_NEW_TEXTS = FewShotClassifier[str](
    "Copy out only the new text that the user wants written in their file.",
    {
        "Stick batteries on the hardware list": "batteries",
        "the hall is going to be green instead of white, fix my notes": "green",
        "Ajoute du riz à la liste de courses": "riz",
        "my packing list could do with a torch": "torch",
        "set the volume to low in the config": "low",
        "Bitte auch noch Oma auf die Einladungsliste": "Oma",
        "周五的司机换成小王": "小王",
        "Apunta en tareas que hay que llamar al fontanero": "llamar al fontanero",
        "Допиши в список покупок гречку": "гречку",
        "One more for the reading list: Wuthering Heights": "Wuthering Heights",
        "note in the diary that the boiler was serviced": "the boiler was serviced",
        "買い物リストに卵を足して": "卵",
    },
    {},
)
_ORIGINS = FewShotClassifier[str](
    "The user wants a new file. Say in a few English words where its text comes from.",
    {
        "Make a file shopping.txt with eggs, milk and bread": "copy the words that you gave",
        "Write a limerick about cats into cats.txt": "compose a limerick",
        "Get the meter reading from my notes and save it in meter.txt": "look up the reading",
        "Leg eine Notiz tür.txt an: Schlüssel liegt beim Nachbarn": "copy the words that you gave",
        "Busca la fecha del examen y guárdala en examen.txt": "look up the date",
        "save the word ready in flag.txt": "copy the words that you gave",
        "draft a cover letter for a barista job, cover.md": "compose a letter",
        "I want a note, hall.txt, that says the heating is off": "copy the words that you gave",
        "add up the March receipts and put the sum in march.txt": "look up the sum",
        "Придумай поздравление и сохрани в открытка.txt": "compose a greeting",
        "新建 备忘.txt，写上明天交房租": "copy the words that you gave",
    },
    {"copy": "dictated", "compose": "composed", "look up": "looked up"},
    lead="You want me to ",
)


async def text_origin(model: ChoiceScorer, base: Request, request: str) -> Origin:
    """Where a new file's text comes from. A tiny model leans to composing, so a modest chance of dictation wins."""
    odds = await _ORIGINS.odds(model, base, request)
    return "looked up" if odds["looked up"] > 0.8 else "dictated" if odds["dictated"] > 0.1 else "composed"


async def text_starts(model: ChoiceScorer, base: Request, request: str) -> dict[str, float]:
    """For each word of a request, the probability that the text to be written starts with it."""
    openings = {word: word for word in spans(_LAST_QUESTION.sub("", request), 1)}
    return await replace(_NEW_TEXTS, openings=openings).odds(model, base, request) if openings else {}


async def whole_name(model: ChoiceScorer, base: Request, request: str, name: str, files: Sequence[str]) -> str:
    """``name``, with as many of the words before it as belong to it, but not the only mention of one of ``files``."""
    olds = [stem for it in files if request.count(stem := PurePosixPath(it).stem) == 1 and stem not in name]
    choices = [it for it in spellings(name, request) if not any(it.startswith(f"{old} ") for old in olds)]
    if len(choices) == 1:
        return name
    odds = await replace(_NEW_NAMES, openings={it: it for it in choices}).odds(model, base, request)
    return max(choices, key=odds.__getitem__)


async def likely_source(model: ChoiceScorer, base: Request, question: str, names: Sequence[str]) -> str:
    """The file that would answer a question which shares no word with it, as in another language. Or nothing."""
    choices = [*names[:MOST_SOURCES], _NO_FILE]
    task = f"Name the one file that is likeliest to answer the user's question, or say {_NO_FILE}. The files are:"
    messages = (Message.of("system", "\n".join([task, *choices[:-1]])), Message.of("user", f"Which file? {question}"))
    *scores, none = await model.score(Request(messages, date=base.date), choices)
    scores.append(none - DOUBT)
    best = choices[scores.index(max(scores))]
    return "" if best == _NO_FILE else best
