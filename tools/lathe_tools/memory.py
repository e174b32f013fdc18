"""The memory tools: saving, searching and deleting notes that last across chats."""

from lathe import Memory, ToolError, matching_words

MOST_RECALLED = 20


def remember(memory: Memory, key: str, value: str) -> str:
    """Save a fact for later chats."""
    memory.put(key, value)
    return "Saved."


def recall(memory: Memory, query: str = "") -> dict[str, str] | str:
    """Look up saved facts."""
    notes = memory.all()
    scores = {
        key: 2 * len(matching_words(query, key)) + len(matching_words(query, value)) for key, value in notes.items()
    }
    found = [key for key in notes if scores[key] or query.strip(" *").casefold() in f"{key} {notes[key]}".casefold()]
    found.sort(key=lambda key: -scores[key])
    return {key: notes[key] for key in found[:MOST_RECALLED]} or f"Nothing found. {_keys(notes)}"


def forget(memory: Memory, key: str) -> str:
    """Delete a saved fact."""
    if not memory.remove(key):
        raise ToolError(f"There is no key {key!r}. {_keys(memory.all())}")
    return "Forgotten."


def _keys(notes: dict[str, str]) -> str:
    return f"Saved keys: {', '.join(list(notes)[:MOST_RECALLED])}" if notes else "Memory is empty."
