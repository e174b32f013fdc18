"""Chats: their turns and branches, the event log, and export."""
