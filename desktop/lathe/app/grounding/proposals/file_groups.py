"""The sets of files that a request to tidy may mean, with the features of their fit."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from statistics import fmean

from lathe.app.grounding.evidence import is_editable, is_of_kind
from lathe.app.grounding.proposals.clues import Clues
from lathe.app.grounding.proposals.pointers import log_odds
from lathe.app.grounding.proposals.proposal import Features
from lathe.core.words import words

MOST_GROUPS = 24


@dataclass(frozen=True)
class FileGroup:
    files: tuple[str, ...]
    places: set[int]
    """Of the request's tokens that every one of their names has."""
    features: Features


def file_groups(clues: Clues) -> list[FileGroup]:
    """Files that share the same words with the request: all of them, or those of one folder, one type or one name."""
    evidence = clues.evidence
    asked = {name: frozenset(_telling(evidence.shared(name), name)) for name in evidence.files}
    spelled = [PurePosixPath(name) for name in asked if name in evidence.request]
    spent = {*words(" ".join(f"{it.parent} {it.suffix}" for it in spelled))}  # on one file, so not meant of its likes
    asked = {name: it - spent for name, it in asked.items()}
    found: set[tuple[str, ...]] = {tuple(it for it in evidence.files if evidence.naming(it) == 2), evidence.recent}
    for shared in {*asked.values(), *(frozenset([word]) for it in asked.values() for word in it)} - {frozenset()}:
        found.add(tuple(name for name in evidence.files if asked[name] == shared))
        found.add(tuple(name for name in evidence.files if asked[name] >= shared))
        found.add(tuple(name for name in evidence.files if asked[name] > shared))
    found |= {tuple(names) for group in found for names in by_folder(group).values()}
    kinds = [kind for kind, odds in clues.kinds.items() if odds > 0.3 and kind != "any"]
    found |= {tuple(it for it in group if is_of_kind(kind, it)) for group in {*found, tuple(asked)} for kind in kinds}
    found |= {(name,) for group in found if len(group) < 4 for name in group}
    groups = [_described(clues, files, asked) for files in sorted(found) if files and {*files} <= asked.keys()]
    return sorted(groups, key=lambda it: -_promise(it.features))[:MOST_GROUPS]


def _promise(features: Features) -> float:
    good = (
        "size of the naming",
        "subject odds",
        "spelled",
        "recent",
        "all that are so named",
        "type is named",
        "their folder is named",
    )
    return sum(features[it] for it in good)


def _telling(shared: set[str], name: str) -> set[str]:
    """Less the words that are short enough to be articles, unless they are numbers or the whole of a name's part."""
    parts = {it.casefold() for part in PurePosixPath(name).parts for it in part.split(".")}
    return {it for it in shared if len(it.encode()) > 2 or it.isdigit() or it in parts}


def by_folder(names: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        found[str(PurePosixPath(name).parent)].append(name)
    return found


def _described(clues: Clues, files: tuple[str, ...], asked: dict[str, frozenset[str]]) -> FileGroup:
    evidence, request, paths = clues.evidence, clues.request, list(map(PurePosixPath, files))
    common = frozenset.intersection(*(asked[it] for it in files))
    in_stems = common.intersection(*(words(path.stem) for path in paths))
    in_folders = common.intersection(*(words(str(path.parent)) for path in paths))
    places = request.places(" ".join(in_stems))
    everywhere = request.places(" ".join(word for it in files for word in asked[it]))
    outside = asked.keys() - files
    others = [asked[name] for name in outside if asked[name]]
    alike = [it for it in others if it & in_stems]
    exact = {*words(request.text)}
    several, keeps = math.tanh(clues.several / 3), math.tanh(clues.keeps / 4)
    kind = sum(odds for kind, odds in clues.kinds.items() if all(is_of_kind(kind, it) for it in files))
    narrower = any(it > common for it in alike)
    wider = any(it < common for it in alike)
    first_named = min(request.places(" ".join(word for it in asked.values() for word in it)), default=0)
    features = {
        "naming of the files": fmean(min(evidence.naming(it), 1) for it in files),
        "spelled": all(evidence.naming(it) == 2 for it in files),
        "another is spelled": any(evidence.naming(it) == 2 for it in outside),
        "size of the naming": min(sum(min(len(it.encode()), 7) for it in in_stems) / 10, 1.5),
        "naming is short": all(len(it.encode()) < 4 for it in in_stems),
        "names share nothing": not in_stems,
        "first word is named": all({*words(path.stem)[:1]} & asked[str(path)] for path in paths),
        "their folder is named": bool(in_folders),
        "whole folder": not any(PurePosixPath(it).parent == paths[0].parent for it in outside),
        "type is named": all({*words(path.suffix)} & common for path in paths),
        "odds of their type": kind,
        "odds of another type": 1 - kind - clues.kinds.get("any", 1),
        "all that are so named": not any(it >= common for it in others),
        "another is named more": narrower,
        "another is named less": wider,
        "another is named otherwise": any(not (it <= common or it >= common) for it in alike),
        "members are named unequally": len({asked[it] for it in files}) > 1,
        "spares the one named more": narrower * keeps,
        "spares the ones named less": wider * keeps,
        "takes the one named more": (len({asked[it] for it in files}) > 1) * keeps,
        "is the rest of a wider group": (narrower and not wider and any(it > common for it in others)) * max(keeps, 0),
        "is singled out where some are kept": any(it < common for it in others) * max(keeps, 0),
        "the rest of a folder": bool(not in_stems and in_folders and any(it > common for it in others)),
        "several": len(files) > 1,
        "how many": math.log(len(files)),
        "number fits the wording": several if len(files) > 1 else -several,
        "named in another form": bool(in_stems - exact) * (1 if len(files) > 1 else -1),
        "in several folders": len({it.parent for it in paths}) > 1,
        "of several types": len({it.suffix for it in paths}) > 1,
        "start alike": len(files) > 1 and len({tuple(words(it.stem)[:1]) for it in paths}) == 1,
        "at the top": all(len(it.parts) == 1 for it in paths),
        "are text": all(map(is_editable, paths)),
        "subject odds": clues.subject.share(places),
        "subject log odds": log_odds(clues.subject.share(everywhere)),
        "destination odds of the naming": clues.destination.share(places),
        "new name odds of the naming": clues.new_name.share(places),
        "named first": first_named in everywhere,
        "naming is in one run": bool(places) and max(places) - min(places) <= len(places),
        "recent": files == evidence.recent,
    }
    return FileGroup(files, places, features)
