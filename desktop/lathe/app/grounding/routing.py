"""Tool routing for a small model: from what a request asks for to the context and the calls that can serve it."""

from collections.abc import Sequence
from dataclasses import replace

from lathe.app.grounding.edits import route_edit
from lathe.app.grounding.proposals.routing import route_call, route_choice
from lathe.app.grounding.questions import route_question
from lathe.app.grounding.reading import LEAST_COVERAGE, SURE_COVERAGE
from lathe.app.grounding.route import Route, Situation, Stage
from lathe.app.grounding.spans import one_of
from lathe.app.grounding.tidying import route_tidying
from lathe.app.grounding.weighing import Action
from lathe.tables.schema import is_table

SURE_ODDS = 0.7
_WISHES: dict[Action, str] = {
    "answer": "answer a question",
    "save": "look something up and save it",
    "create": "make a new file",
    "add": "add a line",
    "change": "change a line",
    "remove": "remove a line",
    "move": "move a file",
    "rename": "rename a file",
    "copy": "copy a file",
    "delete": "delete a file",
    "several": "do several things",
}


def plan_route(parts: Sequence[Situation]) -> Route:
    """If one part of a request is declined, so is the whole."""
    routes = [_route(part) for part in parts]
    if refusal := next((route for route in routes if route.verdict), None):
        return refusal
    texts = {name: text for route in routes for name, text in route.texts.items()}
    return Route(tuple(stage for route in routes for stage in route.stages), texts=texts)


def _route(case: Situation) -> Route:
    evidence = case.evidence
    match action := case.reading.action:
        case "answer":
            return _answer(case)
        case "save":
            return route_question(case)
        case "create":
            return _creation(case)
        case "several":
            return Route(verdict="That seems to be several changes, so I made none. Please ask for one at a time.")
        case _ if case.tiny:
            return route_choice(case)
        case _ if case.reading.choice and case.reading.is_sure:
            return route_call(case, case.reading.choice.proposal)
        case _ if not case.reading.is_sure:
            first, second, *_ = (_WISHES[it] for it in case.reading.chances)
            return Route(verdict=f"Should I {first}, or {second}? I changed nothing. Please say it again, with which.")
        case "add" | "change" | "remove" if not evidence.subjects:
            return Route(verdict=f"I could not tell which file in {case.briefing.folder} you mean. Please name it.")
        case "add" | "change" | "remove" if not evidence.editable:
            name = next(iter(evidence.subjects))
            return Route(verdict=f"That seems to be about {name}, which Lathe can read but not change.")
        case "add" | "change" | "remove":
            return route_edit(case, action)
        case "move" | "rename" | "copy" | "delete":
            return route_tidying(case, action)


def _answer(case: Situation) -> Route:
    """The listing, the time and a drawing need the model's clear word, and nothing in the files that fits better."""
    evidence, odds = case.evidence, case.reading.odds
    if not (evidence.recent or case.passages(SURE_COVERAGE)):
        if odds["list"] >= SURE_ODDS and not evidence.is_pasted:
            case.briefing.add_listing()
            return Route()
        if odds["time"] >= SURE_ODDS:
            return Route((Stage("current_time"),))
        if odds["draw"] >= SURE_ODDS and not evidence.asks:
            return Route((Stage("show_html"),))
    return route_question(case)


def _creation(case: Situation) -> Route:
    """A new file. A tiny model rewords what is dictated, so it is held to that."""
    prose = [it for it in case.passages(1.3 * LEAST_COVERAGE if case.tiny else LEAST_COVERAGE) if not is_table(it.path)]
    names, pattern = case.evidence.new_names, ""
    starts = [it for it, odds in case.reading.starts.items() if odds > 0.5 and it not in " ".join(case.new_names)]
    starts = [it for it in starts if not case.evidence.request.startswith(it)]
    if not case.tiny:
        case.briefing.add_passages(prose[:2])
    elif starts and not is_table(names[0]):
        pattern = rf"^(- )?{one_of(starts)}(.|\n)*$"
    elif names and case.quote(prose):
        pattern = r"^[^\[](.|\n)*$"  # it would copy the bracketed title of the passage
    stage, content = case.creation(), {"content": {"type": "string", "pattern": pattern}} if pattern else {}
    return Route((replace(stage, arguments=stage.arguments | content),))
