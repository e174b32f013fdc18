"""The dialog that adds or edits a permission rule."""

import shlex
from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QFormLayout, QLineEdit, QWidget

from lathe.core.rules import Rule
from lathe.ui.widgets import Banner, Dialog, Label, row, show_dialog

_ACTIONS = {"allow": "Allow", "ask": "Ask", "deny": "Deny"}
_EFFECTS = {
    None: "Anything",
    "read": "Reading",
    "write": "Writing",
    "reach": "Reaching a host",
    "run": "Running a program",
    "plugin": "Running plugin code",
}
_TARGETS = {None: "Anywhere", "path": "Path", "host": "Host", "command": "Command prefix"}
_EXAMPLES = {None: "", "path": "~/notes/**", "host": "*.example.org", "command": "git status"}


async def edit_rule(
    parent: QWidget, rule: Rule | None, names: Sequence[str] = (), *, allow_only: bool = False
) -> Rule | None:
    """``names`` are the tools and groups to suggest."""
    dialog = RuleDialog(parent, rule, names, allow_only)
    return dialog.rule if await show_dialog(dialog) else None


def choice_box(name: str, options: dict[Any, str], chosen: object = None) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    for value, text in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(list(options).index(chosen))
    return box


class RuleDialog(Dialog):
    """The form for one allow, ask or deny rule."""

    def __init__(self, parent: QWidget, rule: Rule | None, names: Sequence[str], allow_only: bool) -> None:
        super().__init__(parent, "Edit the rule" if rule else "Add a rule", width=520)
        self.rule = rule
        keys = rule.to_json() if rule else {"action": "allow", "path": ""}
        target = next((name for name in _TARGETS if name in keys), None)
        self._action = choice_box("Action", _ACTIONS, keys["action"])
        self._action.setDisabled(allow_only)
        self._effect = choice_box("Effect", _EFFECTS, keys.get("effect"))
        self._target = choice_box("Kind of target", _TARGETS, target)
        self._value = QLineEdit(shlex.join(keys["command"]) if target == "command" else keys.get(target or "", ""))
        self._value.setAccessibleName("Target")
        self._tool = QLineEdit(keys.get("tool", ""))
        self._tool.setAccessibleName("Tool or group")
        self._tool.setPlaceholderText("Any tool")
        self._tool.setCompleter(QCompleter(list(names), self._tool))
        self._network = QCheckBox("Also when the program asks for the network")
        self._network.setChecked("network" in keys)
        self._private = QCheckBox("Also when the host has a private address")
        self._private.setChecked("private" in keys)
        self._problem = Banner()
        form = QFormLayout()
        form.addRow(Label("Action"), self._action)
        form.addRow(Label("Effect"), self._effect)
        form.addRow(Label("Where"), row(self._target, self._value))
        form.addRow(Label("Tool or group"), self._tool)
        self.body.addLayout(form)
        for widget in (self._network, self._private, self._problem):
            self.body.addWidget(widget)
        self.body.addStretch()
        self.add_button("Cancel", self.reject)
        self.add_button("Save", self._save, kind="primary", default=True)
        for box in (self._action, self._effect, self._target):
            box.currentIndexChanged.connect(self._adapt)
        self._adapt()
        self._value.setFocus()

    def _adapt(self) -> None:
        target, allows = self._target.currentData(), self._action.currentData() == "allow"
        self._value.setEnabled(target is not None)
        self._value.setPlaceholderText(_EXAMPLES[target])
        runs = target == "command" or self._effect.currentData() == "run"
        self._network.setVisible(allows and (runs or self._network.isChecked()))
        self._private.setVisible(allows and target == "host")

    def _save(self) -> None:
        keys: dict[str, Any] = {
            "tool": self._tool.text().strip() or None,
            "effect": self._effect.currentData(),
            "network": self._network.isVisible() and self._network.isChecked(),
            "private": self._private.isVisible() and self._private.isChecked(),
        }
        try:
            if target := self._target.currentData():
                text = self._value.text().strip()
                keys[target] = _words(text) if target == "command" else text
            self.rule = Rule(self._action.currentData(), **keys)
        except ValueError as error:
            self._problem.show_message(f"That is not a rule: {error}.")
        else:
            self.accept()


def _words(command: str) -> tuple[str, ...]:
    """Quotes group words, but a backslash stays, as in a Windows path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    return tuple(lexer)
