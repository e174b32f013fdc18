"""A big result reaches the model a page at a time."""

from collections.abc import Sequence
from typing import Any

from lathe.agent.context.budget import prompt_limit
from lathe.core.context import Context
from lathe.core.errors import ToolError
from lathe.core.events import Event, ToolResult
from lathe.core.model import Model
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool

LARGEST_PAGE = 4000
"""In tokens, however large the context."""

READ_MORE = Definition(
    "read_more",
    "Read on in a long result.",
    {
        "type": "object",
        "properties": {"result": {"type": "integer", "minimum": 1}, "start": {"type": "integer", "minimum": 0}},
        "required": ["result", "start"],
        "additionalProperties": False,
    },
)


class Pager:
    """Results are numbered from 1 in the order of the chat's events."""

    def __init__(self, model: Model, events: Sequence[Event]) -> None:
        self._model = model
        self._events = events
        self._sharing = 1
        self.tool = Tool(READ_MORE, self._plan, group="core", trusted=True)

    def share_among(self, calls: int) -> None:
        """The results of one step divide a part of the context between them."""
        self._sharing = max(calls, 1)

    async def first_page(self, text: str) -> int:
        """How many characters of ``text`` the model gets at once."""
        limit = await prompt_limit(self._model)
        tokens = LARGEST_PAGE if limit is None else min(LARGEST_PAGE, limit // max(4, 2 * self._sharing))
        if len(text.encode(errors="replace")) <= tokens:
            return len(text)
        length = min(len(text), tokens * 6)
        while length > 1 and (count := await self._model.count(text[:length])) > tokens:
            length = max(1, int(length * 0.95 * tokens / count))
        if length < len(text):
            length = text.rfind("\n", length * 3 // 4, length) + 1 or length
        return length

    def next_number(self) -> int:
        return len(self._results()) + 1

    def _results(self) -> list[ToolResult]:
        return [event for event in self._events if isinstance(event, ToolResult)]

    async def _plan(self, arguments: dict[str, Any], context: Context) -> Plan:
        number, start = int(arguments["result"]), int(arguments["start"])
        results = self._results()
        if number > len(results):
            raise ToolError(f"There is no result {number}. Use the number given at the end of the long result.")
        text = results[number - 1].result.text
        if start >= len(text):
            raise ToolError(f"Result {number} has only {len(text)} characters.")

        async def run() -> Result:
            return Result(page(text, number, start, start + await self.first_page(text[start:])))

        return Plan(run)


def page(text: str, number: int, start: int, stop: int) -> str:
    if stop >= len(text):
        return text[start:]
    return (
        f"{text[start:stop]}\n[{len(text) - stop} more characters. "
        f'For the next part, call read_more with {{"result": {number}, "start": {stop}}}.]'
    )
