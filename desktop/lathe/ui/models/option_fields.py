"""The fields of a model's options, for its own settings and for a chat's."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QComboBox, QLineEdit

from lathe.system.settings import ModelSettings

_SWITCH = {"On": True, "Off": False}
_SWITCHES = ("thinking", "flash_attention", "speculate")
_FRACTIONS = ("temperature", "top_p", "min_p", "repeat_penalty")


class OptionFields:
    """An empty field shows the value that is then in use. Numbers are read and written as the locale has them."""

    def __init__(self, inherited: ModelSettings, choices: Mapping[str, list[str]] = {}) -> None:
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self._inherited = inherited
        self._choices: dict[str, dict[str, Any]] = {
            **dict.fromkeys(_SWITCHES, _SWITCH),
            **{key: {name: name for name in names} for key, names in choices.items()},
        }

    def add(self, key: str, label: str) -> QLineEdit | QComboBox:
        self.fields[key] = field = QComboBox() if key in self._choices else QLineEdit()
        field.setAccessibleName(label)
        if isinstance(field, QComboBox):
            for text, value in {"Automatic": None, **self._choices[key]}.items():
                field.addItem(text, value)
        return field

    def show_values(self, values: Mapping[str, Any]) -> None:
        for key, field in self.fields.items():
            if isinstance(field, QComboBox):
                field.setCurrentIndex(max(0, field.findData(values.get(key))))
            else:
                field.setText("" if values.get(key) is None else _written(values[key]))

    def show_in_use(self, chosen: Mapping[str, Any]) -> None:
        """``chosen`` is what Lathe picks where no setting says."""
        for key, field in self.fields.items():
            inherited = getattr(self._inherited, key)
            value = chosen.get(key) if inherited is None else inherited
            text = "Automatic" if value is None else f"{_written(value)} ({'auto' if inherited is None else 'as set'})"
            if isinstance(field, QComboBox):
                field.setItemText(0, text)
            else:
                field.setPlaceholderText(text)

    def values(self) -> dict[str, Any]:
        """``None`` for each that is left empty. What is no number stays text, for the settings to refuse by name."""
        return {
            key: field.currentData() if isinstance(field, QComboBox) else _number(key, field.text().strip())
            for key, field in self.fields.items()
        }


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    return f"{value:g}".replace(".", QLocale().decimalPoint()) if isinstance(value, float) else str(value)


def _number(key: str, text: str) -> Any:
    """A fraction here is never large enough to have digit groups, so either mark in one is its decimal point."""
    if key in _FRACTIONS:
        number, read = QLocale().toDouble(text.replace(",", ".").replace(".", QLocale().decimalPoint()))
    else:
        number, read = QLocale().toLongLong(text)
    return number if read else text or None
