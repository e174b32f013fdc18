"""The changes that a request may want made to a line: a value or some words replaced by its own, or a box ticked."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from lathe.app.grounding.evidence import is_code, same_stem
from lathe.app.grounding.proposals.mentions import Mention, Tokenized, beside
from lathe.app.grounding.proposals.proposal import Features, Proposal
from lathe.app.grounding.proposals.targets import Line, Target
from lathe.app.grounding.spans import BULLET, OPEN_BOX, TICKED_BOX, VALUE, cased_like, shape, split_fields
from lathe.core.words import words

MOST_NEW = 14
MOST_OLD = 14


@dataclass(frozen=True)
class Phrase:
    """Some of the request's words, or of a line's."""

    text: str
    start: int
    around: tuple[str, str]
    """The words before and after it."""
    features: Features
    column: tuple[str, ...] = ()
    """The other values of the field that it fills."""

    @property
    def is_value(self) -> bool:
        return any(map(str.isdigit, self.text))


def substitutions(target: Target) -> Iterator[Proposal]:
    news = _news(target)
    for line in target.lines:
        for after, *features in _rewrites(target, line, news):
            arguments = {"path": target.name, "before": line.text, "after": after}
            yield Proposal("change", "edit_file", arguments, (target.features, line.features, *features))


def _rewrites(target: Target, line: Line, news: list[Phrase]) -> Iterator[tuple[str, *tuple[Features, ...]]]:
    if OPEN_BOX in line.text:
        yield (
            line.text.replace(OPEN_BOX, TICKED_BOX, 1),
            {"tick": 1, "tick beside a value": any(it.is_value for it in news)},
        )
    own, code = {*words(line.text)}, is_code(PurePosixPath(target.name))
    for old in _olds(target, line.text):
        for new in news:
            if old.is_value != new.is_value or words(new.text) == words(old.text):
                continue
            if target.has_header and target.separator and target.separator in new.text:
                continue
            known = next((it for it in old.column if _is_form_of(it, new.text)), None)
            text = known or (new.text if code or new.features["is quoted"] else cased_like(old.text, new.text))
            if text == old.text:
                continue
            features = _pair_features(old, new) | {
                "new is in the column": known is not None,
                "new is in the line": _is_in(new.text, line.text),
                "new shares words with the line": bool(own & {*words(new.text)}),
            }
            yield (
                line.text[: old.start] + text + line.text[old.start + len(old.text) :],
                old.features,
                new.features,
                features,
            )


def _pair_features(old: Phrase, new: Phrase) -> dict[str, float]:
    found: dict[str, float] = {
        "same shape": shape(old.text) == shape(new.text),
        "same case": old.text[0].isupper() == new.text[0].isupper(),
        "same number of words": len(old.text.split()) == len(new.text.split()),
        "same word before": old.around[0] == new.around[0] != "",
        "same word after": old.around[1] == new.around[1] != "",
        "sizes differ": abs(math.log(len(old.text) / len(new.text))),
        "values": old.is_value,
    }
    if not old.is_value:
        return found | {"alike letters": SequenceMatcher(None, old.text, new.text).ratio() ** 2}
    numbers = [re.match(r"\D*(\d{1,15})", it.text) for it in (old, new)]
    sizes = [math.log1p(int(it[1])) for it in numbers if it]
    return found | {"magnitudes differ": min(max(sizes) - min(sizes), 2)} if sizes else found


def _news(target: Target) -> list[Phrase]:
    """The request's values, and the runs of its words that the model or their edges suggest."""
    clues, request = target.clues, target.clues.request
    values = _values(request)
    known = request.places("\n".join(target.every[:200]))
    runs = {it: clues.edges(it, clues.new_value) for it in request.mentions(3) if not any(map(str.isdigit, it.text))}

    def promise(mention: Mention) -> float:
        it = runs[mention]
        flaws = (
            it["starts within a name"] + it["ends within a name"] + it["holds a pause"] + it["mixes names and words"]
        )
        edges = (
            it["starts with a name"] + it["ends a clause"] + bool(known & {*mention.places}) - it["words"] - 2 * flaws
        )
        return 2 * it["start log odds"] + it.get("end log odds", -0.5) + edges

    found = []
    for mention in dict.fromkeys([*request.quotations, *values, *sorted(runs, key=promise, reverse=True)[:MOST_NEW]]):
        features = clues.edges(mention, clues.new_value) | beside(mention, target.places, "the file's name")
        features["is the only value"] = values == [mention]
        found.append(_phrase(request, mention, features))
    return found


def _olds(target: Target, text: str) -> list[Phrase]:
    """A line's values, its fields, and the runs of its words that are names or are in the request."""
    evidence, separator = target.clues.evidence, target.separator
    line = Tokenized("\t".ljust(len(separator)).join(split_fields(text, separator)) if separator else text)
    fields = split_fields(BULLET.sub("", text), separator) if separator and separator in text else []
    rows = [split_fields(BULLET.sub("", it), separator) for it in target.every[:200]] if separator and fields else []
    rows = [row for row in rows if len(row) == len(fields)]
    asked, earlier = line.places(evidence.request), line.places(evidence.earlier)
    values, before, scored = _values(line), evidence.of(evidence.earlier), {}
    for mention in dict.fromkeys([*values, *line.mentions(3)]):
        at = next((at for at, it in enumerate(fields) if it.strip(' "') == mention.text), None)
        edges, places = line.edges(mention), {*mention.places}
        if (
            "\t" in mention.text
            or (edges["holds a pause"] and at is None)
            or (edges["has a digit"] and at is None and mention not in values)
        ):
            continue
        header = rows[0][at] if target.has_header and at is not None and rows else ""
        features = {
            "old is a field": at is not None,
            "old is the key": at == 0,
            "old is the last field": at == len(fields) - 1,
            "old is part of a field": bool(fields) and at is None,
            "old is in the request": _is_in(mention.text, evidence.request),
            "old is quoted": any(it.text == mention.text for it in target.clues.request.quotations),
            "old shares words": len(places & asked) / len(places),
            "old is all that is shared": bool(asked) and asked <= places and not earlier,
            "old is in the request before": bool(places & earlier),
            "old has a named column": bool(evidence.shared(header) or before.shared(header)),
            "old is the only value": values == [mention],
            "old is a name": mention.text[0].isupper() and not edges["opens the text"],
            "old splits a name": edges["starts within a name"] or edges["ends within a name"],
            "old has a short edge": edges["starts with a short word"] or edges["ends with a short word"],
            "old follows a shared word": mention.places[0] - 1 in asked,
            "old precedes a shared word": mention.places.stop in asked,
        }
        features |= {f"old {it}": edges[it] for it in ("opens the text", "ends the text", "words")}
        column = tuple(row[at].strip() for row in rows[target.has_header :]) if at is not None else ()
        promise = 3 * (at is not None or edges["has a digit"]) + 2 * features["old is in the request"]
        promise += (
            features["old is a name"]
            + edges["ends the text"]
            - 2 * edges["words"]
            - 2 * features["old has a short edge"]
        )
        scored[mention] = promise, _phrase(line, mention, features, column)
    return [phrase for _, phrase in sorted(scored.values(), key=lambda it: -it[0])[:MOST_OLD]]


def _values(text: Tokenized) -> list[Mention]:
    """Its numbers, codes and addresses, and its words that have a digit in them."""
    codes = re.finditer(r"[A-Za-z][A-Za-z-]{2,}\d[A-Za-z\d-]*", text.text)
    spans = [it.span() for it in codes]
    spans += [it.span() for it in VALUE.finditer(text.text) if not any(a <= it.start() < b for a, b in spans)]
    return [text.mention(*span) for span in sorted(spans)]


def _phrase(text: Tokenized, mention: Mention, features: Features, column: tuple[str, ...] = ()) -> Phrase:
    before, after = (
        text.tokens[at].text.casefold() if 0 <= at < len(text.tokens) else ""
        for at in (mention.places[0] - 1, mention.places.stop)
    )
    return Phrase(mention.text, mention.start, (before, after), features, column)


def _is_form_of(one: str, other: str) -> bool:
    ones, others = words(one), words(other)
    return bool(ones) and len(ones) == len(others) and all(map(same_stem, ones, others))


def _is_in(text: str, request: str) -> bool:
    """As a run of its words, each in any form."""
    own, asked = words(text), words(request)
    return bool(own) and any(all(map(same_stem, own, asked[at:])) for at in range(len(asked) - len(own) + 1))
