"""Fitting the JSON Schema of an answer or a tool to what providers accept."""

import copy
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lathe.core.tools import Definition

_UNIONS = ("anyOf", "oneOf", "allOf")
_TYPES = ("string", "number", "integer", "boolean", "array", "object")
_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)


def is_strict(schema: dict[str, Any]) -> bool:
    """Whether OpenAI can enforce it: every object is closed, and requires all that it has."""
    return schema.get("type") == "object" and all(
        node.get("additionalProperties") is False and set(node.get("required", ())) == set(node.get("properties", ()))
        for node in _nodes(schema)
        if _is_object(node)
    )


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """As Anthropic requires it: objects are closed, and limits are described to the model rather than enforced."""
    schema = copy.deepcopy(schema)
    for node in _nodes(schema):
        if _is_object(node):
            node["additionalProperties"] = False
        if "oneOf" in node:
            node["anyOf"] = node.pop("oneOf")
        _describe(node, *_LIMITS)
    return schema


def tool_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """A tool's parameters as one plain object in draft 2020-12. What that loses is described, and checked by the gate.

    OpenAI and Anthropic refuse a whole request for a union at the top, a tuple's ``items`` or some patterns.
    """
    schema = copy.deepcopy(schema)
    schema.pop("$schema", None)
    for node in _nodes(schema):
        if isinstance(node.get("items"), list):
            node["prefixItems"], node["items"] = node["items"], node.pop("additionalItems", None) or {}
        if node.get("type") == "array":
            node.setdefault("items", {})
        if "pattern" in node and not _compiles(node["pattern"]):
            _describe(node, "pattern")
    properties, required = _members(schema, schema)
    if unions := [name for name in (*_UNIONS, "$ref", "not", "enum") if name in schema]:
        _describe(schema, *unions)
    return {**schema, "type": "object", "properties": properties, **({"required": required} if required else {})}


def plain_tool(tool: Definition) -> Definition:
    """With no more than the names and types of its parameters. The whole schema goes in its description."""
    properties: dict[str, dict[str, Any]] = {}
    for name, node in tool.parameters.get("properties", {}).items():
        kind = node.get("type") if isinstance(node, dict) else None
        properties[name] = ({"type": kind} if kind in _TYPES else {}) | ({"items": {}} if kind == "array" else {})
    schema = json.dumps(tool.parameters, ensure_ascii=False)
    description = f"{tool.description}\nIts arguments fit this JSON Schema: {schema}".strip()
    return replace(tool, description=description, parameters={"type": "object", "properties": properties})


def _members(node: Any, root: dict[str, Any], followed: set[str] | None = None) -> tuple[dict[str, Any], list[str]]:
    """Every property that any branch of a union has, and those that every branch requires."""
    if not isinstance(node, dict):
        return {}, []
    followed = set() if followed is None else followed
    properties, required = dict(node.get("properties", {})), list(node.get("required", ()))
    groups = [node.get("anyOf", []), node.get("oneOf", []), *([branch] for branch in node.get("allOf", ()))]
    if (ref := re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", node.get("$ref", ""))) and ref[0] not in followed:
        followed.add(ref[0])
        groups.append([root.get(ref[1], {}).get(ref[2])])
    for group in filter(None, groups):
        branches = [_members(branch, root, followed) for branch in group]
        required += [name for name in branches[0][1] if all(name in branch[1] for branch in branches)]
        for name, inner in (member for branch in branches for member in branch[0].items()):
            if name not in node.get("properties", {}) and properties.setdefault(name, inner) != inner:
                properties[name] = {"anyOf": [properties[name], inner]}
    return properties, list(dict.fromkeys(required))


def _describe(node: dict[str, Any], *keywords: str) -> None:
    if moved := {name: node.pop(name) for name in keywords if name in node}:
        node["description"] = f"{node.get('description', '')} {json.dumps(moved, ensure_ascii=False)}".strip()


def _compiles(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError):
        return False
    return True


def _is_object(node: dict[str, Any]) -> bool:
    return node.get("type") == "object" or "properties" in node


def _nodes(schema: Any) -> Iterator[dict[str, Any]]:
    if isinstance(schema, dict):
        yield schema
        named = [child for key in ("properties", "$defs", "definitions") for child in schema.get(key, {}).values()]
        listed = [child for key in (*_UNIONS, "prefixItems") for child in schema.get(key, ())]
        for child in (*named, *listed, schema.get("items"), schema.get("additionalProperties")):
            yield from _nodes(child)
