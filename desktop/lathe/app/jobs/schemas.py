"""The schema of a structured answer, written as JSON Schema or in the concise form: ``shop, total float``."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from lathe.core.errors import LatheError
from lathe.documents.reader import read_document

Schema = dict[str, Any]
MOST_FIELDS = 100
OWN_WORDS = "In your own words"
"""The ``title`` of a field that is written, not copied from a source."""
TYPES: dict[str, Schema] = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "float": {"type": "number"},
    "bool": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "text": {"type": "string", "title": OWN_WORDS},
}


def load_schema(given: str) -> Schema:
    """As ``parse_schema``, or the path of a file that holds a schema."""
    is_file = os.path.isfile(given)  # noqa: PTH113  # unlike Path's, it takes any text
    if not is_file and re.fullmatch(r"[^\s{,]+\.json", given):
        raise LatheError(f"There is no file {given}.")
    return parse_schema(read_document(Path(given)) if is_file else given)


def parse_schema(text: str) -> Schema:
    """Concise fields are ``name [type][: description]``, one a line or parted by commas."""
    text = text.strip()
    if text.startswith(("{", "[")):
        return _json_schema(text)
    fields: dict[str, Schema] = {}
    for part in filter(str.strip, text.splitlines() if "\n" in text else re.split("[,，、]", text)):
        head, _, description = part.partition(":")
        words = head.strip(" \t,").split()
        kind = words.pop() if len(words) > 1 and words[-1] in TYPES else "date" if words == ["date"] else "str"
        name = " ".join(words)
        if not name or name in fields:
            raise LatheError(f"Each field of a schema needs a name of its own, which {part.strip()!r} lacks.")
        fields[name] = TYPES[kind] | ({"description": description.strip()} if description.strip() else {})
    if not 0 < len(fields) <= MOST_FIELDS:
        raise LatheError(f"A schema names from 1 to {MOST_FIELDS} fields, such as: shop, date, total float")
    return object_of(fields)


def schema_text(schema: Schema) -> str:
    """One line that ``parse_schema`` reads back: concise if that can say it all, and else JSON."""
    parts = []
    with suppress(LatheError, AttributeError, KeyError, TypeError):
        for name, field in schema["properties"].items():
            bare = {key: value for key, value in field.items() if key != "description"}
            kind = next((kind for kind, it in TYPES.items() if it == bare), "")
            head = name if kind == ("date" if name == "date" else "str") else f"{name} {kind}"
            parts.append(": ".join(filter(None, (head, field.get("description")))))
        if parse_schema(text := ", ".join(parts)) == schema:
            return text
    return json.dumps(schema, ensure_ascii=False)


def object_of(fields: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def described(schema: Schema) -> str:
    """The fields in words, since a grammar holds a local model to a schema without showing it."""
    fields = schema.get("properties") or {}
    if not fields or any(
        not isinstance(it, dict) or it.keys() & {"properties", "items", "$ref"} for it in fields.values()
    ):
        return f"Answer in JSON that fits this schema: {json.dumps(schema, ensure_ascii=False)}"
    lines = []
    for name, it in fields.items():
        choices = ", ".join(map(str, it.get("enum", ())))
        lines.append(": ".join(filter(None, [f"- {name}", it.get("description"), choices])))
    return "\n".join(["Answer in JSON, with these fields:", *lines])


def checked_answer(text: str, schema: Schema) -> Any:
    """The answer's value. Not every provider holds a model to a schema."""
    from lathe.system.json_schema import SchemaValidator

    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        raise LatheError(f"The answer is not whole JSON: {text.strip()[:100]!r}") from None
    if error := SchemaValidator(schema).error(value):
        raise LatheError(f"The answer does not fit the schema: {error.message[:200]}")
    return value


def _json_schema(text: str) -> Schema:
    from lathe.system.json_schema import schema_fault

    try:
        schema = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise LatheError(f"The schema is not valid JSON: {error}") from None
    if fault := schema_fault(schema) if isinstance(schema, dict) else "it must be an object":
        raise LatheError(f"That is not a JSON Schema: {fault}")
    return dict(schema)
