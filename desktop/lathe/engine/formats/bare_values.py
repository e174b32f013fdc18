"""Arguments written between tags, with no quotes or escapes, so that only the schema tells their type."""

from typing import Any

from lathe.engine.formats import schemas
from lathe.engine.formats.grammar_rules import GrammarRules, either, ended_by, literal
from lathe.engine.formats.scanner import Malformed
from lathe.engine.formats.schemas import Schema
from lathe.engine.formats.values import parse_value


def typed(text: str, root: Schema, key: str) -> Any:
    """A tool's argument. It stays a string unless the schema has a place for what else it spells."""
    schema = schemas.arguments(root)
    branches = schemas.branches(schemas.properties(schema).get(key, schema.get("additionalProperties")), root)
    if any(isinstance(choices := branch.get("enum"), list) and text in choices for branch in branches):
        return text
    try:
        value = parse_value(text)
    except Malformed:
        return text
    kinds = {branch.get("type") for branch in branches}
    if "string" not in kinds:
        return text if isinstance(value, str) and None in kinds else value
    if schemas.type_of(value) in ("integer", "number") and {"type": "string"} in map(_constraints, branches):
        return text
    return value if any(schemas.fits(value, kind) for kind in kinds - {"string"} if kind) else text


def _constraints(schema: Schema) -> Schema:
    return {key: schema[key] for key in ("type", "enum", "pattern", "format") if key in schema}


def value_rule(schema: Any, rules: GrammarRules, start: str, end: str, json_start: str | None = None) -> str:
    """The grammar of a value with the text around it. ``json_start`` comes instead before any but a string."""
    options = []
    json_start = start if json_start is None else json_start
    for branch in rules.branches(schema):
        if choices := rules.choices(branch):
            if texts := [literal(f"{start}{choice}{end}") for choice in choices if isinstance(choice, str)]:
                options.append(rules.terminal(either(texts)))
            if not (others := [choice for choice in choices if not isinstance(choice, str)]):
                continue
            branch = {"enum": others}
        elif branch.get("type", "string") == "string":
            limits = rules.limits({**branch, "type": "string"})
            body = f"({literal(start)} {rules.text(limits)})"
            if not limits and start == json_start:  # every other value is such a text too
                return rules.terminal(ended_by(f"{body}?", end))
            options.append(rules.terminal(ended_by(body, end)))
            if "type" in branch or start == json_start:
                continue
        options.append(f"{literal(json_start) if json_start else ''} {rules.branch(branch)} {literal(end)}")
    return either(options)
