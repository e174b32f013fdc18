"""The menu bar, which also holds every shortcut. None is a bare key, so typing always reaches a field or a page."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

import lathe
from lathe.ui import theme
from lathe.ui.chat.view import ChatView
from lathe.ui.commands import ChatCommands, Navigation
from lathe.ui.pages import SECTIONS
from lathe.ui.widgets import STRETCH, Dialog, Label, alert, column, menu_text, perform, row, show_dialog
from lathe.ui.widgets.buttons import Action

if TYPE_CHECKING:
    from lathe.app import App

_OTHER_KEYS = {"Send": "Enter", "New line": "Shift+Enter", "Stop, or cancel an edit": "Esc"}


class Menus:
    """The menu bar. Its titles are there from the start, so that nothing moves when ``fill`` is called."""

    def __init__(
        self, app: App, window: QMainWindow, navigation: Navigation, view: ChatView, commands: ChatCommands
    ) -> None:
        self._app = app
        self._window = window
        self._navigation = navigation
        self._chat_view = view
        self._commands = commands
        self._actions: list[QAction] = []
        self._needs_turns: list[QAction] = []
        titles = ("&File", "&Edit", "&Chat", "&View", "&Help")
        self._file, self._edit, self._chat, self._view, self._help = map(window.menuBar().addMenu, titles)

    def fill(self) -> None:
        self._fill_file(self._file)
        self._fill_edit(self._edit)
        self._fill_chat(self._chat)
        self._fill_view(self._view)
        self._fill_help(self._help)

    def update(self) -> None:
        chat = self._chat_view.chat
        for action in self._needs_turns:
            action.setEnabled(bool(chat.title))
        self._stop.setEnabled(chat.running)
        self._restore.setEnabled(bool(self._commands.deleted))

    def pop_up_for(self, chat_ids: list[str], point: QPoint) -> None:
        commands = self._commands
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pinned = all(map(commands.is_pinned, chat_ids))
        self._add(menu, "Un&pin" if pinned else "&Pin", partial(commands.toggle_pin, chat_ids))
        if len(chat_ids) == 1:
            self._add(menu, "&Rename…", partial(commands.rename, *chat_ids))
            self._add(menu, "Export as &Markdown…", partial(commands.export, "md", *chat_ids))
            self._add(menu, "Export as &JSON…", partial(commands.export, "json", *chat_ids))
        menu.addSeparator()
        self._add(menu, "&Delete" + f" {len(chat_ids)} chats" * (len(chat_ids) > 1), partial(commands.delete, chat_ids))
        menu.popup(point)

    def _fill_file(self, menu: QMenu) -> None:
        commands = self._commands
        self._add(menu, "&New chat", commands.new, "Ctrl+N")
        presets = menu.addMenu("New chat from &preset")
        presets.aboutToShow.connect(partial(self._list_presets, presets))
        for page, shortcut in zip(SECTIONS["Jobs"].pages, ("Ctrl+Shift+J", "Ctrl+Shift+F"), strict=True):
            self._add(menu, page, partial(self._navigation.show_section, "Jobs", page), shortcut)
        menu.addSeparator()
        self._add(menu, "&Import a chat…", commands.import_file)
        self._needs_turns += [
            self._add(menu, "Export as &Markdown…", partial(commands.export, "md"), "Ctrl+Shift+E"),
            self._add(menu, "Export as &JSON…", partial(commands.export, "json")),
        ]
        menu.addSeparator()
        self._add(menu, "&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        for text, method in (("Cu&t", "cut"), ("&Copy", "copy"), ("&Paste", "paste"), ("Select &all", "selectAll")):
            self._add(menu, text, partial(_call_focused, method))
        menu.addSeparator()
        self._add(menu, "&Search chats", self._navigation.focus_search, "Ctrl+F")
        self._restore = self._add(menu, "&Undo delete chat", self._commands.restore, "Ctrl+Shift+T")

    def _fill_chat(self, menu: QMenu) -> None:
        view = self._chat_view
        self._add(menu, "&Write a message", lambda: self._navigation.show_chat(view.chat), "Ctrl+L")
        self._add(menu, "Go to the &question that waits", self._navigation.show_question, "Ctrl+J")
        self._add(menu, "&Attach files…", view.composer.pick_attachments, "Ctrl+O")
        self._add(menu, "Attach from an M&CP server…", view.attach_resource)
        self._stop = self._add(menu, "&Stop", lambda: view.chat.stop(), "Ctrl+.")
        again = self._add(menu, "Re&generate", lambda: view.turns.regenerate(view.chat.turn_count - 1), "Ctrl+R")
        menu.addSeparator()
        self._add(menu, "Chat se&ttings and presets…", view.edit_setup, "Ctrl+,").setMenuRole(QAction.MenuRole.NoRole)
        self._add(menu, "Change workspace &folder…", view.change_folder)
        self._add(menu, "&Open workspace folder", lambda: _open_folder(view.chat.workspace.root))
        stepping = self._add(menu, "Step &mode", view.composer.step_mode.toggle, "Ctrl+Shift+S")
        stepping.setCheckable(True)
        view.composer.step_mode.toggled.connect(stepping.setChecked)
        menu.addSeparator()
        rename = self._add(menu, "&Rename…", self._commands.rename)
        pin = self._add(menu, "&Pin or unpin", self._commands.toggle_pin)
        self._needs_turns += [again, rename, pin, self._add(menu, "&Delete", self._commands.delete)]

    def _fill_view(self, menu: QMenu) -> None:
        self._add(menu, "Show or hide the &sidebar", self._navigation.toggle_sidebar, "Ctrl+B")
        self._add(menu, "&Next chat", partial(self._commands.open_neighbour, 1), "Ctrl+PgDown")
        self._add(menu, "P&revious chat", partial(self._commands.open_neighbour, -1), "Ctrl+PgUp")
        menu.addSeparator()
        pages = [(name, page) for name, section in SECTIONS.items() for page in section.pages if name != "Jobs"]
        for number, (name, page) in enumerate(pages, 1):
            self._add(menu, page, partial(self._navigation.show_section, name, page), f"Ctrl+{number}")
        menu.addSeparator()
        larger = self._add(menu, "&Larger text", partial(theme.zoom_by, 1), "Ctrl++")
        larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        self._add(menu, "S&maller text", partial(theme.zoom_by, -1), "Ctrl+-")
        self._add(menu, "&Usual text size", partial(theme.set_zoom, 0), "Ctrl+0")
        appearance = menu.addMenu("&Appearance")
        group = QActionGroup(appearance)
        for mode, text in zip(get_args(theme.Mode), ("Follow the &system", "&Light", "&Dark"), strict=True):
            action = group.addAction(self._add(appearance, text, partial(theme.apply, mode)))
            action.setCheckable(True)
            action.setChecked(mode == theme.notifier().mode)

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, "&Keyboard shortcuts", self._show_shortcuts, "Ctrl+/")
        self._add(menu, "&Doctor…", self._show_doctor)
        self._add(menu, "Open the data &folder", lambda: _open_folder(self._app.paths.data))
        about = f"Version {lathe.__version__}. A local model that gets real work done with tools. MIT licence."
        self._add(menu, "&About Lathe", lambda: alert(self._window, "Lathe", about))

    def _add(self, menu: QMenu, text: str, on_trigger: Action, shortcut: str = "") -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: perform(on_trigger, self._window))
        if shortcut:
            action.setShortcut(QKeySequence(shortcut))
            self._actions.append(action)
        return action

    def _list_presets(self, menu: QMenu) -> None:
        menu.clear()
        for name, setup in self._app.chats.presets.all().items():
            self._add(menu, menu_text(name), partial(self._commands.new, setup))
        if menu.isEmpty():
            self._add(menu, "Save a preset in Chat settings…", self._chat_view.edit_setup)

    async def _show_doctor(self) -> None:
        from lathe.ui.doctor import DoctorDialog

        await show_dialog(DoctorDialog(self._app, self._window))

    async def _show_shortcuts(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        keys = _OTHER_KEYS | {
            action.iconText().rstrip("…"): action.shortcut().toString(native) for action in self._actions
        }
        lines = [row(Label(name), STRETCH, Label(key, tone="muted")) for name, key in keys.items()]
        half = (len(lines) + 1) // 2
        dialog = Dialog(self._window, "Keyboard shortcuts", width=640)
        halves = row(column(*lines[:half], STRETCH), column(*lines[half:], STRETCH), spacing=2 * theme.XL)
        dialog.body.addLayout(halves)
        dialog.add_button("Close", dialog.accept, default=True)
        await show_dialog(dialog)


def _call_focused(method: str) -> None:
    getattr(QApplication.focusWidget(), method, lambda: None)()


def _open_folder(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
