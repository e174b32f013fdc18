"""The empty state of a new chat: it asks for a folder, and suggests what to try in it."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lathe.system.threads import in_thread
from lathe.ui.chat.suggestions import Suggestion, suggest
from lathe.ui.theme import L, S
from lathe.ui.widgets import STRETCH, Button, IconLabel, Label, centred, clear, column, elided, holding, row, spawn
from lathe.ui.widgets.buttons import Action

WIDTH = 500


class Start(QWidget):
    """The start screen of an empty chat."""

    def __init__(self, use: Callable[[Suggestion], object], choose_folder: Action) -> None:
        super().__init__()
        self._use = use
        self._folder: Path | None = None
        self._looking: asyncio.Task[None] | None = None
        self._title = Label(size="title", wrap=True)
        self._text = Label(tone="muted", wrap=True)
        for label in (self._title, self._text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._choose = Button("Choose a folder…", choose_folder, icon="folder", kind="primary")
        self._suggestions = column()
        parts = (
            row(STRETCH, IconLabel("lathe", size=40), STRETCH),
            column(self._title, self._text),
            row(STRETCH, self._choose, STRETCH),
            self._suggestions,
        )
        self.setLayout(column(STRETCH, centred(holding(column(*parts, spacing=L)), WIDTH), STRETCH, margin=S))

    def show_folder(self, folder: Path, *, chosen: bool) -> None:
        """One that was not ``chosen`` is Lathe's own, which holds none of the user's files."""
        if folder == self._folder:
            return
        self._folder = folder
        name = elided(folder.name or str(folder), 180)
        self._title.setText(f"What shall we do in {name}?" if chosen else "Which folder shall we work in?")
        self._text.setText(
            f"Lathe can read the files in {'it' if chosen else 'that folder'}, and asks before it changes any."
        )
        self._choose.setVisible(not chosen)
        if self._looking:
            self._looking.cancel()
        self._looking = spawn(self._suggest(folder), self)

    async def _suggest(self, folder: Path) -> None:
        suggestions = await in_thread(partial(suggest, folder))
        clear(self._suggestions)
        for each in suggestions:
            self._suggestions.addWidget(
                Button(elided(each.prompt, WIDTH - 60), partial(self._use, each), icon=each.icon)
            )
