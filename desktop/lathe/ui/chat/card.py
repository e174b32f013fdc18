"""A call in the timeline: one line, which opens to its arguments and result."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from textwrap import shorten

from PySide6.QtWidgets import QWidget

from lathe.core.escaping import revealed
from lathe.core.results import Html, Image, Result, Table, View
from lathe.plugins.mcp.listings import AppCall
from lathe.ui import views
from lathe.ui.chat.actions import Actions
from lathe.ui.chat.items import Called
from lathe.ui.chat.rows import Row
from lathe.ui.control.approval import DialogApprover
from lathe.ui.control.call_icons import kind_icon
from lathe.ui.theme import XS, M, Tone
from lathe.ui.widgets import CodeView, CopyButton, ElidedLabel, Fold, IconLabel, Label, column, discard, holding, row

BRIEF = 60


class CallCard(Row):
    """One tool call: what it did in words, its state and its time."""

    def __init__(self, item: Called, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._words = ElidedLabel()
        self._state_icon = IconLabel("clock")
        self._state = Label(size="small")
        self._time = Label(tone="muted", size="small")
        self._fold = Fold(
            kind_icon(item.summary.kind),
            self._words,
            row(self._state_icon, self._state, spacing=XS),
            self._time,
            opened=item.opened,
            on_toggle=self._toggle,
        )
        self._column = column(self._fold, spacing=0)
        self.setLayout(self._column)
        self._stage: object = None
        self._details: QWidget | None = None
        self._output: CodeView | None = None
        self._streamed = ""
        self._ended = False
        self.refresh()

    def refresh(self) -> None:
        item = self._item
        self._show_output()
        stage = (id(item.approval), id(item.outcome), item.seen)
        if stage == self._stage:
            return
        self._stage = stage
        icon, word, tone = _state(item)
        self._state_icon.set_icon(icon, tone)
        self._state.setText(word)
        self._state.set_tone(tone)
        self._words.setText(_words(item))
        self._time.setText(duration(item.outcome.seconds) if item.outcome and item.outcome.seconds else "")
        self._fold.setAccessibleName(f"{self._words.text()}: {word}")
        self._show_details()
        if item.outcome and not self._ended:
            self._ended = True
            self._show_ending(item.outcome.result)

    def _toggle(self, opened: bool) -> None:
        self._actions.hold()
        self._item.opened = opened
        self._show_details()

    def _show_output(self) -> None:
        output, before = self._item.output, self._streamed
        self._streamed = output
        if output and not self._output:
            self._output = CodeView(max_lines=10)
            self._output.setAccessibleName("Output so far")
            self._add(self._output)
        if self._output and not output:
            discard(self._output.parentWidget())
            self._output = None
        elif self._output:
            if not output.startswith(before):
                self._output.set_text(before := "")
            self._output.append_text(output[len(before) :])

    def _show_details(self) -> None:
        discard(self._details)
        self._details = None
        item = self._item
        if not item.opened:
            return
        parts = column(Label(revealed(item.call.name[:80]), fixed=True, bold=True, selectable=True), spacing=XS)
        for name, value in item.arguments.items():
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
            language = _language(item, name) if isinstance(value, str) else "json"
            parts.addWidget(_heading(revealed(name), partial(str, text)))
            parts.addWidget(CodeView(text, language, max_lines=12, wrap=not language))
        if item.outcome:
            result = item.outcome.result
            parts.addWidget(_heading("Result", lambda: result.text))
            parts.addWidget(_result_view(result))
        if facts := _facts(item):
            parts.addWidget(Label(facts, tone="muted", size="small", wrap=True))
        self._details = self._add(holding(parts), index=1)

    def _show_ending(self, result: Result) -> None:
        """Why it failed, and any page or image, show even while the card is closed."""
        item = self._item
        if result.error and not (item.approval and item.approval.by == "user" and item.denied):
            self._add(Label(error_line(result.error), tone="danger", size="small", wrap=True, selectable=True))
        for view in pictures(item):
            if call := AppCall.from_view(view):
                self._add(self._mcp_app(call))
            else:
                self._add(views.view_widget(view))

    def _mcp_app(self, call: AppCall) -> QWidget:
        """Its own calls come after the turn, so they ask in a dialog."""
        from lathe.ui.mcp.apps import AppView

        app = self._actions.app
        view = AppView(app, self._actions.chat, call, DialogApprover(app, self))
        view.suggested.connect(self._actions.propose)
        return view

    def _add(self, widget: QWidget, index: int = -1) -> QWidget:
        holder = holding(column(widget))
        holder.setContentsMargins(M, 0, M, M)
        self._column.insertWidget(index, holder)
        holder.show()
        return holder


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def pictures(item: Called) -> list[View]:
    """Pages, charts and images are what the user asked for, so they are never folded away."""
    if not item.outcome:
        return []
    shown = _pictures(item.outcome.result)
    page = None if any(isinstance(view, Html) for view in shown) else views.call_html(item.call)
    return [*shown, page] if page else shown


def error_line(error: str) -> str:
    """The cause, which a traceback gives last and any other message first."""
    lines = [line for line in error[-20_000:].splitlines() if line.strip()] or [""]
    start = next((at for at, line in enumerate(lines) if line.startswith("Traceback (")), None)
    if start is None:
        return shorten(error[:2000], 300, placeholder="…") if " " in error[:300] else error[:300]
    return next((line for line in reversed(lines[start + 1 :]) if re.match(r"[\w.]+(:|$)", line)), lines[-1])[:300]


def _state(item: Called) -> tuple[str, str, Tone]:
    if item.outcome is None:
        return ("play", "Running", "accent") if item.approval and not item.denied else ("clock", "Waiting", "muted")
    if not item.succeeded:
        return ("blocked", "Denied", "warning") if item.denied else ("error", "Failed", "danger")
    if share := item.share_seen:
        return "cut", f"The model saw {share}", "warning"
    return ("edit", "Supplied", "accent") if item.denied else ("check", "Done", "success")


def _words(item: Called) -> str:
    summary = item.summary
    if not (item.outcome and item.succeeded):
        return summary.request
    output = item.outcome.result.output
    brief = (
        summary.kind in ("calculate", "other") and isinstance(output, str | int | float) and str(output)[: BRIEF + 1]
    )
    return f"{summary.done} → {revealed(brief)}" if brief and len(brief) <= BRIEF else summary.done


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
    return [view for view in views.result_views(result) if _shows_closed(view)]


def _shows_closed(view: View) -> bool:
    return isinstance(view, Html | Image) or bool(view.chart if isinstance(view, Table) else AppCall.from_view(view))


def _result_view(result: Result) -> QWidget:
    """All but its pictures, which the card shows anyway."""
    shown = _pictures(result)
    rest = tuple(view for view in result.views if view not in shown)
    return views.result_view(replace(result, views=rest)) if rest or not shown else CodeView(result.text, wrap=True)


def _heading(name: str, text: Callable[[], str]) -> QWidget:
    return holding(row(ElidedLabel(name, tone="muted", size="small"), CopyButton(text, f"Copy {name}")))
