"""The moves, copies, renamings and deletions that a request may mean."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from lathe.app.grounding.proposals.clues import Clues
from lathe.app.grounding.proposals.file_groups import FileGroup, by_folder, file_groups
from lathe.app.grounding.proposals.mentions import Mention, beside
from lathe.app.grounding.proposals.pointers import Pointing, log_odds
from lathe.app.grounding.proposals.proposal import Features, Proposal
from lathe.app.grounding.weighing import Action
from lathe.core.words import words

MOST_FOLDERS = 8
MOST_NAMES = 12
_LEAVES_THE_FOLDER = re.compile(r"^[/~]|\.\.")
_NOT_IN_NAMES = {*'<>:"\\|?*\n'}


@dataclass(frozen=True)
class Destination:
    folder: str
    places: set[int]
    """Of the request's tokens that name it, or that name a file in it."""
    features: Features


def tidyings(clues: Clues, actions: Collection[Action]) -> Iterator[Proposal]:
    contents = by_folder(clues.evidence.files)
    folders = _folders(clues, contents) if {"move", "copy"} & {*actions} else []
    names = _new_names(clues) if {"rename", "copy"} & {*actions} else {}
    for group in file_groups(clues):
        if "delete" in actions:
            yield Proposal("delete", "delete_files", {"paths": [*group.files]}, (group.features,))
        if len(group.files) == 1:
            yield from _under_new_names(clues, group, names, folders, actions)
        sources = {str(PurePosixPath(it).parent) for it in group.files}
        for place in (it for it in folders if it.folder not in sources):
            features = (group.features, place.features, _fit(clues, group, place, contents.get(place.folder, [])))
            if "move" in actions:
                yield Proposal("move", "move_files", {"paths": [*group.files], "folder": place.folder}, features)
            if "copy" in actions:
                yield Proposal("copy", "copy_files", {"paths": [*group.files], "to": place.folder}, features)


def _under_new_names(
    clues: Clues,
    group: FileGroup,
    names: dict[Mention, Features],
    folders: list[Destination],
    actions: Collection[Action],
) -> Iterator[Proposal]:
    old = PurePosixPath(group.files[0])
    named = [it.folder for it in folders if it.features.get("folder's naming") == 1]
    for mention, own in names.items():
        spelled = mention.text.endswith((*clues.evidence.new_names, old.suffix))
        name = mention.text if spelled else mention.text + old.suffix
        if str(old.parent / name) in clues.evidence.files:
            continue
        fit = beside(mention, group.places, "the old name") | {
            "new name": 1,
            "type changes": PurePosixPath(name).suffix.lower() != old.suffix.lower(),
            "holds the whole old name": old.stem.casefold() in name.casefold(),
        }
        if "rename" in actions and "/" not in name:
            yield Proposal("rename", "rename_file", {"path": str(old), "name": name}, (group.features, own, fit))
        for folder in dict.fromkeys([str(old.parent), *named]) if "copy" in actions else ():
            arguments = {"paths": [str(old)], "to": name if "/" in name else str(PurePosixPath(folder, name))}
            where = {"beside the original": folder == str(old.parent)}
            yield Proposal("copy", "copy_files", arguments, (group.features, own, fit, where))


def _new_names(clues: Clues) -> dict[Mention, Features]:
    """Where the request has a name with a type, the runs of words that end in it."""
    spelled, request = tuple(clues.evidence.new_names), clues.request
    mentions = [it for it in request.mentions(6) if not spelled or it.text.endswith(spelled)]
    quoted = [it for it in request.quotations if not spelled or it.text.endswith(spelled)]
    return {
        it: features | {"has a type": bool(spelled)}
        for it, features in _likeliest(clues, [*quoted, *mentions], clues.new_name).items()
    }


def _likeliest(clues: Clues, mentions: list[Mention], pointing: Pointing) -> dict[Mention, dict[str, float]]:
    found = {
        it: clues.edges(it, pointing)
        for it in mentions
        if not _NOT_IN_NAMES & {*it.text} and not _LEAVES_THE_FOLDER.search(it.text)
    }

    def promise(it: dict[str, float]) -> float:
        edges = 3 * it["is quoted"] + it["ends a clause"] + it["starts with a name"] - 2 * it["holds a pause"]
        return 2 * it["start log odds"] + it.get("end log odds", -0.5) + edges

    return dict(sorted(found.items(), key=lambda it: -promise(it[1]))[:MOST_NAMES])


def _folders(clues: Clues, contents: dict[str, list[str]]) -> list[Destination]:
    """Those that the request names, or whose files it names, and new ones at the top or under those."""
    evidence, request = clues.evidence, clues.request
    found = []
    for folder in evidence.survey.folders:
        inside = contents.get(folder, [])
        naming, held = min(evidence.naming(folder), 1), max(inside, key=evidence.naming, default=folder)
        if naming or evidence.naming(held):
            places = request.places(PurePosixPath(folder).name if naming else PurePosixPath(held).stem)
            features = {
                "folder's naming": naming,
                "folder is named exactly": PurePosixPath(folder).name in request.text,
                "folder holds a named file": min(evidence.naming(held), 1),
                "folder's parent is named": evidence.naming(str(PurePosixPath(folder).parent)) > 0,
                "folder holds a named one": any(
                    evidence.naming(it) for it in evidence.survey.folders if it.startswith(f"{folder}/")
                ),
                "folder odds": clues.destination.share(places),
                "folder log odds": log_odds(clues.destination.share(places)),
            }
            found.append(Destination(folder, places, features))
    found = sorted(found, key=lambda it: -it.features["folder's naming"] - it.features["folder odds"])[:MOST_FOLDERS]
    named = [it for it in found if it.features["folder's naming"] == 1]
    taken = {it.casefold() for it in evidence.survey.files}
    for mention, edges in _likeliest(clues, [*request.quotations, *request.mentions(3)], clues.destination).items():
        around = beside(mention, {at for it in named for at in it.places}, "a folder's name")
        for parent in (None, *(it for it in named if not it.places >= {*mention.places})):
            folder = str(PurePosixPath(parent.folder if parent else "", mention.text.strip("/")))
            if not {folder.casefold(), f"{folder.casefold()}/"} & taken and not mention.text.endswith(
                (*evidence.new_names,)
            ):
                where = {
                    "new folder": 1.0,
                    "odds of a new folder": math.tanh(clues.new_folder / 3),
                    "new folder is a path": "/" in mention.text,
                    "new folder has a parent": bool(parent),
                    "a named folder goes unused": len(named) > bool(parent),
                }
                where |= {"parent odds": clues.destination.share(parent.places)} if parent else {}
                found.append(Destination(folder, {*mention.places}, edges | around | where))
    return found


def _fit(clues: Clues, group: FileGroup, place: Destination, inside: list[str]) -> Features:
    source, folder = PurePosixPath(group.files[0]).parent, PurePosixPath(place.folder)
    start, new = words(PurePosixPath(group.files[0]).stem)[:1], "new folder" in place.features
    return clues.request.left_out(
        place.places | clues.request.places(f"{folder} {group.files[0]} {group.files[-1]}")
    ) | {
        "one naming serves for both": bool(place.places) and place.places <= group.places,
        "files are named by the folder's words": bool(group.places) and group.places <= place.places,
        "folder is named later": max(place.places, default=0) > max(group.places, default=0),
        "folder is under theirs": folder.parent == source and len(folder.parts) > 1,
        "folder is above theirs": folder in source.parents,
        "folder holds their like": any(words(PurePosixPath(it).stem)[:1] == start for it in inside),
        "new folder is named as they are": new and bool(place.places & group.places),
        "a new name goes unused": bool(clues.evidence.new_names),
    }
