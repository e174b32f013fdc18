"""The timeline's widgets, one for each kind of item. They come and go, so all their state is in the item."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QWidget

from lathe.core.escaping import printable
from lathe.core.events import Step
from lathe.core.messages import Document
from lathe.ui.chat.items import Asked, Noted, Said, counted
from lathe.ui.markdown.prose import Prose, plain
from lathe.ui.markdown.view import MarkdownView
from lathe.ui.theme import XS, M, S
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    CodeView,
    CopyButton,
    Dialog,
    IconButton,
    IconLabel,
    Label,
    column,
    row,
    show_dialog,
)

FOLDED_PROMPT = 1500
"""A longer prompt shows only this many characters until it is opened."""


class Actions(Protocol):
    """What the user can do to a chat from its timeline."""

    def hold(self) -> None: ...
    def edit(self, asked: Asked) -> None: ...
    async def regenerate(self, turn: int) -> None: ...
    def versions(self, turn_id: str) -> list[str]: ...
    def switch_to(self, turn_id: str) -> None: ...
    async def inspect(self, step: Step) -> None: ...
    async def review(self, turn_id: str) -> None: ...
    def changed_files(self, turn_id: str) -> int: ...


class Row(QFrame):
    def refresh(self) -> None:
        """Catch up with the item."""


class Fold(QPushButton):
    """A line of other widgets that opens and closes what is under it."""

    def __init__(self, *items: QWidget | QLayout | None, opened: bool, on_toggle: Callable[[bool], object]) -> None:
        super().__init__()
        self._chevron = IconLabel("chevron-down" if opened else "chevron-right")
        self._line = row(*items, self._chevron)
        self._line.setContentsMargins(M, S, M, S)
        self.setLayout(self._line)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCheckable(True)
        self.setChecked(opened)
        self.toggled.connect(self._turn_chevron)
        self.toggled.connect(on_toggle)

    def sizeHint(self) -> QSize:
        return self._line.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._line.minimumSize()

    def _turn_chevron(self, opened: bool) -> None:
        self._chevron.set_icon("chevron-down" if opened else "chevron-right")


class PromptRow(Row):
    def __init__(self, item: Asked, actions: Actions) -> None:
        super().__init__()
        text = printable(item.prompt.text)
        prose = Prose()
        prose.setAccessibleName("Your message")
        prose.show_paragraphs(plain(text if len(text) <= FOLDED_PROMPT else f"{text[:FOLDED_PROMPT]}…"))
        content = column(prose) if text else column()
        whole = {"Show the whole message": text} if len(text) > FOLDED_PROMPT else {}
        documents = {file.name: file.text for file in item.prompt.attached if isinstance(file, Document)}
        for name, document in (whole | documents).items():
            content.addLayout(row(self._opener(name, document), STRETCH))
        content.setContentsMargins(0, XS, 0, XS)
        tools = row(
            CopyButton(lambda: item.prompt.text, "Copy message"),
            IconButton("edit", "Edit and resend", lambda: actions.edit(item)),
            spacing=0,
        )
        layout = row(content, column(tools, STRETCH, spacing=0))
        layout.setStretch(0, 1)
        layout.setContentsMargins(M, S, S, S)
        self.setLayout(layout)

    def _opener(self, name: str, text: str) -> Button:
        async def show() -> None:
            dialog = Dialog(self, name, width=640)
            dialog.body.addWidget(CodeView(text, max_lines=None, wrap=True))
            dialog.add_button("Close", dialog.accept, default=True)
            dialog.resize(720, 560)
            await show_dialog(dialog)

        return Button(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 280), show, icon="file")


class ReplyRow(Row):
    def __init__(self, item: Said) -> None:
        super().__init__()
        self._item = item
        self._view = MarkdownView()
        self._view.setAccessibleName("Reply")
        layout = column(self._view)
        layout.setContentsMargins(M, XS, M, 0)
        self.setLayout(layout)
        self._view.show_text(item.text)

    def refresh(self) -> None:
        self._view.show_text(self._item.text)
        if self._item.finished:
            self._view.finish()


class ThinkingRow(Row):
    def __init__(self, item: Said, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._title = Label(tone="muted")
        self._view = MarkdownView("muted")
        self._view.setContentsMargins(M + 16 + S, 0, M, XS)
        fold = Fold(IconLabel("bulb"), self._title, opened=item.opened, on_toggle=self._toggle)
        fold.setAccessibleName("Thinking")
        self.setLayout(column(row(fold, STRETCH), self._view, spacing=0))
        self.refresh()

    def refresh(self) -> None:
        item = self._item
        self._title.setText(f"Thought for {counted(len(item.text.split()), 'word')}" if item.finished else "Thinking…")
        self._view.setVisible(item.opened)
        if item.opened:
            self._view.show_text(item.text)

    def _toggle(self, opened: bool) -> None:
        self._actions.hold()
        self._item.opened = opened
        self.refresh()


class NoteRow(Row):
    def __init__(self, item: Noted) -> None:
        super().__init__()
        if item.kind == "error":
            self.setLayout(column(Banner(item.text, "danger")))
            return
        cut = item.kind == "cut"
        text = Label(item.text, tone="warning" if cut else "muted", wrap=True, selectable=True)
        layout = row(IconLabel("cut", "warning") if cut else IconLabel("info"), text)
        layout.setContentsMargins(M, S if cut else XS, M, XS)
        self.setProperty("cut", cut)
        self.setLayout(layout)
