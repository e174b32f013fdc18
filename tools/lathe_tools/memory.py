"""Notes that last across chats."""

import re

from lathe import Context, ToolError

MOST_RECALLED = 20


def remember(context: Context, key: str, value: str) -> str:
    """Save a fact for later chats."""
    context.memory.put(key, value)
    return "Saved."


def recall(context: Context, query: str = "") -> dict[str, str] | str:
    """Look up saved facts."""
    notes = context.memory.all()
    wanted = _stems(query)
    scores = {key: 2 * len(wanted & _stems(key)) + len(wanted & _stems(value)) for key, value in notes.items()}
    found = [key for key in notes if scores[key] or query.strip(" *").casefold() in f"{key} {notes[key]}".casefold()]
    found.sort(key=lambda key: -scores[key])
    return {key: notes[key] for key in found[:MOST_RECALLED]} or f"Nothing found. {_keys(notes)}"


def forget(context: Context, key: str) -> str:
    """Delete a saved fact."""
    if not context.memory.remove(key):
        raise ToolError(f"There is no key {key!r}. {_keys(context.memory.all())}")
    return "Forgotten."


def _stems(text: str) -> set[str]:
    """Enough of each word that ``birthdays`` finds ``birthday``."""
    return {word.removesuffix("s")[:5] for word in re.findall(r"[^\W_]+", text.casefold())} - {""}


def _keys(notes: dict[str, str]) -> str:
    return f"Saved keys: {', '.join(list(notes)[:MOST_RECALLED])}" if notes else "Memory is empty."
