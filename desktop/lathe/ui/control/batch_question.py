"""Batch approval: the file changes of one step in one panel, with a tick for each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from lathe.core.approval import Question
from lathe.core.question_summary import heading
from lathe.ui.control.call_icons import kind_icon
from lathe.ui.control.pending import PendingQuestion
from lathe.ui.control.question import QuestionPanel, exact_call, question_body
from lathe.ui.theme import XL, XS, M
from lathe.ui.widgets import STRETCH, Button, Label, column, restyle, row

PREVIEW_LINES = 5


class BatchPanel(QuestionPanel):
    """Nothing is remembered or edited here. For that, the changes are asked one at a time."""

    def __init__(self, pending: PendingQuestion, workspace: Path, ask_singly: Callable[[], object]) -> None:
        super().__init__(pending)
        self._exact: list[QWidget] = []
        self._allow = Button("", partial(pending.decide_each, allow=True))
        layout = column(Label(pending.title, bold=True), margin=M)
        for question in pending.questions:
            self._exact.append(exact := exact_call(question))
            below = column(question_body(question, workspace, PREVIEW_LINES), exact, spacing=XS)
            below.setContentsMargins(XL, 0, 0, 0)
            tick, summary = self._tick(question), heading(question)
            line = row(tick, kind_icon(summary.kind), _TickLabel(question, tick))
            line.setStretch(2, 1)
            layout.addLayout(column(line, below, spacing=XS))
        layout.addWidget(self._reason)
        singly = Button("One at a time", ask_singly, kind="flat")
        layout.addLayout(row(self._details, singly, STRETCH, Button("Deny all", self._deny), self._allow))
        self.setLayout(layout)
        self.setAccessibleName(f"Approval: {pending.title}")
        self._toggle_details()
        self._show_count()

    def _tick(self, question: Question) -> QCheckBox:
        unticked, call_id = self.pending.unticked, question.call.id

        def toggled(on: bool) -> None:
            (unticked.discard if on else unticked.add)(call_id)
            self._show_count()

        tick = QCheckBox()
        tick.setAccessibleName(heading(question).request)
        tick.setChecked(call_id not in unticked)
        tick.toggled.connect(toggled)
        return tick

    def _show_count(self) -> None:
        pending = self.pending
        ticked = [question for question in pending.questions if question.call.id not in pending.unticked]
        deletes = any(heading(question).kind == "delete" for question in ticked)
        self._allow.setText(f"Allow {f'{len(ticked)} of' if pending.unticked else 'all'} {len(pending.questions)}")
        self._allow.setEnabled(bool(ticked))
        restyle(self._allow, "kind", "destructive" if deletes else "primary")
        restyle(self, "danger", deletes)

    def _toggle_details(self) -> None:
        for widget in self._exact:
            widget.setVisible(self._details.isChecked())


class _TickLabel(Label):
    """A tick box's own text cannot wrap."""

    def __init__(self, question: Question, tick: QCheckBox) -> None:
        summary = heading(question)
        super().__init__(summary.request, wrap=True, tone="danger" if summary.kind == "delete" else "text")
        self._tick = tick

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._tick.toggle()
