"""One model's own settings."""

from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from lathe.app import App
from lathe.core.errors import SettingsError
from lathe.system.settings import ModelSettings
from lathe.ui.theme import XL, S
from lathe.ui.widgets import STRETCH, Banner, Dialog, Label, column, row

_SAMPLING = {
    "temperature": "Temperature",
    "top_p": "Top p",
    "top_k": "Top k",
    "min_p": "Min p",
    "repeat_penalty": "Repeat penalty",
    "seed": "Seed",
    "max_tokens": "Longest reply",
    "thinking": "Thinking",
}
_LOADING = {
    "context_size": "Context size",
    "gpu_layers": "GPU layers",
    "threads": "Threads",
    "batch_size": "Batch size",
    "flash_attention": "Flash attention",
    "kv_type": "Cache type",
    "speculate": "Speculation",
    "steer": "Steer close calls",
    "call_format": "Call format",
}
_SWITCH = {"On": True, "Off": False}


class SettingsDialog(Dialog):
    """The dialog that edits one model's sampling and load settings."""

    def __init__(self, app: App, name: str, parent: QWidget) -> None:
        super().__init__(parent, "Model settings", width=580)
        settings = app.settings.load()
        self._app = app
        self._name = name
        self._own = settings.models.get(name, ModelSettings())
        self._shared = settings.engine
        self._fields: dict[str, QLineEdit | QComboBox] = {}
        self._choices: dict[str, dict[str, Any]] = {
            **dict.fromkeys(("thinking", "flash_attention", "speculate", "steer"), _SWITCH),
            "kv_type": {kind: kind for kind in ("f16", "q8_0", "q4_0")},
            "call_format": {kind: kind for kind in app.models.call_formats()},
        }
        self._banner = Banner()
        text = f"For {name}, from its next turn. Lathe chooses whatever you leave empty."
        self.body.addWidget(Label(text, tone="muted", wrap=True))
        self.body.addLayout(row(self._form("Sampling", _SAMPLING), self._form("Loading", _LOADING), spacing=XL))
        self.body.addWidget(self._banner)
        self.add_button("Cancel", self.reject)
        self.add_button("Save", self._save, kind="primary", default=True)

    def _form(self, title: str, labels: dict[str, str]) -> QVBoxLayout:
        form = QFormLayout()
        form.setSpacing(S)
        for key, label in labels.items():
            self._fields[key] = field = self._field(key)
            field.setAccessibleName(label)
            form.addRow(label, field)
        return column(Label(title, bold=True), form, STRETCH)

    def _field(self, key: str) -> QLineEdit | QComboBox:
        own, shared = getattr(self._own, key), getattr(self._shared, key)
        if key not in self._choices:
            line = QLineEdit("" if own is None else str(own))
            line.setPlaceholderText("Automatic" if shared is None else str(shared))
            return line
        box = QComboBox()
        for text, value in {"Automatic" if shared is None else "As for all models": None, **self._choices[key]}.items():
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(own)))
        return box

    def _save(self) -> None:
        values = {
            key: field.currentData() if isinstance(field, QComboBox) else field.text().strip() or None
            for key, field in self._fields.items()
        }
        try:
            self._app.models.configure(self._name, self._own.overridden(values))
        except SettingsError as error:
            self._banner.show_message(str(error))
        else:
            self.accept()
