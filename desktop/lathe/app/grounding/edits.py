"""Routing an edit that a small model writes itself: adding a line to a file, changing one, or removing some."""

from pathlib import PurePosixPath

from lathe.app.grounding.reading import LEAST_COVERAGE
from lathe.app.grounding.route import Route, Situation, Stage
from lathe.app.grounding.spans import rewording
from lathe.app.grounding.weighing import Action
from lathe.core.words import matching_words, words

SHORT_FILE = 900
"""In characters. Of a longer file, only the lines that fit the request are shown for an edit."""
MOST_LINES = 200
MOST_REWORDED = 60
MOST_REMOVED = 20
LONGEST_BLOCK = 6
_PROSE = (".txt", ".md", ".csv", ".tsv", ".docx", ".ini", ".cfg", ".toml", ".yaml", ".yml", ".json", ".conf", "")


def route_edit(case: Situation, action: Action) -> Route:
    evidence, name = case.evidence, case.evidence.editable[0]
    text = evidence.survey.text(name)
    fitting = evidence.lines(name, most=MOST_REMOVED) if action == "remove" else evidence.lines(name)
    every = [line.strip() for line in text.split("\n") if line.strip()]
    if not every or (action == "add" and not (fitting and _is_done(fitting[0], evidence.request))):
        return _addition(case, name, every)
    prose = PurePosixPath(name).suffix.lower() in _PROSE
    case.briefing.add_file(name, text if len(text) <= SHORT_FILE else "\n".join(fitting or every))
    choices = fitting if fitting and prose else every[:MOST_LINES]
    if action == "remove":
        most = len(fitting) or len(every) // 2 or 1
        lines = {"type": "array", "items": {"enum": choices}, "minItems": 1, "maxItems": most}
        return Route((Stage("remove_lines", {"path": {"const": name}, "lines": lines}),))
    arguments = {"path": {"const": name}, "expected_count": {"const": 1}}
    if prose:
        either = tuple(
            {"before": {"const": it}, "after": rewording(it, evidence.request)} for it in choices[:MOST_REWORDED]
        )
        return Route((Stage("edit_file", arguments, either=either),), texts={name: text})
    return Route((Stage("edit_file", arguments | {"before": {"enum": _blocks(text, choices)}}),), texts={name: text})


def _is_done(line: str, request: str) -> bool:
    """Whether a request repeats most of an open task, which it then has no need to add."""
    own = {it for it in words(line) if len(it.encode()) > 3}
    return "[ ]" in line and len(shared := own & matching_words(line, request)) > 1 and 2 * len(shared) > len(own)


def _blocks(text: str, lines: list[str]) -> list[str]:
    """Each run of a few lines that holds one of ``lines``, since a model quotes code from the head of a function."""
    every = text.split("\n")
    runs = (every[at : at + size] for at in range(len(every)) for size in range(1, LONGEST_BLOCK + 1))
    blocks = ("\n".join(run).strip() for run in runs if any(line.strip() in lines for line in run))
    return list(dict.fromkeys(blocks))[: 3 * MOST_LINES]


def _addition(case: Situation, name: str, lines: list[str]) -> Route:
    evidence, survey = case.evidence, case.evidence.survey
    others = [it for it in case.passages(2 * LEAST_COVERAGE) if survey.name(it.path) != name][:1]
    case.briefing.add_passages(it for it in others if evidence.lines(survey.name(it.path), it.text))
    case.briefing.add_file(name, "\n".join(dict.fromkeys([*lines[:1], *lines[-2:]])))
    return Route((Stage("append_file", {"path": {"const": name}}),))
