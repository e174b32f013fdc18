"""The editor for a tool call's arguments."""

import json
from typing import Any

from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from lathe.core.errors import ToolError
from lathe.core.tools import Definition
from lathe.ui.theme import XL, font
from lathe.ui.widgets import Label


class ArgumentsForm(QWidget):
    """Text is edited as it is, and any other value as JSON. A field that is left alone keeps its exact value."""

    def __init__(self, definition: Definition, arguments: dict[str, Any]) -> None:
        super().__init__()
        self._given = arguments
        self._fields: dict[str, tuple[QPlainTextEdit, str, bool]] = {}
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        schemas = definition.parameters.get("properties", {})
        for name in {**arguments, **schemas}:
            if name in arguments:
                is_text = isinstance(arguments[name], str)
                text = arguments[name] if is_text else json.dumps(arguments[name], ensure_ascii=False)
            else:
                is_text, text = isinstance(schemas[name], dict) and schemas[name].get("type") == "string", ""
            field = QPlainTextEdit(text)
            field.setAccessibleName(name)
            field.setFont(font(fixed=True))
            field.setTabChangesFocus(True)
            field.setPlaceholderText("" if name in arguments else "Not given")
            lines = min(text.count("\n") + 1 + len(text) // 56, 12)
            field.setFixedHeight((field.fontMetrics().lineSpacing() + 1) * lines + XL)
            layout.addRow(Label(name[:40], tone="muted"), field)
            self._fields[name] = (field, field.toPlainText(), is_text)

    def arguments(self) -> dict[str, Any]:
        arguments = dict(self._given)
        for name, (field, initial, is_text) in self._fields.items():
            text = field.toPlainText()
            if text == initial:
                continue
            if is_text:
                arguments[name] = text.replace("\n", "\r\n") if "\r\n" in arguments.get(name, "") else text
            elif not text.strip():
                arguments.pop(name, None)
            else:
                try:
                    arguments[name] = json.loads(text)
                except (ValueError, RecursionError) as error:
                    raise ToolError(f"{name} is not valid JSON: {error}.") from None
        return arguments
