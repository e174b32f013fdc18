"""A run of tool calls in the timeline, which folds into one line."""

from PySide6.QtWidgets import QWidget

from lathe.core.call_summary import counted, summarize_run
from lathe.ui.chat.actions import Actions
from lathe.ui.chat.card import CallCard, pictures
from lathe.ui.chat.items import Called, CallRun, Said
from lathe.ui.chat.rows import Row, ThinkingRow
from lathe.ui.theme import XS
from lathe.ui.widgets import ElidedLabel, Fold, IconLabel, Label, column, discard

FOLDS_FROM = 3
MOST_UNFINISHED = 3


class CallRunRow(Row):
    """While it is folded, only the cards that need the user's eye have widgets."""

    def __init__(self, item: CallRun, actions: Actions) -> None:
        super().__init__()
        self._item = item
        self._actions = actions
        self._rows: dict[Called | Said, Row] = {}
        self._fold: Fold | None = None
        self._column = column(spacing=XS)
        self.setLayout(self._column)
        self.refresh()

    def refresh(self) -> None:
        finished = [call for call in self._item.calls if call.outcome]
        if len(finished) >= FOLDS_FROM:
            self._show_heading(finished)
        wanted = self._wanted()
        for member in self._rows.keys() - set(wanted):
            self._column.removeWidget(self._rows[member])
            discard(self._rows.pop(member))
        for place, member in enumerate(wanted, 1 if self._fold else 0):
            if member in self._rows:
                self._rows[member].refresh()
            else:
                actions = self._actions
                self._rows[member] = (
                    CallCard(member, actions) if isinstance(member, Called) else ThinkingRow(member, actions)
                )
                self._insert(place, self._rows[member])

    def _wanted(self) -> list[Called | Said]:
        """A call that is being asked about is shown by its question."""
        asked = self._actions.question.call_ids if self._actions.question else ()
        members = [it for it in self._item.members if not (isinstance(it, Called) and it.call.id in asked)]
        if self._fold and self._item.opened:
            return members
        unfinished = [it for it in members if isinstance(it, Called) and not it.outcome]
        later = set(unfinished[MOST_UNFINISHED:])
        return [it for it in members if it not in later and (not self._fold or _stands_out(it))]

    def _show_heading(self, finished: list[Called]) -> None:
        if self._fold is None:
            self._words, self._trouble = ElidedLabel(tone="muted"), Label(tone="warning", size="small")
            parts = (IconLabel("list"), self._words, self._trouble)
            self._fold = Fold(*parts, opened=self._item.opened, on_toggle=self._toggle)
            self._insert(0, self._fold)
            self._fold.lower()  # first for a screen reader too
        done = [call.summary for call in finished if call.succeeded and call.call.name != "read_more"]
        counts = {
            "failed": sum(not (call.succeeded or call.denied) for call in finished),
            "denied": sum(call.denied and not call.succeeded for call in finished),
            "read in part": sum(bool(call.share_seen) for call in finished),
        }
        self._words.setText(summarize_run(done) or f"Tried {counted(len(finished), 'call')}")
        self._trouble.setText(", ".join(f"{count} {what}" for what, count in counts.items() if count))
        self._fold.setAccessibleName(", ".join(filter(None, (self._words.text(), self._trouble.text()))))

    def _insert(self, place: int, widget: QWidget) -> None:
        self._column.insertWidget(place, widget)
        widget.show()

    def _toggle(self, opened: bool) -> None:
        self._actions.hold()
        self._item.opened = opened
        self.refresh()


def _stands_out(member: Called | Said) -> bool:
    if isinstance(member, Said):
        return member.opened or not member.finished
    return member.opened or not member.outcome or (member.summary.kind != "read" and bool(pictures(member)))
