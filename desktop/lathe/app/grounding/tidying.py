"""Routing a request to move, rename, copy or delete files, where the ranker is unsure and a small model chooses."""

from pathlib import PurePosixPath
from typing import Any

from lathe.app.grounding.evidence import Evidence, is_of_kind
from lathe.app.grounding.route import Route, Situation, Stage
from lathe.app.grounding.weighing import Action

MOST_CANDIDATES = 40


def route_tidying(case: Situation, action: Action) -> Route:
    evidence = case.evidence
    if not (groups := _candidates(case, action)):
        return Route(verdict=f"I could not tell which files in {case.briefing.folder} you mean. Please name them.")
    names = _names(case, groups, wildcards=action != "rename")
    case.briefing.add_listing(names)
    if action == "rename":
        new = {"name": {"enum": case.new_names}} if evidence.new_names else {}
        return Route((Stage("rename_file", {"path": {"enum": names}, **new}, len(names)),))
    targets = [] if action == "delete" else (case.new_names if action == "copy" else []) or evidence.named_folders()
    either = []
    for target in targets:
        outside = [
            kept
            for group in groups
            if (kept := [it for it in group if PurePosixPath(it).parent != PurePosixPath(target)])
        ]
        either += [{**_paths(case, outside), "folder": {"const": target}, "to": {"const": target}}] if outside else []
    if action == "move" and not either and evidence.survey.folders:
        case.briefing.parts.append("Folders: " + ", ".join(evidence.survey.folders[:MOST_CANDIDATES]))
    return Route((Stage(f"{action}_files", _paths(case, groups), either=tuple(either)),))


def _candidates(case: Situation, action: Action) -> list[list[str]]:
    """The files that the request's words fit, less those of another type than it speaks of."""
    evidence, kind = case.evidence, case.reading.file_kind
    places = evidence.named_folders() if action in ("move", "copy") else []
    groups = evidence.groups(moving=action == "move" or bool(places))
    recent = [it for it in evidence.recent if len(places) == 1 and not it.startswith(f"{places[0]}/")]
    if recent and kind == "any" and not any(evidence.naming(name) for group in groups for name in group):
        return [recent]  # a follow-up that names only where "it" should go
    if any(evidence.naming(name) == 2 for group in groups for name in group) and not case.reading.keeps:
        return _just_before(evidence, groups) if action in ("rename", "copy") and evidence.new_names else groups
    groups = evidence.groups(widely=True)
    of_kind = [kept for group in groups or [evidence.files] if (kept := [it for it in group if is_of_kind(kind, it)])]
    return of_kind or groups or [evidence.files] * bool(evidence.files)


def _just_before(evidence: Evidence, groups: list[list[str]]) -> list[list[str]]:
    """Of the files that are spelled out, the last before the new name."""
    before = evidence.request.partition(evidence.new_names[0])[0].casefold()
    return [max(groups, key=lambda group: before.rfind(PurePosixPath(group[0]).name.casefold()))]


def _names(case: Situation, groups: list[list[str]], *, wildcards: bool = True) -> list[str]:
    names = [name for group in groups for name in (*(case.evidence.wildcards(group) if wildcards else ()), *group)]
    return names[:MOST_CANDIDATES]


def _paths(case: Situation, groups: list[list[str]]) -> dict[str, Any]:
    names = _names(case, groups)
    unmatched = groups == [case.evidence.files]  # a model that has misread the request would take them all
    most = min(len(names), len(groups) if unmatched else MOST_CANDIDATES)
    return {"paths": {"type": "array", "items": {"enum": names}, "minItems": 1, "maxItems": most}}
