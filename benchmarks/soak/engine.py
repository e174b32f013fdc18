"""1,000 tool turns on a real model, in chats that outgrow a small context, with every tenth one stopped."""

import asyncio
import random
import sys
from pathlib import Path
from typing import Any

from benchmarks.soak.common import flat, usage, whole
from lathe.app import App
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Cut, ToolResult
from tests.support.cache import model_file

TURNS_IN_A_CHAT = 25
SYSTEM = "Answer with the number alone."


def run(scratch: Path, share: float) -> dict[str, Any]:
    return asyncio.run(_turns(max(3, round(1000 * share) // TURNS_IN_A_CHAT)))


async def _turns(chats: int) -> dict[str, Any]:
    options = {"temperature": 0, "context_size": 1536, "max_tokens": 40, "threads": 1}
    samples, results, cuts = [], 0, 0
    async with App() as app:
        for _ in range(chats):
            chat = app.chats.new(model=str(model_file()), system=SYSTEM, tools=("calculate",), options=options)
            for number in range(TURNS_IN_A_CHAT):
                sum_ = f"{random.randrange(100)} * {random.randrange(100)}?"
                ended = chat.start(sum_, TurnOptions(tool_choice="required", max_steps=2))
                if number % 10 == 9:
                    await asyncio.sleep(random.uniform(0, 0.5))
                    await chat.stop()
                assert (await ended).reason != "error", chat.failure
            assert whole(chat)
            results += sum(isinstance(event, ToolResult) and event.result.ok for event in chat.events)
            cuts += sum(isinstance(event, Cut) for event in chat.events)
            samples.append(usage())
            print(len(samples) * TURNS_IN_A_CHAT, samples[-1], file=sys.stderr, flush=True)
    figures = {"turns": chats * TURNS_IN_A_CHAT, "calls_run": results, "context_cuts": cuts}
    return figures | flat(samples[len(samples) // 4 :])
