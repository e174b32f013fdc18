"""Converting a tool function's return value or exception to a result."""

import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, assert_never

from pydantic_core import to_jsonable_python

from lathe.core import errors
from lathe.core.results import Code, Diff, File, Html, Image, Result, Table, View


def to_result(value: Any) -> Result:
    """The output is always plain JSON in well-formed Unicode, so that it can be stored and sent."""
    if isinstance(value, Path):
        value = File(str(value))
    if isinstance(value, View):
        value = _plain_view(value)
        value = Result(_for_the_model(value), views=(value,))
    result = value if isinstance(value, Result) else Result(value)
    return Result(_plain(result.output), _plain(result.error), tuple(map(_plain_view, result.views)))


def first_cause(error: BaseException) -> BaseException:
    return first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def describe(error: BaseException) -> str:
    return errors.describe(first_cause(error))


def _plain_view(view: View) -> View:
    return replace(view, **{field.name: _plain(getattr(view, field.name)) for field in fields(view)})


def _plain(value: Any) -> Any:
    if not isinstance(value, str):
        value = to_jsonable_python(value, fallback=str, bytes_mode="base64", inf_nan_mode="strings")
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"), parse_constant=str)


def _for_the_model(view: View) -> Any:
    match view:
        case Html():
            return "The page is shown to the user."
        case Image():
            return "The image is shown to the user."
        case Table():
            return {"columns": view.columns, "rows": view.rows}
        case File():
            return f"The file is at {view.path}"
        case Diff():
            return view.diff
        case Code():
            return view.code
        case _:
            assert_never(view)
