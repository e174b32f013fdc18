"""Checking a call's arguments against its tool's schema, and lossless type coercion of those that nearly fit."""

import json
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from lathe.core.errors import ToolError
from lathe.core.tools import Definition

if TYPE_CHECKING:
    from jsonschema import ValidationError

LONGEST_MESSAGE = 200


def check_arguments(definition: Definition, arguments: dict[str, Any]) -> None:
    """Raises a ``ToolError`` that says how to put the call right."""
    from lathe.system.json_schema import SchemaValidator, UncheckableSchema

    try:
        error = SchemaValidator(definition.parameters).error(arguments)
    except UncheckableSchema as cause:
        raise ToolError(f"The arguments cannot be checked: {cause}.") from None
    if error is not None:
        raise ToolError(f"{_describe(error)}. Call it as {signature(definition)}.")


def coerce_arguments(definition: Definition, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with each value that does not fit the schema replaced by a lossless reading that does.

    The readings are: JSON inside a string (``"2"``, ``'["a"]'``), a whole number as its digits, a lone value as a list
    of one, and ``null`` as an optional argument left out. Any other value stays, for ``check_arguments`` to refuse.
    """
    from lathe.system.json_schema import UncheckableSchema

    coercion = _Coercion(definition.parameters)
    with suppress(UncheckableSchema, RecursionError):
        whole = coercion.fitted(arguments, definition.parameters)
        if whole is not arguments and isinstance(whole, dict):
            return whole
        if not coercion.fits(arguments, definition.parameters):  # so that the error names what is really wrong
            return dict(coercion.members(arguments, definition.parameters))
    return arguments


def signature(definition: Definition) -> str:
    """Such as ``read_file(path, start?, stop?)``."""
    required = definition.parameters.get("required", ())
    names = [name if name in required else f"{name}?" for name in definition.parameters.get("properties", ())]
    return f"{definition.name}({', '.join(names)})"


def _describe(error: "ValidationError") -> str:
    message = error.message
    if len(message) > LONGEST_MESSAGE:  # it starts by quoting the value, which may be a whole file
        message = f"{message[:40]}…{message[40 - LONGEST_MESSAGE :]}"
    where = ".".join(map(str, error.absolute_path))
    return f"Argument {where}: {message}" if where else message


class _Coercion:
    def __init__(self, root: dict[str, Any]) -> None:
        from lathe.system.json_schema import SchemaValidator

        self._root = root
        self._validator = SchemaValidator(root)

    def fits(self, value: Any, schema: Any) -> bool:
        return self._validator.error(value, schema) is None

    def fitted(self, value: Any, schema: Any) -> Any:
        """The first reading that fits, or else the value itself."""
        return next((it for it in self._readings(value, schema) if self.fits(it, schema)), value)

    def members(self, value: Any, schema: dict[str, Any]) -> Any:
        """An object or array with each of its members fitted."""
        if isinstance(value, list):
            items = schema.get("items", True)
            first, rest = (items, True) if isinstance(items, list) else (schema.get("prefixItems", []), items)
            return [self.fitted(item, first[at] if at < len(first) else rest) for at, item in enumerate(value)]
        properties, others = schema.get("properties", {}), schema.get("additionalProperties", True)
        return {
            key: self.fitted(item, properties.get(key, others))
            for key, item in value.items()
            if item is not None or key in schema.get("required", ()) or self.fits(None, properties.get(key, others))
        }

    def _readings(self, value: Any, schema: Any) -> Iterator[Any]:
        """The most literal first."""
        decoded = _decoded(value) if isinstance(value, str) else []
        yield from (value, *decoded)
        if type(value) is int:
            yield str(value)
        containers = [it for it in (value, *decoded) if isinstance(it, list | dict)]
        # Text that sets out to be a list of strings is not one string.
        lone = not isinstance(value, list) and value not in (None, "") and not _starts_a_list(value)
        for branch in self._branches(schema):
            if lone and "array" in branch.get("type", ()):
                yield self.members([value], branch)
            yield from (self.members(container, branch) for container in containers)

    def _branches(self, schema: Any) -> Iterator[dict[str, Any]]:
        """The schema, and each that it refers to or combines."""
        if not isinstance(schema, dict):
            return
        yield schema
        if str(reference := schema.get("$ref")).startswith("#"):
            target: Any = self._root
            for step in str(reference).split("/")[1:]:
                target = target.get(step) if isinstance(target, dict) else None
            yield from self._branches(target)
        for keyword in ("anyOf", "oneOf", "allOf"):
            for branch in schema.get(keyword, ()):
                yield from self._branches(branch)


def _starts_a_list(value: Any) -> bool:
    return isinstance(value, str) and "".join(value[:40].split()).startswith(('["', "['"))


def _decoded(text: str) -> list[Any]:
    """The JSON value that the text spells, if it spells one exactly."""

    def exact(digits: str) -> float:
        if not Decimal(digits).is_finite() or Decimal(repr(float(digits))) != Decimal(digits):
            raise ValueError(digits)
        return float(digits)

    try:
        return [
            json.loads(text.lower() if text in ("True", "False") else text, parse_float=exact, parse_constant=exact)
        ]
    except (ValueError, ArithmeticError):
        return []
