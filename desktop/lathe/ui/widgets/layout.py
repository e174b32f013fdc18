"""Layout helpers: rows, columns and frames."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from lathe.ui.theme import M, S

STRETCH = None
"""In a row or column: takes up the spare room."""

Item = QWidget | QLayout | None
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, spacing: int = S, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = S, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def clear(layout: QLayout) -> None:
    """Remove and delete everything in it."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            clear(inner)


def discard(widget: QWidget | None) -> None:
    if widget:
        widget.hide()
        widget.deleteLater()


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Card(QFrame):
    """A bordered column, which is ``body``."""

    def __init__(self, *items: Item, margin: int = M) -> None:
        super().__init__()
        self.body = column(*items, margin=margin)
        self.setLayout(self.body)


class Divider(QFrame):
    """A separator line."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(1)


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def holding(layout: QLayout) -> QWidget:
    """A row or column as a widget, which can be hidden or given a size."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def centred(widget: QWidget, width: int) -> QWidget:
    """A holder in which ``widget`` grows up to ``width``, and then stays in the middle."""
    widget.setMaximumWidth(width)
    layout = row(spacing=0)
    layout.addStretch()
    layout.addWidget(widget, 1)
    layout.addStretch()
    return holding(layout)
