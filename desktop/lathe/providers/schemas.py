"""Fitting an answer's JSON Schema to what a provider can enforce."""

import copy
import json
from collections.abc import Iterator
from typing import Any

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
        if limits := {name: node.pop(name) for name in _LIMITS if name in node}:
            node["description"] = f"{node.get('description', '')} {json.dumps(limits)}".strip()
    return schema


def _is_object(node: dict[str, Any]) -> bool:
    return node.get("type") == "object" or "properties" in node


def _nodes(schema: Any) -> Iterator[dict[str, Any]]:
    if isinstance(schema, dict):
        yield schema
        named = [child for key in ("properties", "$defs", "definitions") for child in schema.get(key, {}).values()]
        listed = [child for key in ("anyOf", "oneOf", "allOf", "prefixItems") for child in schema.get(key, ())]
        for child in (*named, *listed, schema.get("items")):
            yield from _nodes(child)
