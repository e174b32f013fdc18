"""The end of a turn: what the model is busy with, and afterwards what can be done with the turn."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from lathe.core.events import Step
from lathe.ui import theme
from lathe.ui.chat.card import duration
from lathe.ui.chat.items import Summary, counted
from lathe.ui.chat.rows import Actions, Row
from lathe.ui.theme import XS, M, S
from lathe.ui.widgets import Button, CopyButton, ElidedLabel, IconButton, Label, perform, row


class SummaryRow(Row):
    def __init__(self, item: Summary, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._spinner = Spinner()
        self._copy = CopyButton(lambda: "\n\n".join(reply.text.strip() for reply in item.replies), "Copy reply")
        self._again = IconButton("refresh", "Regenerate", lambda: actions.regenerate(item.turn))
        self._inspect = IconButton("eye", "Inspect what the model saw and wrote", self._choose_step)
        self._text = ElidedLabel(tone="muted", size="small")
        self._text.setContentsMargins(S, 0, 0, 0)
        self._files = Button("", lambda: actions.review(item.turn_id), icon="diff")
        self._versions = VersionSwitcher(item.turn_id, actions)
        buttons = (self._versions, self._copy, self._again, self._inspect)
        layout = row(self._spinner, *buttons, self._text, self._files, spacing=0)
        layout.setContentsMargins(M - XS - 1, 0, 0, 0)  # the icons line up with the text above
        layout.addStrut(self._copy.sizeHint().height())
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        item = self._item
        done = item.done is not None
        self._spinner.setVisible(not done)
        self._copy.setVisible(done and bool(item.replies))
        self._again.setVisible(done)
        self._versions.setVisible(done and self._versions.count > 1)
        self._inspect.setVisible(bool(item.steps))
        self._text.setText(_cost(item.steps) if done else _activity(item))
        changed = self._actions.changed_files(item.turn_id) if done and item.called else 0
        self._files.setText(f"Review {counted(changed, 'changed file')}")
        self._files.setVisible(changed > 0)

    def _choose_step(self) -> object:
        steps = self._item.steps
        if len(steps) == 1:
            return self._actions.inspect(steps[0])
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for number, step in enumerate(steps, 1):
            text = f"Step {number}: read {step.prompt_tokens:,} tokens, wrote {step.output_tokens:,}"
            menu.addAction(text, partial(perform, partial(self._actions.inspect, step), self.window()))
        menu.popup(self._inspect.mapToGlobal(self._inspect.rect().bottomLeft()))
        return None


class VersionSwitcher(QWidget):
    """‹ 2/3 ›: moves between the branches that regenerating or editing a turn has made."""

    def __init__(self, turn_id: str, actions: Actions) -> None:
        super().__init__()
        versions = actions.versions(turn_id)
        place, self.count = versions.index(turn_id), len(versions)
        earlier = IconButton("chevron-left", "Previous version", lambda: actions.switch_to(versions[place - 1]))
        later = IconButton("chevron-right", "Next version", lambda: actions.switch_to(versions[place + 1]))
        earlier.setEnabled(place > 0)
        later.setEnabled(place + 1 < self.count)
        self.setLayout(row(earlier, Label(f"{place + 1}/{self.count}", tone="muted", size="small"), later, spacing=0))


class Spinner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(26, 26)
        self.setAccessibleName("Working")
        self._angle = 0
        self._timer = QTimer(self, interval=100)  # slow, since the model wants the processor
        self._timer.timeout.connect(self._turn)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colors().accent, 1.75, c=Qt.PenCapStyle.RoundCap))
            painter.drawArc(QRectF(7, 7, 12, 12), -16 * self._angle, 16 * 270)

    def _turn(self) -> None:
        self._angle = (self._angle + 30) % 360
        self.update()


def _activity(item: Summary) -> str:
    if not item.status:
        return ""
    return item.status.text + ("…" if item.status.fraction is None else f"… {item.status.fraction:.0%}")


def _cost(steps: list[Step]) -> str:
    if not steps:
        return ""
    tokens = sum(step.output_tokens for step in steps)
    parts = [steps[-1].model, counted(tokens, "token"), duration(sum(step.seconds for step in steps))]
    return "  ·  ".join(filter(None, parts))
