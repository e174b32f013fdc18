"""The timeline's widgets, one for each kind of item. They come and go, so all their state is in the item."""

from PySide6.QtWidgets import QFrame

from lathe.core.errors import ContextError
from lathe.core.escaping import printable
from lathe.ui.chat.actions import Actions
from lathe.ui.chat.attachments import attachment_chip, show_text
from lathe.ui.chat.items import Asked, Noted, Said
from lathe.ui.markdown.prose import Prose, plain
from lathe.ui.markdown.view import MarkdownView
from lathe.ui.theme import XS, M, S
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    CodeView,
    CopyButton,
    ElidedLabel,
    FlowLayout,
    Fold,
    IconButton,
    IconLabel,
    Label,
    column,
    row,
)

FOLDED_PROMPT = 1500
"""A longer prompt shows only this many characters until it is opened."""


class Row(QFrame):
    """The base of the timeline's widgets."""

    def refresh(self) -> None:
        """Catch up with the item."""


class PromptRow(Row):
    """The user's message, with its attachments."""

    def __init__(self, item: Asked, actions: Actions) -> None:
        super().__init__()
        text = printable(item.prompt.text)
        prose = Prose()
        prose.setAccessibleName("Your message")
        prose.show_paragraphs(plain(text if len(text) <= FOLDED_PROMPT else f"{text[:FOLDED_PROMPT]}…"))
        content = column(prose) if text else column()
        chips = [attachment_chip(file) for file in item.prompt.attached]
        if len(text) > FOLDED_PROMPT:
            chips.insert(0, Button("Show the whole message", lambda: show_text(self, "Your message", text)))
        if chips:
            content.addLayout(flow := FlowLayout())
            for chip in chips:
                flow.addWidget(chip)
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


class ReplyRow(Row):
    """The model's reply."""

    def __init__(self, item: Said) -> None:
        super().__init__()
        self._item = item
        self._view = MarkdownView()
        self._view.setAccessibleName("Reply")
        layout = column(self._view)
        layout.setContentsMargins(M, XS, M, 0)
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        self._view.show_text(self._item.text)
        if self._item.finished:
            self._view.finish()


class ThinkingRow(Row):
    """The model's thinking, folded away."""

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
        self._title.setText("Thought it through" if item.finished else "Thinking…")
        self._view.setVisible(item.opened)
        if item.opened:
            self._view.show_text(item.text)

    def _toggle(self, opened: bool) -> None:
        self._actions.hold()
        self._item.opened = opened
        self.refresh()


class NoteRow(Row):
    """A notice or an error, with the button that deals with it while its turn is the latest."""

    def __init__(self, item: Noted, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._button: Button | None = None
        if item.kind == "error":
            layout = row(banner := Banner(item.text, "danger"))
            if isinstance(actions.chat.failure, ContextError):
                self._button = Button("Change the context size…", actions.change_context)
            else:
                self._button = Button("Try again", lambda: actions.regenerate(item.turn))
            banner.buttons.addWidget(self._button)
        else:
            cut = item.kind == "cut"
            text = Label(item.text, tone="warning" if cut else "muted", wrap=True, selectable=True)
            layout = row(IconLabel("cut", "warning") if cut else IconLabel("info"), text)
            layout.setStretch(1, 1)
            layout.setContentsMargins(M, S if cut else XS, 0, XS)
            self.setProperty("cut", cut)
        if item.kind == "unfinished":
            self._button = Button("Continue", actions.go_on, icon="play")
            layout.addWidget(self._button)
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        if self._button:
            self._button.setVisible(self._actions.is_latest(self._item.turn))


class DetailRow(Row):
    """One quiet line that opens to the exact text that the model was given: a lookup, or the summary of a cut."""

    def __init__(self, item: Noted, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._text: CodeView | None = None
        cut = item.kind == "cut"
        icon = IconLabel("cut", "warning") if cut else IconLabel("book")
        line = ElidedLabel(item.text, tone="warning" if cut else "muted")
        fold = Fold(icon, line, opened=item.opened, on_toggle=self._toggle)
        fold.setAccessibleName(item.text)
        self._column = column(fold, spacing=XS)
        self.setProperty("cut", cut)
        self.setLayout(self._column)
        self.refresh()

    def refresh(self) -> None:
        if self._item.opened and not self._text:
            self._text = CodeView(self._item.detail, wrap=True)
            self._text.setAccessibleName("What the model was given")
            self._column.addWidget(self._text)
        if self._text:
            self._text.setVisible(self._item.opened)

    def _toggle(self, opened: bool) -> None:
        self._actions.hold()
        self._item.opened = opened
        self.refresh()
