"""1,000 tool turns on a real model, in chats that outgrow a small context, with every tenth one stopped."""

import asyncio
import random
from pathlib import Path
from typing import Any

from benchmarks.soak.common import flat, usage, whole
from lathe.app import App
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Cut, ToolResult
from tests.support.cache import model_file

TURNS_IN_A_CHAT = 25


def run(scratch: Path, share: float) -> dict[str, Any]:
    return asyncio.run(_turns(max(3, round(1000 * share) // TURNS_IN_A_CHAT)))


async def _turns(chats: int) -> dict[str, Any]:
    chance = random.Random(0)
    options = {"temperature": 0, "context_size": 1536, "max_tokens": 40}
    samples, results, cuts = [], 0, 0
    async with App() as app:
        for _ in range(chats):
            chat = app.chats.new(model=str(model_file()), tools=("calculate",), options=options)
            for number in range(TURNS_IN_A_CHAT):
                sum_ = f"{chance.randrange(100)} * {chance.randrange(100)}?"
                ended = chat.start(sum_, TurnOptions(tool_choice="required", max_steps=2))
                if number % 10 == 9:
                    await asyncio.sleep(chance.uniform(0, 0.5))
                    await chat.stop()
                assert (await ended).reason != "error", chat.failure
            assert whole(chat)
            results += sum(isinstance(event, ToolResult) and event.result.ok for event in chat.events)
            cuts += sum(isinstance(event, Cut) for event in chat.events)
            samples.append(usage())
    figures = {"turns": chats * TURNS_IN_A_CHAT, "calls_run": results, "context_cuts": cuts}
    return figures | flat(samples[len(samples) // 4 :])
