"""Pagination: a big result reaches the model a page at a time."""

import json
from collections.abc import Sequence
from typing import Any

from lathe.core.context import Context
from lathe.core.errors import ToolError
from lathe.core.events import Event, ToolResult
from lathe.core.model import LanguageModel
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool

LARGEST_PAGE = 4000
"""In tokens, however large the context."""

READ_MORE = Definition(
    "read_more",
    "Read on in a long result.",
    {
        "type": "object",
        "properties": {
            "result": {"anyOf": [{"type": "string"}, {"type": "integer", "minimum": 1}]},
            "start": {"type": "integer", "minimum": 0},
        },
        "required": ["result", "start"],
        "additionalProperties": False,
    },
)


class Pager:
    """Cuts results into pages, and serves ``read_more``, which names one by its call's id or by its place from 1."""

    def __init__(self, model: LanguageModel, events: Sequence[Event], limit: int | None) -> None:
        self._model = model
        self._events = events
        self._limit = limit
        self._sharing = 1
        self.tool = Tool(READ_MORE, self._plan, group="core", trusted=True)

    def share_among(self, calls: int) -> None:
        """The results of one step divide a part of the context between them."""
        self._sharing = max(calls, 1)

    async def first_page(self, outcome: ToolResult) -> str | None:
        """What the model gets at once, or ``None`` if that is all of it."""
        text = outcome.result.text
        length = await self._page_length(text)
        return _page(text, outcome.id, 0, length) if length < len(text) else None

    async def _page_length(self, text: str) -> int:
        tokens = LARGEST_PAGE if self._limit is None else min(LARGEST_PAGE, self._limit // max(4, 2 * self._sharing))
        if len(text.encode(errors="replace")) <= tokens:
            return len(text)
        length = min(len(text), tokens * 6)
        while length > 1 and (count := await self._model.count(text[:length])) > tokens:
            length = max(1, int(length * 0.95 * tokens / count))
        if length < len(text):
            length = text.rfind("\n", length * 3 // 4, length) + 1 or length
        return length

    async def _plan(self, arguments: dict[str, Any], context: Context) -> Plan:
        wanted, start = arguments["result"], int(arguments["start"])
        results = enumerate((event for event in self._events if isinstance(event, ToolResult)), 1)
        outcome = next((event for place, event in results if wanted in (event.id, place)), None)
        if outcome is None:
            raise ToolError(f"There is no result {wanted}. Use the one given at the end of the long result.")
        text = outcome.result.text
        if start >= len(text):
            raise ToolError(f"Result {wanted} has only {len(text)} characters.")

        async def run() -> Result:
            return Result(_page(text, outcome.id, start, start + await self._page_length(text[start:])))

        return Plan(run)


def _page(text: str, result_id: str, start: int, stop: int) -> str:
    if stop >= len(text):
        return text[start:]
    following = json.dumps({"result": result_id, "start": stop})
    return (
        f"{text[start:stop]}\n[{len(text) - stop} more characters. For the next part, call read_more with {following}.]"
    )
