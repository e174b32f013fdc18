"""One plugin, tools file or MCP server, with its state and what can be done to it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

from lathe.app import App
from lathe.plugins.mcp.source import ServerSource
from lathe.plugins.source import Source, State
from lathe.system.threads import in_thread
from lathe.ui.theme import XS, Tone
from lathe.ui.tools.adding import InstallDialog
from lathe.ui.tools.editor import FileEditor
from lathe.ui.widgets import (
    Badge,
    Button,
    Card,
    CodeView,
    ElidedLabel,
    IconButton,
    IconLabel,
    Label,
    alert,
    ask_text,
    clear,
    confirm,
    perform,
    row,
    show_dialog,
    spawn,
)

_STATES: dict[State, tuple[str, str, Tone]] = {
    "running": ("success", "Running", "success"),
    "starting": ("clock", "Starting", "muted"),
    "stopped": ("clock", "Starting", "muted"),
    "failed": ("error", "Failed", "danger"),
    "disabled": ("pause", "Off", "muted"),
}
_REMOVING = {
    "plugin": "Its packages and the data that it keeps are deleted.",
    "file": "The file is deleted.",
    "MCP server": "Its secrets and sign-in are deleted too.",
}


class SourceRow(Card):
    """One row of the Plugins page."""

    def __init__(self, app: App, source: Source) -> None:
        self._app, self.source = app, source
        self._icon, self._badge, self._actions = IconLabel("clock"), Badge(), row()
        self._offers = ElidedLabel(size="small")
        self._problem = Label(size="small", wrap=True, selectable=True)
        self._notes = Label(tone="muted", size="small", wrap=True, selectable=True)
        self._log = CodeView(max_lines=10, wrap=True)
        more = IconButton("more", f"More for {source.name}")
        self.menu = QMenu(more)
        more.setMenu(self.menu)
        heading = row(self._icon, ElidedLabel(source.name, bold=True), self._actions, self._badge, more)
        origin = ElidedLabel(source.origin, tone="muted", size="small", fixed=True)
        super().__init__(heading, origin, self._offers, self._problem, self._notes, self._log)
        self.body.setSpacing(XS)
        self._log.hide()
        self._shown: object = None
        timer = QTimer(self, interval=1000)  # what a process prints raises no signal
        timer.timeout.connect(lambda: self.refresh() if self.isVisible() else None)
        timer.start()

    def refresh(self) -> None:
        source, log = self.source, self.source.log.strip()
        if self._log.isVisibleTo(self) and self._log.toPlainText() != log:
            self._log.set_text(log)
        contents = self._app.tools.offered(source)
        shown = (source.state, source.problem, contents, bool(log), self._log.isVisibleTo(self))
        if shown == self._shown:
            return
        self._shown = shown
        icon, word, tone = _STATES[source.state]
        self._icon.set_icon(icon, tone)
        self._badge.setText(word)
        self._badge.set_tone(tone)
        self._problem.set_tone("danger" if source.state == "failed" else "warning")
        texts = {
            self._offers: ", ".join(contents.names),
            self._problem: source.problem,
            self._notes: "\n".join(contents.notes),
        }
        for label, text in texts.items():
            label.setText(text)
            label.setVisible(bool(text))
        clear(self._actions)
        for text, action in self._buttons(bool(log)).items():
            self._actions.addWidget(Button(text, action, kind="flat"))
        self.menu.clear()
        for text, action in self._choices().items():
            self.menu.addAction(text, partial(perform, action, self.window()))

    def _buttons(self, has_log: bool) -> dict[str, Callable[[], object]]:
        source = self.source
        buttons: dict[str, Callable[[], object]] = {}
        if isinstance(source, ServerSource) and source.state == "failed":
            if source.missing_keys:
                buttons["Set key…"] = partial(self._set_keys, source)
            elif source.needs_sign_in:
                buttons["Sign in"] = partial(self._sign_in, source)
        if source.kind == "file":
            buttons["Edit"] = lambda: show_dialog(FileEditor(self._app, self, Path(source.origin)))
        if has_log:
            buttons["Hide output" if self._log.isVisibleTo(self) else "Output"] = self._toggle_log
        return buttons

    def _choices(self) -> dict[str, Callable[[], object]]:
        source, off = self.source, self.source.state == "disabled"
        choices: dict[str, Callable[[], object]] = {} if off else {"Restart": source.restart}
        if source.kind == "plugin":
            choices["Update…"] = self._update
        choices["Switch on" if off else "Switch off"] = partial(self._app.tools.sources.set_enabled, source.name, off)
        return {**choices, "Remove…": self._remove}

    def _toggle_log(self) -> None:
        self._log.setVisible(not self._log.isVisibleTo(self))
        self.refresh()

    async def _update(self) -> None:
        dialog = InstallDialog(self._app, self, f"Update {self.source.name}")
        spawn(dialog.install(self._app.tools.plugins.origin(self.source.name)), dialog)
        await show_dialog(dialog)

    async def _remove(self) -> None:
        name, tools = self.source.name, self._app.tools
        if await confirm(self, f"Remove {name}?", _REMOVING[self.source.kind], "Remove", danger=True):
            await (tools.servers if self.source.kind == "MCP server" else tools.plugins).remove(name)

    async def _set_keys(self, source: ServerSource) -> None:
        window = self.window()
        for name in source.missing_keys:
            if not (key := await ask_text(window, f"A key for {source.name}", name, secret=True)):
                return
            if notice := await in_thread(partial(self._app.keychain.set, name, key)):
                await alert(window, "About this key", notice)
        await source.restart()

    async def _sign_in(self, source: ServerSource) -> None:
        window = self.window()
        self._problem.setText("Finish signing in in your browser.")
        try:
            await source.sign_in()
        finally:
            self._shown = None
        if not (keychain := await in_thread(self._app.keychain.state)).available:
            await alert(window, "Signed in for now", f"{keychain.detail} The sign-in lasts only until Lathe closes.")
