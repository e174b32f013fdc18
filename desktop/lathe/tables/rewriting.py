"""Query rewriting: makes the SQL that a small model or a hurried person writes mean what they meant."""

import calendar
import re
from contextlib import suppress
from datetime import datetime
from pathlib import PurePath

from lathe.core.errors import ToolError
from lathe.tables.database import TableDatabase
from lathe.tables.dates import month_number, parse_date
from lathe.tables.dialects import DATE_FORMATS, MACROS, PREFIX
from lathe.tables.schema import ColumnSchema, TableSchema, is_table, name_key, quoted
from lathe.tables.syntax import (
    Node,
    become,
    call,
    cast,
    column_ref,
    comparison,
    constant,
    expression_sql,
    is_like,
    parse,
    text_of,
    walk,
)

_COMPATIBLE = set(re.findall(rf"macro {PREFIX}(\w+)", MACROS))
_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""
_OF_TEXT = {"substr", "substring", "left", "right", "lower", "upper", "trim", "length", "instr", "replace"}
_OF_NUMBERS = {"sum", "avg", "min", "max", "median", "round", "abs", "total"}
_WITH_UNIT = {"datediff", "date_diff", "timestampdiff", "dateadd", "datepart", "date_part", "date_trunc"}
_SERIES = {"range", "generate_series", "unnest"}


class RewrittenQuery:
    """A query's tree, fitted to the file's tables, with the tables and columns that it uses."""

    def __init__(self, database: TableDatabase, sql: str) -> None:
        self._database = database
        self.notes: list[str] = []
        self._double_quoted = set(re.findall(r'"([^"]*)"', sql))
        self.tree = parse(database, _respelled(sql, database))
        self.tables = self._resolve_tables()
        self.columns: dict[str, ColumnSchema] = {}
        self._resolve_columns()
        self._label()
        for node in walk(self.tree):
            if node.get("class") == "FUNCTION":
                self._fit_call(node)
            if compared := comparison(node):
                self._fit_comparison(node, *compared)
            if node.get("class") == "CAST" and node["cast_type"]["id"] == "FLOAT":
                node["cast_type"]["id"] = "DOUBLE"  # SQLite's REAL; DuckDB's has only seven digits

    def column_of(self, node: Node) -> ColumnSchema | None:
        return self.columns.get(node["column_names"][-1]) if node.get("class") == "COLUMN_REF" else None

    def _resolve_tables(self) -> list[TableSchema]:
        nodes = list(walk(self.tree))
        defined = {it["key"].lower() for node in nodes for it in node.get("cte_map", {}).get("map", ())}
        for node in nodes:
            if node.get("type") == "TABLE_FUNCTION" and node["function"]["function_name"].lower() not in _SERIES:
                name = node["function"]["function_name"]
                raise ToolError(f"{name}() cannot be used: only this file is read. Name a table after FROM.")
        sources = [it for it in nodes if it.get("type") == "BASE_TABLE" and it["table_name"].lower() not in defined]
        if not sources and self.tree.get("from_table", {}).get("type") == "EMPTY" and self._mentioned():
            sources = [self.tree["from_table"]]
            sources[0] |= {"type": "BASE_TABLE", "table_name": self._database.path.stem, "schema_name": ""}
        if len({name_key(it["schema_name"] + it["table_name"]) for it in sources}) > len(self._database.tables):
            raise ToolError("The query names more tables than this file has. One query reads one file.")
        tables = {}
        for node in sources:
            table = self._table(node["schema_name"], node["table_name"])
            tables[table.name] = table
            node |= {"alias": node["alias"] or node["table_name"], "table_name": table.name}
            node |= {"schema_name": "", "catalog_name": ""}
        return list(tables.values())

    def _table(self, schema: str, name: str) -> TableSchema:
        tables = self._database.tables
        for same in (
            lambda it: it.name == name.lower(),
            lambda it: name_key(it.title) in map(name_key, (name, schema)),
        ):
            if found := next(filter(same, tables), None):
                return found
        if len(tables) == 1:
            file = PurePath(f"{schema}.{name}".lstrip("."))
            if is_table(file) and name_key(file.stem) not in name_key(self._database.path.stem + tables[0].name):
                self.notes.append(f"This is from {self._database.path.name}, the path given, not from {file.name}")
            return tables[0]
        wanted = self._mentioned()
        fitting = [it for it in tables if wanted <= {key for column in it.columns for key in _keys(column)}]
        if len(fitting) != 1:
            raise ToolError(
                f"There is no table {name}. After FROM, name one of: {', '.join(it.name for it in tables)}."
            )
        self.notes.append(f"The table {fitting[0].name} was used")
        return fitting[0]

    def _mentioned(self) -> set[str]:
        known = {key for table in self._database.tables for column in table.columns for key in _keys(column)}
        return known & {name_key(it["column_names"][-1]) for it in walk(self.tree) if "column_names" in it}

    def _find(self, name: str) -> ColumnSchema | None:
        columns = [column for table in self.tables for column in table.columns]
        exact = [it for it in columns if it.title == name] or [it for it in columns if it.name == name.lower()]
        found = exact or [it for it in columns if name_key(name) in _keys(it)]
        return found[0] if exact or len({it.name for it in found}) == 1 else None

    def _resolve_columns(self) -> None:
        nodes = list(walk(self.tree))
        aliases = {it["alias"].lower() for it in nodes if it.get("alias") and "class" in it}
        sources = {it["alias"].lower() for it in nodes if it.get("alias") and "class" not in it}
        for node in nodes:  # 'Unit Price' in single quotes, where text would make no sense
            slots = node["children"][:1] if node.get("function_name") in _OF_NUMBERS else []
            slots += node.get("group_expressions", []) + [it["expression"] for it in node.get("orders", ())]
            slots += [it for it in node.get("select_list", ()) if not it["alias"] and "setop_type" not in self.tree]
            if node.get("class") == "COMPARISON" and node["right"]["class"] == "CONSTANT":
                slots.append(node["left"])
            for slot in slots:
                if (text := text_of(slot)) and self._find(text):
                    become(slot, column_ref(text))
        for node in nodes:
            if node.get("class") == "COLUMN_REF":
                *owner, name = node["column_names"]
                if (column := self._find(name)) and (name.lower() == column.name or name.lower() not in aliases):
                    keeps_owner = owner and (owner[-1].lower() in sources or len(sources) > 1)
                    node["column_names"] = [owner[-1], column.name] if keeps_owner else [column.name]
                    self.columns[column.name] = column
            elif node.get("class") == "STAR":
                self.columns |= {column.name: column for table in self.tables for column in table.columns}
        for node in nodes:  # as in SQLite, "North" is text if no column has that name
            others = compared[1] if (compared := comparison(node)) else []
            if node.get("function_name") in ("strftime", "date_format"):
                others = node["children"]
            for other in others:
                names = other.get("column_names", ())
                is_unknown = len(names) == 1 and not self.column_of(other) and names[0].lower() not in aliases
                if is_unknown and names[0] in self._double_quoted:
                    become(other, constant(names[0]))

    def _label(self) -> None:
        """A result's column is named as it was written, not as it is rewritten."""
        first = self.tree
        while "select_list" not in first and "left" in first:
            first = first["left"]
        for node in first.get("select_list", ()):
            if not node.get("alias") and node["class"] not in ("COLUMN_REF", "STAR"):
                label = expression_sql(self._database, node).replace("count_star()", "count(*)")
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
        if name in _COMPATIBLE:
            node["function_name"] = PREFIX + name
        elif is_like(node):
            node["function_name"] = name.rstrip("*") + "*"
            children[0] = cast(children[0], "VARCHAR") if self._type(children[0]) != "text" else children[0]
        elif name in _OF_TEXT and children and self._type(children[0]) not in ("text", None):
            children[0] = cast(children[0], "VARCHAR")
        elif name == "count" and node["distinct"] and len(children) == 1 and self._type(children[0]) == "text":
            children[0] = call("lower", children[0])

    def _fit_comparison(self, node: Node, tested: Node, others: list[Node]) -> None:
        kind = self._type(tested)
        texts = [(other, text.strip()) for other in others if (text := text_of(other)) is not None]
        is_equality = node["type"] in ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")
        if is_like(node):
            return None
        if node["type"] in ("COMPARE_EQUAL", "COMPARE_NOTEQUAL") and kind and [text for _, text in texts] == [""]:
            test = "OPERATOR_IS_NULL" if node["type"] == "COMPARE_EQUAL" else "OPERATOR_IS_NOT_NULL"
            return become(node, {"class": "OPERATOR", "type": test, "children": [tested]})
        for other, text in texts:
            become(other, constant(text))
        is_month = tested.get("function_name") in ("month", f"{PREFIX}strftime", "date_part")
        if is_month and (
            tested["function_name"] == "month" or text_of(tested["children"][0]) in ("%m", "month", "MONTH")
        ):
            for other, text in texts:
                become(other, constant(int(text) if text.isdigit() else month_number(text) or text))
            if len(others) == len([it for it in others if it["class"] == "CONSTANT" and text_of(it) is None]):
                become(tested, cast(tested, "INTEGER"))
        elif kind in ("date", "timestamp") and texts:
            self._fit_dates(tested, texts)
        elif kind == "text" and is_equality:
            for other in others:
                if other["class"] == "CONSTANT" and text_of(other) is None:
                    become(other, cast(other, "VARCHAR"))
        elif tested.get("function_name") == f"{PREFIX}strftime" and not texts and others[0]["class"] == "CONSTANT":
            become(tested, cast(tested, "BIGINT"))
        if node["type"] in ("COMPARE_NOTEQUAL", "COMPARE_NOT_IN") and kind == "text" and texts:
            # An empty cell is not 'paid' either, though SQL's NULL would leave its row out.
            become(tested, {"class": "OPERATOR", "type": "OPERATOR_COALESCE", "children": [dict(tested), constant("")]})
        return None

    def _fit_dates(self, tested: Node, texts: list[tuple[Node, str]]) -> None:
        """A year, a month or a day stands for all of it, so that ``BETWEEN`` keeps the whole of its last day."""
        for pattern, shape in ((r"\d{4}", "%Y"), (r"\d{4}-\d\d", "%Y-%m")):
            if all(re.fullmatch(pattern, text) for _, text in texts):
                return become(tested, call(f"{PREFIX}strftime", constant(shape), tested))
        days = [_day(text) for _, text in texts]
        if all(days):
            for (other, _), day in zip(texts, days, strict=True):
                become(other, constant(day))
            if self._type(tested) == "timestamp":
                become(tested, cast(tested, "DATE"))
        return None

    def _type(self, node: Node) -> str | None:
        return column.type if (column := self.column_of(node)) else None


def _keys(column: ColumnSchema) -> set[str]:
    """``Amount (EUR)`` is also ``amount``."""
    return {name_key(column.name), name_key(column.title), name_key(re.split(r"[(\[（]", column.title)[0])} - {""}


def _day(text: str) -> str:
    """In ISO form, if it is one day beyond doubt. February 31 is taken for the end of February."""
    if (found := re.fullmatch(r"([1-9]\d{3})-(0[1-9]|1[0-2])-(29|30|31)", text)) is not None:
        return f"{text[:8]}{min(int(found[3]), calendar.monthrange(int(found[1]), int(found[2]))[1])}"
    readings = parse_date(text)
    days = {readings["day"]} if "." in text and "day" in readings else set(readings.values())
    return str(day) if len(days) == 1 and not isinstance(day := days.pop(), datetime) else ""


def _respelled(sql: str, database: TableDatabase) -> str:
    """Puts right what would not parse: other kinds of quotes, and names with spaces or signs that have none."""
    sql = re.sub(r"\A\s*```\w*|```\s*\Z", "", sql).strip()
    if top := re.match(r"(?is)(select\s+(?:distinct\s+)?)top\s+(\d+)\s(.*?);?\Z", sql):
        sql = f"{top[1]}{top[3]} limit {top[2]}"
    columns = {it.title: it.name for table in database.tables for it in table.columns}
    tables = [it.title for it in database.tables] + [database.path.name, database.path.stem]
    awkward = [it for it in columns if not it.isidentifier() and any(map(str.isalpha, it))]
    keywords = [it for it in columns if it.lower() in database.keywords]

    def either(names: list[str]) -> str:
        return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True)) or "(?!)"

    ahead = r"(?=\s*(?:[,)=<>!;]|\Z|(?:from|in|like|is|between|order|having|limit|desc|asc)\b))"
    pattern = rf"""(?P<quoted>{_QUOTED})
        |\[(?P<bracketed>{either([*columns, *columns.values(), *tables])})\$?\]
        |(?P<source>\b(?:from|join)\s+)(?P<table>(?:[\w.~-]*/)*(?:{either(tables)})|table)(?![\w.(])
        |(?<!\w)(?P<column>{either(awkward)})(?![\w(])
        |(?P<lead>(?:[,(]|\b(?:select|distinct|where|and|or|by)\b)\s*)(?P<keyword>{either(keywords)}){ahead}
        |(?P<function>\b(?:date|time))\s*\(
        |\blimit\s+(?P<skip>\d+)\s*,\s*(?P<take>\d+)"""

    def respell(found: re.Match[str]) -> str:
        if text := found["quoted"]:
            return quoted(text[1:-1]) if text[0] == "`" else text
        if found["function"]:
            return f"{PREFIX}{found['function']}("
        if found["take"]:
            return f"limit {found['take']} offset {found['skip']}"
        name = found["bracketed"] or found["table"] or found["column"] or found["keyword"]
        return (found["source"] or found["lead"] or "") + quoted(name)

    return re.sub(pattern, respell, sql, flags=re.I | re.S | re.X)
