"""The ``@tool`` decorator, and turning a Python function into a tool."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, TypeVar, overload

from lathe.core.context import Context
from lathe.core.effects import Effect
from lathe.core.errors import LatheError
from lathe.core.results import Result, View
from lathe.core.tools import Definition, Plan, Tool
from lathe.plugins.outputs import to_result
from lathe.plugins.signature import INJECTED, Signature, Supply, Types
from lathe.system.threads import in_thread

F = TypeVar("F", bound=Callable[..., Any])
RunBlocking = Callable[[Callable[[], Any]], Awaitable[Any]]

while_blocking: ContextVar[AbstractContextManager[Any]] = ContextVar("while_blocking")
"""Held for as long as a call's thread runs, which may be after the call is cancelled."""


@dataclass(frozen=True, slots=True)
class Declaration:
    """What the ``@tool`` decorator was given."""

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
    ``context``, and in a toolbox ``self``.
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
    definition: Definition | Mapping[str, Any] | None = None,
    injected: Mapping[str, Supply] = INJECTED,
    types: Types | None = None,
    convert: Callable[[Any], Result] = to_result,
    run_blocking: RunBlocking = in_thread,
) -> Tool:
    if not callable(function):
        raise LatheError(f"{function!r} cannot be a tool: it is not a function.")
    declared: Declaration = getattr(function, "__lathe__", Declaration())
    name = declared.name or prefix + _own_name(function)
    given = definition or declared.definition
    try:
        signature = Signature(function, name, injected, types or ("declared" if given else "guessed"))
    except LatheError:
        if not given:
            raise
        signature = Signature(function, name, injected, "ignored")

    async def run(values: dict[str, Any]) -> Result:
        by_position = [key for key, it in signature.parameters.items() if it.kind is it.POSITIONAL_ONLY]
        by_name = {key: value for key, value in values.items() if key not in by_position}
        call = partial(function, *(values[key] for key in by_position), **by_name)

        def blocking() -> Result | Awaitable[Any]:
            with while_blocking.get(nullcontext()):
                value = call()
                return value if inspect.isawaitable(value) else convert(value)  # a generator still has work to do

        outcome = call() if inspect.iscoroutinefunction(function) else await run_blocking(blocking)
        return outcome if isinstance(outcome, Result) else convert(await outcome)

    async def plan(arguments: dict[str, Any], context: Context) -> Plan:
        values = signature.bind(arguments, context)
        known = {"self": getattr(function, "__self__", None), "context": context, **values}
        effects = tuple(_call_with_named(declared.effects, known)) if declared.effects else ()
        planned = Plan(partial(run, values), effects)
        if declared.preview:
            return replace(planned, preview=partial(_call_with_named, declared.preview, known))
        return planned

    derived = Definition(name, signature.description, signature.schema)
    return Tool(_explicit(given, derived, signature) if given else derived, plan, declared.group or group, source)


def _own_name(function: Callable[..., Any]) -> str:
    named = function.func if isinstance(function, partial) else function
    return getattr(named, "__name__", type(named).__name__).strip("<>")


def _explicit(given: Definition | Mapping[str, Any], derived: Definition, signature: Signature) -> Definition:
    """From OpenAI's, Anthropic's or MCP's form. What it leaves out is derived, and what is injected is hidden."""
    fields: Mapping[str, Any] = asdict(given) if isinstance(given, Definition) else given.get("function", given)
    schema = fields.get("parameters") or fields.get("input_schema") or fields.get("inputSchema") or derived.parameters
    schema = {"type": "object", **schema}
    if "properties" in schema:
        schema["properties"] = {key: it for key, it in schema["properties"].items() if key not in signature.injected}
    if "required" in schema:
        schema["required"] = [key for key in schema["required"] if key not in signature.injected]
    return Definition(fields.get("name") or derived.name, fields.get("description") or derived.description, schema)


def _call_with_named(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    names = inspect.signature(function).parameters
    if unknown := [name for name in names if name not in values]:
        raise LatheError(f"The tool's effects or preview name {unknown[0]}, which is not one of its parameters.")
    return function(**{name: values[name] for name in names})
