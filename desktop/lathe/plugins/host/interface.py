"""A service's ``Protocol`` read as an RPC interface: which methods it declares, and how their values are marshalled."""

import base64
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from lathe.core.context import Workspace
from lathe.core.effects import Effect
from lathe.core.errors import ToolError
from lathe.plugins.host.wire import effect_from_json, effect_to_json


class ScopeQueries(Protocol):
    """The members of ``CallScope`` whose answers a plugin waits for."""

    def allowed(self, effect: Effect) -> bool: ...

    async def require(self, effect: Effect) -> None: ...

    def hidden(self) -> list[Path]: ...

    def read_only(self) -> list[Path]: ...

    def extend(self, seconds: float) -> None: ...

    def mask(self, text: str) -> str: ...


class RpcMethod:
    """One method of a service, with what arrives checked against its annotations."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = function.__qualname__
        self.is_async = inspect.iscoroutinefunction(function)
        self._signature = inspect.signature(function)
        hints = get_type_hints(function)
        self.callbacks = {name for name, hint in hints.items() if get_origin(hint) is Callable}
        self._adapters = {name: TypeAdapter(hint) for name, hint in hints.items() if name not in self.callbacks}

    def bind(self, *positional: Any, **named: Any) -> dict[str, Any]:
        """The arguments that were given, by name. Raises ``TypeError`` as the method would."""
        return dict(list(self._signature.bind(None, *positional, **named).arguments.items())[1:])

    def read(self, name: str, data: Any, workspace: Workspace) -> Any:
        """An argument, or with the name ``return`` the result."""
        try:
            value = self._adapters[name].validate_python(unmarshal(data, workspace))
            return list(value) if isinstance(value, Iterator) else value
        except ValidationError as error:
            raise ToolError(f"{self.name}, {name}: {error.errors()[0]['msg']}.") from None


@cache
def declared_method(protocol: type, name: str) -> RpcMethod | None:
    function = inspect.getattr_static(protocol, name, None)
    return RpcMethod(function) if inspect.isfunction(function) and not name.startswith("_") else None


def marshal(value: Any) -> Any:
    """As JSON in which every object is a tag, so that no mapping can be taken for bytes or an effect."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes | bytearray | memoryview):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, Effect):
        return {"effect": effect_to_json(value)}
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {"items": marshal(value.items())}
    if isinstance(value, Iterable):
        return list(map(marshal, value))
    return str(value) if isinstance(value, Path) else to_jsonable_python(value)


def unmarshal(data: Any, workspace: Workspace) -> Any:
    match data:
        case {"bytes": text}:
            return base64.b64decode(text)
        case {"effect": effect}:
            return effect_from_json(effect, workspace)
        case {"items": items}:
            return dict(unmarshal(items, workspace))
        case list():
            return [unmarshal(item, workspace) for item in data]
    return data
