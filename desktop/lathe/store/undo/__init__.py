"""Undo: a write-ahead journal of file changes, workspace snapshots around programs, and rolling a turn back."""

from lathe.store.undo.review import Change
from lathe.store.undo.rollback import ChangedSince, Undone

__all__ = ["Change", "ChangedSince", "Undone"]
