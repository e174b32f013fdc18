"""The token budget: keeping a chat inside the context window of the model at hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lathe.agent.context.history import split_turns, to_messages
from lathe.agent.context.paging import Pager
from lathe.agent.context.summary import summarise
from lathe.core.errors import ContextError
from lathe.core.events import Cut, Event, Prompt, Step, ToolResult
from lathe.core.messages import Document, Message, Part
from lathe.core.model import LanguageModel, Request

# A cut rewrites the cached prompt, so one goes this far below the limit and the next is a long way off.
FILL_AFTER_CUT = 0.6


@dataclass
class ContextWindow:
    """One model's view of a branch. Cuts and pages that were made for another size of context do not bind it."""

    model: LanguageModel
    events: Sequence[Event]
    limit: int | None
    """The tokens that a prompt may take and still leave room for a reply."""
    pager: Pager
    lookups: set[str] = field(default_factory=set)
    """The ids of the retrieved context that this model may read."""
    excerpts: dict[Document, Document] = field(default_factory=dict)
    """What it reads in place of each attachment that is too long."""
    _pages: dict[str, str | None] = field(default_factory=dict)

    @classmethod
    async def of(cls, model: LanguageModel, events: Sequence[Event]) -> "ContextWindow":
        size = await model.context_size()
        limit = size and size - min(size // 4, 4096)
        window, made_for = cls(model, events, limit, Pager(model, events, limit)), size
        for event in list(events):
            if isinstance(event, Step):
                made_for = event.context_size
            elif isinstance(event, ToolResult) and made_for != size:
                window._pages[event.id] = await window.pager.first_page(event)
        return window

    @property
    def cut(self) -> Cut:
        mine = (event for event in reversed(self.events) if isinstance(event, Cut) and event.limit == self.limit)
        return next(mine, Cut(0, 0))

    @property
    def has_pages(self) -> bool:
        return any(self._pages.get(it.id, it.seen) for it in self.events if isinstance(it, ToolResult))

    def messages(self, cut: Cut | None = None) -> list[Message]:
        messages = to_messages(self.events, cut or self.cut, self._pages, self.lookups)
        return [replace(it, parts=tuple(map(self._fitted, it.parts))) for it in messages] if self.excerpts else messages

    def request(self, base: Request, cut: Cut | None = None) -> Request:
        """``base``, which holds only the system message, with the chat added."""
        return replace(base, messages=(*base.messages, *self.messages(cut)))

    async def needed_cut(self, base: Request) -> Cut | None:
        """A further cut, if the chat has outgrown the context: old results go first, then old turns."""
        if self.limit is None or await self.model.count(self.request(base)) <= self.limit:
            return None
        cuts = self._deeper_cuts()
        smallest = await self.model.count(self.request(base, cuts[-1]))
        if smallest > self.limit:
            raise ContextError(await self._why_too_big(base, smallest, self.limit))
        goal = max(int(self.limit * FILL_AFTER_CUT), smallest)
        low, high = 0, len(cuts) - 1
        while low < high:
            middle = (low + high) // 2
            if await self.model.count(self.request(base, cuts[middle])) <= goal:
                high = middle
            else:
                low = middle + 1
        return await self._with_summary(cuts[low], base, self.limit)

    async def _with_summary(self, cut: Cut, base: Request, limit: int) -> Cut:
        if not cut.turns:
            return cut
        summed = replace(cut, summary=summarise(split_turns(self.events)[: cut.turns], limit // 4))
        return summed if await self.model.count(self.request(base, summed)) <= limit else cut

    def _fitted(self, part: Part) -> Part:
        return self.excerpts.get(part, part) if isinstance(part, Document) else part

    def _deeper_cuts(self) -> list[Cut]:
        """Every cut from the current one on, each removing more. Results that the model has yet to read stay."""
        turn = split_turns(self.events)[-1]
        last_step = max((index for index, event in enumerate(turn) if isinstance(event, Step)), default=0)
        read = [it.id for it in self.events[: len(self.events) - len(turn) + last_step] if isinstance(it, ToolResult)]
        earlier = [event.id for event in self.events if isinstance(event, Prompt)][:-1]
        cuts = [replace(self.cut, limit=self.limit, summary=None)]
        for index in range(cuts[0].results, len(read)):
            cuts.append(replace(cuts[-1], results=index + 1, last_result=read[index]))
        for index in range(cuts[0].turns, len(earlier)):
            cuts.append(replace(cuts[-1], turns=index + 1, last_turn=earlier[index]))
        return cuts

    async def _why_too_big(self, base: Request, needed: int, limit: int) -> str:
        fixed = await self.model.count(replace(base, messages=(*base.messages, Message.of("user", "?"))))
        if fixed > limit:
            return (
                f"The tool definitions and system prompt alone take {fixed:,} tokens, and this model has room for "
                f"{limit:,}. Switch some tools off, or give the model a larger context."
            )
        return (
            f"This request takes {needed:,} tokens even without the earlier turns, and this model has room for "
            f"{limit:,}. Shorten it, or give the model a larger context."
        )
