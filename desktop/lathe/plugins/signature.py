"""Reading a function's parameters and docstring as a tool's definition."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, ValidationInfo, WithJsonSchema, create_model
from pydantic.json_schema import GenerateJsonSchema

from lathe.core.context import Context, Workspace
from lathe.core.errors import ToolError


def _resolve(path: Path, info: ValidationInfo) -> Path:
    assert isinstance(info.context, Workspace)
    return info.context.resolve(path)


ResolvedPath = Annotated[
    Path, AfterValidator(_resolve), WithJsonSchema({"type": "string"}), Field(validate_default=True)
]
"""A path argument, made real and absolute from the chat's current folder before the gate sees it."""


class _NoTitles(GenerateJsonSchema):
    """A title only repeats a name, and the model pays for it in tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Signature:
    """Parameters of type ``Context``, and one named ``user``, are injected and hidden from the model."""

    def __init__(self, function: Callable[..., Any], *, inject: bool = True) -> None:
        self.description, notes = _read_docstring(inspect.getdoc(function) or "")
        self.parameters = inspect.signature(function, eval_str=True).parameters
        self._injected: dict[str, Callable[[Context], Any]] = {}
        fields: dict[str, Any] = {}
        for name, parameter in self.parameters.items():
            if Context in (parameter.annotation, *get_args(parameter.annotation)):
                self._injected[name] = lambda context: context
            elif name == "user" and inject:
                self._injected[name] = lambda context: context.user
            elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                # Prefixed, since a parameter may share its name with something that pydantic reserves.
                fields[f"field_{name}"] = _field(parameter, notes.get(name))
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in self.parameters.values())
        config = ConfigDict(extra="allow" if takes_any else "forbid")
        self._model = create_model("Arguments", __config__=config, **fields)

    def schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema(schema_generator=_NoTitles)
        for part in (schema, *schema.get("$defs", {}).values()):
            part.pop("title", None)
        return {"type": "object", **schema}

    def bind(self, arguments: dict[str, Any], context: Context) -> dict[str, Any]:
        """Everything that the function is called with, by name."""
        injected = {name: supply(context) for name, supply in self._injected.items()}
        return {**self.convert(arguments, context.workspace), **injected}

    def convert(self, arguments: dict[str, Any], workspace: Workspace) -> dict[str, Any]:
        """JSON arguments as the Python values that the function declares."""
        try:
            model = self._model.model_validate(arguments, context=workspace)
        except ValidationError as error:
            problem = error.errors()[0]
            raise ToolError(f"Argument {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
        declared = {name.removeprefix("field_"): getattr(model, name) for name in type(model).model_fields}
        return {**(model.model_extra or {}), **declared}


def _field(parameter: inspect.Parameter, note: str | None) -> Any:
    annotation, default = parameter.annotation, parameter.default
    if annotation is parameter.empty:
        annotation = Any if default is None else str if default is parameter.empty else type(default)
    if get_origin(annotation) is Annotated:
        note = next((item for item in get_args(annotation)[1:] if isinstance(item, str)), note)
    described = Field(alias=parameter.name, description=note) if note else Field(alias=parameter.name)
    return (
        Annotated[annotation, described] if default is parameter.empty else (Annotated[annotation, described], default)
    )


def _read_docstring(text: str) -> tuple[str, dict[str, str]]:
    """The description, and a note for each parameter that a Google, NumPy or Sphinx section covers."""
    if "\n" not in text:
        return text, {}
    import griffe

    for style in (griffe.Parser.google, griffe.Parser.numpy, griffe.Parser.sphinx):
        sections = griffe.Docstring(text).parse(style, warnings=False)
        listed = [section for section in sections if section.kind is griffe.DocstringSectionKind.parameters]
        if listed:
            prose = [section.value for section in sections if section.kind is griffe.DocstringSectionKind.text]
            return "\n\n".join(prose).strip(), {item.name: item.description for item in listed[0].value}
    return text, {}
