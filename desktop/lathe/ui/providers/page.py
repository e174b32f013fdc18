"""Every provider and key. Opening the page contacts no provider, and no key is ever shown."""

from PySide6.QtWidgets import QWidget

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.providers.address import DEFAULT_URLS, Endpoint
from lathe.system.key_names import HOST, HUB, SERVER, variable_for
from lathe.system.threads import in_thread
from lathe.ui.providers.forms import KINDS, Form, KeyForm, ProviderForm
from lathe.ui.theme import XS, M, Tone
from lathe.ui.widgets import (
    STRETCH,
    Badge,
    Button,
    Card,
    ElidedLabel,
    IconButton,
    IconLabel,
    Label,
    Page,
    clear,
    column,
    confirm,
    row,
    show_dialog,
)


class ProviderCard(Card):
    """A title with its ``buttons``, what it is, and a ``status`` line that is hidden until there is one."""

    def __init__(self, icon: str, title: str, about: str, key: str, *badges: QWidget) -> None:
        self.buttons = row(spacing=XS)
        self.status = Label(wrap=True, selectable=True)
        text = column(
            row(Label(title, bold=True), *badges, STRETCH),
            ElidedLabel(about, tone="muted", size="small"),
            ElidedLabel(key, tone="muted", size="small"),
            spacing=XS,
        )
        line = row(IconLabel(icon, size=20), text, self.buttons, spacing=M)
        line.setStretch(1, 1)
        super().__init__(line, self.status)
        self.setAccessibleName(title)
        self.status.hide()

    def report(self, text: str, tone: Tone) -> None:
        self.status.setText(text)
        self.status.set_tone(tone)
        self.status.show()


class ProvidersPage(Page):
    """The settings page for model providers and API keys."""

    def __init__(self, app: App) -> None:
        super().__init__("Providers and keys", "Use models that another program or company runs.")
        self._app = app
        self._providers = app.models.providers
        self.buttons.addWidget(Button("Add provider", self._add_provider, icon="add", kind="primary"))

    async def refresh(self) -> None:
        try:
            self._fill()
        except LatheError as error:
            self.banner.show_message(str(error))
            return
        state = await in_thread(self._app.keychain.state)
        warning = f"{state.detail} A key that you set here lasts until Lathe closes."
        self.banner.show_message("" if state.available else warning, "warning")

    def _fill(self) -> None:
        endpoints, names = self._providers.all(), self._providers.key_names()
        clear(self.body)
        for endpoint in endpoints:
            self.body.addWidget(self._provider_entry(endpoint))
        self.add_section("Other keys")
        self.body.addWidget(self._key_entry(HUB, "download", "Hugging Face", "For gated and private models"))
        for name in sorted({*names} - {HUB, *(endpoint.name.lower() for endpoint in endpoints)}):
            host = name.removeprefix(HOST)
            about = "The web tools send it to this host" if host != name else "For a tool or plugin that asks for it"
            about = "The token of the local API" if name == SERVER else about
            self.body.addWidget(self._key_entry(name, "globe" if host != name else "key", host, about))
        add = Button("Add a key for a host", lambda: self._open(KeyForm(self._app, self)), icon="add")
        self.body.addLayout(row(add, STRETCH))

    def _provider_entry(self, endpoint: Endpoint) -> ProviderCard:
        name, local = endpoint.name, endpoint.on_this_machine
        built_in = name in DEFAULT_URLS
        about = endpoint.url if built_in else f"{KINDS[endpoint.settings.kind]} · {endpoint.url}"
        badge = Badge("On this machine") if local else Badge("Leaves this machine", "warning")
        entry = self._key_entry(name, "computer" if local else "cloud", name, about, badge)
        entry.buttons.insertWidget(0, Button("Test", lambda: self._test(name, entry)))
        edit = IconButton("edit", f"Edit {name}", lambda: self._open(ProviderForm(self._app, self, endpoint)))
        entry.buttons.addWidget(edit)
        if not built_in:
            entry.buttons.addWidget(IconButton("delete", f"Remove {name}", lambda: self._remove_provider(name)))
        return entry

    def _key_entry(self, name: str, icon: str, title: str, about: str, *badges: QWidget) -> ProviderCard:
        source = self._app.keychain.source(name)
        where = {
            None: "No key",
            "environment": f"Key from {variable_for(name)}",
            "keychain": "Key in the keychain",
            "memory": "Key kept until Lathe closes",
        }
        entry = ProviderCard(icon, title, about, where[source], *badges)
        if source is None:
            button = Button("Set key", lambda: self._open(KeyForm(self._app, self, name, f"Key for {title}")))
            entry.buttons.addWidget(button)
        elif source != "environment":
            entry.buttons.addWidget(Button("Remove key", lambda: self._remove_key(name, title)))
        return entry

    async def _test(self, name: str, entry: ProviderCard) -> None:
        entry.report("Asking for its models…", "muted")
        try:
            models = await self._providers.list_models(name)
        except LatheError as error:
            outcome: tuple[str, Tone] = (str(error), "danger")
        else:
            count = f"{len(models)} model{'' if len(models) == 1 else 's'}"
            outcome = (f"Connected. It has {count}{', now in the model picker' if models else ''}.", "success")
        if entry in self.findChildren(ProviderCard):  # the page may have been filled again meanwhile
            entry.report(*outcome)

    async def _add_provider(self) -> None:
        await self._open(ProviderForm(self._app, self))

    async def _open(self, form: Form) -> None:
        if await show_dialog(form):
            self._fill()
            if form.notice:
                self.banner.show_message(form.notice, "warning")

    async def _remove_key(self, name: str, title: str) -> None:
        if await confirm(self, f"Remove the key for {title}?", "Lathe keeps no copy of it.", "Remove", danger=True):
            await in_thread(lambda: self._app.keychain.remove(name))
            self._fill()

    async def _remove_provider(self, name: str) -> None:
        text = "Its key is removed too. Chats that used it are kept."
        if await confirm(self, f"Remove {name}?", text, "Remove", danger=True):
            await in_thread(lambda: self._app.keychain.remove(name))
            self._providers.remove(name)
            self._fill()
