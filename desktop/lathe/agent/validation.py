"""Checking a call's arguments against its tool's schema."""

from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry

from lathe.core.errors import ToolError
from lathe.core.tools import Definition

LONGEST_MESSAGE = 200


def check_arguments(definition: Definition, arguments: dict[str, Any]) -> None:
    """Raises a ``ToolError`` that says how to put the call right."""
    schema = definition.parameters
    # An empty registry, so that a $ref in someone else's schema is never fetched.
    validator = validator_for(schema, default=Draft202012Validator)(schema, registry=Registry())
    error = best_match(validator.iter_errors(arguments))
    if error is not None:
        raise ToolError(f"{_describe(error)}. Call it as {signature(definition)}.")


def signature(definition: Definition) -> str:
    """Such as ``read_file(path, start?, stop?)``."""
    required = definition.parameters.get("required", ())
    names = [name if name in required else f"{name}?" for name in definition.parameters.get("properties", ())]
    return f"{definition.name}({', '.join(names)})"


def _describe(error: ValidationError) -> str:
    message = error.message
    if len(message) > LONGEST_MESSAGE:  # it starts by quoting the value, which may be a whole file
        message = f"{message[:40]}…{message[40 - LONGEST_MESSAGE :]}"
    where = ".".join(map(str, error.absolute_path))
    return f"Argument {where}: {message}" if where else message
