"""The approval panel, which a chat shows in its timeline, and the dialog that holds one elsewhere."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QGridLayout, QLineEdit, QWidget
from shiboken6 import isValid

from lathe.core.approval import Choice, Decision, Question, one_line
from lathe.core.errors import LatheError
from lathe.core.escaping import revealed
from lathe.core.question_summary import asks_to_share, heading, needs_arguments, plain_facts, rule_in_words
from lathe.core.results import Code, Diff
from lathe.ui.control.arguments import ArgumentsForm
from lathe.ui.control.call_icons import kind_icon
from lathe.ui.control.change_summary import shown_diff
from lathe.ui.control.pending import PendingQuestion
from lathe.ui.control.rule_dialog import edit_rule
from lathe.ui.theme import XS, L, M
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    CodeView,
    IconButton,
    Label,
    clear,
    column,
    holding,
    restyle,
    row,
    spawn,
)
from lathe.ui.widgets.buttons import Action

PREVIEW_LINES = 10
_ALLOWING: dict[Choice, str] = {"always": "Always allow", "chat": "Allow in this chat", "once": "Allow once"}


class QuestionPanel(QFrame):
    """It never takes the keyboard by itself, and no button is the default, so Enter never approves. Escape denies."""

    def __init__(self, pending: PendingQuestion) -> None:
        super().__init__()
        self.pending = pending
        self._reason = QLineEdit(pending.reason, placeholderText="If you deny it, tell the model why (optional)")
        self._reason.setAccessibleName("Reason for denying")
        self._reason.textChanged.connect(lambda text: setattr(pending, "reason", text))
        self._reason.returnPressed.connect(lambda: self._deny() if pending.reason.strip() else None)
        self._details = Button("Details", self._toggle_details, kind="flat")
        self._details.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._deny()
        else:
            super().keyPressEvent(event)

    def _deny(self) -> None:
        self.pending.decide_each(allow=False)

    def _toggle_details(self) -> None:
        raise NotImplementedError


class ApprovalPanel(QuestionPanel):
    """One call, whose arguments can be edited and whose approval can be remembered."""

    def __init__(self, pending: PendingQuestion, workspace: Path | None = None) -> None:
        super().__init__(pending)
        self._workspace = workspace
        self._form: ArgumentsForm | None = None
        self._content = column()
        self._rule_rows = column(spacing=0)
        self._problem = Banner()
        deletes = heading(pending.question).kind == "delete"
        self._allow = {choice: Button(text, partial(self._answer, choice)) for choice, text in _ALLOWING.items()}
        narrowest = self._allow["once" if "once" in pending.question.choices else "chat"]
        narrowest.setProperty("kind", "destructive" if deletes else "primary")
        if deletes:
            narrowest.setText("Delete")
        buttons = row(self._details, STRETCH, Button("Deny", self._deny), *self._allow.values())
        self.setLayout(column(self._content, self._problem, self._rule_rows, self._reason, buttons, margin=M))
        restyle(self, "danger", deletes)
        if asks_to_share(pending.question):  # no model has made this call
            self._reason.hide()
            self._details.hide()
        self._show(pending.question)

    def _answer(self, choice: Choice) -> None:
        self.pending.decide(Decision(choice, arguments=self.pending.question.call.arguments, rules=tuple(self._rules)))

    def _show(self, question: Question) -> None:
        self.pending.question, self._rules, self._form = question, list(question.rules), None
        self._problem.show_message("")
        clear(self._content)
        summary = heading(question)
        title = Label(
            f"{summary.request}?", bold=True, wrap=True, tone="danger" if summary.kind == "delete" else "text"
        )
        top = row(kind_icon(summary.kind, 20), title)
        top.setStretch(1, 1)
        if question.waiting:
            top.addWidget(Label(f"{question.waiting} more waiting", tone="muted", size="small"))
        self._content.addLayout(top)
        self.setAccessibleName(f"Approval: {title.text()}")
        self._content.addWidget(question_body(question, self._workspace))
        self._exact = exact_call(question, self._start_editing if question.revise else None)
        self._content.addWidget(self._exact)
        self._toggle_details()
        self._show_rules()
        self._show_buttons()

    def _toggle_details(self) -> None:
        self._exact.setVisible(self._details.isChecked())

    def _show_rules(self) -> None:
        clear(self._rule_rows)
        for index, rule in enumerate(self._rules):
            text = Label(one_line(f"If remembered: {rule_in_words(rule)}"), tone="muted", size="small", wrap=True)
            line = row(text, IconButton("edit", "Edit the rule", partial(self._edit_rule, index)))
            line.setStretch(0, 1)
            self._rule_rows.addLayout(line)

    def _show_buttons(self) -> None:
        """While the arguments are being edited, what is shown is not what would run, so nothing can be allowed."""
        self._details.setEnabled(self._form is None)
        for choice, button in self._allow.items():
            button.setHidden(choice not in self.pending.question.choices)
            button.setEnabled(self._form is None)

    async def _edit_rule(self, index: int) -> None:
        if (rule := await edit_rule(self, self._rules[index], allow_only=True)) and not self.pending.answer.done():
            self._rules[index] = rule
            self._show_rules()

    def _start_editing(self) -> None:
        question = self.pending.question
        self._form = ArgumentsForm(question.tool.definition, question.call.arguments)
        clear(self._content)
        clear(self._rule_rows)
        self._content.addWidget(self._form)
        back = Button("Discard changes", lambda: self._show(question))
        self._content.addLayout(row(STRETCH, back, Button("Review changes", lambda: spawn(self._review(), self))))
        self._show_buttons()

    async def _review(self) -> None:
        revise = self.pending.question.revise
        assert self._form and revise
        try:
            self._show(await revise(self._form.arguments()))
        except LatheError as error:
            self._problem.show_message(str(error))


class ApprovalDialog(QDialog):
    """For a call from the local API or the Tools page."""

    def __init__(self, parent: QWidget, pending: PendingQuestion) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(one_line(" · ".join(filter(None, ("Approve a call", pending.question.chat)))))
        self.setMinimumWidth(660)
        self.panel = ApprovalPanel(pending)
        self.setLayout(column(self.panel, STRETCH, margin=M))
        self.panel.setFocus()
        pending.answer.add_done_callback(lambda _: self.accept() if isValid(self) else None)
        QApplication.alert(parent.window())


def exact_call(question: Question, edit: Action | None = None) -> QWidget:
    top = row(Label(one_line(question.call.name)[:80], fixed=True, bold=True, selectable=True), STRETCH)
    if edit:
        top.addWidget(Button("Edit arguments", edit, icon="edit", kind="flat"))
    return holding(column(top, CodeView(question.arguments_text, "json", max_lines=8, wrap=True), spacing=XS))


def question_body(question: Question, workspace: Path | None, lines: int = PREVIEW_LINES) -> QWidget:
    """The facts, the warnings, and a preview that scrolls past so many ``lines``."""
    body = column(facts_grid(plain_facts(question, workspace)))
    for warning in question.warnings:
        body.addWidget(Banner(one_line(warning), "warning"))
    preview = question.preview
    if needs_arguments(question):
        body.addWidget(CodeView(question.arguments_text, "json", max_lines=8, wrap=True))
    if isinstance(preview, Diff):
        diff = shown_diff(preview.diff) or "No change."
        body.addWidget(CodeView(diff, "diff", max_lines=lines, wrap=True))
    elif isinstance(preview, Code):
        body.addWidget(CodeView(revealed(preview.code), preview.language, max_lines=lines, wrap=True))
    return holding(body)


def facts_grid(facts: list[tuple[str, str]]) -> QGridLayout:
    """A label cannot break a long word, and would hide its end. A long value gets a box that can."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(L)
    grid.setVerticalSpacing(XS)
    grid.setColumnStretch(1, 1)
    for line, (label, value) in enumerate(facts):
        grid.addWidget(Label(label, tone="muted"), line, 0, Qt.AlignmentFlag.AlignVCenter)
        short = len(value) <= 48 and value.isascii() and "\n" not in value
        text = Label(value, fixed=True, selectable=True) if short else CodeView(value, max_lines=4, wrap=True)
        text.setAccessibleDescription(label)
        grid.addWidget(text, line, 1)
    return grid
