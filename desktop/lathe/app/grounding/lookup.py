"""The lookup before a turn's first step: one read of the workspace that passes the gate, is logged, and is shown."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from lathe.agent.context.budget import ContextWindow
from lathe.agent.context.history import split_turns
from lathe.agent.guide import Guide
from lathe.agent.permissions.gate import Gate
from lathe.app import App
from lathe.app.grounding.briefing import Briefing
from lathe.app.grounding.evidence import Evidence
from lathe.app.grounding.guides import OverwriteGuard, StageGuide
from lathe.app.grounding.reading import LEAST_COVERAGE, RequestReader
from lathe.app.grounding.route import MOST_PASSAGES, Route, Situation
from lathe.app.grounding.routing import plan_route
from lathe.app.grounding.survey import Survey
from lathe.app.models.pooled_model import PooledModel
from lathe.core.approval import Question
from lathe.core.context import Context
from lathe.core.effects import Read
from lathe.core.events import Event, Lookup, Notice, Prompt, Status
from lathe.core.messages import Call, Text, new_id
from lathe.core.model import ChoiceScorer, LanguageModel, Request
from lathe.core.results import Result
from lathe.core.tools import Definition, Plan, Tool
from lathe.library.gguf_header import count_parameters, read_facts
from lathe.system.threads import in_thread
from lathe.tables.schema import is_table

LOOK_UP = Definition("look_in_folder", "Read the folder's file names, and what fits the request.", {"type": "object"})
SMALL_MODEL = 3.5e9
TINY_MODEL = 1e9
"""In parameters. A small model is led through each job. A tiny one only chooses among whole calls."""
READING_SECONDS = 300
PART_BYTES = 2400
"""The most that a listing, a file or a table's description adds to the prompt."""


async def parameters_of(model: LanguageModel) -> float:
    """A model whose file Lathe does not run is taken to be a capable one."""
    return await in_thread(partial(count_parameters, model.path)) if isinstance(model, PooledModel) else math.inf


@dataclass
class Grounding:
    """Retrieval for one turn. ``run`` records the ``Lookup``, and returns the guide for the turn's steps."""

    app: App
    gate: Gate
    """One that records to the log alone, since the lookup is no call of the model's."""
    record: Callable[[Event], None]
    window: ContextWindow
    base: Request
    tool_names: Collection[str] = ()
    """Of the tools that are switched on."""
    _briefing: Briefing | None = None
    _route: Route | None = None
    _parameters: float = math.inf

    async def run(self) -> Guide:
        events, workspace, log = self.window.events, self.gate.services.workspace, self.gate.record
        guard = OverwriteGuard(events, workspace)
        call = Call(new_id(), LOOK_UP.name, {"folder": str(workspace.current)})
        host = self.app.models.remote_host(self.window.model.name)
        if host and not await self._agreed(host, call):
            return guard
        if self.base.tool_choice == "auto" and self.base.response_schema is None:
            self._parameters = await parameters_of(self.window.model)
        # A small model is misled by old passages. For any other, leaving them out would rewrite the cached prompt.
        earlier = [it.id for it in self._lookups if host in (None, it.host) and self._parameters >= SMALL_MODEL]
        self.window.lookups = {call.id, *earlier}
        self.record(Status(f"Looking in {workspace.current.name}"))
        await in_thread(partial(log, call))
        outcome = await self.gate.run(self._tool, call)
        await in_thread(partial(log, outcome))
        if not (outcome.result.ok and (briefing := self._briefing)):
            self.record(Notice(f"Lathe did not look in the folder. {outcome.result.error}"))
            return guard
        if briefing.survey.files or briefing.sources or host:
            text = outcome.result.text
            self.record(Lookup(call.id, briefing.summary, text, briefing.sources, host, str(workspace.current)))
        return StageGuide(events, workspace, self._route, self._prompts[-1].text) if self._route else guard

    @property
    def _prompts(self) -> list[Prompt]:
        return [event for event in self.window.events if isinstance(event, Prompt)]

    @property
    def _lookups(self) -> list[Lookup]:
        return [event for event in self.window.events if isinstance(event, Lookup)]

    @property
    def _tool(self) -> Tool:
        async def plan(arguments: dict[str, Any], context: Context) -> Plan:
            return Plan(partial(self._look, context), (Read(context.workspace.current),))

        return Tool(LOOK_UP, plan, group="files")

    async def _agreed(self, host: str, call: Call) -> bool:
        """Nothing that Lathe reads by itself leaves this machine until the user agrees, for this chat and folder."""
        services = self.gate.services
        folder = services.workspace.current
        if any((it.host, it.folder) == (host, str(folder)) for it in self._lookups):
            return True
        refusal = Notice(f"Lathe sends {host} nothing from {folder} unless the model asks for it.")
        if refusal in self.window.events:
            return False
        warning = f"With each message, Lathe would send this folder's file names and the passages that fit to {host}."
        question = Question(call, self._tool, (Read(folder),), None, (warning,), (), ("chat", "deny"), services.title)
        if (await services.approver(question)).choice == "deny":
            self.record(refusal)
            return False
        return True

    async def _look(self, context: Context) -> Result:
        agreed = self._reply_to_the_same
        prompts = self._prompts[: -1 if agreed else None]
        request, earlier = prompts[-1].text, "".join(prompt.text for prompt in prompts[-2:-1])
        survey = await Survey.of(context, request, earlier)
        briefing = Briefing(survey, min(PART_BYTES, (self.window.limit or PART_BYTES) // 2))
        await in_thread(briefing.add_notes)
        led = self._parameters < SMALL_MODEL and not self._names_a_tool(request)
        if led and isinstance(model := self.window.model, ChoiceScorer):
            context.scope.extend(READING_SECONDS)
            self._route = await self._plan(model, briefing, request, earlier, agreed)
        else:
            await in_thread(partial(self._brief_freely, briefing))
        if self._parameters >= TINY_MODEL:  # a tiny one gives today's date as the answer to any question of when
            briefing.add_place()
        self._briefing = briefing
        return Result(briefing.text)

    @property
    def _reply_to_the_same(self) -> str:
        """The last reply, if this request repeats the one before. It is then read as that one was."""
        *earlier, request = (prompt.text.strip() for prompt in self._prompts[-2:])
        turns = split_turns(self.window.events)[-2:-1] if earlier == [request] else []
        return "".join(it.text for turn in turns for it in turn if isinstance(it, Text))

    def _names_a_tool(self, request: str) -> bool:
        """Whoever writes a name such as ``show_html`` has chosen the route. One with no ``_`` may be a plain word."""
        return any("_" in it[1:-1] and it in self.tool_names for it in re.findall(r"\b\w++(?!\.\w)", request, re.ASCII))

    async def _plan(self, model: ChoiceScorer, briefing: Briefing, request: str, earlier: str, agreed: str) -> Route:
        survey, tiny = briefing.survey, self._parameters < TINY_MODEL
        attached = tuple(file for prompt in self._prompts[-3:] for file in prompt.attached)
        lookups = self._lookups[: -1 if agreed else None]
        recent = tuple(survey.name(Path(source["path"])) for it in lookups[-1:] for source in it.sources[-1:])
        shape = (await in_thread(partial(read_facts, model.path))).shape if isinstance(model, PooledModel) else ""
        reader = RequestReader(model, self.base, tiny, shape)
        readings = await reader.read(Evidence(survey, request, earlier, recent, attached))
        return await in_thread(partial(plan_route, [Situation(it, briefing, tiny, agreed) for it in readings]))

    def _brief_freely(self, briefing: Briefing) -> None:
        """For a model that chooses its own steps: all that may help, less what it has been given before."""
        survey = briefing.survey
        briefing.add_listing()
        passages = [it for it in survey.passages if it.coverage >= LEAST_COVERAGE][: MOST_PASSAGES + 1]
        briefing.add_passages(it for it in passages if not is_table(it.path))
        for path in dict.fromkeys(it.path for it in passages if is_table(it.path)):
            briefing.add_table(survey.name(path))
        briefing.parts += survey.notes[:2]
        told = "\n".join(message.text for message in self.window.messages())
        briefing.parts = [part for part in briefing.parts if part not in told]
