"""Finding the tools that fit a request, by the words that they share with it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

from lathe.core.tools import Tool

LONGEST_QUERY = 2000
"""In characters. Of a longer request, the start and the end are used."""
MOST_CLAUSES = 8
_CLAUSE_END = re.compile(r"[.?!;]\s+|\n+|,?\s+(?:and then|and also|then|also)\s+|,\s+and\s+")
_FILLER = """a about all also am an and any are as at be been but by can could do does for from had has have how i if in
into is it its me my need of on or our please so some that the their them then there these they this to us want was we
were what when where which who will with would you your"""
_FILLER_WORDS = frozenset(_FILLER.split())


def best_tools(tools: Sequence[Tool], request: str, count: int) -> list[Tool]:
    """Best first, by BM25. Each clause's own best match is among them, since a request may ask for several things."""
    if len(request) > LONGEST_QUERY:
        request = f"{request[: LONGEST_QUERY // 2]}\n{request[-LONGEST_QUERY // 2 :]}"
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE tools USING fts5(name, description, parameters, tokenize=porter)")
        index.executemany("INSERT INTO tools VALUES (?, ?, ?)", map(_columns, tools))

        def ranked(text: str) -> list[int]:
            query = " OR ".join(f'"{word}"' for word in dict.fromkeys(_words(text)))
            sql = "SELECT rowid - 1 FROM tools WHERE tools MATCH ? ORDER BY bm25(tools, 3, 2, 1), rowid LIMIT ?"
            return [row for (row,) in index.execute(sql, (query, count))] if query else []

        overall = ranked(request)
        by_clause = [ranked(clause)[:1] for clause in _CLAUSE_END.split(request)[:MOST_CLAUSES]]
    order = dict.fromkeys(chain(overall[: (count + 1) // 2], *by_clause, overall))
    return [tools[row] for row in order][:count]


def _columns(tool: Tool) -> tuple[str, ...]:
    parameters = " ".join([tool.group, *_schema_texts(tool.definition.parameters)])
    return tuple(" ".join(_words(text)) for text in (tool.name, tool.definition.description, parameters))


def _schema_texts(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield str(schema.get("description", ""))
        yield from map(str, schema.get("enum") or ())
        yield from _schema_texts(schema.get("items"))
        for name, inner in (schema.get("properties") or {}).items():
            yield name
            yield from _schema_texts(inner)


def _words(text: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return [word for word in re.findall(r"[^\W_]+", spaced) if not word.isdigit() and word not in _FILLER_WORDS]
