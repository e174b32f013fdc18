"""Mention detection: the runs of a request's words that could be an argument, and the features of their edges."""

import math
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from lathe.app.grounding.evidence import same_stem
from lathe.app.grounding.spans import EDGES, PIECE, QUOTED, is_spaceless
from lathe.core.words import words

MOST_TOKENS = 70
_STOP = re.compile(r"[.!?。！？\n]")
_COLON = re.compile(r"[:：]")
_PAUSE = re.compile(r"[,;，、；()—–]")


@dataclass(frozen=True, slots=True)
class Token:
    """A word, or a letter where a script has no spaces."""

    text: str
    start: int
    gap: str
    """The spaces and punctuation before it."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def opens_sentence(self) -> bool:
        return self.start == len(self.gap) or bool(_STOP.search(self.gap))

    @property
    def opens_clause(self) -> bool:
        return self.opens_sentence or bool(_PAUSE.search(self.gap) or _COLON.search(self.gap))

    @property
    def is_value(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def is_name(self) -> bool:
        return self.text[0].isupper() and self.text[1:2].isalpha() and not self.opens_sentence


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    places: range
    """Of its tokens."""


@dataclass
class Tokenized:
    """A request or a line, in tokens."""

    text: str

    @cached_property
    def tokens(self) -> list[Token]:
        found: list[Token] = []
        for piece in PIECE.finditer(self.text):
            if any(map(str.isalnum, word := piece[0].strip(EDGES))) and len(found) < MOST_TOKENS:
                start = piece.start() + piece[0].index(word)
                found.append(Token(word, start, self.text[found[-1].end if found else 0 : start]))
        return found

    @cached_property
    def words(self) -> list[list[str]]:
        """For each token. A letter of a script with no spaces has the pairs that it is part of."""
        return [
            words(self.text[max(it.start - 1, 0) : it.end + 1] if is_spaceless(it.text) else it.text)
            for it in self.tokens
        ]

    def places(self, text: str) -> set[int]:
        """Of the tokens that a text has in some form. Short words count only if no other does."""
        own = {*words(text)}
        sizes = {
            at: size
            for at, asked in enumerate(self.words)
            if (size := max((len(it.encode()) for it in asked if any(same_stem(it, word) for word in own)), default=0))
        }
        return {at for at, size in sizes.items() if size > 3 or self.tokens[at].text.isdigit()} or {*sizes}

    def mentions(self, longest: int) -> list[Mention]:
        """Each run of up to so many words within a sentence. Two letters of a script with no spaces count as one."""
        found = []
        for first, head in enumerate(self.tokens):
            for last, tail in enumerate(self.tokens[first : first + longest * (1 + is_spaceless(head.text))], first):
                if last > first and (tail.opens_sentence or _COLON.search(tail.gap)):
                    break
                found.append(Mention(self.text[head.start : tail.end], head.start, range(first, last + 1)))
        return found

    def left_out(self, places: Collection[int]) -> dict[str, float]:
        """How many of its names and values an interpretation leaves unexplained, if it uses these tokens."""
        rest = [it for at, it in enumerate(self.tokens) if at not in places]
        return {
            "names left out": min(sum(it.is_name for it in rest), 3),
            "values left out": min(sum(it.is_value for it in rest), 3),
        }

    def mention(self, start: int, end: int) -> Mention:
        """Of these characters."""
        places = [at for at, it in enumerate(self.tokens) if it.start < end and it.end > start] or [0]
        return Mention(self.text[start:end], start, range(places[0], places[-1] + 1))

    @cached_property
    def quotations(self) -> list[Mention]:
        return [self.mention(*it.span(1)) for it in QUOTED.finditer(self.text)]

    def edges(self, mention: Mention) -> dict[str, float]:
        """Whether it starts and ends where a phrase would."""
        inside = [self.tokens[at] for at in mention.places]
        head, tail = inside[0], inside[-1]
        before = self.tokens[mention.places[0] - 1] if not head.opens_clause else None
        after = next((it for it in self.tokens[mention.places.stop :][:1] if not it.opens_clause), None)
        size = len(inside) / (1 + is_spaceless(head.text))
        return {
            "opens the text": mention.places[0] == 0,
            "opens a sentence": head.opens_sentence,
            "opens a clause": head.opens_clause,
            "follows a colon": bool(_COLON.search(head.gap)),
            "ends a clause": not after,
            "ends the text": mention.places.stop == len(self.tokens),
            "is a clause": not (before or after),
            "holds a pause": any(it.opens_clause for it in inside[1:]),
            "is quoted": mention in self.quotations,
            "starts with a name": head.is_name,
            "ends with a name": tail.is_name,
            "mixes names and words": any(it.is_name for it in inside) and any(it.text.islower() for it in inside),
            "starts within a name": bool(before and before.is_name and head.is_name),
            "ends within a name": bool(after and after.is_name and tail.text[0].isupper()),
            "starts within a script": bool(before and _runs_on(before, head)),
            "ends within a script": bool(after and _runs_on(tail, after)),
            "starts with a short word": _is_short(head),
            "ends with a short word": _is_short(tail),
            "follows a short word": bool(before and _is_short(before)),
            "precedes a short word": bool(after and _is_short(after)),
            "has no spaces": is_spaceless(head.text),
            "has a digit": any(map(str.isdigit, mention.text)),
            "has an apostrophe": bool({"'", "’"} & {*mention.text}),
            "is one token": len(inside) == 1,
            "words": math.log(size),
        }


def beside(mention: Mention, places: Collection[int], what: str) -> dict[str, float]:
    """Where a mention stands in relation to the tokens that name something."""
    ahead = min((at - mention.places.stop for at in places if at >= mention.places.stop), default=None)
    behind = min((mention.places.start - at - 1 for at in places if at < mention.places.start), default=None)
    shared = len({*places} & {*mention.places})
    found = {f"share in {what}": shared / len(mention.places), f"overlaps {what}": shared > 0}
    found |= {f"{min(ahead, 4)} before {what}": 1} if ahead is not None else {}
    return found | ({f"{min(behind, 3)} after {what}": 1} if behind is not None else {})


def _is_short(token: Token) -> bool:
    """As articles, prepositions and particles are."""
    if is_spaceless(token.text):
        return _script(token.text) == "HIRAGANA"
    return len(token.text) < 4 and token.text.isalpha() and not token.is_name


def _runs_on(one: Token, other: Token) -> bool:
    """Whether two letters with no space between them are of one Japanese script, as those of a word tend to be."""
    return not other.gap and _script(one.text[-1]) == _script(other.text[0])


def _script(letter: str) -> str:
    return re.split("[ -]", unicodedata.name(letter, ""))[0]
