"""The line under the composer: the chat's folder, where its text goes, its speed and its context."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from lathe.ui.theme import S, font
from lathe.ui.widgets import STRETCH, Badge, Button, Label, row, set_tip
from lathe.ui.widgets.buttons import Action

if TYPE_CHECKING:
    from lathe.app.models.providers import Destination
    from lathe.core.events import Step

NEARLY_FULL = 0.85
SHORTEST_TIMED = 0.05
"""In seconds. A call that the grammar wrote whole takes no time, which says nothing of the model's speed."""


class StatusLine(QWidget):
    """The chat's status bar: workspace folder, speed and context use."""

    def __init__(self, change_folder: Action) -> None:
        super().__init__()
        self._folder = Button("", change_folder, icon="folder", kind="flat")
        self._folder.setFont(font("small"))
        self._folder.setAccessibleName("Workspace folder")
        self._speed = Label(tone="muted", size="small")
        self._context = Label(tone="muted", size="small")
        self._meter = QProgressBar()
        self._meter.setFixedWidth(48)
        self._meter.setAccessibleName("Context used")
        layout = row(self._folder, STRETCH, self._speed, self._meter, self._context)
        layout.setContentsMargins(0, 0, S, 0)
        self.setLayout(layout)
        self.show_step(None)

    def show_folder(self, root: Path, current: Path) -> None:
        self._folder.setText(self.fontMetrics().elidedText(root.name or str(root), Qt.TextElideMode.ElideMiddle, 160))
        where = "" if current == root else f"\nCurrent folder: {current}"
        set_tip(self._folder, f"Workspace: {root}{where}\nFile tools read here without asking. Click to change it.")

    def show_step(self, step: Step | None) -> None:
        speed = step.tokens_per_second if step and step.seconds - step.prefill_seconds >= SHORTEST_TIMED else 0
        self._speed.setText(f"{speed:,.1f} tokens/s  " if speed else "")
        size = step.context_size if step else None
        used = step.prompt_tokens + step.output_tokens if step else 0
        self._meter.setVisible(bool(size))
        self._meter.setValue(min(100 * used // size, 100) if size else 0)
        self._context.setText(f"{used:,} of {size:,} context" if size else f"{used:,} in context" if used else "")
        self._context.set_tone("warning" if size and used > NEARLY_FULL * size else "muted")


class DestinationBadge(Badge):
    """The privacy badge, which says whether the chat's text leaves the machine."""

    def show_destination(self, destination: Destination | None) -> None:
        if destination and destination.leaves_machine:
            self.setText(f"Leaves this machine: {destination.host}")
            self.set_tone("warning")
            set_tip(self, f"This chat's messages, attachments and tool results are sent to {destination.host}.")
        else:
            self.setText("On this machine")
            self.set_tone("success")
            runner = f"{destination.provider}, at {destination.host}" if destination else "Lathe"
            set_tip(self, f"The model is run by {runner}.")
