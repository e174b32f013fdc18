"""The lines that a request may want added to a file: a run of its words, or a record that is put together from them."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from lathe.app.grounding.proposals.mentions import Mention, beside
from lathe.app.grounding.proposals.proposal import Features, Proposal
from lathe.app.grounding.proposals.targets import Target
from lathe.app.grounding.spans import BULLET, EDGES, VALUE, cased_like, shape, split_fields
from lathe.core.words import words

LONGEST_LINE = 10
"""In words, unless it is quoted or follows a colon."""
MOST_RECORDS = 250


@dataclass(frozen=True)
class Cell:
    text: str
    places: range
    features: Features
    promise: float
    """A rough guess at its fit, by which the search is pruned."""


def additions(target: Target) -> Iterator[Proposal]:
    present = {tuple(words(BULLET.sub("", line))) for line in target.every}
    context = (target.features, *(it.features for it in target.lines[:1]))
    for text, *features in itertools.chain(_records(target), () if target.has_header else _phrases(target)):
        if tuple(words(text)) not in present:
            yield Proposal("add", "append_file", {"path": target.name, "text": text}, (*context, *features))


def _phrases(target: Target) -> Iterator[tuple[str, Features]]:
    clues, request = target.clues, target.clues.request
    quoted = [it for it in request.quotations if not {*it.places} <= target.places]
    rest = [
        request.mention(*it.span(1)) for it in re.finditer(r"(?::\s|：)\s*(\S.*?)[.。]?\s*$", request.text, re.DOTALL)
    ]
    last = [BULLET.sub("", line) for line in target.every[-3:]]
    usual = fmean(len(it.encode()) for it in last or [""]) + 5
    known = request.places("\n".join(target.every[-200:]))
    for mention in quoted or dict.fromkeys([*request.mentions(LONGEST_LINE), *rest]):
        if {*mention.places} <= target.places or len(mention.places) == len(request.tokens):
            continue
        text = mention.text if quoted or not last else cased_like(last[-1], mention.text)
        ratio = (len(text.encode()) + 5) / usual
        features = clues.edges(mention, clues.new_line) | beside(mention, target.places, "the file's name")
        features |= request.left_out({*mention.places, *target.places})
        yield (
            text,
            features
            | {
                "share in the file": len(known & {*mention.places}) / len(mention.places),
                "longer than usual": min(max(ratio - 1, 0), 3),
                "shorter than usual": max(1 - ratio, 0),
                "starts like the others": any(it[:1].isupper() == mention.text[0].isupper() for it in last),
                "is no record": (target.separator or "") not in text,
            },
        )


def _records(target: Target) -> Iterator[tuple[str, Features]]:
    if not (separator := target.separator):
        return
    rows = [split_fields(BULLET.sub("", line), separator) for line in target.every[target.has_header :][-200:]]
    rows = [row for row in rows if len(row) == len(rows[-1])]
    columns = [[row[at].strip() for row in rows] for at in range(len(rows[-1]))] if rows else []
    most = int(MOST_RECORDS ** (1 / max(len(columns), 2)))
    request = target.clues.request
    for cells in itertools.product(*(_cells(target, column, separator)[:most] for column in columns)):
        used = [at for cell in cells for at in cell.places]
        if cells and len(used) == len({*used}):
            features = {"record": 1.0, "record is in order": used == sorted(used)}
            features |= request.left_out({*used, *target.places})
            features |= {"record holds the start": target.clues.new_line.share(used)}
            features |= {"key is taken": cells[0].text in columns[0] and len({*columns[0]}) == len(rows)}
            features |= {
                "a value is in the wrong column": any(
                    it.text not in own and any(it.text in other for other in columns)
                    for it, own in zip(cells, columns, strict=True)
                )
            }
            for name in {name for cell in cells for name in cell.features}:
                features[f"cells: {name}"] = sum(cell.features.get(name, 0) for cell in cells) / 2
            yield separator.join(cell.text for cell in cells), features


def _cells(target: Target, column: list[str], separator: str) -> list[Cell]:
    """What in the request could go in a column, the most promising first."""
    request = target.clues.request
    if not any(column):
        return [Cell("", range(0), {}, 0)]
    if all(VALUE.fullmatch(it) for it in column if it):
        mentions = [request.mention(*it.span()) for it in VALUE.finditer(request.text)]
    else:
        longest = min(max(len(it.split()) for it in column) + 1, 4)
        mentions = [it for it in request.mentions(max(longest, 3)) if it.text.count(" ") < longest]
    cells = [_cell(target, column, it) for it in mentions if separator not in it.text and it.text.strip(EDGES)]
    return sorted(cells, key=lambda it: -it.promise)


def _cell(target: Target, column: list[str], mention: Mention) -> Cell:
    clues, edges = target.clues, target.clues.request.edges(mention)
    known = next((it for it in column if it.casefold() == mention.text.casefold()), None)
    sizes = [len(it.encode()) for it in column]
    features = {
        "known": known is not None,
        "known where values repeat": known is not None and len({*column}) < len(column),
        "shape is usual": shape(mention.text) in map(shape, column),
        "shape is usual but for case": shape(mention.text).lower() in (shape(it).lower() for it in column),
        "size is unusual": not 0.6 * min(sizes) <= len(mention.text.encode()) <= 1.6 * max(sizes),
        "names the file": bool({*mention.places} & (target.places | clues.request.places(target.every[0]))),
        "splits a name": edges["starts within a name"] or edges["ends within a name"],
        "splits a word": edges["starts within a script"] or edges["ends within a script"],
        "has a short edge": edges["starts with a short word"] or edges["ends with a short word"],
        "start odds": clues.new_line.share(mention.places[:1]),
    }
    kept = ("holds a pause", "opens a sentence", "ends a clause", "starts with a name", "mixes names and words")
    features |= {name: edges[name] for name in kept}
    good = ("known", "known", "shape is usual", "shape is usual but for case", "start odds", "ends a clause")
    bad = ("size is unusual", "names the file", "splits a name", "splits a word", "has a short edge", "holds a pause")
    promise = sum(features[it] for it in good) - 1.5 * sum(features[it] for it in bad)
    return Cell(known or cased_like(column[-1], mention.text), mention.places, features, promise)
