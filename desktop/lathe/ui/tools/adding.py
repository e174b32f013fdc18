"""The dialogs that install a plugin or add MCP servers, each after showing what that means."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QProgressBar, QWidget

from lathe.app import App
from lathe.core.errors import LatheError
from lathe.core.escaping import revealed
from lathe.plugins.mcp.importing import Listed, parse_servers, read_servers, typed_server
from lathe.plugins.origin import Origin
from lathe.system.threads import in_thread
from lathe.ui.theme import font
from lathe.ui.widgets import Banner, Button, CodeView, Dialog, Label, alert, pick_file, pick_folder, row, show_dialog

TRUST = "It can do whatever you can on this computer, so go on only if you trust it."


async def agree(parent: QWidget, title: str, what: str, action: str) -> bool:
    dialog = Dialog(parent, title, width=560)
    dialog.body.addWidget(CodeView(revealed(what), wrap=True))
    dialog.body.addWidget(Label(TRUST, tone="muted", wrap=True))
    dialog.add_button("Cancel", dialog.reject, default=True)
    dialog.add_button(action, dialog.accept, kind="primary")
    return await show_dialog(dialog)


class InstallDialog(Dialog):
    """Closing it stops the work, and leaves nothing behind."""

    def __init__(self, app: App, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, width=560)
        self._app = app
        self.source = QLineEdit(placeholderText="A folder, a git URL, owner/repo or a package name")
        self.source.setAccessibleName("Source")
        self._browse = Button("Folder…", self._pick)
        self._status, self._banner = Label(tone="muted", wrap=True), Banner()
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self.body.addLayout(row(self.source, self._browse))
        for widget in (self._status, self._bar, self._banner):
            self.body.addWidget(widget)
        self.add_button("Cancel", self.reject)
        self._go = self.add_button("Continue", lambda: self.install(self.source.text()), kind="primary", default=True)
        self._busy("")

    async def install(self, source: str | Origin) -> None:
        self.source.setText(str(source))
        self._banner.show_message("")
        self._busy("Finding out what it needs…")
        try:
            async with self._app.tools.plugins.proposing(source) as proposal:
                if not await agree(self, f"Install {proposal.name}?", proposal.describe(), "Install"):
                    self.reject()
                    return
                self._busy("Installing…")
                await self._app.tools.plugins.install(proposal)
        except LatheError as error:
            self._busy("")
            self._banner.show_message(str(error))
        else:
            self.accept()

    async def _pick(self) -> None:
        if folder := await pick_folder(self, "Choose a plugin's folder"):
            self.source.setText(str(folder))

    def _busy(self, text: str) -> None:
        self._status.setText(text or "You will see what it installs before any of its code runs.")
        self._bar.setVisible(bool(text))
        for widget in (self.source, self._browse, self._go):
            widget.setEnabled(not text)


class ServerDialog(Dialog):
    """The dialog that adds MCP servers."""

    def __init__(self, app: App, parent: QWidget) -> None:
        super().__init__(parent, "Add an MCP server", width=560)
        self._app = app
        self.name = QLineEdit(placeholderText="Name")
        self.target = QLineEdit(placeholderText="Command or URL, such as uvx mcp-server-time")
        self.token = QLineEdit(
            placeholderText="Bearer token, if the URL needs one", echoMode=QLineEdit.EchoMode.Password
        )
        self.pasted = QPlainTextEdit(placeholderText='{"mcpServers": {…}}')
        self.pasted.setFont(font(fixed=True))
        self.pasted.setTabChangesFocus(True)
        for field, name in (
            (self.name, "Name"),
            (self.target, "Command or URL"),
            (self.token, "Token"),
            (self.pasted, "JSON"),
        ):
            field.setAccessibleName(name)
        self._banner = Banner()
        other = Label("Or paste the JSON from its instructions, which can also set variables:", tone="muted", wrap=True)
        for widget in (self.name, self.target, self.token, other, self.pasted, self._banner):
            self.body.addWidget(widget)
        self.add_button("Cancel", self.reject)
        self.add_button("Continue", self._continue, kind="primary", default=True)

    async def _continue(self) -> None:
        name, target, token = (field.text().strip() for field in (self.name, self.target, self.token))
        try:
            if text := self.pasted.toPlainText().strip():
                servers = await in_thread(lambda: parse_servers(text))
            elif name and target:
                servers = [Listed(name, typed_server([target], {}, {}, token))]
            else:
                raise LatheError("Give it a name and a command or URL, or paste its JSON.")
            if await add_servers(self._app, self, servers):
                self.accept()
        except LatheError as error:
            self._banner.show_message(str(error))


async def import_servers(app: App, parent: QWidget) -> None:
    title = "Import from Claude Desktop, Cursor, VS Code or LM Studio"
    if path := await pick_file(parent, title, "JSON (*.json *.jsonc);;All files (*)"):
        await add_servers(app, parent, await in_thread(lambda: read_servers(path)))


async def add_servers(app: App, parent: QWidget, servers: list[Listed]) -> bool:
    additions = app.tools.servers.propose(servers)
    listing = "\n".join(addition.describe() for addition in additions)
    if not any(addition.entry for addition in additions):
        raise LatheError(listing)
    if not await agree(parent, "Add this server?" if len(additions) == 1 else "Add these servers?", listing, "Add"):
        return False
    if notices := await app.tools.servers.add(additions):
        await alert(parent, "About your secrets", "\n\n".join(notices))
    return True
