"""Name resolution: which of the file's tables and columns a query means."""

import re
from pathlib import PurePath

from lathe.core.errors import ToolError
from lathe.tables.database import TableDatabase
from lathe.tables.respelling import respelled
from lathe.tables.schema import ColumnSchema, TableSchema, is_table, name_key
from lathe.tables.syntax import (
    Node,
    become,
    call,
    column_ref,
    comparison,
    constant,
    parse,
    text_of,
    walk,
)

_OF_NUMBERS = {"sum", "avg", "min", "max", "median", "round", "abs", "total"}
_SERIES = {"range", "generate_series", "unnest"}


class BoundQuery:
    """A query's tree with the real names in it, and the tables and columns that it uses."""

    def __init__(self, database: TableDatabase, sql: str) -> None:
        self._database = database
        self.notes: list[str] = []
        self._derived: list[tuple[Node, str]] = []
        self._double_quoted = set(re.findall(r'"([^"]*)"', sql))
        self.tree = parse(database, respelled(sql, database))
        self.tables = self._resolve_tables()
        self.columns: dict[str, ColumnSchema] = {}
        self._resolve_columns()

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
            listed = node.get("select_list", ()) if "setop_type" not in self.tree else ()
            if node.get("group_expressions") or not any(it["class"] == "FUNCTION" for it in listed):
                slots += [it for it in listed if not it["alias"]]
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

        self._derive_date_parts([it for it in nodes if it.get("class") == "COLUMN_REF"], aliases)

    def _derive_date_parts(self, references: list[Node], aliases: set[str]) -> None:
        """``month``, where no column has that name, is that of the table's one column of dates."""
        dated = [it for table in self.tables for it in table.columns if it.type in ("date", "timestamp")]
        for node in references if len(dated) == 1 else ():
            part = node.get("column_names", [""])[-1].lower()
            if part in ("year", "quarter", "month") and part not in aliases and not self.column_of(node):
                day = column_ref(dated[0].name)
                become(node, call("strftime", constant("%Y-%m"), day) if part == "month" else call(part, day))
                self.columns[dated[0].name] = dated[0]
                self._derived.append((node, part))


def _keys(column: ColumnSchema) -> set[str]:
    """``Amount (EUR)`` is also ``amount``."""
    return {name_key(column.name), name_key(column.title), name_key(re.split(r"[(\[（]", column.title)[0])} - {""}
