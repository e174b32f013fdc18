"""The button that shows which tools a chat has on, and opens the list to change them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from lathe.ui.widgets import Button, set_tip

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.ui.tools.popup import ToolPopup

WIDEST_TEXT = 180


class ToolSelector(Button):
    """The composer's tool picker."""

    def __init__(self, app: App) -> None:
        super().__init__("Tools", self._open, icon="tool", kind="flat")
        self.setAccessibleName("Tools for this chat")
        self._app = app
        self._chat: Chat | None = None
        self._unfollow: Callable[[], None] = lambda: None
        self.popup: ToolPopup | None = None
        self.destroyed.connect(lambda: self._unfollow())

    def set_chat(self, chat: Chat) -> None:
        self._unfollow()
        self._chat = chat
        self._unfollow = chat.changed.connect(self._show)
        self._show(chat)
        if self.popup:
            self.popup.hide()

    def _show(self, chat: Chat) -> None:
        names = ", ".join(name.partition("(")[0] for name in chat.setup.tools)
        text = f"Tools: {names}" if names else "No tools"
        self.setText(
            text if self.fontMetrics().horizontalAdvance(text) <= WIDEST_TEXT else f"Tools ({len(chat.setup.tools)})"
        )
        set_tip(self, f"Tools for this chat: {', '.join(chat.setup.tools) or 'none'}")

    async def _open(self) -> None:
        from lathe.ui.tools.popup import ToolPopup

        if self._chat:
            await self._app.tools.load_built_in()
            self.popup = self.popup or ToolPopup(self._app, self)
            self.popup.open(self._chat)
