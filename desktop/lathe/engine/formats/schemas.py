"""JSON Schema, reduced to the few shapes that grammars, parsers and templates have to know."""

import json
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

TYPES = ("string", "number", "integer", "boolean", "null", "array", "object")

_MAX_DEPTH = 12
_MAX_BRANCHES = 256
_IMPLIED = {"properties": "object", "items": "array", "prefixItems": "array"}


def type_of(value: Any) -> str:
    kinds = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
    return kinds.get(type(value), "null")


def fits(value: Any, kind: str) -> bool:
    return type_of(value) == kind or (kind, type_of(value)) == ("number", "integer")


def properties(schema: Schema) -> Schema:
    found = schema.get("properties")
    return found if isinstance(found, dict) else {}


def required(schema: Schema) -> list[str]:
    found = schema.get("required")
    return [name for name in found if isinstance(name, str)] if isinstance(found, list) else []


def branches(schema: Any, root: Schema, depth: int = 0) -> list[Schema]:
    """The alternatives that a schema allows, each with no ``$ref`` or combinator and at most one ``type``.

    A branch with neither ``type`` nor ``enum`` allows anything. A reference that leads nowhere stays in it.
    """
    if not isinstance(schema, dict) or depth > _MAX_DEPTH:
        return [{}]
    own = dict(schema)
    parts = [[part] for part in _listed(own.pop("allOf", None))]
    parts += [options for key in ("anyOf", "oneOf") if (options := _listed(own.pop(key, None)))]
    if (target := _resolve(own.get("$ref"), root)) is not None:
        del own["$ref"]
        parts.append([target])
    if "const" in own:
        own["enum"] = [own.pop("const")]
    declared = own.pop("type", None) or [kind for key, kind in _IMPLIED.items() if key in own][:1]
    kinds = [kind for kind in _listed(declared) or [declared] if kind in TYPES]
    found = [{"type": kind, **own} for kind in kinds] or [own]
    for options in parts:
        others = [branch for option in options for branch in branches(option, root, depth + 1)]
        merged = [_merge(one, other) for one in found for other in others if _compatible(one, other)]
        found = merged if 0 < len(merged) <= _MAX_BRANCHES else found
    return [*found, {"type": "null"}] if depth == 0 and own.get("nullable") is True else found


def arguments(root: Schema) -> Schema:
    """One object schema for a tool's arguments. Of alternatives, it requires only what all of them require."""
    first, *others = branches(root, root)
    if not others:
        return first
    found = [first, *others]
    names = {name: None for branch in found for name in properties(branch)}
    return {
        "properties": {
            name: {"anyOf": [properties(b)[name] for b in found if name in properties(b)]} for name in names
        },
        "required": [name for name in required(first) if all(name in required(branch) for branch in others)],
    }


def flatten(root: Schema) -> Schema:
    """A tool's parameters with no ``$ref`` or ``anyOf``, for templates that show those as nothing."""
    return _flat(arguments(root) | {"type": "object"}, root, ())


def _flat(schema: Any, root: Schema, inside: tuple[int, ...]) -> Schema:
    """Keeps the first branch, and stops where a schema refers to itself."""
    found = branches(schema, root)
    kept = [branch for branch in found if branch.get("type") != "null"] or found
    flat = {key: value for key, value in kept[0].items() if key not in ("$defs", "definitions")}
    if _listed(flat.get("enum")):
        flat["enum"] = [value for branch in kept for value in _listed(branch.get("enum"))]
    flat.setdefault("type", type_of(flat["enum"][0]) if _listed(flat.get("enum")) else "any")
    if len(kept) < len(found):
        flat["nullable"] = True
    if "default" in flat and "enum" in flat and not isinstance(flat["default"], str):
        flat["default"] = json.dumps(flat["default"])  # Harmony's template joins it to a string
    if "required" in flat:
        flat["required"] = required(flat)
    again = id(schema) in inside or len(inside) > 6
    inside = (*inside, id(schema))
    if flat["type"] == "object":
        members = {} if again else properties(flat)
        flat["properties"] = {name: _flat(member, root, inside) for name, member in members.items()}
    if "items" in flat:
        flat["items"] = {} if again else _flat(flat["items"], root, inside)
    return flat


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _resolve(reference: Any, root: Schema) -> Any:
    if not isinstance(reference, str) or reference.partition("/")[0] != "#":
        return None
    target: Any = root
    for step in unquote(reference).split("/")[1:]:
        if isinstance(target, list):
            target = {str(index): item for index, item in enumerate(target)}
        target = target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
    return target


def _compatible(one: Schema, other: Schema) -> bool:
    kinds = {schema["type"] for schema in (one, other) if "type" in schema}
    return len(kinds) < 2 or kinds == {"number", "integer"}


def _merge(one: Schema, other: Schema) -> Schema:
    merged = {**other, **one}
    if other.get("type") == "integer":
        merged["type"] = "integer"
    if "properties" in one and "properties" in other:
        mine, theirs = properties(one), properties(other)
        shared = {name: {"allOf": [mine[name], theirs[name]]} for name in mine if name in theirs}
        merged["properties"] = mine | theirs | shared
    if "required" in merged:
        merged["required"] = list(dict.fromkeys(required(one) + required(other)))
    return merged
