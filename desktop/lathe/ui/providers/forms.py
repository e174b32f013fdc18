"""Dialogs that save a provider or a key. Each stays open, with what was typed, until that works."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.providers.address import DEFAULT_URLS, Endpoint
from lathe.system.key_names import HOST, checked_name
from lathe.system.keychain import checked_key
from lathe.system.settings import Provider
from lathe.system.threads import in_thread
from lathe.ui.theme import XS
from lathe.ui.widgets import Banner, Dialog, Label, column

KINDS = {"openai": "OpenAI-compatible", "anthropic": "Anthropic", "gemini": "Gemini", "ollama": "Ollama"}


class Form(Dialog):
    """The base of the dialogs that save what is typed."""

    def __init__(self, app: App, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, width=480)
        self.notice: str | None = None
        """What the user should know about the key that was saved."""
        self._app = app
        self._problem = Banner()
        self.body.addWidget(self._problem)
        self.add_button("Cancel", self.reject)
        self._save_button = self.add_button("Save", self._submit, kind="primary", default=True)

    async def save(self) -> None:
        raise NotImplementedError

    def add_field(self, label: str, field: QWidget) -> None:
        field.setAccessibleName(label)
        self.body.addLayout(column(Label(label, tone="muted"), field, spacing=XS))

    def add_line(self, label: str, text: str = "", hint: str = "", *, secret: bool = False) -> QLineEdit:
        field = QLineEdit(text, placeholderText=hint)
        if secret:
            field.setEchoMode(QLineEdit.EchoMode.Password)
        self.add_field(label, field)
        return field

    async def save_key(self, name: str, key: str) -> None:
        self.notice = await in_thread(lambda: self._app.keychain.set(name, key))

    async def _submit(self) -> None:
        self._save_button.setEnabled(False)  # the keychain may take a while
        try:
            await self.save()
        except LatheError as error:
            self._problem.show_message(str(error))
            self._save_button.setEnabled(True)
        else:
            self.accept()


class KeyForm(Form):
    """Without a ``name``, it asks for a host too."""

    def __init__(self, app: App, parent: QWidget, name: str | None = None, title: str = "Add a key for a host") -> None:
        super().__init__(app, parent, title)
        self._name = name
        self._host = None if name else self.add_line("Host", hint="api.example.org")
        self._key = self.add_line("Key", hint="" if name else "A token, or a header: X-Api-Key: …", secret=True)
        (self._host or self._key).setFocus()

    async def save(self) -> None:
        await self.save_key(self._name or self._host_key_name(), self._key.text())

    def _host_key_name(self) -> str:
        assert self._host
        try:
            return checked_name(HOST + self._host.text().strip())
        except LatheError:
            raise LatheError("A host is a name such as api.example.org, with no https://, port or path.") from None


class ProviderForm(Form):
    """The dialog for a model provider's settings."""

    def __init__(self, app: App, parent: QWidget, endpoint: Endpoint | None = None) -> None:
        super().__init__(app, parent, f"Edit {endpoint.name}" if endpoint else "Add a provider")
        self._endpoint = endpoint
        self._settings = settings = endpoint.settings if endpoint else Provider(kind="openai")
        self._name = self.add_line("Name", endpoint.name if endpoint else "", "work")
        self._name.setEnabled(endpoint is None)
        self._kind = QComboBox()
        for kind, title in KINDS.items():
            self._kind.addItem(title, kind)
        self._kind.setCurrentIndex(self._kind.findData(settings.kind))
        self.add_field("Kind", self._kind)
        self._address = self.add_line("Address", endpoint.url if endpoint else "", "http://127.0.0.1:8000/v1")
        self._context = self.add_line("Context size", str(settings.context_size or ""), "As the provider reports it")
        self._key = self.add_line("Key", hint="Unchanged" if endpoint else "Optional", secret=True)
        (self._address if endpoint else self._name).setFocus()

    async def save(self) -> None:
        providers = self._app.models.providers
        name, address = self._name.text().strip(), self._address.text().strip()
        kind, size = self._kind.currentData(), self._context.text().strip()
        if self._endpoint is None and any(each.name == name for each in providers.all()):
            raise LatheError(f"There is already a provider named {name}.")
        if not address:
            raise LatheError("Give the provider's address.")
        if size and not (size.isdecimal() and int(size) >= 256):
            raise LatheError("The context size is a whole number of tokens, 256 or more.")
        key = self._key.text().strip() and checked_key(self._key.text())
        base_url = None if address == DEFAULT_URLS[kind] else address
        changes = {"kind": kind, "base_url": base_url, "context_size": int(size) if size else None}
        providers.save(name, self._settings.model_copy(update=changes))
        if key:
            await self.save_key(name, key)
