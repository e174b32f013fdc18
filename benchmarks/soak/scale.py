"""Ten times the usual: 2,000 chats, 300 tools, and results of 1 MB."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from benchmarks.soak.common import in_window, usage
from lathe.agent.hooks import settled
from lathe.core.events import Done, Prompt, Step, ToolResult
from lathe.core.messages import Call, Text
from lathe.core.results import Result
from tests.support.scripted import ScriptedModel, call, say

LARGE = "A line of a very long result, as a log might have.\n" * 20_000


def run(scratch: Path, share: float) -> dict[str, Any]:
    async def work(window: Any) -> dict[str, Any]:
        app, figures = window.app, {"chats": round(2000 * share)}

        async def timed(name: str, action: Callable[[], Any | Awaitable[Any]]) -> Any:
            started = time.perf_counter()
            outcome = await settled(action())
            window.repaint()
            figures[f"{name}_ms"] = round((time.perf_counter() - started) * 1000)
            return outcome

        setup = app.chats.fresh_setup()
        with app.database.transaction():
            for number in range(figures["chats"]):
                app.chats.add(f"Chat {number}", setup, [event for turn in range(10) for event in _turn(number, turn)])
        await asyncio.sleep(1)
        assert len(await timed("list", app.chats.recent)) == figures["chats"]
        assert len(await timed("search", lambda: app.chats.search("topic7x answer"))) == 1
        await timed("open", lambda: window.show_chat(app.chats.open(app.chats.recent()[-1].id)))

        chat = app.chats.new(tools=())
        window.show_chat(chat)
        code = "\n".join(f'def tool_{n}(text: str) -> str:\n    "Does job {n}."\n    return text' for n in range(299))
        await timed(
            "load_300_tools", lambda: chat.functions.extend([*app.tools.own_code(code), *app.tools.own([large])])
        )
        chat.model = ScriptedModel(call("tool_7", text="x"), say("Done."), context_size=8192)
        assert await timed("turn_with_300_tools", lambda: chat.start("Do job 7")) == Done("answered")
        chat.model = ScriptedModel([c for _ in range(5) for c in call("large")], say("Done."), context_size=8192)
        assert await timed("turn_with_five_1_mb_results", lambda: chat.start("Get the large one")) == Done("answered")
        assert [it.result.output for it in chat.turns(1, 2)[0] if isinstance(it, ToolResult)] == [LARGE] * 5
        return figures | {"memory_mb": usage()["memory_mb"]}

    return in_window(work)


def large() -> str:
    """Get the large one."""
    return LARGE


def _turn(chat: int, turn: int) -> list[Any]:
    made = Call(f"c{turn}", "calculate", {"expression": "1 + 1"})
    step, answer = Step(100, 0, 10, 0.1), Text("An answer of ordinary length. " * 10)
    return [Prompt(f"About topic{chat}x"), made, step, ToolResult(made.id, Result(2)), answer, step, Done("answered")]
