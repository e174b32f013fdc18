"""Reviewing a turn's file changes, and undoing them."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from lathe.app import App
from lathe.core.approval import one_line
from lathe.store.undo import Change, ChangedSince, Undone
from lathe.ui.control.change_summary import is_folder, notable, shown_diff, verb_of
from lathe.ui.icons import icon
from lathe.ui.theme import XL
from lathe.ui.widgets import Banner, CodeView, Dialog, ElidedLabel, alert, show_dialog, spawn

MOST_NAMED = 10


async def review_turn(app: App, turn_id: str, parent: QWidget) -> bool:
    """Returns whether anything was undone."""
    changes = await app.control.review(turn_id)
    if not changes:
        await alert(parent, "Nothing to review", "This turn changed no files, or is too old to undo.")
        return False
    dialog = ReviewDialog(app, turn_id, changes, parent)
    await show_dialog(dialog)
    if outcome := dialog.outcome:
        await _report(outcome, parent)
    return dialog.undid_any or bool(outcome and outcome.restored)


class ReviewDialog(Dialog):
    """The diffs of a turn's changed files, with undo."""

    def __init__(self, app: App, turn_id: str, changes: list[Change], parent: QWidget) -> None:
        super().__init__(parent, "Changes in this turn", width=640)
        self.resize(780, min(620, parent.window().height() - 2 * XL))
        self.outcome: Undone | None = None
        self.undid_any = False
        self._app, self._turn_id = app, turn_id
        self._files = QTreeWidget()
        self._files.setAccessibleName("Changed files")
        self._files.setRootIsDecorated(False)
        self._files.setHeaderHidden(True)
        self._files.setColumnCount(2)
        self._files.header().setStretchLastSection(False)
        self._files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._files.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._files.currentItemChanged.connect(lambda: spawn(self._show_diff(), self))
        self._folder = ElidedLabel(tone="muted")
        self._diff = CodeView(language="diff", max_lines=None, wrap=True)
        self._warning = Banner()
        self.body.addWidget(self._folder)
        self.body.addWidget(self._files, 2)
        self.body.addWidget(self._diff, 3)
        self.body.addWidget(self._warning)
        self.add_button("Close", self.reject)
        self._force = self.add_button("Undo them too", lambda: self._undo(overwrite=True), kind="danger")
        self._keep = self.add_button("Keep those, undo the rest", self._undo, kind="primary")
        self._one = self.add_button("Undo this file", self._undo_one)
        self._plain = self.add_button("Undo these changes", self._undo, kind="primary")
        self._show(changes)

    def _show(self, changes: list[Change]) -> None:
        self._changes = changes = notable(changes)
        self._newer = [change.path for change in changes if change.changed_since]
        folder = _shared_folder([path for it in changes for path in (it.path, it.source) if path])
        self._folder.setText(one_line(f"In {folder}") if folder else "")
        self._files.clear()
        first = min(changes, key=lambda change: (change.undone, is_folder(change)), default=None)
        for change in changes:
            name = " → ".join(
                str(it.relative_to(folder) if folder else it) for it in (change.source, change.path) if it
            )
            state = (
                verb_of(change).capitalize() + ", undone" * change.undone + ", and changed since" * change.changed_since
            )
            item = QTreeWidgetItem(self._files, [one_line(name), state])
            item.setIcon(0, _icon(change))
            if change is first:
                self._files.setCurrentItem(item)
        pending = sum(not change.undone for change in changes)
        names = ", ".join(one_line(path.name) for path in self._newer[:MOST_NAMED]) + "…" * (
            len(self._newer) > MOST_NAMED
        )
        self._warning.show_message(names and f"Changed since this turn: {names}. Undo those changes too?", "warning")
        self._force.setHidden(not self._newer)
        self._keep.setHidden(not 0 < len(self._newer) < pending)
        self._one.setHidden(pending < 2)
        self._plain.setHidden(bool(self._newer) or not pending)

    async def _show_diff(self) -> None:
        if item := self._files.currentItem():
            change = self._changes[self._files.indexOfTopLevelItem(item)]
            self._one.setEnabled(not (change.undone or change.changed_since))
            diff = await self._app.control.diff(change)
            if item is self._files.currentItem():
                self._diff.set_text(shown_diff(diff))

    async def _undo_one(self) -> None:
        change = self._changes[self._files.currentIndex().row()]
        with suppress(ChangedSince):  # while this dialog was open, which the list then says
            outcome = await self._app.control.undo(self._turn_id, only=[change.path])
            self.undid_any |= bool(outcome.restored)
            await _report(outcome, self)
        self._show(await self._app.control.review(self._turn_id))

    async def _undo(self, *, overwrite: bool = False) -> None:
        self.setEnabled(False)
        try:
            chosen = {"overwrite" if overwrite else "keep": self._newer}
            self.outcome = await self._app.control.undo(self._turn_id, **chosen)
            self.accept()
        except ChangedSince:  # while this dialog was open
            self._show(await self._app.control.review(self._turn_id))
        finally:
            self.setEnabled(True)

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()


def _icon(change: Change) -> QIcon:
    if change.changed_since:
        return icon("warning", "warning")
    if change.undone or change.kind == "deleted":
        return icon("undo") if change.undone else icon("delete", "danger")
    return icon("move" if change.source else "folder" if is_folder(change) else "file")


def _shared_folder(paths: list[Path]) -> Path | None:
    return Path(os.path.commonpath([path.parent for path in paths])) if len({it.anchor for it in paths}) == 1 else None


async def _report(outcome: Undone, parent: QWidget) -> None:
    if outcome.failed:
        lines = [one_line(f"{path}: {cause}") for path, cause in list(outcome.failed.items())[:MOST_NAMED]]
        await alert(parent, "Some files could not be restored", "\n".join(lines))
    if outcome.rescue:
        await alert(parent, "Undone", f"To get the later changes back, run: lathe undo {outcome.rescue}")
