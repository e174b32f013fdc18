"""Tool routing for a small model: from a request's intent to the context and the calls that can serve it."""

from dataclasses import replace
from pathlib import PurePosixPath

from lathe.app.grounding.classifier import LONGEST_REQUEST
from lathe.app.grounding.edits import route_edit
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.intent import EDITS, QUESTIONS, Intent, Reading
from lathe.app.grounding.questions import route_question
from lathe.app.grounding.route import LEAST_COVERAGE, SURE_COVERAGE, UNSURE, Route, Situation, Stage
from lathe.app.grounding.spans import new_values, one_of
from lathe.app.grounding.sql_grammar import TableMatch
from lathe.app.grounding.tidying import route_tidying
from lathe.core.words import matching_words, words
from lathe.tables.schema import is_table


def plan_route(case: Situation) -> Route:
    if parts := _separate_steps(case):
        routes = [_route(part, intent) for part, intent in parts]
        refusal = next((route for route in routes if route.verdict), None)
        return refusal or Route(tuple(stage for route in routes for stage in route.stages))
    route = _route(case, intent := _intent(case))
    if route.verdict and intent != "find" and max(case.reading.odds.values()) < (0.8 if case.asks else 0.4):
        return route_question(case)  # it was a question after all
    return route


def _route(case: Situation, intent: Intent) -> Route:
    match intent:
        case "find" | "total" | "explain" | "summarise":
            return route_question(case)
        case "list":
            case.briefing.add_listing()
            return Route()
        case "time":
            return Route((Stage("current_time"),))
        case "draw":
            return Route((Stage("show_html"),))
        case "create":
            return _creation(case)
        case "add" | "change" if not case.evidence.editable:
            name = next(iter(case.evidence.subjects))
            return Route(verdict=f"That seems to be about {name}, which Lathe can read but not change.")
        case "add" if case.tiny and case.reading.odds["add"] < 0.02:
            return Route(
                verdict=f"I could not tell what to do with {case.evidence.editable[0]}. Please say it another way."
            )
        case "add" if case.only_guesses("add"):
            return UNSURE
        case "add" | "change" | "remove":
            return route_edit(case, intent)
        case "move" | "rename" | "copy" | "delete":
            return route_tidying(case, intent)


def _creation(case: Situation) -> Route:
    """A new file. A tiny model invents what it should look up, and rewords what is dictated, so it is held to both."""
    if case.reading.origin == "looked up":
        return route_question(case)
    prose = [it for it in case.passages(1.3 * LEAST_COVERAGE if case.tiny else LEAST_COVERAGE) if not is_table(it.path)]
    names, pattern = case.evidence.new_names, ""
    starts = [it for it, odds in case.reading.starts.items() if odds > 0.5 and it not in " ".join(case.new_names)]
    starts = [it for it in starts if not case.evidence.request.startswith(it)]
    if not case.tiny:
        case.briefing.add_passages(prose[:2])
    elif case.reading.origin == "dictated" and starts and not is_table(names[0]):
        pattern = rf"^(- )?{one_of(starts)}(.|\n)*$"
    elif names and case.quote(prose):
        pattern = r"^[^\[](.|\n)*$"  # it would copy the bracketed title of the passage
    stage, content = case.creation(), {"content": {"type": "string", "pattern": pattern}} if pattern else {}
    return Route((replace(stage, arguments=stage.arguments | content),))


def _separate_steps(case: Situation) -> list[tuple[Situation, Intent]]:
    """A request's clauses, if they ask for different kinds of change and each says all that its kind needs.

    One clause is enough if it names another file than the whole request seems to.
    """
    parts = [
        (
            replace(case, evidence=case.evidence.of(text), reading=_sure_of(intent, case.reading)),
            intent,
        )
        for text, intent in case.reading.clauses
    ]
    parts = [(part, intent) for part, intent in parts if _is_complete(part.evidence, intent)]
    astray = any(it in EDITS and part.evidence.editable[:1] != case.evidence.editable[:1] for part, it in parts)
    return parts if len({intent for _, intent in parts}) > 1 or (len(parts) == 1 and astray) else []


def _sure_of(intent: Intent, whole: Reading) -> Reading:
    return Reading({intent: 1}, new_name=whole.new_name, starts=whole.starts)


def _is_complete(evidence: Evidence, intent: Intent) -> bool:
    """Whether a clause names its files, and where they go."""
    if intent in EDITS:
        return any(evidence.naming(name) >= 1 for name in evidence.editable[:1])
    return bool(evidence.groups() and (intent == "delete" or evidence.new_names or evidence.named_folders()))


def _intent(case: Situation) -> Intent:
    """The model's own reading, weighed against the files. In doubt it is a question, which changes nothing."""
    evidence, odds = case.evidence, dict(case.reading.odds)
    target = next(iter(evidence.editable), "")
    named = evidence.naming(target) if target else 0
    odds["find"] = sum(odds.pop(it) for it in QUESTIONS) * (3 if case.asks else 1.5)
    odds["delete"] += odds.pop("remove")
    if named >= 1 and not (evidence.new_names or case.asks):
        odds["add"] += odds["create"] / 2
    if named >= 1 and not case.asks and any(new_values(it, evidence.request, target) for it in evidence.lines(target)):
        odds["change"] *= 4
    if odds["move"] > 0.15 and evidence.named_folders() and not evidence.new_names and evidence.groups():
        odds["copy"], odds["create"] = odds["copy"] + odds["create"], 0  # a new file, made of one that is there
        if odds["move"] > odds["rename"] / 2:  # a place is given, and no name
            odds["move"], odds["rename"] = odds["move"] + odds["rename"], 0
    odds["create"] *= 2 if evidence.new_names and not named else 0.25 if case.tiny else 1
    if evidence.named_folders() and odds["move"] > odds["copy"]:
        odds["move"] += odds.pop("copy")
    best = max(odds, key=odds.__getitem__)
    intent: Intent = best if odds[best] >= 0.4 * sum(odds.values()) or (named >= 0.5 and not case.asks) else "find"
    pasted = evidence.attached or len(evidence.request) > LONGEST_REQUEST
    if pasted and intent in ("add", "change", "delete", "list") and named < 1:
        return "find"  # it is about the text that came with it
    if intent == "delete":
        of_a_line = target and (named or evidence.earlier) and _names_a_line(evidence, target)
        return (
            "remove"
            if of_a_line or (named >= 1 and case.reading.odds["remove"] > case.reading.odds["delete"])
            else "delete"
        )
    if (
        intent == "create"
        and not evidence.new_names
        and any(evidence.naming(it) == 2 and it != target for it in evidence.files)
    ):
        return "find"  # something to be written about a document, in the chat
    if intent in ("add", "create") and named >= 1 and not evidence.new_names and _quotes_a_line(evidence, target):
        return "change"
    doubted = case.tiny and named < 1 and not evidence.new_names and odds[best] < 0.85
    if intent in ("add", "create") and evidence.recent and doubted and not evidence.named_folders():
        return "find"  # a follow-up with no verb
    if intent == "create" and _names_a_copy(evidence, doubted=case.reading.odds["copy"] < 0.05):
        return "copy"
    if intent == "rename" and not evidence.new_names and target and _speaks_of_a_line(evidence, target):
        return "change"
    if intent == "create" and not evidence.new_names and named >= 1:
        return "add"
    if intent in ("add", "move", "copy", "rename") and _is_another_case(evidence):
        return "find"
    if intent == "add" and case.tiny and not evidence.new_names and case.reading.odds["find"] > 0.1:
        return "find"  # it takes a question with no verb, such as "the key code, please", for something to write down
    if intent == "move" and case.reading.keeps_original:
        return "copy"
    if intent in ("add", "change") and not target and evidence.subjects and not evidence.new_names and odds[best] > 0.6:
        return intent  # of a file that cannot be changed, as the route will say
    if intent in ("add", "change") and (not target or (evidence.new_names and named < 1)):
        return "create" if intent == "add" or evidence.new_names else "find"
    if intent == "add" and not (named >= 0.5 or evidence.recent or case.passages(LEAST_COVERAGE)):
        return "create"  # a new file harms nothing, and a line in the wrong one does
    if intent == "change" and not (
        named or evidence.recent or (case.passages(LEAST_COVERAGE) and evidence.lines(target))
    ):
        return "find"
    if intent in ("list", "time", "draw") and (odds[best] < 0.7 or evidence.recent or case.passages(SURE_COVERAGE)):
        return "find"
    return "find" if intent == "draw" and case.asks else intent


def _is_another_case(evidence: Evidence) -> bool:
    """Whether a short follow-up names no file and no number, but a value of the table that was just asked about."""
    asked, survey = words(evidence.request), evidence.survey
    if len(asked) > 5 or any(map(str.isdigit, asked)) or evidence.new_names or evidence.named_folders():
        return False
    tables = [name for name in evidence.recent if is_table(name) and not evidence.naming(name)]
    return any(TableMatch.of(*table, evidence.request).filters for name in tables for table in survey.schemas(name))


def _names_a_copy(evidence: Evidence, *, doubted: bool) -> bool:
    """Whether a new file has the type of one that the request names and, if a copy is ``doubted``, its name too."""
    named = [PurePosixPath(name) for name in evidence.files if evidence.naming(name) >= 1]
    news = map(PurePosixPath, evidence.new_names)
    return any(new.suffix == old.suffix and (old.stem in new.stem or not doubted) for new in news for old in named)


def _names_a_line(evidence: Evidence, name: str) -> bool:
    """By more than a short word in a long line, which any line may have."""
    asked = f"{evidence.request} {evidence.earlier}"
    for line in evidence.lines(name):
        shared = matching_words(line, asked) - matching_words(line, name)
        if any(len(it.encode()) > 3 or len(words(line)) < 3 or it.title() in asked[1:] for it in shared):
            return True
    return False


def _quotes_a_line(evidence: Evidence, name: str) -> bool:
    """Whether the request repeats four words in a row of the file, which an addition has no need to."""
    asked = words(evidence.request)
    runs = {" ".join(asked[at : at + 4]) for at in range(len(asked) - 3)}
    return any(run in " ".join(words(line)) for line in evidence.lines(name) for run in runs)


def _speaks_of_a_line(evidence: Evidence, name: str) -> bool:
    own = matching_words(evidence.request, name)
    return evidence.naming(name) < 2 and any(
        len(matching_words(evidence.request, it) - own) > 1 for it in evidence.lines(name)
    )
