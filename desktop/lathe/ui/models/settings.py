"""One model's own settings."""

from PySide6.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from lathe.app import App
from lathe.app.models.options_in_use import options_in_use
from lathe.core.errors import SettingsError
from lathe.system.settings import ModelSettings
from lathe.ui.models.option_fields import OptionFields
from lathe.ui.theme import XL, S
from lathe.ui.widgets import STRETCH, Banner, Dialog, Label, column, row, spawn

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
    "parallel": "Replies at once",
    "flash_attention": "Flash attention",
    "kv_type": "Cache type",
    "speculate": "Speculation",
    "call_format": "Call format",
}


class SettingsDialog(Dialog):
    """The dialog that edits one model's sampling and load settings."""

    def __init__(self, app: App, name: str, parent: QWidget) -> None:
        super().__init__(parent, "Model settings", width=580)
        settings = app.settings.load()
        self._app = app
        self._name = name
        self._own = settings.models.get(name, ModelSettings())
        choices = {"kv_type": ["f16", "q8_0", "q4_0"], "call_format": app.models.call_formats()}
        self._options = OptionFields(settings.engine, choices)
        self._banner = Banner()
        text = f"For {name}, from its next turn. Lathe chooses whatever you leave empty."
        self.body.addWidget(Label(text, tone="muted", wrap=True))
        self.body.addLayout(row(self._form("Sampling", _SAMPLING), self._form("Loading", _LOADING), spacing=XL))
        self.body.addWidget(self._banner)
        self.add_button("Cancel", self.reject)
        self.add_button("Save", self._save, kind="primary", default=True)
        self._options.show_values(self._own.model_dump())
        self._options.show_in_use({})
        spawn(self._show_in_use(), self)

    def _form(self, title: str, labels: dict[str, str]) -> QVBoxLayout:
        form = QFormLayout()
        form.setSpacing(S)
        for key, label in labels.items():
            form.addRow(label, self._options.add(key, label))
        return column(Label(title, bold=True), form, STRETCH)

    async def _show_in_use(self) -> None:
        self._options.show_in_use(await options_in_use(self._app, self._name))

    def _save(self) -> None:
        try:
            self._app.models.configure(self._name, self._own.overridden(self._options.values()))
        except SettingsError as error:
            self._banner.show_message(str(error))
        else:
            self.accept()
