"""The call scheduler: a turn's parallel tool calls run concurrently, but in the model's order where they conflict.

``call_lock`` orders them against other chats and processes.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal

from lathe.agent.permissions.patterns import Parts, parts_of
from lathe.core.approval import Decision, Question
from lathe.core.effects import Effect, Read, Run, Write

Stage = Literal["planning", "planned", "asking", "allowed", "running"]
MOST_TOGETHER = 25
"""How many changes one question may cover."""


class CallScheduler:
    """The calls under way, oldest first. A call waits only for older ones, or for a slot, so none can deadlock."""

    def __init__(self) -> None:
        self.calls: list[ScheduledCall] = []
        self.questions = asyncio.Lock()
        """Held while a person is being asked."""
        self.answered: dict[str, tuple[Question, Decision]] = {}
        """Batch approval: by a call's id, the question that was shown for it ahead of its turn, and the answer."""
        self._moved = asyncio.Event()

    @contextmanager
    def join(self, *, alone: bool) -> Iterator["ScheduledCall"]:
        self.calls.append(scheduled := ScheduledCall(self, alone))
        try:
            yield scheduled
        finally:
            self.calls.remove(scheduled)
            self.wake()

    def take_answer(self, question: Question) -> Decision | None:
        """A denial always stands. An approval stands only for exactly what was shown."""
        shown, decision = self.answered.pop(question.call.id, (question, None))
        same = all(getattr(shown, it) == getattr(question, it) for it in ("call", "effects", "preview", "warnings"))
        return decision if decision and (same or decision.choice == "deny") else None

    def wake(self) -> None:
        self._moved.set()
        self._moved.clear()

    async def until(self, ready: Callable[[], bool]) -> bool:
        """Returns whether it had to wait."""
        waited = False
        while not ready():
            waited = True
            await self._moved.wait()
        return waited


@dataclass(eq=False)
class ScheduledCall:
    """One call's position in the scheduler, and the points at which it waits."""

    scheduler: CallScheduler
    alone: bool
    """It changes what other calls' arguments mean, so none is planned or run beside it."""
    stage: Stage = "planning"
    touches: tuple[tuple[Parts, bool], ...] = ()
    """Each path, and whether it is written."""
    foresee: Callable[[], Awaitable[Question | None]] | None = None
    """The question that it would raise as things stand, if it changes files."""

    @property
    def asking_behind(self) -> int:
        return sum(
            scheduled.stage in ("planned", "asking") for scheduled in self.scheduler.calls[len(self._earlier) + 1 :]
        )

    async def later_changes(self) -> list[Question]:
        later = takewhile(lambda it: not it.alone, self.scheduler.calls[len(self._earlier) + 1 :][: MOST_TOGETHER - 1])
        questions = [await scheduled.foresee() for scheduled in later if scheduled.foresee]
        return [question for question in questions if question]

    def reach(self, stage: Stage) -> None:
        self.stage = stage
        self.scheduler.wake()

    async def wait_to_plan(self) -> None:
        await self.scheduler.until(lambda: not any(self.alone or scheduled.alone for scheduled in self._earlier))

    async def wait_for_writers(self) -> bool:
        return await self.scheduler.until(
            lambda: not any(it.stage == "planning" or any(writes for _, writes in it.touches) for it in self._earlier)
        )

    async def claim(self, effects: Iterable[Effect], workspace: Path) -> bool:
        """Wait for the earlier calls that touch the same paths. Returns whether there were any."""
        self.touches = tuple(
            (parts_of(workspace), it.writes) if isinstance(it, Run) else (parts_of(it.path), isinstance(it, Write))
            for it in effects
            if isinstance(it, Read | Write | Run)
        )
        self.reach("planned")
        return await self.scheduler.until(lambda: not any(map(self._may_clash, self._earlier)))

    async def wait_to_ask(self) -> None:
        self.reach("asking")
        await self.scheduler.until(
            lambda: all(scheduled.stage in ("allowed", "running") for scheduled in self._earlier)
        )

    async def wait_for_slot(self, limit: int) -> None:
        await self.scheduler.until(
            lambda: sum(scheduled.stage == "running" for scheduled in self.scheduler.calls) < limit
        )
        self.reach("running")

    @property
    def _earlier(self) -> list["ScheduledCall"]:
        return self.scheduler.calls[: self.scheduler.calls.index(self)]

    def _may_clash(self, other: "ScheduledCall") -> bool:
        if other.stage == "planning":
            return bool(self.touches)
        return self._works_inside(other) or other._works_inside(self)

    def _works_inside(self, other: "ScheduledCall") -> bool:
        """Whether one of its paths is at or under one of the other's, and either is written."""
        touched, written = {path for path, _ in other.touches}, {path for path, writes in other.touches if writes}
        return any(
            path[:end] in (touched if writes else written)
            for path, writes in self.touches
            for end in range(1, len(path) + 1)
        )
