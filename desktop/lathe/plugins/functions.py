"""A Python function as a tool."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar, overload

from pydantic import PydanticUserError

from lathe.core.context import Context
from lathe.core.effects import Effect
from lathe.core.errors import LatheError
from lathe.core.results import Result, View
from lathe.core.tools import Definition, Plan, Tool
from lathe.plugins.outputs import to_result
from lathe.plugins.signature import Signature
from lathe.system.threads import in_thread

F = TypeVar("F", bound=Callable[..., Any])
RunBlocking = Callable[[Callable[[], Any]], Awaitable[Any]]


@dataclass(frozen=True, slots=True)
class Declaration:
    name: str | None = None
    group: str | None = None
    definition: Definition | Mapping[str, Any] | None = None
    effects: Callable[..., Iterable[Effect]] | None = None
    preview: Callable[..., View | None] | None = None


@overload
def tool(function: F, /, **declared: Any) -> F: ...
@overload
def tool(
    *,
    name: str | None = None,
    group: str | None = None,
    definition: Definition | Mapping[str, Any] | None = None,
    effects: Callable[..., Iterable[Effect]] | None = None,
    preview: Callable[..., View | None] | None = None,
) -> Callable[[F], F]: ...
def tool(function: Any = None, /, **declared: Any) -> Any:
    """Say more about a tool than its signature and docstring do. The function itself is unchanged.

    ``definition`` replaces the derived one, and may be in OpenAI's form. ``effects`` gives what a call
    will do, and ``preview`` what to show when asking; each takes whichever of the tool's parameters it names,
    and in a toolbox ``self``.
    """
    declaration = Declaration(**declared)

    def mark(function: F) -> F:
        function.__lathe__ = declaration  # type: ignore[attr-defined]
        return function

    return mark if function is None else mark(function)


def as_tool(
    function: Callable[..., Any],
    *,
    group: str = "custom",
    source: str = "built in",
    prefix: str = "",
    run_blocking: RunBlocking = in_thread,
) -> Tool:
    declared: Declaration = getattr(function, "__lathe__", Declaration())
    name = declared.name or prefix + getattr(function, "__name__", type(function).__name__).strip("<>")
    try:
        signature = Signature(function)
        definition = _definition(declared.definition, name) or Definition(
            name, signature.description, signature.schema()
        )
    except (PydanticUserError, NameError, TypeError, ValueError) as error:
        raise LatheError(f"{name} cannot be a tool: {str(error).splitlines()[0]}") from error

    async def plan(arguments: dict[str, Any], context: Context) -> Plan:
        values = signature.bind(arguments, context)
        known = {"self": getattr(function, "__self__", None), **values}
        effects = tuple(_call_with_named(declared.effects, known)) if declared.effects else ()
        planned = Plan(partial(_run, function, signature, values, run_blocking), effects)
        if declared.preview:
            return replace(planned, preview=partial(_call_with_named, declared.preview, known))
        return planned

    return Tool(definition, plan, declared.group or group, source)


def _definition(given: Definition | Mapping[str, Any] | None, name: str) -> Definition | None:
    if given is None or isinstance(given, Definition):
        return given
    given = given.get("function", given)
    assert given is not None
    parameters = given.get("parameters") or {"type": "object", "properties": {}}
    return Definition(given.get("name", name), given.get("description", ""), parameters)


def _call_with_named(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    return function(**{name: values[name] for name in inspect.signature(function).parameters})


async def _run(
    function: Callable[..., Any], signature: Signature, values: dict[str, Any], run_blocking: RunBlocking
) -> Result:
    by_position = [name for name, it in signature.parameters.items() if it.kind is it.POSITIONAL_ONLY]
    by_name = {name: value for name, value in values.items() if name not in by_position}
    call = partial(function, *(values[name] for name in by_position), **by_name)
    value = call() if inspect.iscoroutinefunction(function) else await run_blocking(call)
    return to_result(await value if inspect.isawaitable(value) else value)
