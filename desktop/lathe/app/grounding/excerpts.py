"""Fitting attachments into the context: one that is too long is searched for the request, never refused."""

from dataclasses import replace

from lathe.agent.context.budget import ContextWindow
from lathe.core.events import Notice, Prompt
from lathe.core.messages import Document
from lathe.system.threads import in_thread

SHARE_OF_CONTEXT = 0.6
"""Attachments are given whole while they take no more of a prompt's room."""
EXCERPT_TOKENS = 2000
MOST_PASSAGES = 12


async def fit_attachments(window: ContextWindow) -> list[Notice]:
    """Fills in ``window.excerpts`` for the latest prompt, and returns what the user should be told."""
    prompts = [event for event in window.events if isinstance(event, Prompt)]
    documents = list(dict.fromkeys(it for prompt in prompts for it in prompt.attached if isinstance(it, Document)))
    if not documents or window.limit is None:
        return []
    room, notices = int(window.limit * SHARE_OF_CONTEXT), []
    for done, document in enumerate(sorted(documents, key=lambda it: len(it.text))):
        share = room // (len(documents) - done)
        tokens = await window.model.count(document.text) if len(document.text) < 12 * share else share + 1
        if tokens > share:
            excerpt, tokens = await _excerpt(window, document, prompts[-1].text, min(share, EXCERPT_TOKENS))
            window.excerpts[document] = replace(document, text=excerpt)
            part = max(len(excerpt) / len(document.text), 0.01)
            notices.append(
                Notice(
                    f"{document.name} is too long for this model, which read the {part:.0%} that best fits the request."
                )
            )
        room -= tokens
    return notices


async def _excerpt(window: ContextWindow, document: Document, request: str, room: int) -> tuple[str, int]:
    """The document's opening, which says what it is, and its best passages in their own order."""
    from lathe.search import best_passages

    found = await in_thread(lambda: best_passages(document.text, request, MOST_PASSAGES))
    opening = document.text[: room // 4 if found else room]
    while True:
        parts = [f"[{it.place or '…'}]\n{it.text}" for it in sorted(found, key=lambda it: it.position)]
        text = "\n\n".join(["[Only parts of this long file are shown.]", f"{opening}…", *parts])
        if (tokens := await window.model.count(text)) <= room or not (found or opening):
            return text, tokens
        found, opening = (found[:-1], opening) if found else (found, opening[: len(opening) // 2])
