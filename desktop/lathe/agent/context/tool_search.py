"""Tool retrieval: ranking tools by the words that they share with a request, in any language."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any

from lathe.core.tools import Tool
from lathe.core.words import FTS5_TOKENIZER, matching_words, search_terms, words

LONGEST_QUERY = 2000
"""In characters. Of a longer request, the start and the end are used."""
MOST_CLAUSES = 8
_CLAUSE_END = re.compile(r"[.?!;,]\s|[\n。？！；，、،؛؟।]")


def best_tools(tools: Sequence[Tool], request: str, count: int) -> list[Tool]:
    """Best first, by BM25. Each clause's own best match is among them, since a request may ask for several things."""
    if len(request) > LONGEST_QUERY:
        request = f"{request[: LONGEST_QUERY // 2]}\n{request[-LONGEST_QUERY // 2 :]}"
    texts = list(map(_columns, tools))
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f'CREATE VIRTUAL TABLE tools USING fts5(name, about, parameters, tokenize="{FTS5_TOKENIZER}")')
        index.executemany(
            "INSERT INTO tools VALUES (?, ?, ?)", ([" ".join(search_terms(text)) for text in row] for row in texts)
        )

        def ranked(text: str, most: int) -> list[int]:
            text = " ".join(word for word in words(text) if not word.isdigit())
            query = " OR ".join(f'"{term}"' for term in dict.fromkeys(search_terms(text)))
            sql = "SELECT rowid - 1 FROM tools WHERE tools MATCH ? ORDER BY bm25(tools, 3, 2, 1), rowid"
            rows = [row for (row,) in index.execute(sql, (query,))] if query else []
            return list(islice((row for row in rows if matching_words(text, " ".join(texts[row]))), most))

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
