"""The approval dialog."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QWidget

from lathe.core.approval import Choice, Decision, Question, one_line
from lathe.core.errors import LatheError
from lathe.core.escaping import revealed
from lathe.core.results import Code, Diff
from lathe.ui.control.arguments import ArgumentsForm
from lathe.ui.control.rule_dialog import edit_rule
from lathe.ui.theme import L, M, S
from lathe.ui.widgets import (
    STRETCH,
    Banner,
    Button,
    CodeView,
    Dialog,
    ElidedLabel,
    IconButton,
    Label,
    clear,
    column,
    row,
)

_ALLOWING: dict[Choice, str] = {"always": "Always allow", "chat": "Allow in this chat", "once": "Allow once"}


class ApprovalDialog(Dialog):
    """No button is the default, so Enter never approves. Escape denies."""

    def __init__(self, parent: QWidget, question: Question, waiting: int = 0) -> None:
        super().__init__(parent, "Approve a call", width=660)
        self.heading.setText(f"Allow {one_line(question.call.name)[:60]}?")
        self.decision = Decision("deny")
        self._form: ArgumentsForm | None = None
        self._content = column(spacing=M)
        self._rule_rows = column(spacing=0)
        self._problem = Banner()
        self._reason = QLineEdit()
        self._reason.setPlaceholderText("If you deny it, tell the model why (optional)")
        self._reason.setAccessibleName("Reason for denying")
        self._reason.returnPressed.connect(lambda: self.reject() if self._reason.text().strip() else None)
        about = [f"{waiting} more waiting"] * bool(waiting) + [f"Chat: {question.chat}"] * bool(question.chat)
        if about:
            self.body.addWidget(ElidedLabel(one_line(" · ".join(about)), tone="muted"))
        self.body.addLayout(column(self._content, self._problem, STRETCH, self._rule_rows, self._reason, spacing=M))
        self._edit = Button("Edit arguments", self._start_editing, icon="edit", kind="flat")
        self.buttons.insertWidget(0, self._edit)
        self.add_button("Deny", self.reject)
        self._allow = {
            choice: self.add_button(
                text, partial(self._answer, choice), kind="primary" if choice == "once" else "normal"
            )
            for choice, text in _ALLOWING.items()
        }
        self._show(question)
        self._reason.setFocus()
        QApplication.alert(parent.window())

    def reject(self) -> None:
        self.decision = Decision("deny", self._reason.text().strip())
        super().reject()

    def _answer(self, choice: Choice) -> None:
        self.decision = Decision(choice, arguments=self._question.call.arguments, rules=tuple(self._rules))
        self.accept()

    def _show(self, question: Question) -> None:
        self._question, self._rules, self._form = question, list(question.rules), None
        self._problem.show_message("")
        clear(self._content)
        self._content.addLayout(facts_grid(question.facts))
        for warning in question.warnings:
            self._content.addWidget(Banner(one_line(warning), "warning"))
        preview = question.preview
        if question.shows_arguments and question.call.arguments:
            self._content.addWidget(CodeView(question.arguments_text, "json", max_lines=8, wrap=True))
        if isinstance(preview, Diff):
            self._content.addWidget(CodeView(revealed(preview.diff) or "No change.", "diff", wrap=True))
        elif isinstance(preview, Code):
            self._content.addWidget(CodeView(revealed(preview.code), preview.language, wrap=True))
        self._show_rules()
        self._show_buttons()

    def _show_rules(self) -> None:
        clear(self._rule_rows)
        for index, rule in enumerate(self._rules):
            text = Label(one_line(f"If remembered: {rule}"), tone="muted", wrap=True)
            line = row(text, IconButton("edit", "Edit the rule", partial(self._edit_rule, index)))
            line.setStretch(0, 1)
            self._rule_rows.addLayout(line)

    def _show_buttons(self) -> None:
        """While the arguments are being edited, what is shown is not what would run, so nothing can be allowed."""
        self._edit.setHidden(self._form is not None or self._question.revise is None)
        for choice, button in self._allow.items():
            button.setHidden(choice not in self._question.choices)
            button.setEnabled(self._form is None)

    async def _edit_rule(self, index: int) -> None:
        if rule := await edit_rule(self, self._rules[index], allow_only=True):
            self._rules[index] = rule
            self._show_rules()

    def _start_editing(self) -> None:
        self._form = ArgumentsForm(self._question.tool.definition, self._question.call.arguments)
        clear(self._content)
        clear(self._rule_rows)
        self._content.addWidget(self._form)
        back = Button("Discard changes", lambda: self._show(self._question))
        self._content.addLayout(row(STRETCH, back, Button("Review changes", self._review)))
        self._show_buttons()

    async def _review(self) -> None:
        assert self._form and self._question.revise
        try:
            self._show(await self._question.revise(self._form.arguments()))
        except LatheError as error:
            self._problem.show_message(str(error))


def facts_grid(facts: list[tuple[str, str]]) -> QGridLayout:
    """A label cannot break a long word, and would hide its end. A long value gets a box that can."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(L)
    grid.setVerticalSpacing(S)
    grid.setColumnStretch(1, 1)
    for line, (label, value) in enumerate(facts):
        grid.addWidget(Label(label, tone="muted"), line, 0, Qt.AlignmentFlag.AlignVCenter)
        short = len(value) <= 56 and value.isascii()
        grid.addWidget(
            Label(value, fixed=True, selectable=True) if short else CodeView(value, max_lines=6, wrap=True), line, 1
        )
    return grid
