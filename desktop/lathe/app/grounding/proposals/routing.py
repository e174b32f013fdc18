"""Routing a ranked change: to the call that the ranker is confident of, or to a guess that changes nothing."""

from pathlib import PurePosixPath

from lathe.app.grounding.evidence import is_code
from lathe.app.grounding.proposals.proposal import Proposal
from lathe.app.grounding.proposals.ranking import CONFIDENT
from lathe.app.grounding.route import Route, Situation, Stage
from lathe.app.grounding.weighing import TIDYING

WORTH_A_GUESS = 0.2
MOST_SPELLED = 4
"""More files than this are given as wildcards, where those stand for exactly them."""


def route_choice(case: Situation) -> Route:
    choice = case.reading.choice
    name = choice.proposal.arguments.get("path", "") if choice else ""
    if choice and choice.confidence >= WORTH_A_GUESS and not choice.proposal.tool:
        return Route(verdict=f"That seems to be about {name}, which Lathe can read but not change.")
    if not choice or not (choice.confidence >= CONFIDENT or case.agreed == _question(case, choice.proposal)):
        return Route(verdict=_refusal(case))
    return route_call(case, choice.proposal)


def route_call(case: Situation, proposal: Proposal) -> Route:
    """The grammar allows this call alone."""
    arguments, name, texts = {**proposal.arguments}, proposal.arguments.get("path", ""), {}
    if "paths" in arguments:
        arguments["paths"] = _shortened(case, arguments["paths"])
    if proposal.action in TIDYING:
        case.briefing.add_listing(arguments.get("paths", [name]))
    else:
        texts = {name: case.evidence.survey.text(name)}
        last = texts[name].strip().split("\n")[-1:]
        case.briefing.add_file(name, arguments.get("before") or arguments.get("lines", last)[0])
    schemas = {key: {"const": value} for key, value in arguments.items()}
    return Route((Stage(proposal.tool, schemas | {"expected_count": None}),), texts=texts)


def _shortened(case: Situation, paths: list[str]) -> list[str]:
    patterns = case.evidence.wildcards(paths) if len(paths) > MOST_SPELLED else {}
    covered = {name for members in patterns.values() for name in members}
    return [*patterns, *(it for it in paths if it not in covered)]


def _refusal(case: Situation) -> str:
    choice, name = case.reading.choice, next(iter(case.evidence.editable), "")
    if choice and choice.confidence >= WORTH_A_GUESS:
        return _question(case, choice.proposal)
    if case.reading.action == "change" and is_code(PurePosixPath(name)):
        return f"This model is too small to make that change to {name} safely. Choose a larger one."
    advice = "Please name the file, and put any new text or name in quotation marks."
    return f"I could not tell what to do in {case.briefing.folder}, so I changed nothing. {advice}"


def _question(case: Situation, proposal: Proposal) -> str:
    """A tiny model cannot tell yes from no, so the user agrees by asking again."""
    return (
        f"I am not sure what you want, so nothing is changed. My best guess:\n\n> {_as_request(case, proposal)}\n\n"
        "If that is right, send the same message again. If not, please put it another way."
    )


def _as_request(case: Situation, proposal: Proposal) -> str:
    given = proposal.arguments
    if proposal.action == "add":
        return f"Add “{given['text']}” to {given['path']}"
    if proposal.action == "change":
        return f"In {given['path']}, change “{given['before']}” to “{given['after']}”"
    if proposal.action == "remove":
        return f"Remove the line “{given['lines'][0]}” from {given['path']}"
    if proposal.action == "rename":
        return f"Rename {given['path']} to “{given['name']}”"
    place = given.get("folder") or given.get("to")
    return f"{proposal.action.title()} {', '.join(_shortened(case, given['paths']))}" + (
        f" to “{place}”" if place else ""
    )
