"""Approvals, permissions, undo and the log."""
