"""A page of the window, and what it shows when it is empty or something failed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from lathe.ui.theme import XL, XS, L, M, S, Tone
from lathe.ui.widgets.labels import IconLabel, Label
from lathe.ui.widgets.layout import STRETCH, centred, column, holding, restyle, row
from lathe.ui.widgets.tasks import perform

PAGE_WIDTH = 920
_BANNER_ICONS = {"success": "success", "warning": "warning", "danger": "error"}


class Page(QScrollArea):
    """A title with the row ``buttons`` beside it, a ``banner`` for failures, and the column ``body``.

    With ``fill``, the body takes the window's height, as a table wants. Otherwise it sits at the top.
    """

    def __init__(self, title: str, subtitle: str = "", *, fill: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.buttons = row()
        self.banner = Banner()
        self.body = column(spacing=M)
        heading = column(row(Label(title, size="title"), STRETCH, self.buttons), spacing=XS)
        if subtitle:
            heading.addWidget(Label(subtitle, tone="muted", wrap=True))
        layout = column(heading, self.banner, self.body, spacing=L, margin=XL)
        if fill:
            layout.setStretch(2, 1)
        else:
            layout.addStretch(1)
        self.setWidget(centred(holding(layout), PAGE_WIDTH))

    def add_section(self, title: str) -> None:
        if self.body.count():
            self.body.addSpacing(M)
        self.body.addWidget(Label(title, bold=True))

    def refresh(self) -> object:
        """Called each time that the page is shown. An override may be async."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            perform(self.refresh, self)


class Banner(QFrame):
    """A message on a tint, hidden while it has no text. Add buttons to ``buttons``."""

    def __init__(self, text: str = "", tone: Tone = "danger") -> None:
        super().__init__()
        self._icon = IconLabel("info")
        self.label = Label(wrap=True, selectable=True)
        self.buttons = row()
        layout = row(self._icon, self.label, self.buttons)
        layout.setContentsMargins(M, S, M, S)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.show_message(text, tone)

    def show_message(self, text: str, tone: Tone = "danger") -> None:
        self.label.setText(text)
        self._icon.set_icon(_BANNER_ICONS.get(tone, "info"), tone)
        restyle(self, "tone", tone)
        if self.parentWidget() or not text:  # showing it before it has a parent would open a window
            self.setVisible(bool(text))


class EmptyState(QWidget):
    """Says why there is nothing here, and what to do next."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QWidget, tone: Tone = "muted") -> None:
        super().__init__()
        self.title = Label(title, bold=True, wrap=True)
        self.text = Label(text, tone="muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture = row(STRETCH, IconLabel(icon, tone, 32), STRETCH)
        actions = row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, picture, self.title, self.text, actions, STRETCH, margin=XL))
