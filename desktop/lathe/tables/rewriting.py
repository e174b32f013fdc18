"""Query rewriting: makes the SQL that a small model or a hurried person writes mean what they meant."""

import calendar
import re
from contextlib import suppress
from datetime import datetime

from lathe.tables.binding import BoundQuery
from lathe.tables.columns import CLOCK_UNIT
from lathe.tables.database import TableDatabase
from lathe.tables.dates import month_number, parse_date
from lathe.tables.dialects import DATE_FORMATS, MACROS, PREFIX
from lathe.tables.numbers import parse_number
from lathe.tables.syntax import (
    Node,
    become,
    call,
    cast,
    comparison,
    constant,
    expression_sql,
    is_like,
    text_of,
    walk,
)

_COMPATIBLE = set(re.findall(rf"macro {PREFIX}(\w+)", MACROS))
_OF_TEXT = {"substr", "substring", "left", "right", "lower", "upper", "trim", "length", "instr", "replace"}
_WITH_UNIT = {"datediff", "date_diff", "timestampdiff", "dateadd", "datepart", "date_part", "date_trunc"}
_OF_DATES = {"year", "quarter", "month", "day", "monthname", "dayname", "week", "date_part", "date_trunc"}
_AGGREGATES = {"sum", "avg", "min", "max", "count", "count_star", "median"}
_EQUALITIES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")


class RewrittenQuery(BoundQuery):
    """A query whose functions, comparisons and grouping are fitted to DuckDB and to the types of its columns."""

    def __init__(self, database: TableDatabase, sql: str) -> None:
        super().__init__(database, sql)
        self._label()
        for node in walk(self.tree):
            if node.get("class") == "FUNCTION":
                self._fit_call(node)
            if compared := comparison(node):
                self._fit_comparison(node, *compared)
            if node.get("class") == "CAST" and node["cast_type"]["id"] == "FLOAT":
                node["cast_type"]["id"] = "DOUBLE"  # SQLite's REAL; DuckDB's has only seven digits
            if node.get("type") == "SELECT_NODE":
                self._fit_bare_columns(node)

    def _label(self) -> None:
        """A result's column is named as it was written, not as it is rewritten."""
        first = self.tree
        while "select_list" not in first and "left" in first:
            first = first["left"]
        for node in first.get("select_list", ()):
            if not node.get("alias") and node["class"] not in ("COLUMN_REF", "STAR"):
                label = expression_sql(self._database, node).replace("count_star()", "count(*)")
                label = next((part for it, part in self._derived if it is node), label)
                node["alias"] = label.replace('"', "").replace(PREFIX, "").replace("main.", "")

    def _fit_call(self, node: Node) -> None:
        name, children = node["function_name"].lower(), node["children"]
        if name == "strftime" and len(children) == 2 and "%" in (text_of(children[1]) or ""):
            children.reverse()
        if name in _WITH_UNIT and len(children) > (1 if "part" in name or "trunc" in name else 2):
            with suppress(KeyError):
                become(children[0], constant(children[0]["column_names"][0]))
        if (codes := DATE_FORMATS.get(name)) and len(children) == 2 and (shape := text_of(children[1])):
            children[1] = constant(re.sub("|".join(codes), lambda found: codes[found[0]], shape))
        if name in ("sum", "avg", "min", "max", "-", "+") and any(map(self._is_clock, children)):
            children[:] = [cast(it, "INTERVAL") if self._is_clock(it) else it for it in children]
        if name == "sum" and any(it.get("cast_type") == {"id": "INTERVAL"} for it in children + _operands(children)):
            node["function_name"] = "clock_sum"
        elif name == "count" and len(children) == 1 and comparison(children[0]):
            node["function_name"] = "count_if"  # and not every row for which the test is true or false
        elif name in _COMPATIBLE:
            node["function_name"] = PREFIX + name
        elif name in _OF_DATES and children and self._type(children[-1]) in ("text", "integer"):
            children[-1] = call("moment", children[-1])
        elif is_like(node):
            node["function_name"] = name.rstrip("*") + "*"
            children[0] = cast(children[0], "VARCHAR") if self._type(children[0]) != "text" else children[0]
        elif name in _OF_TEXT and children and self._type(children[0]) not in ("text", None):
            children[0] = cast(children[0], "VARCHAR")
        elif name == "count" and node["distinct"] and len(children) == 1 and self._type(children[0]) == "text":
            children[0] = call("lower", children[0])

    def _fit_bare_columns(self, select: Node) -> None:
        """As in SQLite, ``SELECT name, MAX(n)`` gives the name in that row. Beside a sum, a column groups it."""
        listed = select["select_list"]
        totals = [it for it in walk(listed, into_queries=False) if it.get("class") == "FUNCTION"]
        totals = [it for it in totals if it["function_name"] in _AGGREGATES]
        grouped = select["group_expressions"]
        bare = [it for it in listed if self.column_of(it) and self.column_of(it) not in map(self.column_of, grouped)]
        if not (totals and bare) or not all(map(self.column_of, grouped)):
            return
        if len(totals) == 1 and (name := totals[0]["function_name"]) in ("min", "max"):
            for node in bare:
                node["alias"] = node.get("alias") or node["column_names"][-1]
                become(node, call(f"arg_{name}_null", node, totals[0]["children"][0]))
        elif not grouped:
            select["aggregate_handling"] = "FORCE_AGGREGATES"

    def _fit_comparison(self, node: Node, tested: Node, others: list[Node]) -> None:
        kind, written = self._type(tested), [_written(other) for other in others]
        if is_like(node) or None in written:
            return
        texts = [text.strip() for text in written if text is not None]
        fitted: list[Node] = list(map(constant, texts))
        part = _date_part(tested)
        is_day = kind in ("date", "timestamp")
        if texts == [""] and kind and node["type"] in _EQUALITIES[:2]:
            test = "OPERATOR_IS_NULL" if node["type"] == "COMPARE_EQUAL" else "OPERATOR_IS_NOT_NULL"
            become(node, {"class": "OPERATOR", "type": test, "children": [tested]})
            return
        if (is_day or part in ("%m", "month", "%Y-%m")) and all(months := list(map(_month, texts))):
            become(tested, call("month", call("moment", tested if is_day else tested["children"][-1])))
            fitted = list(map(constant, months))
        elif is_day or (kind == "integer" and all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", text) for text in texts)):
            fitted = list(map(constant, self._fit_dates(tested, texts)))
        elif self._is_clock(tested) and all(re.fullmatch(r"\d+(:\d\d)+", text) for text in texts):
            become(tested, cast(tested, "INTERVAL"))
        elif kind in ("integer", "number"):
            fitted = [_number(text) or other for text, other in zip(texts, others, strict=True)]
        elif part in ("%Y", "%d", "%H", "%w", "%W") and all(map(str.isdecimal, texts)):
            become(tested, cast(tested, "INTEGER"))
        elif kind == "text" and node["type"] in ("COMPARE_NOTEQUAL", "COMPARE_NOT_IN"):
            # An empty cell is not 'paid' either, though SQL's NULL would leave its row out.
            become(tested, {"class": "OPERATOR", "type": "OPERATOR_COALESCE", "children": [dict(tested), constant("")]})
        elif kind != "text" or node["type"] not in _EQUALITIES:
            fitted = [new if text_of(old) is not None else old for old, new in zip(others, fitted, strict=True)]
        for other, value in zip(others, fitted, strict=True):
            become(other, value)

    def _fit_dates(self, tested: Node, texts: list[str]) -> list[str]:
        """A year, a month or a day stands for all of it, so that ``BETWEEN`` keeps the whole of its last day."""
        for pattern, shape in ((r"\d{4}", "%Y"), (r"\d{4}-\d\d", "%Y-%m")):
            if all(re.fullmatch(pattern, text) for text in texts):
                become(tested, call(f"{PREFIX}strftime", constant(shape), tested))
                return texts
        days = list(map(_day, texts))
        if all(days) and self._type(tested) != "date":
            become(tested, call(f"{PREFIX}date", tested))
        return days if all(days) else texts

    def _is_clock(self, node: Node) -> bool:
        return bool((column := self.column_of(node)) and column.unit == CLOCK_UNIT)

    def _type(self, node: Node) -> str | None:
        return column.type if (column := self.column_of(node)) else None


def _operands(calls: list[Node]) -> list[Node]:
    return [operand for node in calls if node.get("is_operator") for operand in node["children"]]


def _number(text: str) -> Node | None:
    """``'$1,200.50'`` as a number, if it can be only one."""
    found = parse_number(text)
    if not found or found.ambiguous or text.isdecimal():
        return None
    return cast(constant(f"{found.value('.'):f}"), "DOUBLE")


def _written(node: Node) -> str | None:
    """A literal that is text or a whole number."""
    value = node["value"] if node["class"] == "CONSTANT" else None
    return str(value["value"]) if value and value["type"]["id"] in ("VARCHAR", "INTEGER", "BIGINT") else None


def _date_part(node: Node) -> str | None:
    """What a call takes from a date: a part's name, or a format."""
    name, children = node.get("function_name"), node.get("children", ())
    if name in (f"{PREFIX}strftime", "date_part") and len(children) == 2:
        return (text_of(children[0]) or "").replace("MONTH", "month")
    return name if name == "month" else None


def _month(text: str) -> int:
    return (int(text) if len(text) < 3 else 0) if text.isdecimal() else month_number(text) if text.isalpha() else 0


def _day(text: str) -> str:
    """In ISO form, if it is one day beyond doubt. February 31 is taken for the end of February."""
    if (found := re.fullmatch(r"([1-9]\d{3})-(0[1-9]|1[0-2])-(29|30|31)", text)) is not None:
        return f"{text[:8]}{min(int(found[3]), calendar.monthrange(int(found[1]), int(found[2]))[1])}"
    readings = parse_date(text)
    days = {readings["day"]} if "." in text and "day" in readings else set(readings.values())
    return str(day) if len(days) == 1 and not isinstance(day := days.pop(), datetime) else ""
