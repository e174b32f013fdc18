"""DuckDB's syntax tree of a SELECT, as JSON: parsing, walking and printing it."""

import json
from collections.abc import Iterator
from typing import Any

from lathe.core.errors import ToolError
from lathe.tables.database import TableDatabase

Node = dict[str, Any]


def parse(database: TableDatabase, sql: str) -> Node:
    """Only one SELECT has a tree, which is what keeps a query read-only."""
    tree = json.loads(database.fetch("select json_serialize_sql(?::varchar)", sql)[0][0])
    if tree["error"] and tree["error_type"] == "parser":
        advice = " Write an apostrophe twice, as in 'O''Neil'." * (sql.count("'") % 2)
        raise ToolError(f"The SQL has a mistake: {tree['error_message']}.{advice}")
    if tree["error"]:
        raise ToolError("The file is read-only. Use SELECT.")
    if len(tree["statements"]) != 1:
        raise ToolError("Send exactly one SELECT.")
    node: Node = tree["statements"][0]["node"]
    return node


def to_sql(database: TableDatabase, query: Node) -> str:
    tree = json.dumps({"error": False, "statements": [{"node": query}]})
    return str(database.fetch("select json_deserialize_sql(?::json)", tree)[0][0])


def expression_sql(database: TableDatabase, expression: Node) -> str:
    query = {"type": "SELECT_NODE", "select_list": [expression], "from_table": {"type": "EMPTY"}}
    rest = {"cte_map": {"map": []}, "aggregate_handling": "STANDARD_HANDLING"}
    return to_sql(database, query | rest).removeprefix("SELECT ")


def walk(value: Any, into_queries: bool = True) -> Iterator[Node]:
    """Every node, children first, so that one may be replaced as it is met."""
    if isinstance(value, list):
        for item in value:
            yield from walk(item, into_queries)
    elif isinstance(value, dict) and (into_queries or value.get("type") != "SELECT_NODE"):
        yield from walk(list(value.values()), into_queries)
        yield value


def become(node: Node, other: Node) -> None:
    other = {**other, "alias": node.get("alias", "")}
    node.clear()
    node.update(other)


def text_of(node: Node) -> str | None:
    """The value of a string literal."""
    is_text = node.get("class") == "CONSTANT" and node["value"]["type"]["id"] == "VARCHAR"
    return node["value"].get("value") if is_text else None


def constant(value: str | int) -> Node:
    kind = "VARCHAR" if isinstance(value, str) else "INTEGER"
    return {
        "class": "CONSTANT",
        "type": "VALUE_CONSTANT",
        "value": {"type": {"id": kind}, "is_null": False, "value": value},
    }


def column_ref(name: str) -> Node:
    return {"class": "COLUMN_REF", "type": "COLUMN_REF", "column_names": [name]}


def cast(node: Node, kind: str) -> Node:
    return {"class": "CAST", "type": "OPERATOR_CAST", "child": dict(node), "cast_type": {"id": kind}}


def call(name: str, *children: Node) -> Node:
    return {"class": "FUNCTION", "type": "FUNCTION", "function_name": name, "children": [dict(it) for it in children]}


def comparison(node: Node) -> tuple[Node, list[Node]] | None:
    """What is tested and what it is tested against, for a comparison, ``IN``, ``BETWEEN`` or ``LIKE``."""
    if node.get("class") == "COMPARISON":
        left, right = node["left"], node["right"]
        return (right, [left]) if left["class"] == "CONSTANT" else (left, [right])
    if node.get("class") == "BETWEEN":
        return node["input"], [node["lower"], node["upper"]]
    if node.get("type") in ("COMPARE_IN", "COMPARE_NOT_IN") or is_like(node):
        return node["children"][0], node["children"][1:]
    return None


def is_like(node: Node) -> bool:
    return node.get("function_name") in ("~~", "!~~", "~~*", "!~~*")
