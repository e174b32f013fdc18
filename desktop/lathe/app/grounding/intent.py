"""Intent classification: what a request asks for, as a small model reads it in any language."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from lathe.app.grounding.classifier import FewShotClassifier, label_odds
from lathe.core.model import ChoiceScorer, Request

Intent = Literal[
    "find", "total", "explain", "summarise", "list", "time", "draw",
    "add", "change", "remove", "create", "move", "rename", "copy", "delete",
]  # fmt: skip
Aggregate = Literal["amount", "average", "highest", "lowest", "most", "least"]
FileKind = Literal["any", "image", "video", "audio", "pdf", "document", "table", "archive"]

_LEAD = "You want me to "
"""A verb in mid-sentence is chosen far more evenly than one that opens a reply."""
_OPENINGS: dict[str, Intent] = {
    "find": "find", "calculate": "total", "count": "total", "explain": "explain", "list": "list", "clock": "time",
    "draw": "draw", "add": "add", "change": "change", "fix": "change", "update": "change", "mark": "change",
    "remove": "remove", "create": "create", "move": "move", "rename": "rename", "copy": "copy", "delete": "delete",
    "summarize": "summarise", "duplicate": "copy", "back up": "copy", "replace": "change", "set": "change",
}  # fmt: skip
_CREATIONS: dict[str, Intent] = {
    "create a new file": "create", "create a file": "create", "create a copy": "copy", "create a backup": "copy",
    "create a duplicate": "copy", "create a folder": "move", "create a new folder": "move",
}  # fmt: skip
_FINER = (
    "adjust", "make", "organize", "write", "place", "revise", "store", "put", "sort", "save", "correct", "arrange",
    "transfer", "clean", "modify", "cross", "edit", "prepare", "complete", "pack", "erase", "finish", "include",
    "tidy", "switch", "assign", "clear", "help", "archive", "handle", "drop", "fill", "insert", "locate", "suggest",
    "keep", "do", "get", "label", "give", "take", "attach", "check", "know", "tell", "provide", "answer",
    "identify", "determine", "estimate", "convert", "translate", "compare", "move a copy", "remove that line",
    "remove that file", "delete that line", "delete that file",
)  # fmt: skip
_TASK = "The user has a folder of files. Say in a few English words what they want you to do."
_EXAMPLES = {
    "The bank statements belong under Taxes": "move those files",
    "my packing list is missing a torch": "add a torch to the list",
    "Gather the wedding videos in one place": "move those files",
    "哪个客户的订单最多？": "calculate who has the most",
    "When does my gym membership run out?": "find the end date",
    "that old screenshot can go": "delete that file",
    "The meeting is at 3 now, not 2, the agenda is wrong": "change the time",
    "Save a note with the wine we liked: Rioja 2019": "create a new file",
    "show me a bouncing ball animation": "draw it",
    "the parser crashes on empty input": "fix the code",
    "Write me a poem about autumn": "explain it in verse",
    "set the volume to low in the config": "change the setting",
    "call the untitled document cover letter instead": "rename that file",
    "Ajoute du riz à la liste de courses": "add rice to the list",
    "make me a spare of the budget": "copy that file",
    "Wo habe ich den Ersatzschlüssel hingelegt?": "find the place",
    "draft.txt should really be called final.txt": "rename that file",
    "把会议记录放到归档文件夹": "move that file",
    "Throw away the old installers": "delete those files",
    "Удали видео с прошлой недели": "delete those files",
    "what have I got in here?": "list the files",
    "Anna isn't coming, cross her off the guest list": "remove her line",
    "I've sent the parcel, so mark it as done": "change it to done",
    "How much did I spend on train tickets last year?": "calculate the total",
    "what time is it in Sydney": "clock time in Sydney",
    "How high can the trailer be loaded?": "find the limit",
    "Who painted the Mona Lisa?": "explain who painted it",
    "Stick batteries on the hardware list": "add batteries to the list",
    "Pongo a Luis el jueves en vez de a Eva": "change the name",
    "ya compré el pan, quítalo de la lista": "remove that line",
    "Could you tuck the warranty away with the manuals?": "move that file",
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
_AGGREGATE_TASK = (
    "Say in a few English words what the user wants you to do: add up, count, average, find the highest or lowest, "
    "say who or which has the most or least, or look up one fact."
)
_AGGREGATE_EXAMPLES = {
    "How much did we pay for heating?": "add up the payments",
    "Which driver has done the most miles?": "say which driver has the most",
    "When is Tom's dentist appointment?": "look up a date",
    "how many parcels came back": "count the parcels",
    "What does a delivery typically weigh?": "average the weights",
    "What was the biggest single donation?": "find the highest one",
    "Wer hat am wenigsten gezahlt?": "say who has the least",
    "what colour is the hall being painted": "look up a colour",
    "what did March bring in altogether": "add up the takings",
    "quel est le prix le plus bas ?": "find the lowest one",
    "who is our best customer": "say who has the most",
    "¿Cuál es la clave del portal?": "look up a code",
    "how much is still owed on the loans": "add up the debts",
    "Qual é a nota média?": "average the marks",
    "What's the deepest dive I have logged?": "find the highest one",
    "Сколько мы потратили на такси?": "add up the fares",
    "哪个月花得最多？": "say which month has the most",
    "Why was the boiler making that noise?": "look up a reason",
    "what did the raffle raise": "add up the takings",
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
_PLURALITY_EXAMPLES = {
    "Throw away the old installers": "Several",
    "The lease belongs under Flat": "One",
    "Lösch die Lieder von gestern": "Several",
    "I have the ticket twice, lose the second": "One",
    "Copia la factura a la carpeta de facturas": "One",
    "put both bills with the others": "Several",
    "Удали черновик": "One",
    "把这几张照片放到相册里": "Several",
}
_PLURALITIES = FewShotClassifier(
    "Does the user want one file handled, or several?", _PLURALITY_EXAMPLES, {"Several": "several", "One": "one"}
)
_FOLDER_EXAMPLES = {
    "The bills belong under Paid": "use the folder that is there",
    "Move the scans to a new folder called Taxes": "create a folder",
    "Schieb die Bilder in den Ordner Urlaub": "use the folder that is there",
    "Give the drafts a folder of their own, inside letters": "create a folder",
    "Haz una carpeta boda y mete las fotos": "create a folder",
    "put the warranty with the manuals, in the house folder": "use the folder that is there",
    "把发票挪到报销文件夹里": "use the folder that is there",
    "Gather the clips into a Holiday folder within Videos": "create a folder",
}
_FOLDERS = FewShotClassifier(
    "Does the user want a folder created?", _FOLDER_EXAMPLES, {"create": "new", "use": "old"}, lead=_LEAD
)
_EXCEPTIONS = FewShotClassifier(_EXCEPTION_TASK, _EXCEPTION_EXAMPLES, {"Keep": "keep", "Delete": "delete"})
_INTENTS = FewShotClassifier(_TASK, _EXAMPLES, _OPENINGS, lead=_LEAD)
_AUDIENCES = FewShotClassifier(
    _AUDIENCE_TASK, _AUDIENCE_EXAMPLES, {"Private": "own", "Public": "common"}, _AUDIENCE_ANCHORS
)
_AGGREGATES = FewShotClassifier[Aggregate](_AGGREGATE_TASK, _AGGREGATE_EXAMPLES, {
    "add up": "amount", "count": "amount", "calculate the total": "amount", "find the total": "amount",
    "look up": "amount", "average": "average", "calculate the average": "average", "find the average": "average",
    "find the highest": "highest", "find the longest": "highest", "find the biggest": "highest",
    "find the largest": "highest", "find the lowest": "lowest",
    "say who has the most": "most", "say which": "most", "say who has the least": "least",
}, lead=_LEAD)  # fmt: skip
_KINDS = FewShotClassifier[FileKind](_KIND_TASK, _KIND_EXAMPLES, {
    "Pictures": "image", "Videos": "video", "Music": "audio", "PDF": "pdf", "Word": "document",
    "Spreadsheets": "table", "Zip": "archive", "Unknown": "any",
})  # fmt: skip


async def restate(model: ChoiceScorer, base: Request, text: str, *, finely: bool = False) -> dict[str, float]:
    """The log-probability of each way to start restating a request. Only a calibration can use the ``finely`` many."""
    openings = list(dict.fromkeys([*_OPENINGS, *_CREATIONS, *_FINER * finely]))
    scores = await replace(_INTENTS, openings=dict.fromkeys(openings, "find")).scores(model, base, text)
    return dict(zip(openings, scores, strict=True))


def odds_of(scores: Mapping[str, float]) -> dict[Intent, float]:
    """The probability of each intent. What is created may be a copy, or a folder to move things to."""
    odds = label_odds(_OPENINGS, [scores[it] for it in _OPENINGS])
    created, odds["create"] = odds["create"], 0
    for intent, share in label_odds(_CREATIONS, [scores[it] for it in _CREATIONS]).items():
        odds[intent] += created * share
    return odds


async def personal(model: ChoiceScorer, base: Request, text: str) -> float:
    """The probability that only the user's own files could answer a question."""
    return (await _AUDIENCES.odds(model, base, text))["own"]


async def aggregate(model: ChoiceScorer, base: Request, text: str) -> Aggregate:
    """A plain total, unless the model is surer of something else than the rarity of that warrants."""
    odds = await _AGGREGATES.odds(model, base, text)
    weights: dict[Aggregate, float] = {"least": 0.5, "lowest": 0.5, "highest": 0.6, "most": 0.8}
    return max(odds, key=lambda kind: odds[kind] * weights.get(kind, 1))


async def file_kinds(model: ChoiceScorer, base: Request, text: str) -> dict[FileKind, float]:
    return await _KINDS.odds(model, base, text)


async def plurality(model: ChoiceScorer, base: Request, text: str) -> float:
    """The log odds that a request is about several files."""
    several, one = await _PLURALITIES.scores(model, base, text)
    return several - one


async def new_folder(model: ChoiceScorer, base: Request, text: str) -> float:
    """The log odds that a request asks for a folder to be made."""
    new, old = await _FOLDERS.scores(model, base, text)
    return new - old


async def exceptions(model: ChoiceScorer, base: Request, text: str) -> float:
    """The log odds that a request to delete names files to keep."""
    keep, delete = await _EXCEPTIONS.scores(model, base, text)
    return keep - delete
