"""The main window."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QCloseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from lathe.core.errors import LatheError
from lathe.system.threads import in_thread
from lathe.ui import theme
from lathe.ui.chat.draft import MessageDraft
from lathe.ui.chat.view import ChatView
from lathe.ui.commands import ChatCommands
from lathe.ui.menus import Menus
from lathe.ui.pages import SECTIONS, SectionView, make_page
from lathe.ui.saved_layout import SavedLayout
from lathe.ui.sidebar import Sidebar
from lathe.ui.toast import Toast
from lathe.ui.widgets import Button, EmptyState, IconButton, listen, perform

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.chats.chat import Chat
    from lathe.core.approval import Approver

SIDEBAR_WIDTH = 248
NARROW = 860
"""Below this width the sidebar hides itself."""


class MainWindow(QMainWindow):
    """The app's window: a sidebar beside the chat or another page. Show it, and then ``start`` it."""

    def __init__(self, app: App, api_server: Callable[..., Any]) -> None:
        super().__init__()
        self.app = app
        self.painted = asyncio.Event()
        self.closed = asyncio.Event()
        self._api_server = api_server
        self._approver: Approver | None = None
        self._saved = SavedLayout(app.paths)
        self._sections: dict[str, SectionView] = {}
        self._sidebar_wanted = self._saved.get("sidebar", "shown") == "shown"
        theme.set_zoom(self._saved.zoom)
        self.sidebar = Sidebar()
        self.view = ChatView(app)
        self._stack = QStackedWidget()
        self._add_view(self.view)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._splitter.addWidget(self.sidebar)
        self._splitter.addWidget(self._stack)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([SIDEBAR_WIDTH, 800])
        self.setCentralWidget(self._splitter)
        self.toast = Toast(self)
        self.commands = ChatCommands(app, self, self.view, self.sidebar, self.toast, lambda: self.menus.update())
        self.menus: Menus = Menus(app, self, self, self.view, self.commands)
        self.setWindowTitle("Lathe")
        self.setMinimumSize(620, 440)
        self.resize(1120, 780)
        self.restoreGeometry(self._saved.get("geometry", QByteArray()))
        self._splitter.restoreState(self._saved.get("splitter", QByteArray()))
        self.view.setFocus()

    async def start(self) -> None:
        """Load the services and the last chat. What is typed meanwhile is kept."""
        await in_thread(_import_services)
        try:
            chat = self.commands.resume(self._saved.get("chat", ""))
            self.app.models.default()
        except LatheError as error:
            self._show_failure(error)
            return
        from lathe.ui.control.approval import ChatApprovals, DialogApprover
        from lathe.ui.notifications import Notifier

        self._approver = DialogApprover(self.app, self)
        self._approvals, self._notifier = ChatApprovals(), Notifier(self)
        listen(self._approvals.changed, self._announce, self)
        self.view.start(chat, self._approvals)
        self.sidebar.start(self.app, self._approvals)
        self.menus.fill()
        self._connect()
        self.show_chat(chat)

    def show_chat(self, chat: Chat, *, focus: bool = True) -> None:
        if chat is not self.view.chat:
            self.view.set_chat(chat)
        self._stack.setCurrentWidget(self.view)
        self.sidebar.show_place(chat_id=chat.id)
        self._saved.save(chat=chat.id)
        self.menus.update()
        if focus:
            self.view.setFocus()

    def show_section(self, name: str, page: str | None = None) -> None:
        assert self._approver
        if name not in self._sections:
            maker = partial(
                make_page, app=self.app, api_server=self._api_server, approver=self._approver, open_job=self._open_job
            )
            self._sections[name] = SectionView(SECTIONS[name], maker)
            self._add_view(self._sections[name])
        self.sidebar.show_place(section=name)
        self._stack.setCurrentWidget(self._sections[name])
        self._sections[name].setFocus()
        self._sections[name].show_page(page)

    def show_question(self) -> None:
        """That of the chat on screen, or else the one that has waited longest."""
        if waiting := [chat for chat, _ in self._approvals.waiting]:
            self.come_forward()
            self.show_chat(self.view.chat if self.view.chat in waiting else waiting[0])
            self.view.focus_question()

    def toggle_sidebar(self) -> None:
        self._sidebar_wanted = self.sidebar.isHidden()
        self.sidebar.setVisible(self._sidebar_wanted)

    def focus_search(self) -> None:
        self.sidebar.show()
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        before = event.oldSize().width()
        if before < 0 or (before < NARROW) != (self.width() < NARROW):
            self.sidebar.setVisible(self._sidebar_wanted and self.width() >= NARROW)
        self.toast.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.view.save_draft()
        self._saved.save(
            zoom=str(theme.notifier().zoom),
            geometry=self.saveGeometry(),
            splitter=self._splitter.saveState(),
            sidebar="shown" if self._sidebar_wanted else "hidden",
            appearance=theme.notifier().mode,
        )
        self.closed.set()

    def _announce(self, chat: Chat) -> None:
        if not (asked := self._approvals.waits_on(chat.id)):
            if not self._approvals.waiting:
                self._notifier.clear()
            return
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, f"Waiting for you: {asked}"))
        if not self.isActiveWindow():
            self._notifier.notify(f"“{chat.title}” is waiting for you", asked, self.show_question)
        elif chat is not self.view.chat or not self.view.isVisible():
            self.toast.show_message(f"“{chat.title}” is waiting for you", self.show_question, "Show")

    def _open_job(self, chat: Chat, request: str) -> None:
        self.show_chat(chat)
        if request:
            self.view.turns.start(chat, MessageDraft(request))

    def _add_view(self, view: ChatView | SectionView) -> None:
        view.header.insertWidget(0, IconButton("sidebar", "Show or hide the sidebar", self.toggle_sidebar))
        self._stack.addWidget(view)

    def _connect(self) -> None:
        commands, chats = self.commands, self.sidebar.list
        for signal, command in (
            (chats.chosen, partial(commands.open, focus=False)),
            (chats.opened, commands.open),
            (chats.rename_requested, commands.rename),
            (chats.delete_requested, commands.delete),
            (self.sidebar.section_chosen, self.show_section),
        ):
            signal.connect(partial(self._perform, command))
        chats.menu_requested.connect(self.menus.pop_up_for)
        self.sidebar.new_requested.connect(lambda: perform(commands.new, self))
        self.view.models_requested.connect(lambda: self._perform(self.show_section, "Models"))
        listen(self.app.chats.changed, lambda _: self.menus.update(), self)

    def _perform(self, command: Callable[[Any], object], argument: object) -> None:
        perform(partial(command, argument), self)

    def _show_failure(self, error: LatheError) -> None:
        """Such as a mistake in the settings file, or a database from a newer release."""

        async def again() -> None:
            self._stack.removeWidget(failure)
            failure.deleteLater()
            await self.start()

        retry = Button("Try again", again, kind="primary")
        failure = EmptyState("warning", "Lathe cannot start", str(error), retry, tone="danger")
        self._stack.setCurrentIndex(self._stack.addWidget(failure))
        retry.setFocus()


def _import_services() -> None:
    """The slow imports, none of which touches Qt, so that the window can respond meanwhile."""
    import lathe.app.chats.manager
    import lathe.app.models.manager
    import lathe.app.tools.registry
    import lathe.system.settings_file  # noqa: F401
