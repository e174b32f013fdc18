"""The step inspector, for debugging: the model's raw prompt, its output and the timings."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QGridLayout, QProgressBar, QTabWidget, QTextEdit, QWidget

from lathe.app.chats.chat import Chat
from lathe.core.escaping import printable
from lathe.core.events import Step, Trace
from lathe.store.events import KEPT_TRACES
from lathe.ui import theme
from lathe.ui.theme import L, M, S
from lathe.ui.widgets import STRETCH, CodeView, CopyButton, Dialog, EmptyState, Label, column, holding, row


class Inspector(Dialog):
    """The dialog that inspects one model request."""

    def __init__(self, chat: Chat, step: Step, parent: QWidget | None = None) -> None:
        super().__init__(parent, "Inspect step", width=520)
        trace = chat.trace(step.id)
        self.tabs = QTabWidget()
        self.tabs.addTab(_figures(step, trace), "Tokens and time")
        if trace:
            self.tabs.addTab(_prompt(trace), "What the model saw")
            output = CodeView(trace.output, max_lines=None, wrap=True)
            self.tabs.addTab(_with_copy(output, trace.output, "Before any parsing."), "What it wrote")
        else:
            why = f"Lathe keeps the prompt and raw output of a chat's latest {KEPT_TRACES} steps, and exports neither."
            self.tabs.addTab(EmptyState("eye", "Not kept", why), "What the model saw")
        facts = [step.model, f"{step.tokens_per_second:,.1f} tokens a second"]
        if step.passes is not None:
            facts.append(f"{step.output_tokens:,} tokens written in {step.passes:,} passes")
        self.body.addWidget(Label(" · ".join(filter(None, facts)), tone="muted", wrap=True))
        self.body.addWidget(self.tabs, 1)
        self.add_button("Close", self.accept, default=True)
        self.resize(760, 640)


def _figures(step: Step, trace: Trace | None) -> QWidget:
    cache = {"From the cache": step.cached_tokens, "Read in this step": step.prompt_tokens - step.cached_tokens}
    seconds = {"Before the first token": step.prefill_seconds, "Writing": step.seconds - step.prefill_seconds}
    if trace and trace.seconds_by_part:
        seconds = trace.seconds_by_part
    sections: list[tuple[str, Mapping[str, float], str]] = [
        (f"Prompt: {step.prompt_tokens:,} tokens", trace.tokens_by_part if trace else {}, "{:,}"),
        ("Cache", cache, "{:,}"),
        (f"Time: {step.seconds:.2f} s", seconds, "{:.2f} s"),
    ]
    grid = QGridLayout()
    grid.setHorizontalSpacing(L)
    grid.setVerticalSpacing(S)
    grid.setColumnStretch(1, 1)
    for title, parts, form in sections:
        heading = Label(title, bold=True)
        heading.setContentsMargins(0, M if grid.count() else 0, 0, 0)
        grid.addWidget(heading, grid.rowCount(), 0, 1, 3)
        for name, amount in parts.items():
            line = grid.rowCount()
            bar = QProgressBar(maximum=1000, textVisible=False)
            bar.setAccessibleName(name)
            bar.setValue(round(1000 * amount / (sum(parts.values()) or 1)))
            grid.addWidget(Label(name.replace("_", " ").capitalize(), tone="muted"), line, 0)
            grid.addWidget(bar, line, 1)
            grid.addWidget(Label(form.format(amount)), line, 2, Qt.AlignmentFlag.AlignRight)
    return holding(column(grid, STRETCH, margin=M))


def _prompt(trace: Trace) -> QWidget:
    view = CodeView(trace.prompt, max_lines=None, wrap=True)
    if not trace.cached_characters:
        return _with_copy(view, trace.prompt, "Exactly as it was sent.")
    cached = QTextEdit.ExtraSelection()
    cursor = QTextCursor(view.document())
    units = len(printable(trace.prompt[: trace.cached_characters]).encode("utf-16-le")) // 2  # as Qt counts
    cursor.setPosition(min(units, view.document().characterCount() - 1), QTextCursor.MoveMode.KeepAnchor)
    cached.cursor = cursor
    cached.format.setBackground(theme.colors().accent_tint)
    view.setExtraSelections([cached])
    view.moveCursor(QTextCursor.MoveOperation.End)
    return _with_copy(view, trace.prompt, "Exactly as it was sent. The tinted start came from the cache.")


def _with_copy(view: CodeView, text: str, note: str) -> QWidget:
    bar = row(Label(note, tone="muted", size="small"), STRETCH, CopyButton(lambda: text))
    layout = column(bar, view)
    layout.setContentsMargins(0, S, 0, 0)
    return holding(layout)
