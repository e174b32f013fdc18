"""Connects the gate to a chat's rules, grants and undo journal."""
