"""A call in the timeline: one line, which opens to its arguments and result."""

import json
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from lathe.core.escaping import revealed
from lathe.core.results import Html, Image, Result, View
from lathe.ui import views
from lathe.ui.chat.items import Called
from lathe.ui.chat.rows import Actions, Fold, Row
from lathe.ui.theme import XS, M, Tone
from lathe.ui.widgets import CodeView, CopyButton, ElidedLabel, IconLabel, Label, column, holding, row

BRIEF = 120
_ICONS = {
    "calculate": "calculator",
    "time": "clock",
    "search": "search",
    "file": "file",
    "dir": "folder",
    "command": "terminal",
    "git": "terminal",
    "run": "code",
    "http": "globe",
    "page": "globe",
    "html": "image",
    "query": "database",
    "schema": "database",
    "remember": "bookmark",
    "recall": "bookmark",
    "skill": "book",
}
"""By a word in the tool's name, so that other people's tools get one too."""


class CallCard(Row):
    def __init__(self, item: Called, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._brief = ElidedLabel(tone="muted", fixed=True, size="small")
        self._state_icon = IconLabel("clock")
        self._state = Label(size="small")
        self._time = Label(tone="muted", size="small")
        words = item.call.name.split("_")
        self._fold = Fold(
            IconLabel(next((icon for word, icon in _ICONS.items() if word in words), "tool"), "accent"),
            Label(revealed(item.call.name[:40]), bold=True),
            self._brief,
            row(self._state_icon, self._state, spacing=XS),
            self._time,
            opened=item.opened,
            on_toggle=self._toggle,
        )
        self._column = column(self._fold, spacing=0)
        self.setLayout(self._column)
        self._details: QWidget | None = None
        self._output: CodeView | None = None
        self._streamed = ""
        self._pictures: list[View] = []
        self.refresh()

    def refresh(self) -> None:
        item = self._item
        icon, word, tone = _state(item)
        self._state_icon.set_icon(icon, tone)
        self._state.setText(word)
        self._state.set_tone(tone)
        self._brief.setText(_brief(item))
        self._time.setText(duration(item.outcome.seconds) if item.outcome and item.outcome.seconds else "")
        self._fold.setAccessibleName(f"{item.call.name}: {word}")
        if not self._show_output():
            self._show_details()
        self._show_pictures()

    def _toggle(self, opened: bool) -> None:
        self._actions.hold()
        self._item.opened = opened
        self._show_details()

    def _show_output(self) -> bool:
        """Whether there is new output of a call that is still running."""
        output, before = self._item.output, self._streamed
        self._streamed = output
        if output and not self._output:
            self._output = CodeView(max_lines=10)
            self._output.setAccessibleName("Output so far")
            self._add(self._output)
        if self._output and not output:
            _discard(self._output.parentWidget())
            self._output = None
        elif self._output:
            if not output.startswith(before):
                self._output.set_text(before := "")
            self._output.append_text(output[len(before) :])
        return bool(output and before)

    def _show_details(self) -> None:
        _discard(self._details)
        self._details = None
        item = self._item
        if not item.opened:
            return
        parts = column(spacing=XS)
        for name, value in _arguments(item).items():
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
            language = _language(item, name) if isinstance(value, str) else "json"
            parts.addWidget(_heading(revealed(name), text))
            parts.addWidget(CodeView(text, language, max_lines=12, wrap=not language))
        if item.outcome:
            result = item.outcome.result
            parts.addWidget(_heading("Result", result.text))
            parts.addWidget(_result_view(result))
        if facts := _facts(item):
            parts.addWidget(Label(facts, tone="muted", size="small", wrap=True))
        self._details = self._add(holding(parts), index=1)

    def _show_pictures(self) -> None:
        """Pages and images are what the user asked for, so they show even while the card is closed."""
        item = self._item
        if not item.outcome or self._pictures:
            return
        self._pictures = _pictures(item.outcome.result)
        if not any(isinstance(view, Html) for view in self._pictures) and (page := views.call_html(item.call)):
            self._pictures.append(page)
        for view in self._pictures:
            self._add(views.view_widget(view))

    def _add(self, widget: QWidget, index: int = -1) -> QWidget:
        holder = holding(column(widget))
        holder.setContentsMargins(M, 0, M, M)
        self._column.insertWidget(index, holder)
        holder.show()
        return holder


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _state(item: Called) -> tuple[str, str, Tone]:
    denied = item.approval is not None and item.approval.decision == "deny"
    if item.outcome is None:
        return ("play", "Running", "accent") if item.approval and not denied else ("clock", "Waiting", "warning")
    if item.outcome.result.ok:
        return ("edit", "Supplied", "accent") if denied else ("check", "Done", "success")
    return ("blocked", "Denied", "warning") if denied else ("error", "Failed", "danger")


def _arguments(item: Called) -> dict[str, Any]:
    """What ran, which the user may have changed."""
    changed = item.approval.arguments if item.approval else None
    return item.call.arguments if changed is None else changed


def _brief(item: Called) -> str:
    values = [value if isinstance(value, str) else json.dumps(value) for value in _arguments(item).values()]
    brief = ", ".join(value[:BRIEF] for value in values)
    if item.outcome and len(text := item.outcome.result.text) < BRIEF and len(brief) < BRIEF // 2:
        brief += f" → {text}"
    return revealed(brief)


def _facts(item: Called) -> str:
    facts = []
    if approval := item.approval:
        facts.append(f"{'Allowed' if approval.decision == 'allow' else 'Not run. Decided'} by: {approval.by}.")
        if approval.arguments is not None:
            facts.append("The arguments were changed before it ran.")
    if item.outcome and item.outcome.seen is not None:
        whole = len(item.outcome.result.text)
        facts.append(f"The model was given the first part of these {whole:,} characters, and can ask for more.")
    return " ".join(facts)


def _language(item: Called, argument: str) -> str:
    if argument == "code":
        return item.call.name.rpartition("_")[2]
    if argument == "content":
        return str(item.call.arguments.get("path", "")).rpartition(".")[2]
    return argument if argument in ("html", "sql") else ""


def _pictures(result: Result) -> list[View]:
    return [view for view in views.result_views(result) if isinstance(view, Html | Image)]


def _result_view(result: Result) -> QWidget:
    """All but its pictures, which the card shows anyway."""
    pictures = _pictures(result)
    rest = tuple(view for view in result.views if view not in pictures)
    return views.result_view(replace(result, views=rest)) if rest or not pictures else CodeView(result.text, wrap=True)


def _heading(name: str, text: str) -> QWidget:
    return holding(row(ElidedLabel(name, tone="muted", size="small"), CopyButton(lambda: text, f"Copy {name}")))


def _discard(widget: QWidget | None) -> None:
    if widget:
        widget.hide()
        widget.deleteLater()
