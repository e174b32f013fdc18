"""Reading a function's parameters and docstring as a tool's definition."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, ValidationInfo, WithJsonSchema, create_model
from pydantic.errors import PydanticUserError
from pydantic.json_schema import GenerateJsonSchema, PydanticJsonSchemaWarning

from lathe.core.context import Context, Workspace
from lathe.core.errors import LatheError, ToolError
from lathe.core.services import is_service
from lathe.plugins.docstrings import read_docstring

Types = Literal["guessed", "declared", "ignored"]
Supply = Callable[[Context, dict[str, Any]], Any]
"""Gives a hidden parameter its value, from the call's context and arguments."""


def _resolve(path: Path, info: ValidationInfo) -> Path:
    assert isinstance(info.context, Workspace)
    return info.context.resolve(path)


ResolvedPath = Annotated[
    Path, AfterValidator(_resolve), WithJsonSchema({"type": "string"}), Field(validate_default=True)
]
"""A path argument, made real and absolute from the chat's current folder before the gate sees it."""

INJECTED: Mapping[str, Supply] = {"user": lambda context, _: context.user}


class _NoTitles(GenerateJsonSchema):
    """A title only repeats a name, and the model pays for it in tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Signature:
    """A function's parameters as a JSON Schema, and JSON arguments as its values.

    Parameters whose type is ``Context`` or a service, and those that ``injected`` names, are hidden from the model.

    ``types`` says how arguments are converted: by their annotations, with a guess where there is none; by their
    annotations alone; or not at all.
    """

    def __init__(
        self, function: Callable[..., Any], name: str, injected: Mapping[str, Supply], types: Types = "guessed"
    ) -> None:
        self.description, notes = read_docstring(function)
        self.injected: dict[str, Supply] = {}
        try:
            self.parameters = inspect.signature(function, eval_str=types != "ignored").parameters
            self._model = self._build(notes, injected, types)
            self.schema = self._schema()
        except (PydanticUserError, NameError, AttributeError, SyntaxError, TypeError, ValueError) as error:
            reason = str(error).splitlines()[0].partition(" Set `arbitrary_types")[0]
            raise LatheError(f"{name} cannot be a tool: {reason}") from error

    def bind(self, arguments: dict[str, Any], context: Context) -> dict[str, Any]:
        """Everything that the function is called with, by name."""
        given = {name: value for name, value in arguments.items() if name not in self.injected}
        supplied = {name: supply(context, given) for name, supply in self.injected.items()}
        return {**self.convert(given, context.workspace), **supplied}

    def convert(self, arguments: dict[str, Any], workspace: Workspace) -> dict[str, Any]:
        """JSON arguments as the Python values that the function declares."""
        try:
            model = self._model.model_validate(arguments, context=workspace)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])).removeprefix("field_")
            raise ToolError(f"Argument {where}: {problem['msg']}.") from None
        declared = {name.removeprefix("field_"): getattr(model, name) for name in type(model).model_fields}
        return {**(model.model_extra or {}), **declared}

    def _build(self, notes: dict[str, str], injected: Mapping[str, Supply], types: Types) -> Any:
        fields: dict[str, Any] = {}
        for name, parameter in self.parameters.items():
            if supply := _supply_by_type(parameter.annotation):
                self.injected[name] = supply
            elif name in injected:
                self.injected[name] = injected[name]
            elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                # Prefixed, since a parameter may share its name with something that pydantic reserves.
                untyped = types == "ignored" or (types == "declared" and parameter.annotation is parameter.empty)
                declared = parameter.replace(annotation=Any) if untyped else parameter
                fields[f"field_{name}"] = _field(declared, notes.get(name))
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in self.parameters.values())
        return create_model("Arguments", __config__=ConfigDict(extra="allow" if takes_any else "forbid"), **fields)

    def _schema(self) -> dict[str, Any]:
        with warnings.catch_warnings(action="ignore", category=PydanticJsonSchemaWarning):  # a default that is not JSON
            schema = self._model.model_json_schema(schema_generator=_NoTitles)
        for part in (schema, *schema.get("$defs", {}).values()):
            part.pop("title", None)
        return {"type": "object", **schema}


def _supply_by_type(annotation: Any) -> Supply | None:
    written = (annotation, *get_args(annotation))
    if Context in written:
        return lambda context, _: context
    kind = next(filter(is_service, written), None)
    return (lambda context, _: context.get(kind)) if kind else None


def _field(parameter: inspect.Parameter, note: str | None) -> Any:
    annotation, default = parameter.annotation, parameter.default
    if annotation is parameter.empty:
        guessable = isinstance(default, str | int | float | list | dict)
        annotation = str if default is parameter.empty else type(default) if guessable else Any
    for written in (annotation, *get_args(annotation)):
        if get_origin(written) is Annotated and (written is annotation or type(None) in get_args(annotation)):
            note = next((item for item in get_args(written)[1:] if isinstance(item, str)), note)
    described = Field(alias=parameter.name, description=note) if note else Field(alias=parameter.name)
    return (
        Annotated[annotation, described] if default is parameter.empty else (Annotated[annotation, described], default)
    )
