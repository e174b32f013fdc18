"""1,000 tool turns in the real window, with real tools and a scripted model."""

import asyncio
from pathlib import Path
from typing import Any

from benchmarks.soak.common import approve, flat, in_window, usage
from lathe.app.chats.manager import MOST_AWAKE
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Done, ToolResult
from tests.support.scripted import ScriptedModel, call, say

TURNS_IN_A_CHAT = 50


def calls_for(number: int) -> list[Any]:
    return [
        call("calculate", expression=f"{number} * 7") + call("current_time"),
        call("write_file", path="notes.txt", content=f"turn {number}\n" * 50),
        call("edit_file", path="notes.txt", before="turn", after="step", expected_count=50),
        call("read_file", path="notes.txt") + call("search_files", patterns=["step"]),
        call("run_javascript", code=f"globalThis.sum = (globalThis.sum ?? 0) + {number}"),
        call("run_command", name="cp", arguments=["notes.txt", "copy.txt"]),
        call("remember", key="last", value=str(number)) + call("recall", query="last"),
        call("run_python", code=f"print({number} ** 2)"),
    ][number % 8]


def run(scratch: Path, share: float) -> dict[str, Any]:
    async def work(window: Any) -> dict[str, Any]:
        samples, number = [], 0
        for _ in range(max(MOST_AWAKE + 2, round(1000 * share) // TURNS_IN_A_CHAT)):
            chat = window.app.chats.new(tools=("core", "files", "code", "shell", "memory"))
            window.show_chat(chat)
            for _ in range(TURNS_IN_A_CHAT):
                chat.model = ScriptedModel(calls_for(number), say("That is **done**.\n\n```py\nx = 1\n```"))
                assert await chat.start(f"Turn {number}", TurnOptions(approve)) == Done("answered"), chat.failure
                number += 1
                await asyncio.sleep(0.02)  # for the window to draw it
            assert not [event for event in chat.events if isinstance(event, ToolResult) and not event.result.ok]
            samples.append(usage())
        return {"turns": number, **flat(samples[MOST_AWAKE:])}

    return in_window(work)
