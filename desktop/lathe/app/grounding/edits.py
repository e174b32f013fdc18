"""Routing an edit: adding a line to a file, changing one, or removing some."""

from pathlib import PurePosixPath
from typing import Any

from lathe.app.grounding.intent import Intent
from lathe.app.grounding.route import LEAST_COVERAGE, Route, Situation, Stage
from lathe.app.grounding.spans import (
    additions,
    after_colon,
    leads_to_the_name,
    likeliest,
    new_record,
    new_values,
    quotations,
    respellings,
    rewording,
    rewrites,
    spans,
    updated_records,
)
from lathe.core.words import matching_words, words
from lathe.tables.schema import is_table

SHORT_FILE = 900
"""In characters. Of a longer file, only the lines that fit the request are shown for an edit."""
MOST_LINES = 200
MOST_REWORDED = 60
MOST_REMOVED = 20
LONGEST_BLOCK = 6
_PROSE = (".txt", ".md", ".csv", ".tsv", ".docx", ".ini", ".cfg", ".toml", ".yaml", ".yml", ".json", ".conf", "")


def route_edit(case: Situation, intent: Intent) -> Route:
    evidence, name = case.evidence, case.evidence.editable[0]
    text = evidence.survey.text(name)
    fitting = evidence.lines(name, most=MOST_REMOVED) if intent == "remove" and not case.tiny else evidence.lines(name)
    every = [line.strip() for line in text.split("\n") if line.strip()]
    if intent == "add" and fitting and _is_done(fitting[0], evidence.request):
        intent = "change"
    if intent != "remove" and case.tiny and not quotations(evidence.request, name):
        records = updated_records(every[:MOST_LINES], evidence.request, name)
        if intent == "add" and records:  # it reads news of a record as one more record
            return _choice_of(case, name, records) or _not_added(name, next(iter(records)))
        if is_table(name) and (route := _choice_of(case, name, records)):
            return route
    if intent == "add" or not every:
        return _addition(case, name, every)
    prose = PurePosixPath(name).suffix.lower() in _PROSE
    if intent == "change" and case.tiny:
        return _substitution(case, name, every, prose)
    if intent == "remove" and case.tiny and not fitting:
        return Route(verdict=f"I found no such line in {name}.")
    short = len(text) <= SHORT_FILE and not (case.tiny and fitting)
    case.briefing.add_file(name, text if short else "\n".join(fitting or every))
    choices = fitting if fitting and (case.tiny or prose) else every[:MOST_LINES]
    if intent == "remove":
        most = 1 if case.tiny and len(evidence.lines(name, share=0.9)) < 2 else len(fitting) or len(every) // 2 or 1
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


def _substitution(case: Situation, name: str, every: list[str], prose: bool) -> Route:
    """A tiny model chooses among the changes that the request spells out. Left to write one, it garbles the line."""
    request, text = case.evidence.request, case.evidence.survey.text(name)
    changes = (
        {line: rewrites(line, request, name, case.reading.starts) for line in case.evidence.lines(name, share=0.75)}
        if prose
        else {}
    )
    if not any(changes.values()):
        changes = {
            line: respellings(line, request, text) or ([] if prose else new_values(line, request, name, quoted=True))
            for line in every[:MOST_LINES]
        }
    refusal = Route(verdict=f"This model is too small to make that change to {name} safely. Choose a larger one.")
    return _choice_of(case, name, changes) or refusal


def _choice_of(case: Situation, name: str, changes: dict[str, list[str]]) -> Route | None:
    """An edit of one of these lines, to one of its new forms."""
    if not (changes := {line: new for line, new in changes.items() if new}):
        return None
    case.briefing.add_file(name, "\n".join(changes))
    either = tuple({"before": {"const": line}, "after": {"enum": new}} for line, new in changes.items())
    return Route((Stage("edit_file", {"path": {"const": name}, "expected_count": None}, either=either),))


def _addition(case: Situation, name: str, lines: list[str]) -> Route:
    evidence, survey = case.evidence, case.evidence.survey
    others = [it for it in case.passages(2 * LEAST_COVERAGE) if survey.name(it.path) != name][:1]
    quoted = [line for it in others for line in evidence.lines(survey.name(it.path), it.text)[:1]]
    case.briefing.add_passages(others if quoted else ())
    arguments: dict[str, Any] = {"path": {"const": name}}
    record = new_record(lines, [evidence.request, *quoted], name)
    if case.tiny and not (record or quoted) and (line := _already_there(case, name)):
        return _not_added(name, line)
    if record or not case.tiny:
        case.briefing.add_file(name, "\n".join(dict.fromkeys([*lines[:1], *lines[-2:]])))
    else:
        case.briefing.add_listing([name])
    if case.tiny:
        new = [it for it in additions(evidence.request, name, quoted) if it not in lines]
        new = new if quoted else likeliest(new, case.reading.starts)
        if case.reading.starts and not (quoted or quotations(evidence.request, name)):
            new = [it for it in new if not leads_to_the_name(spans(it, 1)[0], evidence.request, name)]
        if not new and (rest := after_colon(evidence.request, name)):
            new = [rest]
        if not (record or new):
            return Route(verdict=f"I could not tell what to add to {name}. Please say it in the message.")
        arguments["text"] = record or {"enum": new}
    return Route((Stage("append_file", arguments),))


def _not_added(name: str, line: str) -> Route:
    advice = "I changed nothing. Say if it should be removed or changed, or put the new text in quotation marks."
    return Route(verdict=f"{name} already has this:\n\n> {line}\n\n{advice}")


def _already_there(case: Situation, name: str) -> str | None:
    """The line that a supposed addition is really about, since a tiny model reads most talk of a list as one.

    That line holds the first word of the new text, which is no accident if the request repeats the whole line, or if
    the word is a name that stands alone. Where the model doubts its reading, the word or a value like it is enough.
    """
    request, starts = case.evidence.request, case.reading.starts
    if not starts or quotations(request, name):
        return None
    first, doubted = max(starts, key=starts.__getitem__), case.reading.odds["add"] < 0.5
    alone = first.istitle() and not request.partition(first)[2].lstrip()[:1].isupper()
    for line in case.evidence.lines(name):
        repeated = {*words(line)} <= {*words(request)}
        if first.casefold() in line.casefold() and (repeated or alone or doubted):
            return line
        if doubted and new_values(line, first, name):
            return line
    return None
