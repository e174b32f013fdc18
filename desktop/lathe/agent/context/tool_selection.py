"""Which of a chat's tools the prompt lists.

When they are too many, the first request picks a shortlist, which then stays as it is so that the cached prompt
holds. Other tools are made known at the end of the chat: after a later request that they fit, or by ``find_tools``.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from lathe.agent.context.budget import ContextWindow
from lathe.agent.context.tool_search import best_tools
from lathe.core.context import Context
from lathe.core.events import Aside, Event, Prompt, Shortlist
from lathe.core.messages import Message
from lathe.core.model import LanguageModel
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool

SHARE_OF_CONTEXT = 0.25
ASSUMED_CONTEXT = 128_000
SHORTLISTED = 5
ADDED_LATER = 3
FOUND_AT_ONCE = 5
MORE_TOOLS = "You can also call these tools:"

FIND_TOOLS = Definition(
    "find_tools",
    "Search for more tools. Use it only when none of the other tools fits.",
    {
        "type": "object",
        "properties": {"query": {"type": "string", "description": "What the tool should do, in a few English words."}},
        "required": ["query"],
        "additionalProperties": False,
    },
)


@dataclass(frozen=True, slots=True)
class ToolSelection:
    listed: tuple[Tool, ...]
    unlisted: tuple[Tool, ...] = ()
    events: tuple[Event, ...] = ()
    """To record straight after the prompt."""

    def made_known(self, messages: Sequence[Message]) -> list[Tool]:
        """The unlisted tools whose definitions the model can read in the chat."""
        if not self.unlisted:
            return []
        texts = [text for it in messages for text in (it.text, *(answer.text for answer in it.answers))]
        lines = {line for text in texts if MORE_TOOLS in text for line in text.split("\n")}
        return [tool for tool in self.unlisted if written(tool.definition) in lines]


def written(definition: Definition) -> str:
    """A definition on one line, much as a prompt holds it."""
    return json.dumps(asdict(definition), ensure_ascii=False)


async def select_tools(tools: Sequence[Tool], window: ContextWindow) -> ToolSelection:
    """The offer for the turn that the last ``Prompt`` in the window opens."""
    events, model = window.events, window.model
    if not tools:
        return ToolSelection(())
    budget = int((await model.context_size() or ASSUMED_CONTEXT) * SHARE_OF_CONTEXT)
    everything = "\n".join(written(tool.definition) for tool in tools)
    if len(tools) == 1 or len(everything.encode()) <= budget or await model.count(everything) <= budget:
        return ToolSelection(tuple(tools))

    request = next(event.text for event in reversed(events) if isinstance(event, Prompt))
    earlier = next((event for event in reversed(events) if isinstance(event, Shortlist)), None)
    if earlier is None:
        # The core tools are small, and a request such as "1234 * 4346" shares no word with any definition.
        fitting = [*best_tools(tools, request, SHORTLISTED), *(tool for tool in tools if tool.group == "core")]
        shortlist = Shortlist([tool.name for tool in await _within(fitting, budget, model)])
    else:
        shortlist = earlier
    by_name = {tool.name: tool for tool in tools}
    listed = [by_name.pop(name) for name in shortlist.names if name in by_name]
    selection = ToolSelection((*listed, _find_tools(tools, budget, model)), tuple(by_name.values()))
    if earlier is None:
        return ToolSelection(selection.listed, selection.unlisted, (shortlist,))

    known = {tool.name for tool in (*listed, *selection.made_known(window.messages()))}
    new = [tool for tool in best_tools(tools, request, ADDED_LATER) if tool.name not in known]
    asides = (Aside(_introduce(await _within(new, budget // 2, model))),) if new else ()
    return ToolSelection(selection.listed, selection.unlisted, asides)


async def _within(tools: Iterable[Tool], budget: int, model: LanguageModel) -> list[Tool]:
    """As many as fit in ``budget`` tokens, and always the first."""
    kept: list[Tool] = []
    for tool in {tool.name: tool for tool in tools}.values():
        cost = await model.count(written(tool.definition))
        if cost <= budget or not kept:
            kept.append(tool)
            budget -= cost
    return kept


def _introduce(tools: Iterable[Tool]) -> str:
    return "\n".join([MORE_TOOLS, *(written(tool.definition) for tool in tools)])


def _find_tools(tools: Sequence[Tool], budget: int, model: LanguageModel) -> Tool:
    async def plan(arguments: dict[str, Any], context: Context) -> Plan:
        async def run() -> Result:
            if found := await _within(best_tools(tools, arguments["query"], FOUND_AT_ONCE), budget // 2, model):
                return Result(_introduce(found))
            groups = ", ".join(dict.fromkeys(tool.group for tool in tools))
            return Result(f"No tool matches. Try other words, or the name of a group: {groups}.")

        return Plan(run)

    return Tool(FIND_TOOLS, plan, group="core")
