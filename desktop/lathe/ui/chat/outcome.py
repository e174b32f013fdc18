"""Under an answer: the files that it drew on, and what the turn really changed."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QWidget

from lathe.core.call_summary import counted
from lathe.core.context import Workspace
from lathe.core.windows_paths import is_special
from lathe.documents.model import number_ranges
from lathe.store.undo import Change
from lathe.ui.control.change_summary import is_folder, notable, summarize_changes
from lathe.ui.theme import XS, M, S
from lathe.ui.widgets import Button, FlowLayout, IconLabel, Label, column, elided, row, set_tip
from lathe.ui.widgets.buttons import Action

MOST_CHIPS = 6


class FileChips(QWidget):
    """Files that open on a click, each at the first of its pages. Past a few, the rest are one click away."""

    def __init__(self, files: dict[Path, list[int]], title: str = "") -> None:
        super().__init__()
        self._flow = FlowLayout()
        self.setLayout(self._flow)
        if title:
            self._flow.addWidget(Label(title, tone="muted", size="small"))
        listed = list(files.items())
        self._add(listed[:MOST_CHIPS])
        if rest := listed[MOST_CHIPS:]:
            self._more = Button(f"{len(rest):,} more", partial(self._show_rest, rest), kind="flat")
            self._flow.addWidget(self._more)

    def _show_rest(self, files: Sequence[tuple[Path, list[int]]]) -> None:
        self._more.hide()
        self._add(files)

    def _add(self, files: Sequence[tuple[Path, list[int]]]) -> None:
        for path, pages in files:
            where = f", page{'s' * (len(pages) > 1)} {number_ranges(sorted(pages[:8]))}" if pages else ""
            chip = Button(elided(path.name, 220) + where, partial(self._open, path, pages), icon="file")
            chip.setProperty("chip", True)
            set_tip(chip, str(path))
            self._flow.addWidget(chip)

    async def _open(self, path: Path, pages: list[int]) -> None:
        from lathe.ui.file_viewer import view_file

        await view_file(self.window(), path, pages[0] if pages else None)


class ChangesCard(QFrame):
    """What the journal says that a turn did, whatever the model claims."""

    def __init__(self, changes: list[Change], review: Action) -> None:
        super().__init__()
        standing = [change for change in changes if not change.undone]
        undone = len(notable(changes)) - len(notable(standing))
        if not changes:
            icon, text = IconLabel("info", "warning"), "No files were changed."
        elif standing:
            icon = IconLabel("diff", "success")
            text = f"{summarize_changes(standing)}." + (f" {counted(undone, 'change')} undone." if undone else "")
        else:
            icon, text = IconLabel("undo"), f"Undone: {summarize_changes(changes)}."
        top = row(icon, Label(text, tone="muted" if changes and not standing else "text", wrap=True, selectable=True))
        top.setStretch(1, 1)
        if changes:
            top.addWidget(Button("Review or undo" if standing else "Review", review))
        layout = column(top, spacing=XS)
        layout.setContentsMargins(M, S, S, S)
        if made := [it.path for it in notable(standing) if it.kind in ("created", "changed") and not is_folder(it)]:
            layout.addWidget(FileChips({path: [] for path in made}))
        self.setLayout(layout)


def located(sources: dict[str, list[int]], workspace: Workspace) -> dict[Path, list[int]]:
    """Sources by their whole paths, however the model wrote them. The disk is not touched."""
    files: dict[Path, list[int]] = {}
    for name, pages in sources.items():
        path = workspace.current / os.path.expanduser(name)  # noqa: PTH111
        if not is_special(path, workspace.root):
            files[path] = list(dict.fromkeys([*files.get(path, ()), *pages]))
    return files
