"""A chat's system prompt, workspace and model options, and the presets that save a whole setup."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.app.models.options_in_use import options_in_use
from lathe.core.errors import SettingsError
from lathe.store.setup import Setup
from lathe.system.settings import ModelSettings
from lathe.ui.models.option_fields import OptionFields
from lathe.ui.theme import XS, M
from lathe.ui.widgets import (
    Banner,
    Button,
    Dialog,
    IconButton,
    Label,
    ask_text,
    column,
    confirm,
    pick_folder,
    row,
    show_dialog,
    spawn,
)

_OPTIONS = {"temperature": "Temperature", "thinking": "Thinking", "context_size": "Context size"}


class SetupDialog(Dialog):
    """The chat settings dialog."""

    def __init__(self, app: App, setup: Setup, parent: QWidget, context_size: int | None = None) -> None:
        super().__init__(parent, "Chat settings", width=540)
        self._app = app
        model = setup.model or app.models.default() or ""
        self.options = OptionFields(app.settings.load().for_model(model))
        self._problem = Banner()
        self._chats = app.chats
        self._setup = setup
        self._presets = QComboBox(placeholderText="Choose a preset to load")
        self._presets.setAccessibleName("Preset")
        self._presets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._presets.textActivated.connect(self._load)
        self._delete = IconButton("delete", "Delete this preset", self._delete_preset)
        self._system = QPlainTextEdit(placeholderText="Instructions that the model reads before every message")
        self._system.setAccessibleName("System prompt")
        self._system.setTabChangesFocus(True)
        self._folder = QLineEdit(readOnly=True)
        self._folder.setAccessibleName("Workspace folder")
        self._rest = Label(tone="muted", size="small", wrap=True)
        presets = row(self._presets, self._delete, Button("Save as preset…", self._save_preset, icon="bookmark"))
        presets.setStretch(0, 1)
        folder = row(self._folder, Button("Change…", self._pick_folder))
        self.body.addLayout(column(Label("System prompt", bold=True), self._system, spacing=XS), 1)
        options = row(spacing=M)
        for key, label in _OPTIONS.items():
            options.addLayout(column(Label(label, bold=True), self.options.add(key, label), spacing=XS), 1)
        self.body.addLayout(options)
        self.body.addLayout(column(Label("Workspace folder", bold=True), folder, spacing=XS))
        self.body.addLayout(column(Label("Preset", bold=True), presets, self._rest, spacing=XS))
        self.body.addWidget(self._problem)
        self.add_button("Cancel", self.reject)
        self.add_button("Apply", self._apply, kind="primary", default=True)
        self._list_presets("")
        self._show(setup)
        self._system.setFocus()
        spawn(self._show_in_use(model, context_size), self)

    @property
    def setup(self) -> Setup:
        """Raises ``SettingsError`` for an option that is out of range."""
        given = {
            key: value for key, value in {**self._setup.options, **self.options.values()}.items() if value is not None
        }
        options = ModelSettings().checked(given)
        return replace(
            self._setup, system=self._system.toPlainText().strip(), workspace=self._folder.text(), options=options
        )

    async def _show_in_use(self, model: str, context_size: int | None) -> None:
        self.options.show_in_use({**await options_in_use(self._app, model), "context_size": context_size})

    def _apply(self) -> None:
        try:
            self._setup = self.setup
        except SettingsError as error:
            self._problem.show_message(str(error))
        else:
            self.accept()

    def _show(self, setup: Setup) -> None:
        self._setup = setup
        self._system.setPlainText(setup.system)
        self._folder.setText(setup.workspace)
        self.options.show_values(setup.options)
        tools = ", ".join(setup.tools) or "none"
        self._rest.setText(f"A preset also keeps the model ({setup.model or 'the default'}) and the tools ({tools}).")

    def _list_presets(self, chosen: str) -> None:
        self._presets.clear()
        self._presets.addItems(list(self._chats.presets.all()))
        self._presets.setCurrentIndex(self._presets.findText(chosen))
        self._presets.setEnabled(self._presets.count() > 0)
        self._delete.setEnabled(bool(chosen))

    def _load(self, name: str) -> None:
        self._show(self._chats.fresh_setup(self._chats.presets.all().get(name)))
        self._delete.setEnabled(True)

    async def _pick_folder(self) -> None:
        if folder := await pick_folder(self, "Choose the workspace folder", self._folder.text()):
            self._folder.setText(str(folder))

    async def _save_preset(self) -> None:
        hint = "Name. A preset that already has this name is replaced."
        if name := await ask_text(self, "Save as preset", hint, self._presets.currentText()):
            self._chats.presets.save(name, replace(self.setup, folder=""))
            self._list_presets(name)

    async def _delete_preset(self) -> None:
        name = self._presets.currentText()
        if await confirm(self, "Delete this preset?", f"Chats made from {name} are kept.", "Delete", danger=True):
            self._chats.presets.delete(name)
            self._list_presets("")


async def edit_setup(app: App, chat: Chat, parent: QWidget, field: str = "", context_size: int | None = None) -> None:
    """``field`` names the option to start in, and ``context_size`` is that of the chat's last reply."""
    dialog = SetupDialog(app, chat.setup, parent, context_size)
    if field:
        dialog.options.fields[field].setFocus()
    if await show_dialog(dialog):
        chosen = {name: getattr(dialog.setup, name) for name in ("model", "system", "tools", "workspace", "options")}
        chat.configure(**{name: value for name, value in chosen.items() if value != getattr(chat.setup, name)})
