"""Routing a question: to passages, to a query of a table, to the calculator, or to what the model knows."""

import re
from pathlib import Path

from lathe.app.grounding.classifier import LONGEST_REQUEST
from lathe.app.grounding.reading import LEAST_COVERAGE, PERSONAL, SURE_COVERAGE
from lathe.app.grounding.route import MOST_PASSAGES, Route, Situation, Stage
from lathe.app.grounding.sql_grammar import TableMatch
from lathe.core.messages import Document
from lathe.core.passages import Passage
from lathe.tables.schema import is_table

MOST_TABLES = 5
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
ANSWER_FROM_TEXT = "Use the text above to answer this question:"
ANSWER_OR_DECLINE = "The files above are the user's own. Answer briefly from them. If they do not say, say so."
"""Not for a tiny model, which then declines everything."""


def route_question(case: Situation) -> Route:
    evidence, reading, briefing = case.evidence, case.reading, case.briefing
    saving = (case.creation(),) if evidence.new_names else ()
    if evidence.attached:
        return _about_attachments(case, saving)
    if name := _whole_document(case):
        briefing.add_file(name, evidence.survey.text(name))
        return Route(saving)
    sums = reading.odds["total"] > 0.5 and len(_NUMBER.findall(evidence.request)) > 1
    may_be_general = reading.personal < 0.5 and not _names_a_table(case)
    general = len(evidence.request) > LONGEST_REQUEST or (may_be_general and reading.personal < PERSONAL)
    unmatched = may_be_general and not case.passages(2 * LEAST_COVERAGE)
    if sums and (general or unmatched) and not case.passages(SURE_COVERAGE):
        return Route((Stage("calculate"), *saving))
    passages = case.passages(0.75 * SURE_COVERAGE if general else LEAST_COVERAGE)
    if is_table(reading.source) and (matches := _matches(case, reading.source)):
        return Route((_query(case, reading.source, matches), *saving))
    if reading.source and (text := evidence.survey.text(reading.source)):
        own = [it for it in evidence.survey.passages if evidence.survey.name(it.path) == reading.source]
        briefing.add_passages([it for it in passages if it not in own and not is_table(it.path)][:1])
        if own and len(text.encode()) > briefing.room:
            briefing.add_passages(reversed(own[:2]))
        else:
            briefing.add_file(reading.source, text)
        briefing.parts.append(ANSWER_OR_DECLINE)
        return Route(saving)
    if stage := _table_query(case, passages):
        return Route((stage, *saving))
    if passages := [it for it in passages if not is_table(it.path)][:MOST_PASSAGES]:
        if case.tiny and not general and (sentence := case.quote(passages)):  # which it might garble
            answer = f"The closest match, in {passages[0].path.name}:\n\n> {sentence}"
            return Route((case.creation(sentence),)) if saving else Route(verdict=answer)
        briefing.add_passages(reversed(passages))  # the best is nearest to the question
        lines = evidence.lines(evidence.survey.name(passages[0].path), passages[0].text)
        briefing.parts += lines if case.tiny and len(lines) == 1 and passages[0].text.count("\n") > 2 else ()
        briefing.parts.append(ANSWER_FROM_TEXT if case.tiny else ANSWER_OR_DECLINE)
        return Route(saving)
    if not general and evidence.files:
        return Route(verdict=f"I could not find anything about that in {briefing.folder}.")
    return Route((Stage("calculate"), *saving) if sums else saving)


def _names_a_table(case: Situation) -> bool:
    """Whether a question that sounds general is one for a table, which it names, or fits best and would sum up."""
    evidence = case.evidence
    if any(is_table(it) and evidence.naming(it) >= 1 for it in evidence.files):
        return True
    fits = any(is_table(it.path) for it in case.passages(1.5 * LEAST_COVERAGE)[:1])
    return fits and case.reading.odds["total"] > 0.4 and len(_NUMBER.findall(evidence.request)) < 2


def _whole_document(case: Situation) -> str | None:
    """A file that is asked about as a whole: for a summary, or by name with no word of the request in it."""
    evidence, summary = case.evidence, case.reading.odds["summarise"] > 0.3
    named = sorted(
        (it for it in evidence.files if evidence.naming(it) >= 2 - summary), key=evidence.naming, reverse=True
    )
    for name in [*named, *evidence.recent * summary][:1]:
        if not is_table(name) and evidence.survey.text(name) and (summary or not evidence.lines(name)):
            return name
    return None


def _about_attachments(case: Situation, saving: tuple[Stage, ...]) -> Route:
    """They are in the prompt already, so only a passage that surely fits is added."""
    paths = [Path(it.path) for it in case.evidence.attached if isinstance(it, Document) and it.path]
    for name in (case.evidence.survey.name(path) for path in reversed(paths) if is_table(path)):
        matches = _matches(case, name)
        if matches and (case.reading.odds["total"] > 0.3 or any(it.filters or it.columns for it in matches)):
            return Route((_query(case, name, matches), *saving))
    others = [it for it in case.passages(SURE_COVERAGE) if it.path not in paths and not is_table(it.path)]
    case.briefing.add_passages(others[:1])
    return Route(saving)


def _table_query(case: Situation, passages: list[Passage]) -> Stage | None:
    """A table is preferred to a passage that fits better, the more the request sounds like a sum over its rows."""
    evidence, total = case.evidence, case.reading.odds["total"]
    shares = {it: 4.0 for it in evidence.files if is_table(it) and evidence.naming(it) == 2}
    for passage in evidence.survey.passages:
        if is_table(passage.path):
            share = passage.score / passages[0].score if passages else 1
            shares.setdefault(evidence.survey.name(passage.path), share)
    if total > 0.5 and not passages:  # a value may be named in a form that the search misses
        shares |= {it: 0.5 for it in evidence.files if is_table(it) and it not in shares}
    chosen = []
    for name, share in list(shares.items())[:MOST_TABLES]:
        matches = _matches(case, name)
        filtered = any(match.filters for match in matches)
        named = evidence.naming(name) == 2 or any(it.columns or it.filters.keys() - {*it.keys} for it in matches)
        if not (named or passages or case.reading.personal >= PERSONAL):
            continue
        if any(match.names_a_row for match in matches) or (filtered and not case.passages(2 * LEAST_COVERAGE)):
            share *= 1 + total
        elif not any(evidence.survey.name(it.path) == name for it in passages):
            share /= 2
        share += min(evidence.naming(name), 1) / 2 * (total > 0.3)
        if case.tiny and case.reading.aggregate == "amount" and all(match.is_vague for match in matches):
            continue
        if (score := share * (1 + total) * (1 + total * filtered)) >= 1 and matches:
            chosen.append((score, name, matches))
    return _query(case, *max(chosen, key=lambda it: it[0])[1:]) if chosen else None


def _query(case: Situation, name: str, matches: list[TableMatch]) -> Stage:
    case.briefing.add_table(name)
    if not case.tiny:
        pattern = "|".join(it.open_pattern(case.evidence.request) for it in matches)
        return Stage("query_table", {"path": {"const": name}, "sql": {"type": "string", "pattern": pattern}})
    fitting = [it for it in matches if it.filters] or [it for it in matches if it.columns] or matches
    pattern = "|".join(it.pattern(case.evidence.request, case.reading.aggregate) for it in fitting)
    return Stage("query_table", {"path": {"const": name}, "sql": {"type": "string", "pattern": pattern}}, quoted=True)


def _matches(case: Situation, name: str) -> list[TableMatch]:
    """A follow-up keeps the filters of the request before, unless it names another value of the same column."""
    evidence, matches = case.evidence, []
    for schema, values in evidence.survey.schemas(name):
        own, before = (TableMatch.of(schema, values, text) for text in (evidence.request, evidence.earlier))
        matches.append(TableMatch(schema, before.filters | own.filters, own.columns or before.columns, own.keys))
    return matches
