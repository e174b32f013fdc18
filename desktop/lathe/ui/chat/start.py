"""The empty state of a new chat, with suggested prompts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lathe.ui.theme import XL, L
from lathe.ui.widgets import STRETCH, Button, IconLabel, Label, column, row


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A starter prompt, and the tool group that it needs."""

    icon: str
    title: str
    prompt: str
    group: str
    """The tools that it needs."""


SUGGESTIONS = (
    Suggestion("calculator", "Do a sum", "What is 1234 * 4346?", "core"),
    Suggestion("folder", "Look at files", "List the files in the current folder.", "files"),
    Suggestion("image", "Make a page", "Show me an HTML page with a bouncing ball on a canvas.", "display"),
)


class Start(QWidget):
    """The start screen of an empty chat."""

    def __init__(self, suggest: Callable[[Suggestion], object]) -> None:
        super().__init__()
        title = Label("What shall we work on?", size="title")
        text = Label("You see every tool call, and you decide what may change.", tone="muted", wrap=True)
        for label in (title, text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [Button(each.title, partial(suggest, each), icon=each.icon) for each in SUGGESTIONS]
        picture = row(STRETCH, IconLabel("lathe", size=56), STRETCH)
        parts = (picture, column(title, text), row(STRETCH, *buttons, STRETCH))
        self.setLayout(column(STRETCH, *parts, STRETCH, spacing=L, margin=XL))
