"""The memory tools: saving, searching and deleting notes that last across chats."""

from lathe import Context, Memory, TextRanker, ToolError

MOST_RECALLED = 20


def remember(context: Context, memory: Memory, key: str, value: str) -> str:
    """Save a fact for later chats."""
    note = context.scope.mask(key), context.scope.mask(value)
    memory.put(*note)
    return "Saved." if note == (key, value) else "Saved, but with the API key hidden. Keys are never stored."


def recall(memory: Memory, query: str = "") -> dict[str, str] | str:
    """Look up saved facts."""
    notes = memory.all()
    keys, literal = list(notes), query.strip(" *").casefold()
    ranked = [keys[match.row] for match in TextRanker(notes.items(), weights=(2, 1)).rank(query)]
    found = list(dict.fromkeys([*ranked, *(key for key in keys if literal in f"{key} {notes[key]}".casefold())]))
    return {key: notes[key] for key in found[:MOST_RECALLED]} or f"Nothing found. {_keys(notes)}"


def forget(memory: Memory, key: str) -> str:
    """Delete a saved fact."""
    if not memory.remove(key):
        raise ToolError(f"There is no key {key!r}. {_keys(memory.all())}")
    return "Forgotten."


def _keys(notes: dict[str, str]) -> str:
    return f"Saved keys: {', '.join(list(notes)[:MOST_RECALLED])}" if notes else "Memory is empty."
