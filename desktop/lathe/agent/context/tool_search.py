"""Tool retrieval: ranking tools by the words that they share with a request, in any language."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from lathe.core.ranking import TextRanker, shortened
from lathe.core.tools import Tool

MOST_CLAUSES = 8
_NUMBER = re.compile(r"\d+")
_CLAUSE_END = re.compile(r"[.?!;,]\s|[\n。？！；，、،؛؟।]")


def best_tools(tools: Sequence[Tool], request: str, count: int) -> list[Tool]:
    """Best first, by BM25. Each clause's own best match is among them, since a request may ask for several things."""
    request, ranker = shortened(request), TextRanker(map(_columns, tools), weights=(3, 2, 1))

    def ranked(text: str, most: int) -> list[int]:
        return [match.row for match in ranker.rank(_NUMBER.sub(" ", text))[:most]]

    overall = ranked(request, count)
    by_clause = [ranked(clause, 1) for clause in _CLAUSE_END.split(request)[:MOST_CLAUSES]]
    order = dict.fromkeys(chain(overall[: (count + 1) // 2], *by_clause, overall))
    return [tools[row] for row in order][:count]


def _columns(tool: Tool) -> tuple[str, ...]:
    parameters = " ".join([tool.group, *_schema_texts(tool.definition.parameters)])
    return tool.name, tool.definition.description, parameters


def _schema_texts(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield str(schema.get("description", ""))
        yield from map(str, schema.get("enum") or ())
        yield from _schema_texts(schema.get("items"))
        for name, inner in (schema.get("properties") or {}).items():
            yield name
            yield from _schema_texts(inner)
