"""Keeping a step's calls in the model's order where it matters, and concurrent where it does not."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lathe.agent.permissions.patterns import Parts, inside, parts_of
from lathe.core.effects import Effect, Read, Run, Write

Stage = Literal["planning", "planned", "asking", "allowed", "running"]


class Line:
    """The calls under way, oldest first. A call waits only for older ones, or for a slot, so none can deadlock."""

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.questions = asyncio.Lock()
        """Held while a person is being asked."""
        self._moved = asyncio.Event()

    @contextmanager
    def join(self, *, alone: bool) -> Iterator["Place"]:
        self.places.append(place := Place(self, alone))
        try:
            yield place
        finally:
            self.places.remove(place)
            self.wake()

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
class Place:
    line: Line
    alone: bool
    """It changes what other calls' arguments mean, so none is planned or run beside it."""
    stage: Stage = "planning"
    touches: tuple[tuple[Parts, bool], ...] = ()
    """Each path, and whether it is written."""

    @property
    def asking_behind(self) -> int:
        return sum(place.stage in ("planned", "asking") for place in self.line.places[len(self._earlier) + 1 :])

    def reach(self, stage: Stage) -> None:
        self.stage = stage
        self.line.wake()

    async def wait_to_plan(self) -> None:
        await self.line.until(lambda: not any(self.alone or place.alone for place in self._earlier))

    async def wait_for_writers(self) -> bool:
        return await self.line.until(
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
        return await self.line.until(lambda: not any(map(self._may_clash, self._earlier)))

    async def wait_to_ask(self) -> None:
        self.reach("asking")
        await self.line.until(lambda: all(place.stage in ("allowed", "running") for place in self._earlier))

    async def wait_for_slot(self, limit: int) -> None:
        await self.line.until(lambda: sum(place.stage == "running" for place in self.line.places) < limit)
        self.reach("running")

    @property
    def _earlier(self) -> list["Place"]:
        return self.line.places[: self.line.places.index(self)]

    def _may_clash(self, other: "Place") -> bool:
        if other.stage == "planning":
            return bool(self.touches)
        return any(
            (writes or other_writes) and (inside(path, other_path) or inside(other_path, path))
            for path, writes in self.touches
            for other_path, other_writes in other.touches
        )
