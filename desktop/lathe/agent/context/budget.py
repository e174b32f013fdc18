"""Keeping a chat inside the model's context."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from lathe.agent.context.history import latest_cut, split_turns, to_messages
from lathe.core.errors import ContextError
from lathe.core.events import Cut, Event, Step, ToolResult
from lathe.core.messages import Message
from lathe.core.model import Model, Request

# A cut rewrites the cached prompt, so one goes this far below the limit and the next is a long way off.
FILL_AFTER_CUT = 0.6


def with_history(base: Request, events: Sequence[Event], cut: Cut | None = None) -> Request:
    """``base``, which holds only the system message, with the chat added."""
    return replace(base, messages=(*base.messages, *to_messages(events, cut)))


async def prompt_limit(model: Model) -> int | None:
    """The tokens that a prompt may take and still leave room for a reply."""
    size = await model.context_size()
    return size and size - min(size // 4, 4096)


async def needed_cut(model: Model, base: Request, events: Sequence[Event]) -> Cut | None:
    """A further cut, if the chat has outgrown the context: old results go first, then old turns."""
    limit = await prompt_limit(model)
    if limit is None:
        return None

    async def size(cut: Cut) -> int:
        return await model.count(with_history(base, events, cut))

    current = latest_cut(events)
    if await size(current) <= limit:
        return None
    cuts = _deeper_cuts(events, current)
    smallest = await size(cuts[-1])
    if smallest > limit:
        raise ContextError(await _why_too_big(model, base, smallest, limit))
    goal = max(int(limit * FILL_AFTER_CUT), smallest)
    return await _first(cuts, size, goal)


def _deeper_cuts(events: Sequence[Event], current: Cut) -> list[Cut]:
    """Every cut from ``current`` on, each removing more. Results that the model has yet to read stay."""
    turns = split_turns(events)
    results_by_turn = list(accumulate(sum(isinstance(event, ToolResult) for event in turn) for turn in turns))
    earlier = results_by_turn[-2] if len(turns) > 1 else 0
    steps = [index for index, event in enumerate(turns[-1]) if isinstance(event, Step)]
    read = earlier + sum(isinstance(event, ToolResult) for event in turns[-1][: steps[-1] if steps else 0])
    last_turn = len(turns) - 1
    cuts = [current]
    cuts += [Cut(current.turns, count) for count in range(current.results + 1, read + 1)]
    cuts += [Cut(count, cuts[-1].results) for count in range(current.turns + 1, last_turn + 1)]
    return cuts


async def _first(cuts: list[Cut], size: Callable[[Cut], Awaitable[int]], goal: int) -> Cut:
    low, high = 0, len(cuts) - 1
    while low < high:
        middle = (low + high) // 2
        if await size(cuts[middle]) <= goal:
            high = middle
        else:
            low = middle + 1
    return cuts[low]


async def _why_too_big(model: Model, base: Request, needed: int, limit: int) -> str:
    fixed = await model.count(replace(base, messages=(*base.messages, Message.of("user", "?"))))
    if fixed > limit:
        return (
            f"The tool definitions and system prompt alone take {fixed:,} tokens, and this model has room for "
            f"{limit:,}. Switch some tools off, or raise context_size."
        )
    return (
        f"This request takes {needed:,} tokens even without the earlier turns, and this model has room for "
        f"{limit:,}. Shorten it, or raise context_size."
    )
