"""The button that shows a chat's model, and changes it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from lathe.core.errors import LatheError
from lathe.ui.icons import icon
from lathe.ui.widgets import Button, listen, menu_text, perform, set_tip, spawn

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat

WIDEST_NAME = 200


class ModelPicker(Button):
    """The model selector.

    It is there from the window's start, so it also takes up the downloads that an earlier run left.
    """

    manage_requested = Signal()

    def __init__(self, app: App) -> None:
        super().__init__("Model", icon="chip", kind="flat")
        self._app = app
        self._chat: Chat | None = None
        self._unfollow: Callable[[], None] = lambda: None
        self.setMenu(ModelMenu(app, self, self._current, self._choose, self.manage_requested.emit))
        self.destroyed.connect(lambda: self._unfollow())
        spawn(self._start(), self)

    def set_chat(self, chat: Chat) -> None:
        self._unfollow()
        self._chat = chat
        self._unfollow = chat.changed.connect(lambda _: self._show_current())
        self._show_current()

    async def _start(self) -> None:
        models = self._app.models
        listen(self._app.settings.changed, lambda _: self._show_current(), self)
        listen(models.changed, lambda _: self._show_current(), self)
        listen(models.downloads.changed, lambda _: self._show_current(), self)
        with suppress(LatheError):  # the Models page says what is wrong
            models.downloads.restore()
            await models.local()
        self._show_current()

    def _current(self) -> str | None:
        return (self._chat and self._chat.setup.model) or self._app.models.default()

    def _show_current(self) -> None:
        name = host = None
        with suppress(LatheError):  # so does the next turn
            name = self._current()
            host = self._app.models.remote_host(name)
        text = self.fontMetrics().elidedText(name or "Choose a model", Qt.TextElideMode.ElideMiddle, WIDEST_NAME)
        running = next((each for each in self._app.models.downloads.items if each.state == "running"), None)
        if running:
            text = f"{text} (downloading {running.fraction:.0%})" if name else f"Downloading {running.fraction:.0%}"
        self.setText(text)
        self.setIcon(icon("cloud" if host else "chip"))
        self.setAccessibleName(f"Model: {name or 'none'}")
        set_tip(self, f"{name}, {f'at {host}' if host else 'on this machine'}" if name else "")

    async def _choose(self, name: str) -> None:
        if self._chat:
            self._chat.configure(model=name)
        if not self._app.models.has_any():
            await self._app.models.set_default(name)


class ModelMenu(QMenu):
    """The local models and each provider's, with a tick on the current one."""

    def __init__(
        self,
        app: App,
        parent: QWidget,
        current: Callable[[], str | None],
        choose: Callable[[str], object],
        manage: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self._app = app
        self._owner = parent
        self._current = current
        self._choose = choose
        self._manage = manage
        self._remote: list[str] = []
        self.aboutToShow.connect(self._opened)

    def _opened(self) -> None:
        self._fill()
        spawn(self._look_again(), self)

    async def _look_again(self) -> None:
        models = self._app.models
        with suppress(LatheError):
            if models.entries() != await models.local():
                self._fill()
            if (remote := await models.remote()) != self._remote:
                self._remote = remote
                self._fill()

    def _fill(self) -> None:
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        self.clear()
        with suppress(LatheError):
            self._add_models()
        if self._manage:
            self._add(self, "Manage models…", self._manage)

    def _add_models(self) -> None:
        models, current = self._app.models, self._current() or self._app.models.default()
        local = [entry.name for entry in models.entries()]
        for name in local + ([current] if current and current not in local + self._remote else []):
            self._add_choice(self, name, name, current)
        self.addSeparator()
        for provider, names in groupby(self._remote, lambda name: name.partition("/")[0]):
            submenu = self.addMenu(menu_text(provider))
            for name in names:
                host = models.remote_host(name)
                self._add_choice(submenu, name.partition("/")[2] + (f"  ({host})" if host else ""), name, current)
        self.addSeparator()
        if self._manage and current and current != models.default():
            self._add(self, "Make this the default model", partial(models.set_default, current))

    def _add_choice(self, menu: QMenu, text: str, name: str, current: str | None) -> None:
        action = self._add(menu, text, partial(self._choose, name))
        action.setCheckable(True)
        action.setChecked(name == current)

    def _add(self, menu: QMenu, text: str, act: Callable[[], object]) -> QAction:
        action = menu.addAction(menu_text(text))
        action.triggered.connect(lambda: perform(act, self._owner.window()))
        return action
