"""Replies as they are shown. Markdown never passes through HTML, so it cannot load or run anything."""
