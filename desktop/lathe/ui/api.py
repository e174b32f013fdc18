"""The settings page that starts and stops the local HTTP API server."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QSpinBox

from lathe.app import App
from lathe.core.approval import Approver
from lathe.core.errors import LatheError
from lathe.system.key_names import SERVER
from lathe.system.threads import in_thread
from lathe.ui.widgets import STRETCH, Card, CodeView, CopyButton, ElidedLabel, Label, Page, perform, row

EXAMPLE = """from openai import OpenAI

client = OpenAI(base_url="{url}", api_key=TOKEN)
reply = client.chat.completions.create(
    model="default",
    messages=[{{"role": "user", "content": "What is 1234 * 4346?"}}],
    extra_body={{"mode": "tools"}},  # Lathe runs its own tools
)"""


class ApiPage(Page):
    """The local API server's switch and connection details."""

    def __init__(self, app: App, api_server: Callable[..., Any], approver: Approver) -> None:
        super().__init__("Local API", "Lets other programs use your models, as they would OpenAI's or Anthropic's.")
        self._keychain = app.keychain
        self._make_server = partial(api_server, app, approver=approver)
        self.server: Any = None
        self.switch = QCheckBox("Serve the API until Lathe closes")
        self.switch.clicked.connect(lambda: perform(self._apply, self))
        self.port = QSpinBox(minimum=1024, maximum=65535)
        self.port.setAccessibleName("Port")
        self.port.setValue(8080)
        self.keep = QCheckBox("Keep this token in the keychain, so that programs go on working after a restart")
        self.keep.clicked.connect(lambda wanted: perform(partial(self._keep_token, wanted), self))
        self._keeping = asyncio.Lock()
        self._address = ElidedLabel(fixed=True)
        self._example = CodeView(language="python")
        self._details = Card(
            row(_name("Address"), self._address, CopyButton(lambda: self.server.url, "Copy address")),
            row(_name("Token"), ElidedLabel("•" * 24), CopyButton(lambda: self.server.token, "Copy token")),
            self.keep,
            self._example,
        )
        self.body.addWidget(Card(row(self.switch, STRETCH, Label("Port", tone="muted"), self.port)))
        self.body.addWidget(self._details)
        self._details.hide()
        note = (
            "Requests take turns with your chats. When one has Lathe run a tool that needs approval, this window "
            "asks you. The token is new each time, unless you keep it or LATHE_API_KEY sets it."
        )
        self.body.addWidget(Label(note, tone="muted", wrap=True))

    async def _apply(self) -> None:
        self.switch.setEnabled(False)
        self.banner.show_message("")
        try:
            if self.server:
                await self.server.stop()
                self.server = None
            else:
                server = self._make_server(port=self.port.value())
                await server.start()
                self.server = server
                self._address.setText(server.url)
                self._example.set_text(EXAMPLE.format(url=server.url))
                self.banner.show_message(server.warning, "warning")
        except LatheError as error:
            self.banner.show_message(str(error))
        finally:
            self.switch.setEnabled(True)
        self.switch.setChecked(bool(self.server))
        self.port.setEnabled(not self.server)
        self._details.setVisible(bool(self.server))
        self._show_kept()

    async def _keep_token(self, wanted: bool) -> None:
        """Clicks take effect in order, since a keychain can be slower than the next one."""
        async with self._keeping:
            self.keep.setChecked(wanted)
            try:
                await (self.server.keep_token() if wanted else in_thread(lambda: self._keychain.remove(SERVER)))
            except LatheError as error:
                self.banner.show_message(str(error))
            self._show_kept()

    def _show_kept(self) -> None:
        source = self._keychain.source(SERVER)
        self.keep.setChecked(source == "keychain")
        self.keep.setVisible(source != "environment")


def _name(text: str) -> Label:
    label = Label(text, tone="muted")
    label.setMinimumWidth(64)
    return label
