"""Explaining a filter that matches no row, with the nearest values that the table does have."""

import difflib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import duckdb

from lathe.tables.database import TableDatabase
from lathe.tables.results import shown
from lathe.tables.rewriting import RewrittenQuery
from lathe.tables.schema import literal, quoted, shortened
from lathe.tables.syntax import Node, call, cast, comparison, expression_sql, is_like, text_of, to_sql, walk

MOST_NAMED = 8
MOST_COMPARED = 20_000


def explain_misses(database: TableDatabase, query: RewrittenQuery) -> list[str]:
    notes: list[str] = []
    for select in walk(query.tree):
        if select.get("type") == "SELECT_NODE":
            with suppress(duckdb.ProgrammingError, duckdb.DataError):  # it depends on the query around it
                notes += _Source(database, query, select).misses()
    return list(dict.fromkeys(notes))


class _Source:
    """The rows that one SELECT draws on, before its filter."""

    def __init__(self, database: TableDatabase, query: RewrittenQuery, select: Node) -> None:
        self._database, self._query, self._select = database, query, select

    def misses(self) -> list[str]:
        where = self._select["where_clause"]
        tests = list(walk([where, self._select["select_list"]], into_queries=False))
        notes = [note for test in tests for note in self._values_missing(test)]
        if where and not notes and self._select is self._query.tree and not self._has(where):
            spans = (self._span(compared[0]) for test in tests if (compared := comparison(test)))
            return ["No row meets the whole WHERE condition", *filter(None, spans)]
        return notes

    def _values_missing(self, test: Node) -> Iterator[str]:
        kinds = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")
        if not (compared := comparison(test)) or not (test["type"] in kinds or is_like(test)):
            return
        tested, others = compared
        for other in others[:20]:
            if (text := text_of(other)) is None:
                continue
            equal = {"class": "COMPARISON", "type": "COMPARE_EQUAL", "left": tested, "right": other}
            if not self._has(call("~~*", tested, other) if is_like(test) else equal):
                refs = (column.name for it in walk(tested) if (column := self._query.column_of(it)))
                name = next(refs, None) or expression_sql(self._database, tested)
                sign = "like" if is_like(test) else "="
                yield f"No row has {name} {sign} {literal(text)}. {self._hint(tested, text)}"

    def _hint(self, tested: Node, text: str) -> str:
        wanted = text.strip("%").casefold()
        for table in self._query.tables:
            for column in table.columns:
                sql = f"select {quoted(column.name)} from {quoted(table.name)} where {quoted(column.name)} = ? limit 1"
                if column.type == "text" and (found := self._database.fetch(sql, wanted)):
                    return f"Use {column.name} = {literal(found[0][0])}"
        if span := self._span(tested):
            return span
        rows = self._fetch(
            [cast(tested, "VARCHAR")], None, "select distinct * from ({}) order by 1 limit " + str(MOST_COMPARED)
        )
        values = [value for (value,) in rows if value]

        def nearness(value: str) -> tuple[bool, float]:
            folded = value.casefold()[:100]
            return wanted in folded or folded in wanted, difflib.SequenceMatcher(None, wanted, folded).ratio()

        nearest = sorted(values, key=nearness, reverse=True)[: MOST_NAMED if len(values) <= MOST_NAMED else 4]
        named = ", ".join(literal(shortened(value, 60)) for value in nearest)
        return f"{'Its values are' if len(values) <= MOST_NAMED else 'The nearest are'} {named or 'all empty'}"

    def _span(self, tested: Node) -> str:
        for node in walk(tested):
            if (column := self._query.column_of(node)) and column.type not in ("text", "boolean"):
                low, high = self._fetch([call("min", node), call("max", node)], None, "{}")[0]
                return f"{column.name} runs from {shown(low)} to {shown(high)}"
        return ""

    def _has(self, condition: Node) -> bool:
        return bool(self._fetch([condition], condition, "select 1 from ({}) limit 1"))

    def _fetch(self, columns: list[Node], where: Node | None, around: str) -> list[tuple[Any, ...]]:
        select = {
            "type": "SELECT_NODE",
            "aggregate_handling": "STANDARD_HANDLING",
            "cte_map": self._query.tree["cte_map"],
            "select_list": columns,
            "from_table": self._select["from_table"],
            "where_clause": where,
        }
        return self._database.fetch(around.format(to_sql(self._database, select)))
