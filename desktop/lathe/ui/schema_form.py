"""A form made from a JSON Schema."""

import json
from typing import Any

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from lathe.core.errors import LatheError, ToolError
from lathe.core.escaping import printable
from lathe.plugins.mcp.elicitation import form_fault, options_of
from lathe.ui.theme import XS, L, M, font
from lathe.ui.widgets import STRETCH, Banner, Label, column, holding, menu_text, row

_ABSENT = object()
_LONG_TEXTS = {"after", "before", "body", "code", "content", "html", "javascript", "script", "sql", "text"}
_FORMATS = {"email": "email address", "uri": "address", "date": "YYYY-MM-DD", "date-time": "YYYY-MM-DDThh:mm:ssZ"}
_KINDS = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "array": "JSON list",
    "object": "JSON object",
}


class SchemaForm(QWidget):
    """A field that is left empty is left out, so that the tool's default applies.

    A ``prefilled`` form is a question to the user: its fields go by their titles, and start at their defaults.
    """

    def __init__(self, schema: dict[str, Any], *, prefilled: bool = False) -> None:
        super().__init__()
        self._schema = schema
        required = schema.get("required", ())
        self.fields = {
            name: _Field(name, _simplified(it, schema), name in required, prefilled)
            for name, it in schema.get("properties", {}).items()
        }
        self.setLayout(column(*self.fields.values(), spacing=M))

    def values(self) -> dict[str, Any]:
        values = {name: field.value() for name, field in self.fields.items()}
        return {name: value for name, value in values.items() if value is not _ABSENT}

    def checked_values(self, problem: Banner) -> dict[str, Any] | None:
        """``None`` if they do not fit the schema, which the banner then explains."""
        try:
            fault = form_fault(self._schema, values := self.values())
        except LatheError as error:
            fault = str(error)
        problem.show_message(fault or "")
        return None if fault else values


class _Field(QWidget):
    def __init__(self, name: str, schema: dict[str, Any], required: bool, prefilled: bool) -> None:
        super().__init__()
        self._name = str(schema.get("title") or name) if prefilled else name
        self._required = required
        self._kind = kind = str(schema.get("type", "any"))
        yes_or_no = [(True, "Yes" * prefilled), (False, "No" * prefilled)] if kind == "boolean" else []
        self._options: list[tuple[Any, str]] = (
            options_of(schema.get("items") if kind == "array" else schema) or yes_or_no
        )
        default = schema.get("default")
        hint = "" if default is None or prefilled else printable(f"Default: {_written(default)}")
        self.editor = self._make_editor(hint, name in _LONG_TEXTS)
        self.editor.setAccessibleName(self._name)
        if prefilled:
            self._fill(default)
        about = "" if self._options else _FORMATS.get(str(schema.get("format"))) or _KINDS.get(kind, "text or JSON")
        about = ", ".join(filter(None, [about, "" if required else "optional"]))
        title = Label(self._name[:200], wrap=len(self._name) > 40) if prefilled else Label(name[:40], fixed=True)
        heading = row(title, Label(about, tone="muted", size="small"), STRETCH)
        self.setLayout(layout := column(heading, self.editor, spacing=XS))
        if description := schema.get("description"):
            layout.addWidget(Label(str(description), tone="muted", size="small", wrap=True))

    def value(self) -> Any:
        if isinstance(self.editor, QComboBox):
            return _ABSENT if (index := self.editor.currentIndex()) < 0 else self._options[index][0]
        if not isinstance(self.editor, QLineEdit | QPlainTextEdit):
            boxes = zip(self._options, self.editor.findChildren(QCheckBox), strict=True)
            ticked = [value for (value, _), box in boxes if box.isChecked()]
            return ticked if ticked or self._required else _ABSENT
        text = self.editor.text() if isinstance(self.editor, QLineEdit) else self.editor.toPlainText()
        if self._kind == "string":
            return text if text or self._required else _ABSENT
        if not text.strip():
            return _ABSENT
        if self._kind == "number":
            text = text.replace(QLocale().decimalPoint(), ".")
        try:
            return json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            if self._kind in _KINDS:
                raise ToolError(f"{self._name} is not a valid {_KINDS[self._kind]}.") from None
            return text

    def _make_editor(self, hint: str, long: bool) -> QWidget:
        titles = [printable(title or _written(value)) for value, title in self._options]
        if titles and self._kind == "array":
            return holding(column(*(QCheckBox(menu_text(title)) for title in titles), spacing=XS))
        if titles:
            choices = QComboBox()
            choices.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choices.addItems(titles)
            if not self._required:
                self._options.insert(0, (_ABSENT, ""))
                choices.insertItem(0, hint or "Not given")
                choices.setCurrentIndex(0)
            return choices
        if self._kind in ("array", "object") or long:
            lines = QPlainTextEdit()
            lines.setFont(font(fixed=True))
            lines.setTabChangesFocus(True)
            lines.setPlaceholderText(hint or {"array": '["a", "b"]', "object": '{"name": "value"}'}.get(self._kind, ""))
            lines.setFixedHeight(4 * lines.fontMetrics().lineSpacing() + L)
            return lines
        line = QLineEdit()
        line.setPlaceholderText(hint)
        return line

    def _fill(self, default: Any) -> None:
        """With no default, a choice that is needed starts unmade, so that nobody agrees by overlooking it."""
        values = [value for value, _ in self._options]
        if isinstance(self.editor, QComboBox):
            self.editor.setCurrentIndex(values.index(default) if default in values else -1 if self._required else 0)
        elif default is None:
            return
        elif isinstance(self.editor, QLineEdit):
            self.editor.setText(_written(default))
        elif isinstance(self.editor, QPlainTextEdit):
            self.editor.setPlainText(_written(default))
        else:
            for value, box in zip(values, self.editor.findChildren(QCheckBox), strict=True):
                box.setChecked(isinstance(default, list) and value in default)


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
