"""Passage search of the user's documents, with sources."""

from pathlib import Path

from lathe import Context, Passages, Read, ResolvedPath, Result, Table, ToolError, tool

_HERE = Path()


@tool(effects=lambda path: [Read(path)])
async def search_documents(context: Context, passages: Passages, query: str, path: ResolvedPath = _HERE) -> Result:
    """Find the passages in documents that answer a question."""
    if not query.strip():
        raise ToolError("Give a question, or some words to search for.")
    found = await passages.search(query, path)
    rows, parts = [], []
    for passage in found.passages:
        name = context.workspace.name(passage.path).encode(errors="replace").decode()
        rows.append([name, passage.page, passage.text])
        parts.append(f"[{', '.join(filter(None, (name, passage.place)))}]\n{passage.text}")
    if not parts and not found.needs_consent:
        parts.append("No passage matches. Try other words.")
    views = (Table(["path", "page", "text"], rows),) if rows else ()
    return Result("\n\n".join([*parts, *(f"({note})" for note in found.notes)]), views=views)
