"""The undo journal's retention: how long it keeps turns, and its cap on disk. The oldest go first."""

import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from lathe.store.undo.entries import EntryLog
from lathe.store.undo.file_history import TurnHistory
from lathe.store.undo.file_states import LARGEST_DIFFED, Copies
from lathe.store.undo.snapshots import Snapshots
from lathe.store.undo.trash import Trash
from lathe.system.atomic import erase
from lathe.system.settings import Limits

DAY = 24 * 3600
KEPT_DAYS = 30
FILL = 0.9
"""Pruning goes this far under the cap, so that it is not needed at every write."""


class Retention:
    """Forgets whole turns, and then removes the copies and deleted files that only they needed."""

    def __init__(self, log: EntryLog, copies: Copies, trash: Trash, snapshots: Snapshots, marker: Path) -> None:
        self._log, self._copies, self._trash, self._snapshots = log, copies, trash, snapshots
        self._query = log.database.query
        self._marker = marker
        self._counted = 0

    def enforce(self, limits: Limits, current_turn: str) -> None:
        """Quick unless there is something to do. The current turn is never forgotten."""
        added, self._counted = self._copies.added - self._counted, self._copies.added
        if added:
            self._query("UPDATE journal_size SET bytes = bytes + ?", (added,))
        size = self._query("SELECT bytes FROM journal_size")[0][0]
        self._cap_trash(limits.trash_megabytes * 10**6, current_turn)
        due = not self._marker.exists() or self._marker.stat().st_mtime < time.time() - DAY
        if due or size is None or size > limits.journal_megabytes * 10**6:
            self._prune(time.time() - KEPT_DAYS * DAY, limits.journal_megabytes * 10**6 * FILL, {current_turn})

    def forget_all(self) -> None:
        self._prune(float("inf"), -1, set())

    def _cap_trash(self, cap: int, current_turn: str) -> None:
        held = "FROM changes WHERE trashed IS NOT NULL AND outcome IS NOT 'undone'"
        total = self._query(f"SELECT total(trashed_bytes) {held}")[0][0]
        if total > cap:
            for turn, size in self._query(
                f"SELECT turn, total(trashed_bytes) {held} GROUP BY turn ORDER BY max(number)"
            ):
                if total > cap and turn != current_turn:
                    self._forget(turn)
                    total -= size

    def _prune(self, oldest: float, room: float, spared: set[str]) -> None:
        unused_since = self._log.busy_since()
        with self._log.lock("pruning"):
            self._marker.touch()
            spared |= {*self._snapshots.open_turns(), *(turn for _, turn, _ in self._log.under_way())}
            sizes = {name: info.st_size for name, info in self._copies.all()}
            turns = self._query("SELECT max(at), turn FROM changes GROUP BY turn")
            owners: list[tuple[float, str | Path]] = [*map(tuple, turns), *self._snapshots.indexes()]
            needed: set[str] = set()
            for at, owner in sorted(owners, key=lambda it: (it[1] in spared, it[0]), reverse=True):
                digests = self._snapshots.digests(owner) if isinstance(owner, Path) else self._digests(owner, sizes)
                wanted = {digest for digest in digests if digest in sizes} - needed
                size = sum(sizes[digest] for digest in wanted)
                if owner in spared or (at >= oldest and (size <= room or not size)) or not self._drop(owner):
                    needed |= wanted
                    room -= size
            gone = {name for name in sizes.keys() - needed if self._copies.remove(name, unused_since)}
            self._query("UPDATE journal_size SET bytes = ?", (sum(sizes[name] for name in sizes.keys() - gone),))

    def _digests(self, turn: str, sizes: dict[str, int]) -> Iterator[str]:
        """What undoing it needs, and what is small enough to show."""
        entries = self._log.entries(turn)
        steps = TurnHistory(entry for entry in entries if not entry.undone).steps
        yield from (step.before.content for step in steps if step.before)
        states = (state for entry in entries for state in (entry.before, entry.after) if state)
        yield from (state.content for state in states if sizes.get(state.content, 0) <= LARGEST_DIFFED)

    def _drop(self, owner: str | Path) -> bool:
        if isinstance(owner, Path):
            return self._snapshots.drop_index(owner)
        self._forget(owner)
        return True

    def _forget(self, turn: str) -> None:
        self._empty(row[0] for row in self._query("SELECT trashed FROM changes WHERE turn = ?", (turn,)) if row[0])
        self._query("DELETE FROM changes WHERE turn = ?", (turn,))

    def _empty(self, trashed: Iterable[bytes]) -> None:
        for path in map(Path, map(os.fsdecode, trashed)):
            erase(path)
            self._trash.tidy(path.parent)
