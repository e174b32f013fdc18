"""The Permissions page, which edits ``settings.toml``."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from lathe.app import App
from lathe.app.permissions.control import PRESETS
from lathe.core.approval import one_line
from lathe.core.errors import SettingsError
from lathe.core.rules import Action, Rule
from lathe.core.tools import Tool
from lathe.system import sandbox
from lathe.system.settings import Settings
from lathe.system.threads import in_thread
from lathe.ui.control.rule_dialog import edit_rule
from lathe.ui.control.rule_tester import RuleTester, action_badge
from lathe.ui.control.switches import ToolSwitches
from lathe.ui.theme import M
from lathe.ui.widgets import (
    Banner,
    Button,
    Card,
    IconButton,
    Label,
    Page,
    clear,
    confirm,
    listen,
    perform,
    row,
)

_LIMITS = {
    "max_steps": ("Replies that may call tools in one turn", "", 1),
    "timeout_seconds": ("Time for a call", " s", 1),
    "longest_timeout_seconds": ("Longest time that a command may ask for", " s", 1),
    "max_concurrent_calls": ("Calls at once", "", 1),
    "undo_megabytes": ("Largest workspace in which undo covers programs", " MB", 0),
    "undo_files": ("Most files in such a workspace", "", 0),
}
_DEFAULTS = (
    "Any deny wins; otherwise the most specific rule decides. With no rule, reading inside the chat's folder is "
    "allowed, credentials and Lathe's own files are denied, and any other file, host, program or plugin asks."
)


class PermissionsPage(Page):
    """The editor of permission rules."""

    def __init__(self, app: App) -> None:
        super().__init__("Permissions", "What a model may do without asking, and what it may never do.")
        self._app = app
        self._tools: list[Tool] = []
        self._sandbox = Banner()
        self._rules = Card()
        self._trial = RuleTester(app)
        self._switches = ToolSwitches(app)
        self._limits = {key: self._limit_box(key) for key in _LIMITS}
        presets = Card(*map(self._preset_line, PRESETS))
        add = Button("Add a rule", partial(self._edit, None), icon="add", kind="primary")
        limits = Card(*(_line(Label(_LIMITS[key][0], wrap=True), box) for key, box in self._limits.items()))
        self._editors: list[QWidget] = [presets, add, self._rules, self._trial, self._switches, limits]
        self.buttons.addWidget(Button("Open settings.toml", self._open_file, icon="external", kind="flat"))
        self.banner.buttons.addWidget(Button("Check again", self.refresh))
        self.body.addWidget(self._sandbox)
        self.add_section("Presets for the rules")
        self.body.addWidget(presets)
        self.add_section("Rules")
        self.body.addLayout(_line(Label(_DEFAULTS, tone="muted", wrap=True), add))
        self.body.addWidget(self._rules)
        for title, widget in (("Try a call", self._trial), ("Tools", self._switches), ("Limits", limits)):
            self.add_section(title)
            self.body.addWidget(widget)
        listen(app.settings.changed, self._show, self)

    async def refresh(self) -> None:
        self._load()
        state = await in_thread(sandbox.state)
        if state.available:
            self._sandbox.show_message(f"Sandbox: {state.name}. {state.detail}", "success")
        else:
            self._sandbox.show_message(f"No sandbox, so every program asks first. {state.detail}", "warning")
        if self._load():
            self._tools = await self._app.tools.all()
            self._trial.set_tools(self._tools)
            self._switches.set_tools(self._tools)
            self._load()

    def _load(self) -> bool:
        try:
            self._show(self._app.settings.load())
        except SettingsError as error:
            self.banner.show_message(f"{error}\nNo tool runs until this is corrected.")
            for widget in self._editors:
                widget.setEnabled(False)
            return False
        return True

    def _show(self, settings: Settings) -> None:
        self.banner.show_message("")
        for widget in self._editors:
            widget.setEnabled(True)
        self._show_rules(settings)
        self._switches.show_settings(settings.tools)
        for key, box in self._limits.items():
            box.blockSignals(True)
            box.setValue(min(round(getattr(settings.limits, key)), box.maximum()))
            box.blockSignals(False)

    def _show_rules(self, settings: Settings) -> None:
        control, body = self._app.control, self._rules.body
        clear(body)
        for number, rule in enumerate(settings.rules, 1):
            edit = IconButton("edit", f"Edit rule {number}", partial(self._edit, rule))
            revoke = IconButton("delete", f"Revoke rule {number}", partial(control.change_rule, rule, None))
            unknown = self._tools and rule.tool and "*" not in rule.tool and rule.tool not in self._names
            note = " (no tool or group has that name at present)" if unknown else ""
            body.addLayout(_rule_line(str(number), rule.action, rule.subject + note, edit, revoke))
        for chat_id, title, rule in control.grants.saved_chats_grants():
            revoke = IconButton("delete", "Revoke for this chat", partial(self._revoke_grant, chat_id, rule))
            body.addLayout(_rule_line("", "allow", f"{rule.subject}, only in the chat “{title}”", revoke))
        if not body.count():
            body.addWidget(Label("No rules yet. Add one, pick a preset, or choose Always allow when asked.", wrap=True))

    @property
    def _names(self) -> list[str]:
        return sorted({name for tool in self._tools for name in (tool.name, tool.group)})

    async def _edit(self, rule: Rule | None) -> None:
        if edited := await edit_rule(self, rule, self._names):
            if rule:
                self._app.control.change_rule(rule, edited)
            else:
                self._app.control.add_rules([edited])

    def _revoke_grant(self, chat_id: str, rule: Rule) -> None:
        self._app.control.grants.revoke(chat_id, rule)
        self._load()

    def _preset_line(self, name: str) -> QHBoxLayout:
        button = Button(name, partial(self._apply_preset, name))
        button.setMinimumWidth(160)
        line = row(button, Label(PRESETS[name].description, tone="muted", wrap=True), spacing=M)
        line.setStretch(1, 1)
        return line

    async def _apply_preset(self, name: str) -> None:
        text = f"{PRESETS[name].description}\n\nThis replaces all that you have allowed. Your ask and deny rules stay."
        if await confirm(self, name, text, "Apply"):
            self._app.control.apply_preset(name)

    def _limit_box(self, key: str) -> QSpinBox:
        name, unit, least = _LIMITS[key]
        box = QSpinBox()
        box.setAccessibleName(name)
        box.setRange(least, 10_000_000)
        box.setSuffix(unit)
        box.setFixedWidth(130)
        box.setKeyboardTracking(False)
        box.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]  # scrolling changes no limit
        box.valueChanged.connect(lambda value: perform(partial(self._save_limit, key, value), self))
        return box

    def _save_limit(self, key: str, value: int) -> None:
        with self._app.settings.edit() as document:
            document.setdefault("limits", {})[key] = value

    def _open_file(self) -> None:
        path = self._app.paths.settings
        if not path.exists():
            self._app.control.add_rules([])
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _line(wide: QWidget, *others: QWidget) -> QHBoxLayout:
    line = row(wide, *others)
    line.setStretch(0, 1)
    return line


def _rule_line(number: str, action: Action, text: str, *buttons: QWidget) -> QHBoxLayout:
    counter = Label(number, tone="muted")
    counter.setFixedWidth(20)
    line = row(counter, action_badge(action), Label(one_line(text), wrap=True, selectable=True), *buttons)
    line.setStretch(2, 1)
    return line
