"""Dependency injection for tools: the mark that makes a ``Protocol`` a service that a tool can ask for by type."""

from typing import TypeVar

Marked = TypeVar("Marked", bound=type)

SERVICES: dict[str, type] = {}
"""The service types that have been imported, by name."""


def service(protocol: Marked) -> Marked:
    """A tool's parameter of this type is filled in by Lathe, and plugins may call its public methods.

    So that a call can cross to a plugin's process, parameters and results are JSON values, bytes, paths, effects, or
    dataclasses and collections of those. An ``async`` method may also take a callback that returns nothing.
    """
    SERVICES[protocol.__name__] = protocol
    return protocol


def is_service(annotation: object) -> bool:
    return isinstance(annotation, type) and SERVICES.get(annotation.__name__) is annotation
