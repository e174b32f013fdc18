"""Whatever a function returns, as a result."""

import json
from dataclasses import replace
from typing import Any, assert_never

from pydantic_core import to_jsonable_python

from lathe.core.results import Code, Diff, File, Html, Image, Result, Table, View


def to_result(value: Any) -> Result:
    """The output is always plain JSON in well-formed Unicode, so that it can be stored and sent."""
    if isinstance(value, Table):
        value = replace(value, rows=_plain(value.rows))
    if isinstance(value, View):
        value = Result(_for_the_model(value), views=(value,))
    result = value if isinstance(value, Result) else Result(value)
    return replace(result, output=_plain(result.output))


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
