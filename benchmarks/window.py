"""How fast the window is: its start, its memory, its lag while a reply streams, and opening a long chat or result.

Run ``python -m benchmarks.window`` on a desktop, or under ``xvfb-run``. It exits with 1 if a target is missed.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

import psutil
from PySide6.QtCore import Qt, QTimer
from qasync import QEventLoop

from lathe.app import App
from lathe.core.events import Approval, Done, Prompt, Step, ToolResult
from lathe.core.messages import Call, Text
from lathe.core.results import Result
from lathe.server.service import ApiServer
from lathe.system.paths import Paths
from lathe.ui import theme
from lathe.ui.application import make_application
from lathe.ui.chat.card import CallCard
from lathe.ui.widgets import CodeView, Fold
from lathe.ui.window import MainWindow
from tests.support.scripted import ScriptedModel

RUNS = 7
TOKENS_PER_SECOND = 200
STREAMED_TOKENS = 3000
TICK_MS = 2
SECTION = """## Part {n}

A reply has **bold** words, `code`, and a [link](https://example.org/{n}). Its paragraphs are long enough to wrap
over several lines, as a model's are, and then it makes a list of the things that it has to say about part {n}:

1. The first point, which is *short*.
2. The second point, which goes on for a while longer than the first one did.
   - A detail under it.

```python
def part_{n}(items: list[int]) -> int:
    total = 0
    for item in items:  # add them up
        total += item * {n}
    return total
```

| Name | Size | Kind |
|---|---|---|
| notes.txt | {n} kB | text |
| photo.png | 2 MB | image |

"""


def start_once(kind: str, folder: Path, idle: float = 0) -> dict[str, float]:
    """Seconds from the process's start to each stage, and then its resident megabytes."""
    environment = {**os.environ, "LATHE_HOME": tempfile.mkdtemp(dir=folder)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    command = [sys.executable, "-m", "benchmarks.window_probe", kind]
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
        try:
            figures = {}
            for stage in ("shown", "ready") if kind == "lathe" else ("shown",):
                assert child.stdout.readline().strip() == stage, "the window did not open"
                figures[stage] = time.perf_counter() - began
            time.sleep(idle)
            process = psutil.Process(child.pid)
            return {**figures, "mb": sum(each.memory_info().rss for each in (process, *process.children(True))) / 1e6}
        finally:
            child.kill()


def measure_start(folder: Path) -> list[bool]:
    for kind in ("bare", "lathe"):
        start_once(kind, folder, idle=2)  # fills the caches
    pairs = [(start_once("bare", folder), start_once("lathe", folder)) for _ in range(RUNS)]
    bare = median(peer["shown"] for peer, _ in pairs)
    shown, ready = (median(ours[stage] for _, ours in pairs) for stage in ("shown", "ready"))
    bare_mb, mb = (start_once(kind, folder, idle=4)["mb"] for kind in ("bare", "lathe"))
    detail = f"{shown:.2f} s against {bare:.2f} s; ready to send after {ready:.2f} s, {ready / bare:.1f} times"
    return [
        report("Start, times a bare window's", shown / bare, 3, detail),
        report("Idle memory, MB", mb, 200, f"a bare window holds {bare_mb:.0f}"),
    ]


class SteadyModel(ScriptedModel):
    """Keeps to its rate by the clock, so a slow window gets the same tokens in bursts."""

    async def stream(self, request):
        text = "".join(SECTION.format(n=number) for number in range(STREAMED_TOKENS // 100))
        began = time.perf_counter()
        for count, token in enumerate(re.findall(".{1,4}", text, re.DOTALL)[:STREAMED_TOKENS]):
            await asyncio.sleep(began + count / TOKENS_PER_SECOND - time.perf_counter())
            yield Text(token)
        yield Step(0, 0, STREAMED_TOKENS, time.perf_counter() - began)


async def lags_during(work) -> list[float]:
    """How late each tick of a fast timer is during the work, in milliseconds. A stall counts each tick it swallowed."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    await work
    timer.stop()
    gaps = [(later - earlier) * 1000 for earlier, later in pairwise(ticks)]
    return [max(gap - due, 0) for gap in gaps for due in range(TICK_MS, max(int(gap), TICK_MS) + 1, TICK_MS)]


async def measure_lag(window: MainWindow) -> bool:
    chat = window.view.chat
    chat.model = ScriptedModel([Text("Hello.")])
    await chat.start("The first turn imports the loop.")
    idle = await lags_during(asyncio.sleep(2))
    chat.model = SteadyModel()
    lags = await lags_during(chat.start("Write a long reply."))
    rate = window.view.timeline.latest.summary.steps[-1].tokens_per_second
    detail = f"worst {max(lags):.0f}; idle {quantiles(idle, n=100)[98]:.1f}; at {rate:.0f} tokens a second"
    return report("Lag while streaming, ms at the 99th percentile", quantiles(lags, n=100)[98], 16, detail)


def chat_of(app: App, cards: int) -> str:
    events = []
    for number in range(0, cards, 2):
        ids = (f"call{number}", f"call{number + 1}")
        events += [Prompt(f"Question {number}"), *(Call(id, "calculate", {"expression": "6 * 7"}) for id in ids)]
        events += [Step(9, 0, 9, 1), *(Approval(id, "allow", "default") for id in ids)]
        events += [*(ToolResult(id, Result(42), 0.01) for id in ids), Text("It is **42**."), Step(9, 0, 9, 1)]
        events.append(Done("answered"))
    return app.chats.add(f"{cards} cards", app.chats.fresh_setup(), events).id


async def measure_opening(window: MainWindow) -> bool:
    app, blank = window.app, window.app.chats.new()
    seconds = {chat_of(app, cards): [] for cards in (50, 5000)}
    for _ in range(RUNS):
        for chat_id, times in seconds.items():
            window.show_chat(blank)
            await app.chats.release(app.chats.open(chat_id))  # so that it is read from the database again
            await asyncio.sleep(0.3)
            began = time.perf_counter()
            window.commands.open(chat_id)
            await asyncio.sleep(0)
            window.repaint()
            times.append(time.perf_counter() - began)
    short, long = map(median, seconds.values())
    return report(
        "Opening 5,000 cards, times 50", long / short, 2, f"{long * 1000:.0f} ms against {short * 1000:.0f} ms"
    )


async def measure_big_result(window: MainWindow) -> bool:
    """The longest stall from the click on its card until all of it is there, for many lines and for a single one."""
    stalls = []
    for text in ("A line of a long log, with a few words in it.\n" * 200_000, "word " * 1_800_000):
        events = [Prompt("Read"), Call("a", "read_file", {"path": "a.log"}), ToolResult("a", Result(text), 1)]
        window.show_chat(window.app.chats.add("Big", window.app.chats.fresh_setup(), [*events, Done("answered")]))
        await asyncio.sleep(0.5)

        async def open_card(size: int = len(text)) -> None:
            (card,) = [card for card in window.findChildren(CallCard) if card.isVisible()]
            card.findChild(Fold).click()
            while max(view.document().characterCount() for view in card.findChildren(CodeView)) < size:
                await asyncio.sleep(0.1)

        stalls.append(max(await lags_during(open_card())))
    detail = f"{stalls[0]:.0f} in many lines, {stalls[1]:.0f} in one"
    return report("Opening a 9 MB result, longest stall in ms", max(stalls), 100, detail)


async def measure_in_process(folder: Path) -> list[bool]:
    async with App(Paths.under(folder / "home")) as app:
        window = MainWindow(app, ApiServer)
        window.show()
        await window.start()
        return [await measure_lag(window), await measure_opening(window), await measure_big_result(window)]


def report(name: str, figure: float, target: float, detail: str) -> bool:
    print(f"{name}: {figure:.2f} ({'within' if figure < target else 'MISSES'} {target}; {detail})", flush=True)
    return figure < target


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        met = measure_start(Path(folder))
        application = make_application()
        theme.apply()
        with QEventLoop(application) as loop:
            asyncio.set_event_loop(loop)
            met += loop.run_until_complete(measure_in_process(Path(folder)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
