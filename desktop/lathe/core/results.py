"""What a call gives back: an output for the model, and views of it for the screen."""

import base64
import json
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal, get_args

ChartKind = Literal["bar", "line", "scatter"]


@dataclass(frozen=True, slots=True)
class Html:
    type: ClassVar[str] = "html"
    html: str


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of data. With a ``chart``, they are drawn: the first column along the axis, the numbers against it."""

    type: ClassVar[str] = "table"
    columns: list[str]
    rows: list[list[Any]]
    more_rows: int = 0
    """How many were cut from the end."""
    chart: ChartKind | None = None
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Image:
    type: ClassVar[str] = "image"
    base64: str
    media_type: str = "image/png"

    @classmethod
    def from_bytes(cls, data: bytes, media_type: str = "image/png") -> "Image":
        return cls(base64.b64encode(data).decode(), media_type)


@dataclass(frozen=True, slots=True)
class File:
    type: ClassVar[str] = "file"
    path: str


@dataclass(frozen=True, slots=True)
class Diff:
    """A change, as a unified diff."""

    type: ClassVar[str] = "diff"
    diff: str


@dataclass(frozen=True, slots=True)
class Code:
    type: ClassVar[str] = "code"
    code: str
    language: str = ""


View = Html | Table | Image | File | Diff | Code
_VIEWS = {view.type: view for view in get_args(View)}


@dataclass(frozen=True, slots=True)
class Result:
    """``output`` is text or any JSON value. The model never sees ``views``."""

    output: Any = None
    error: str | None = None
    views: tuple[View, ...] = ()

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def text(self) -> str:
        """The result as a model or a terminal reads it."""
        if self.error is not None:
            return f"Error: {self.error}"
        if isinstance(self.output, str):
            return self.output
        return json.dumps(self.output, ensure_ascii=False)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"ok": self.ok, **({"output": self.output} if self.ok else {"error": self.error})}
        if self.views:
            data["views"] = list(map(_view_json, self.views))
        return data

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        views = [dict(view) for view in data.get("views", ())]
        return cls(data.get("output"), data.get("error"), tuple(_VIEWS[v.pop("type")](**v) for v in views))


def _view_json(view: View) -> dict[str, Any]:
    """A plain table is only its columns and rows."""
    return {"type": view.type} | {
        key: it for key, it in asdict(view).items() if it or key not in ("more_rows", "chart", "caption")
    }
