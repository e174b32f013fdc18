"""How the gate and undo grow with a large folder, a large file and many rules: ``python -m benchmarks.growth``.

Each figure is a ratio to a peer that is timed in turn with it. The exit code is 1 if one misses its bound.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from lathe.app import App
from lathe.core.approval import Decision, Question
from lathe.core.rules import Rule
from lathe.system.listings import SETTLED_NS
from lathe.system.settings_rules import rules_text

ROUNDS = 15
CAP_MEGABYTES = 250
Work = Callable[[], Awaitable[object]]


def tool_call(app: App, folder: Path, tool: str, /, **arguments: object) -> Work:
    chat = app.chats.new(tools=("files", "shell"), workspace=str(folder))

    async def run() -> None:
        result = await chat.run_tool(tool, arguments)
        assert result.ok, result.error

    return run


def set_rules(app: App, count: int, limits: str = "") -> None:
    """In the forms that people write: endings, names at any depth, and folders."""
    forms = ("*.secret{}", "**/private{}/*.txt", "./folder{}/hidden*/**", "name{}.env")
    rules = [Rule("deny", path=forms[number % len(forms)].format(number)) for number in range(count)]
    app.paths.config.mkdir(exist_ok=True)
    app.paths.settings.write_text(f"[limits]\n{limits}\n{rules_text([Rule('allow'), *rules])}")


async def filled(folder: Path, folders: int, each: int) -> Path:
    for number in range(folders):
        inner = folder / f"part{number // 10}" / f"folder{number}" if folders > 1 else folder
        inner.mkdir(parents=True)
        for name in range(each):
            (inner / f"file{name}.txt").write_text(f"{number} {name}\n" * 50)
    await asyncio.sleep(SETTLED_NS / 10**9)
    return folder


async def seconds(work: Work) -> float:
    started = time.perf_counter()
    await work()
    return time.perf_counter() - started


async def compare(ours: Work, peer: Work) -> tuple[float, str]:
    first = await seconds(ours)
    pairs = [(await seconds(peer), await seconds(ours)) for _ in range(ROUNDS)]
    theirs, mine = (statistics.median(times) for times in zip(*pairs, strict=True))
    return mine / theirs, f"{mine * 1000:.0f} ms against {theirs * 1000:.0f} ms; the first took {first:.2f} s"


async def commands(app: App, folder: Path, rules: int) -> tuple[float, str]:
    async def find() -> None:
        subprocess.run(["find", folder], stdout=subprocess.DEVNULL, check=True)

    set_rules(app, rules)
    return await compare(tool_call(app, folder, "run_command", name="true"), find)


async def listing(app: App, folder: Path, rules: int) -> tuple[float, str]:
    home = os.environ["LATHE_HOME"]
    os.environ["LATHE_HOME"] = f"{home}-plain"
    async with App() as plain:
        os.environ["LATHE_HOME"] = home
        set_rules(app, rules)
        return await compare(tool_call(app, folder, "list_dir"), tool_call(plain, folder, "list_dir"))


async def appends(app: App, folder: Path) -> tuple[float, str]:
    folder.mkdir()
    (folder / "log").write_bytes(os.urandom(100 * 10**6))
    set_rules(app, 0, f"journal_megabytes = {CAP_MEGABYTES}")
    append, most = tool_call(app, folder, "run_command", name="sh", arguments=["-c", "echo more >> log"]), 0
    for _ in range(5):
        await append()
        most = max(most, sum(path.stat().st_size for path in (app.paths.data / "journal").rglob("*")) // 10**6)
    return most / CAP_MEGABYTES, f"at most {most} MB against a cap of {CAP_MEGABYTES} MB"


async def moves(app: App, folder: Path) -> tuple[float, str]:
    async def approve(question: Question) -> Decision:
        return Decision("once")

    async def each(count: int) -> float:
        (inner := folder / str(count)).mkdir(parents=True)
        for number in range(count):
            (inner / f"{number}.pdf").touch()
        chat, started = app.chats.new(tools=("files",), workspace=str(inner)), time.process_time()
        assert (await chat.run_tool("move_files", {"paths": ["*.pdf"], "folder": "PDFs"}, approve)).ok
        return (time.process_time() - started) / count

    app.paths.settings.write_text(rules_text([Rule("deny", path=".env")]))
    few, many = await each(200), await each(2000)
    return many / few, f"{many * 1000:.1f} ms of processor time against {few * 1000:.1f} ms"


async def main(scratch: Path) -> bool:
    os.environ["LATHE_HOME"] = str(scratch / "home")
    project, flat = await filled(scratch / "project", 750, 20), await filled(scratch / "flat", 1, 1000)
    kept = True
    async with App() as app:
        for name, bound, measure in (
            ("run_command true among 15,000 files, to one find", 2, lambda: commands(app, project, 0)),
            ("the same with 20 wildcard rules", 2, lambda: commands(app, project, 20)),
            ("list_dir on 1,000 files with 200 rules, to none", 2, lambda: listing(app, flat, 200)),
            ("move_files for each of 2,000 files, to each of 200", 2, lambda: moves(app, scratch / "downloads")),
            ("the journal after five appends to 100 MB, to its cap", 1, lambda: appends(app, scratch / "large")),
        ):
            ratio, detail = await measure()
            print(f"{name}: {ratio:.2f} ({detail}){'' if ratio <= bound else f', over {bound}'}", flush=True)
            kept &= ratio <= bound
    return kept


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(not asyncio.run(main(Path(name).resolve())))
