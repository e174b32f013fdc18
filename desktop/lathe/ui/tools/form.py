"""A form made from a JSON Schema."""

import json
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from lathe.core.errors import ToolError
from lathe.core.escaping import printable
from lathe.ui.theme import XS, L, M, font
from lathe.ui.widgets import STRETCH, Label, column, row

_ABSENT = object()
_LONG_TEXTS = {"after", "before", "body", "code", "content", "html", "javascript", "script", "sql", "text"}
_KINDS = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "array": "JSON list",
    "object": "JSON object",
}


class SchemaForm(QWidget):
    """A field that is left empty is left out, so that the tool's default applies."""

    def __init__(self, schema: dict[str, Any]) -> None:
        super().__init__()
        required = schema.get("required", ())
        properties = schema.get("properties", {})
        self.fields = {name: _Field(name, _simplified(it, schema), name in required) for name, it in properties.items()}
        self.setLayout(column(*self.fields.values(), spacing=M))

    def values(self) -> dict[str, Any]:
        values = {name: field.value() for name, field in self.fields.items()}
        return {name: value for name, value in values.items() if value is not _ABSENT}


class _Field(QWidget):
    def __init__(self, name: str, schema: dict[str, Any], required: bool) -> None:
        super().__init__()
        self._name, self._required = name, required
        self._kind = kind = str(schema.get("type", "any"))
        self._options = list(schema.get("enum") or ([True, False] if kind == "boolean" else []))
        default = schema.get("default")
        hint = "" if default is None else printable(f"Default: {_written(default)}")
        self.editor = self._make_editor(hint)
        self.editor.setAccessibleName(name)
        about = "" if self._options else _KINDS.get(kind, "text or JSON")
        about = ", ".join(filter(None, [about, "" if required else "optional"]))
        heading = row(Label(name[:40], fixed=True), Label(about, tone="muted", size="small"), STRETCH)
        self.setLayout(layout := column(heading, self.editor, spacing=XS))
        if description := schema.get("description"):
            layout.addWidget(Label(str(description), tone="muted", size="small", wrap=True))

    def value(self) -> Any:
        if isinstance(self.editor, QComboBox):
            return self._options[self.editor.currentIndex()]
        text = self.editor.text() if isinstance(self.editor, QLineEdit) else self.editor.toPlainText()
        if self._kind == "string":
            return text if text or self._required else _ABSENT
        if not text.strip():
            return _ABSENT
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            if self._kind in _KINDS:
                raise ToolError(f"{self._name} is not a valid {_KINDS[self._kind]}.") from None
            return text

    def _make_editor(self, hint: str) -> QComboBox | QLineEdit | QPlainTextEdit:
        if self._options:
            choices = QComboBox()
            choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choices.addItems([printable(_written(option)) for option in self._options])
            if not self._required:
                self._options.insert(0, _ABSENT)
                choices.insertItem(0, hint or "Not given")
                choices.setCurrentIndex(0)
            return choices
        if self._kind in ("array", "object") or self._name in _LONG_TEXTS:
            lines = QPlainTextEdit()
            lines.setFont(font(fixed=True))
            lines.setTabChangesFocus(True)
            lines.setPlaceholderText(hint or {"array": '["a", "b"]', "object": '{"name": "value"}'}.get(self._kind, ""))
            lines.setFixedHeight(4 * lines.fontMetrics().lineSpacing() + L)
            return lines
        line = QLineEdit()
        line.setPlaceholderText(hint)
        return line


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _simplified(schema: Any, root: dict[str, Any]) -> dict[str, Any]:
    """With "or null" taken off, and one reference followed."""
    if not isinstance(schema, dict):
        return {}
    kinds = [it for it in schema.get("anyOf", ()) if isinstance(it, dict) and it.get("type") != "null"]
    simple = {**kinds[0], **schema} if len(kinds) == 1 else dict(schema)
    if target := root.get("$defs", {}).get(str(simple.get("$ref", "")).removeprefix("#/$defs/")):
        simple = {**target, **simple}
    if isinstance(types := simple.get("type"), list) and len(named := set(types) - {"null"}) == 1:
        simple["type"] = named.pop()
    return simple
