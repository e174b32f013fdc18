"""Extractive slot filling: a model's odds on where in a request an argument starts and ends."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from lathe.app.grounding.classifier import FewShotClassifier, label_odds
from lathe.app.grounding.proposals.mentions import Mention, Tokenized
from lathe.core.model import ChoiceScorer, Request

MOST_STARTS = 3
"""Of those whose ends are scored, which costs a pass for each token."""
LEAST_START = 0.03
FLOOR = 0.001
_END = ";"


@dataclass(frozen=True)
class Pointing:
    starts: dict[int, float] = field(default_factory=dict)
    """By the place of a token, the probability that the argument starts there."""
    ends: dict[range, float] = field(default_factory=dict)
    """By the places of a mention, the probability that an argument which starts with it also ends with it."""

    def share(self, places: Iterable[int]) -> float:
        return min(sum(self.starts.get(at, 0) for at in places), 1)

    def features(self, mention: Mention) -> dict[str, float]:
        start, end = self.starts.get(mention.places[0], 0), self.ends.get(mention.places)
        found = {"start odds": start, "start log odds": log_odds(start), "inner odds": self.share(mention.places[1:])}
        if end is None:
            return found | {"end unscored": 1}
        return found | {"end odds": end, "end log odds": log_odds(end), "span odds": start * end}


def log_odds(probability: float) -> float:
    """About -2 to 0."""
    return math.log(probability + FLOOR) / 3


@dataclass(frozen=True)
class Pointer:
    task: str
    lead: str
    examples: dict[str, str]
    longest: int = 0
    """In words. With none, only the start is wanted."""

    async def point(self, model: ChoiceScorer, base: Request, request: Tokenized, shown: str = "") -> Pointing:
        """``shown`` is a piece of the file, which goes after the request."""
        if not request.tokens:
            return Pointing()
        asked = f"{request.text}\n\n{shown}".strip()
        examples = {text: reply + _END for text, reply in self.examples.items()}
        classifier = FewShotClassifier[str](self.task, examples, {}, lead=self.lead)
        texts = [token.text for token in request.tokens]
        forms = {form: it.lower() for it in texts for form in (it, it.lower(), it[0].upper() + it[1:])}
        scores = await replace(classifier, openings=forms).scores(model, base, asked)
        odds = label_odds(forms, scores)
        starts = {at: odds.get(it.lower(), 0) for at, it in enumerate(texts)}
        best = [at for at in sorted(starts, key=lambda at: -starts[at])[:MOST_STARTS] if starts[at] > LEAST_START]
        likeliest = {forms[form]: form for _, form in sorted(zip(scores, forms, strict=True))}
        runs = [it for it in request.mentions(self.longest) if it.places[0] in best]
        replies = {
            it.places: likeliest.get(head.lower(), head) + it.text[len(head) :] + _END
            for it in runs
            for head in [texts[it.places[0]]]
        }
        openings = dict.fromkeys(replies.values(), "")
        scores = await replace(classifier, openings=openings).scores(model, base, asked) if openings else []
        scored = dict(zip(openings, scores, strict=True))
        ends: dict[range, float] = {}
        for start in best:
            own = {places: scored[reply] for places, reply in replies.items() if places[0] == start}
            weights = {places: math.exp(it - max(own.values())) for places, it in own.items()}
            ends |= {places: it / sum(weights.values()) for places, it in weights.items()}
        return Pointing(starts, ends)


NEW_LINE = Pointer(
    "The user wants one more line in the file that is shown. Copy out only the words of the new line.",
    "New line: ",
    {
        "Stick batteries on the hardware list\n\n[hardware]\nwood glue\nfuses": "batteries",
        "Ajoute du riz à la liste de courses, il n'en reste plus\n\n[courses]\nlait\npommes": "riz",
        "Please jot book the ferry down with my holiday jobs\n\n[holiday]\npack\nfind the maps": "book the ferry",
        "Oma Lene kommt auch, bitte auf die Einladungsliste\n\n[Einladungen]\nJens\nTante Ute": "Oma Lene",
        "My head torch died, so I need one. Can it go with the camping things?\n\n[camping]\ntent\nmat": "head torch",
        "Допиши в список покупок гречку, а то забуду\n\n[покупки]\nчай\nсоль": "гречку",
        "Jo recommended Wuthering Heights, one more for my reading\n\n[reading]\nEmma\nDune": "Wuthering Heights",
        "買い物リストに卵を足して\n\n[買い物]\n牛乳\nパン": "卵",
        "note in the diary that the boiler was serviced\n\n[diary]\nGutters were cleared": "the boiler was serviced",
        "毛巾不够了，写进采购单吧\n\n[采购单]\n肥皂\n牙刷": "毛巾",
    },
    8,
)
NEW_VALUE = Pointer(
    "The user wants something in their file replaced. Copy out only the words that should be there from now on.",
    "From now on: ",
    {
        "the hall is going to be green instead of white, fix my notes": "green",
        "Ada is ill, so Ben Ross drives on Monday. Could you update the plan?": "Ben Ross",
        "set the volume to low in the config": "low",
        "Im Brief steht noch Bremen, richtig ist aber Kiel": "Kiel",
        "周五的司机换成小王": "小王",
        "The flyer says 12 for entry, but it has gone up to 15": "15",
        "Luis sustituye a Eva el jueves, cámbialo": "Luis",
        "Swap the apple pie for lemon tart on the menu": "lemon tart",
        "Встреча будет в среду, а не в пятницу, поправь": "среду",
    },
    3,
)
NEW_NAME = Pointer(
    "Copy out only the new name that the user wants a file to have.",
    "New name: ",
    {
        "call the untitled document cover letter instead": "cover letter",
        "Rename scan 4 to water bill.pdf please": "water bill.pdf",
        "IMG_20 ist der Hafen, nenn es bitte Hafen am Abend, danke": "Hafen am Abend",
        "I'd like a second budget called summer trip.csv so I can try things": "summer trip.csv",
        "doc2 is really the lease, name it that way": "lease",
        "Переименуй скан в старый паспорт.pdf": "старый паспорт.pdf",
        "Cambia el nombre de nota1 a cena del sábado por favor": "cena del sábado",
        "把文档3改名为租房合同": "租房合同",
    },
    5,
)
DESTINATION = Pointer(
    "Copy out only the name of the folder that the files should end up in.",
    "Folder: ",
    {
        "Move the scans from Downloads to a new folder called Taxes": "Taxes",
        "The bills belong under Paid": "Paid",
        "Leg einen Ordner Urlaub an und schieb die Bilder aus Kamera hinein": "Urlaub",
        "Give the drafts a folder named old work, inside letters": "old work",
        "Mete las fotos de móvil en una carpeta boda": "boda",
        "the warranty is lying about in Desktop, put it with the manuals": "manuals",
        "Перенеси чеки из загрузок в папку ремонт": "ремонт",
        "把发票挪到报销文件夹里": "报销",
    },
    2,
)
SUBJECT = Pointer(
    "Copy out only the words that say which files are to be moved, copied, renamed or deleted.",
    "Files: ",
    {
        "Move the scans from Downloads to Taxes": "scans",
        "We chose Acme, so the Brightway offer can go": "Brightway offer",
        "Leg einen Ordner Urlaub an und schieb die Strandbilder hinein": "Strandbilder",
        "Keep the signed lease and throw away the drafts": "drafts",
        "Put the May statement where the April one is": "May statement",
        "Перенеси чеки из загрузок в папку ремонт": "чеки",
        "My tax return is sent. Clear out the old forms, all but the summary": "old forms",
        "Llama contrato al escaneo de ayer": "escaneo",
        "把发票挪到报销文件夹里": "发票",
    },
)
