"""Routing a request to move, rename, copy or delete files."""

import mimetypes
from pathlib import PurePosixPath
from typing import Any

from lathe.app.grounding.evidence import Evidence, same_stem
from lathe.app.grounding.intent import FileKind, Intent
from lathe.app.grounding.route import UNSURE, Route, Situation, Stage
from lathe.app.grounding.spans import spans
from lathe.core.words import words
from lathe.tables.schema import is_table

MOST_CANDIDATES = 40
_KINDS: dict[FileKind, tuple[str, ...]] = {
    "pdf": (".pdf",),
    "document": (".docx", ".doc", ".odt"),
    "archive": (".zip", ".7z", ".rar", ".gz", ".tgz", ".tar"),
}


def route_tidying(case: Situation, intent: Intent) -> Route:
    evidence = case.evidence
    if not (groups := _candidates(case, intent)) or (intent == "delete" and _may_be_spared(case, groups)):
        return Route(verdict=f"I could not tell which files in {case.briefing.folder} you mean. Please name them.")
    names = _names(case, groups, wildcards=intent != "rename")
    case.briefing.add_listing(names)
    if intent == "rename":
        if case.tiny and not evidence.new_names and (case.reading.odds["rename"] < 0.6 or len(names) > 1):
            return Route(verdict=f"I could not tell what to do with {names[0]}. Please say it another way.")
        new = {"name": {"enum": case.new_names or _new_names(evidence)}} if case.tiny or evidence.new_names else {}
        return Route((Stage("rename_file", {"path": {"enum": names}, **new}, 1 if case.tiny else len(names)),))
    targets = [] if intent == "delete" else (case.new_names if intent == "copy" else []) or evidence.named_folders()
    if case.tiny and intent == "move" and len(places := _destinations(targets, groups[0])) > 1:
        return Route(verdict=f"I could not tell where they should go: {', '.join(places)}. Please name one folder.")
    either = []
    for target in targets:
        outside = [
            kept
            for group in groups
            if (kept := [it for it in group if PurePosixPath(it).parent != PurePosixPath(target)])
        ]
        either += [{**_paths(case, outside), "folder": {"const": target}, "to": {"const": target}}] if outside else []
    if intent == "move" and not either and case.tiny:  # a new folder, since it would pick any old one
        if case.only_guesses("move"):
            return UNSURE
        if here := [it for it in targets if {*words(case.reading.destination)} & {*words(it)}]:
            return Route(verdict=f"Those files are already in {here[0]}, so I changed nothing.")
        if targets and case.reading.file_kind == "any" and not any(evidence.naming(it) for it in groups[0]):
            return Route(verdict=f"I could not tell which files you mean for {targets[0]}. Please name them.")
        others = {word for name in names for word in words(name)}
        new_folders = [
            it for it in spans(evidence.request, 3) if not any(same_stem(a, b) for a in words(it) for b in others)
        ]
        after = evidence.request.partition(case.reading.destination)[2] if case.reading.destination else ""
        parent = next((f"{it}/" for it in targets if it in after), "")  # as in "a folder Old, under Bills"
        either = [{"folder": {"enum": [parent + it for it in new_folders]}}]
    elif intent == "move" and not either and evidence.survey.folders:
        case.briefing.parts.append("Folders: " + ", ".join(evidence.survey.folders[:MOST_CANDIDATES]))
    return Route((Stage(f"{intent}_files", _paths(case, groups), either=tuple(either)),))


def _candidates(case: Situation, intent: Intent) -> list[list[str]]:
    """The files that the request's words fit, less those of another type than it speaks of."""
    evidence, kind = case.evidence, case.reading.file_kind
    places = evidence.named_folders() if intent in ("move", "copy") else []
    groups = evidence.groups(moving=intent == "move" or bool(places))
    recent = [it for it in evidence.recent if len(places) == 1 and not it.startswith(f"{places[0]}/")]
    if recent and kind == "any" and not any(evidence.naming(name) for group in groups for name in group):
        return [recent]  # a follow-up that names only where "it" should go
    if any(evidence.naming(name) == 2 for group in groups for name in group) and (case.tiny or not case.reading.keeps):
        return _just_before(evidence, groups) if intent in ("rename", "copy") and evidence.new_names else groups
    groups = groups if case.tiny else evidence.groups(widely=True)
    of_kind = [kept for group in groups or [evidence.files] if (kept := [it for it in group if _is_of(kind, it)])]
    return of_kind or groups or [evidence.files] * (bool(evidence.files) and not case.tiny)


def _destinations(folders: list[str], files: list[str]) -> list[str]:
    """The folders that hold neither one of the files nor another of the folders."""
    return [it for it in folders if not any(other.startswith(f"{it}/") for other in (*folders, *files))]


def _may_be_spared(case: Situation, groups: list[list[str]]) -> bool:
    """Whether the files that fit best may be the exceptions among others like them, which a tiny model cannot tell."""
    alike = {name for group in case.evidence.groups(widely=True) for name in group}
    return case.tiny and case.reading.keeps and (len(groups) > 1 or bool(alike.difference(*groups)))


def _just_before(evidence: Evidence, groups: list[list[str]]) -> list[list[str]]:
    """Of the files that are spelled out, the last before the new name."""
    before = evidence.request.partition(evidence.new_names[0])[0].casefold()
    return [max(groups, key=lambda group: before.rfind(PurePosixPath(group[0]).name.casefold()))]


def _is_of(kind: FileKind, name: str) -> bool:
    if kind == "table":
        return is_table(name)
    return name.lower().endswith(_KINDS.get(kind, ())) or (mimetypes.guess_type(name)[0] or "").startswith(f"{kind}/")


def _names(case: Situation, groups: list[list[str]], *, wildcards: bool = True) -> list[str]:
    """A tiny model would stop after the first file of several, so it is offered only the wildcard for them."""
    names: list[str] = []
    for group in groups:
        patterns = case.evidence.wildcards(group) if wildcards else {}
        covered = {name for members in patterns.values() for name in members if case.tiny}
        names += [*patterns, *(name for name in group if name not in covered)]
    return names[:MOST_CANDIDATES]


def _paths(case: Situation, groups: list[list[str]]) -> dict[str, Any]:
    names = _names(case, groups)
    unmatched = groups == [case.evidence.files]  # a model that has misread the request would take them all
    most = min(len(names), len(groups) if case.tiny or unmatched else MOST_CANDIDATES)
    return {"paths": {"type": "array", "items": {"enum": names}, "minItems": 1, "maxItems": most}}


def _new_names(evidence: Evidence) -> list[str]:
    """Runs of the request's words, other than the name that the file has."""
    old = [PurePosixPath(name).name.casefold() for name in evidence.files if evidence.naming(name) == 2]
    return [it for it in spans(evidence.request, 8) if not any(name in it.casefold() for name in old)] or old
