"""Routing an edit: adding a line to a file, changing one, or removing some."""

from pathlib import PurePosixPath
from typing import Any

from lathe.app.grounding.intent import Intent
from lathe.app.grounding.route import LEAST_COVERAGE, Route, Situation, Stage
from lathe.app.grounding.spans import additions, new_record, respellings, rewrites, splice

SHORT_FILE = 900
"""In characters. Of a longer file, only the lines that fit the request are shown for an edit."""
MOST_LINES = 200
_PROSE = (".txt", ".md", ".csv", ".tsv", ".docx", ".ini", ".cfg", ".toml", ".yaml", ".yml", ".json", ".conf", "")


def route_edit(case: Situation, intent: Intent) -> Route:
    evidence, name = case.evidence, case.evidence.editable[0]
    text, fitting = evidence.survey.text(name), evidence.lines(name)
    every = [line.strip() for line in text.split("\n") if line.strip()]
    if intent == "add" or not every:
        return _addition(case, name, every)
    prose = PurePosixPath(name).suffix.lower() in _PROSE
    whole = len(text) <= SHORT_FILE and not (case.tiny and prose and fitting)
    case.briefing.add_file(name, text if whole else "\n".join(fitting or every))
    choices = (fitting if prose else []) or every[:MOST_LINES]
    if intent == "remove":
        lines = {"type": "array", "items": {"enum": choices}, "minItems": 1, "maxItems": len(choices)}
        return Route((Stage("remove_lines", {"path": {"const": name}, "lines": lines}),))
    arguments = {"path": {"const": name}, "before": {"enum": choices}, "expected_count": None}
    if not case.tiny:
        return Route((Stage("edit_file", arguments),))
    changes = {line: rewrites(line, evidence.request, name) for line in choices[:20]} if prose else {}
    if not any(changes.values()):
        changes = {line: respellings(line, evidence.request, text) for line in every[:MOST_LINES]}
    either = [{"before": {"const": line}, "after": {"enum": new}} for line, new in changes.items() if new]
    if not (either or prose):
        return Route(verdict=f"This model is too small to change {name} safely. Choose a larger one, and ask again.")
    either = either or [{"before": {"const": line}, "after": splice(line, evidence.request)} for line in fitting]
    if not either:
        return Route(verdict=f"I could not tell which line of {name} you mean. Please quote it.")
    return Route((Stage("edit_file", arguments, either=tuple(either)),))


def _addition(case: Situation, name: str, lines: list[str]) -> Route:
    evidence, survey = case.evidence, case.evidence.survey
    others = [it for it in case.passages(2 * LEAST_COVERAGE) if survey.name(it.path) != name][:1]
    quoted = [line for it in others for line in evidence.lines(survey.name(it.path), it.text)[:1]]
    case.briefing.add_passages(others if quoted else ())
    arguments: dict[str, Any] = {"path": {"const": name}}
    record = new_record(lines, [evidence.request, *quoted], name)
    if record or not case.tiny:
        case.briefing.add_file(name, "\n".join(dict.fromkeys([*lines[:1], *lines[-2:]])))
    else:
        case.briefing.add_listing([name])
    if case.tiny:
        new = [it for it in additions(evidence.request, name, quoted) if it not in lines]
        if not (record or new):
            return Route(verdict=f"I could not tell what to add to {name}. Please say it in the message.")
        arguments["text"] = record or {"enum": new}
    return Route((Stage("append_file", arguments),))
