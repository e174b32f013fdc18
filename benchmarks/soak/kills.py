"""1,000 ``kill -9``s at random moments: in chats, edits, tidy-ups, undo and downloads.

A victim reports what it has shown through a pipe. All of that must be there afterwards.
"""

import asyncio
import contextlib
import itertools
import multiprocessing
import os
import random
import sys
import time
from collections.abc import Awaitable, Callable, Collection
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from benchmarks.soak.common import approve, sound, whole
from lathe.app import App
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.events import Event, Prompt, ToolResult
from lathe.core.messages import Text
from tests.support.hub import Hub, tiny_gguf
from tests.support.scripted import ScriptedModel, call, say

FILES = [f"file{number}.txt" for number in range(12)]
REPO = "owner/model-GGUF"
Victim = Callable[[App, Connection], Awaitable[None]]
_processes = multiprocessing.get_context("forkserver")


def run(scratch: Path, share: float) -> dict[str, Any]:
    asyncio.run(_seconds_to_tidy())
    _processes.set_forkserver_preload([*sys.modules])  # all that a turn needs, so that a victim starts at once
    figures: dict[str, Any] = {"kills": 0}
    started = time.monotonic()
    for trial, kills in ((_chats, 250), (_edits, 250), (_tidy_ups, 200), (_undo, 250), (_downloads, 50)):
        rounds = max(1, round(kills * share))
        figures |= asyncio.run(trial(rounds)) | {"kills": figures["kills"] + rounds}
        print(f"{time.monotonic() - started:.0f} s", figures, file=sys.stderr, flush=True)
    return figures


def _kill(victim: Victim, within_seconds: float, most_reports: int = 1) -> list[Any]:
    """Kills it a random time after a random number of reports, and returns all its reports."""
    reader, writer = _processes.Pipe(duplex=False)
    process = _processes.Process(target=_live, args=(victim, writer, dict(os.environ)))
    process.start()
    writer.close()
    reports = [reader.recv() for _ in range(random.randint(1, most_reports))]
    deadline = time.monotonic() + random.uniform(0, within_seconds)
    while reader.poll(max(0, deadline - time.monotonic())) and time.monotonic() < deadline:
        reports.append(reader.recv())
    process.kill()
    process.join()
    assert process.exitcode == -9
    with contextlib.suppress(EOFError), reader:
        while True:
            reports.append(reader.recv())
    return reports


def _live(victim: Victim, reports: Connection, environment: dict[str, str]) -> None:
    async def main() -> None:
        await victim(App(), reports)
        await asyncio.Future()

    os.environ.update(environment)
    asyncio.run(main())


def _said(events: list[Event]) -> str:
    words = (event.result.text if isinstance(event, ToolResult) else getattr(event, "text", "") for event in events)
    return "".join(
        word for word, event in zip(words, events, strict=True) if isinstance(event, Prompt | Text | ToolResult)
    )


async def _chatting(app: App, reports: Connection) -> None:
    chat = app.chats.new(tools=("core",))
    chat.happened.connect(lambda event: reports.send((chat.id, event)))
    for number in itertools.count():
        words = [Text(f"wörd {each} ") for each in range(30)]
        chat.model = ScriptedModel(words + call("calculate", expression=f"{number} + 1"), words)
        await chat.start(f"Turn {number}")


async def _chats(rounds: int) -> dict[str, Any]:
    shown = 0
    for _ in range(rounds):
        reports = _kill(_chatting, 0.01, most_reports=140)
        async with App() as app:
            chat = app.chats.open(reports[0][0])
            assert _said(chat.events).startswith(_said([event for _, event in reports]))
            assert whole(chat)
            assert sound(app)
        shown += len(reports)
    return {"events_shown_and_kept": shown}


def _version(number: int) -> str:
    return f"version {number}\n" * 5000


def _versions(app: App) -> list[int]:
    """Which version each file holds, having checked that it holds all of it."""
    texts = [(app.paths.workspace / name).read_text() for name in FILES]
    numbers = [int(text.split()[1]) for text in texts]
    assert texts == list(map(_version, numbers)), "a file is half written"
    return numbers


async def _write_all(app: App, show: Callable[[Event], object], versions: int = 1) -> str:
    chat = app.chats.new(tools=("files",))
    chat.happened.connect(show)
    calls = [
        [c for name in FILES for c in call("write_file", path=name, content=_version(n + 1))] for n in range(versions)
    ]
    chat.model = ScriptedModel(*calls, say("Done."))
    prompt = Prompt("Write")
    await chat.start(prompt, TurnOptions(approve))
    return prompt.id


def _reset(app: App) -> None:
    app.paths.workspace.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        (app.paths.workspace / name).write_text(_version(0))


async def _undone(app: App, turn: str, overwrite: Collection[Path] = ()) -> None:
    if app.control.changed_files(turn):
        outcome = await app.control.undo(turn, overwrite)
        assert not outcome.failed, (outcome.failed, app.control.journal.log.entries(turn))
    assert _versions(app) == [0] * len(FILES)
    assert sorted(path.name for path in app.paths.workspace.iterdir()) == sorted(FILES), "a stray file is left"


async def _editing(app: App, reports: Connection) -> None:
    turn = []

    def show(event: Event) -> None:
        if isinstance(event, Prompt):
            turn.append(event.id)
        elif event.type == "approval":
            reports.send(turn[0])
        elif isinstance(event, ToolResult):
            reports.send(event.result.ok)

    await _write_all(app, show, versions=9)


async def _edits(rounds: int) -> dict[str, Any]:
    midway = 0
    for _ in range(rounds):
        _reset(App())
        reports = _kill(_editing, 0.01, most_reports=4 * len(FILES))
        async with App() as app:
            versions = _versions(app)
            assert sum(versions) >= reports.count(True), "a write that was shown is missing"
            midway += len(set(versions)) > 1
            await _undone(app, reports[0])
    return {"edits_cut_between_files": midway}


async def _tidy(app: App, show: Callable[[str], object]) -> str:
    """By the file tools, and by a program in the sandbox."""
    script = "mkdir kept; mv old/*1* kept; echo more >> kept/file1.txt; rm -r old; mv kept old"
    chat, prompt = app.chats.new(tools=("files", "shell")), Prompt("Tidy up")
    chat.happened.connect(lambda event: event.type == "approval" and show(prompt.id))
    chat.model = ScriptedModel(
        call("move_files", paths=FILES[:8] + FILES[-1:], folder="old"),
        call("copy_files", paths=["old"], to="copy") + call("delete_files", paths=FILES[8:10]),
        call("run_command", name="sh", arguments=["-c", script]),
        call("rename_file", path="old", name="new") + call("delete_files", paths=["copy"]),
        say("Done."),
    )
    await chat.start(prompt, TurnOptions(approve))
    assert all(answer.ok for answer in chat.model.answers), chat.model.answers
    return prompt.id


async def _tidying(app: App, reports: Connection) -> None:
    await _tidy(app, reports.send)


async def _seconds_to_tidy() -> float:
    async with App() as app:
        _reset(app)
        started = time.monotonic()
        turn = await _tidy(app, lambda turn: None)
        seconds = time.monotonic() - started
        await _undone(app, turn)
    return seconds


async def _tidy_ups(rounds: int) -> dict[str, Any]:
    seconds = await _seconds_to_tidy()
    in_programs, dates = 0, _dates(App())
    for _ in range(rounds):
        turn, *_ = _kill(_tidying, seconds / 4, most_reports=6)
        async with App() as app:
            in_a_program = bool(app.control.journal.snapshots.open_turns())
            in_programs += in_a_program
            unsure = [change.path for change in await app.control.review(turn) if change.changed_since]
            assert in_a_program or not unsure, "only then can nobody know who made a change"
            await _undone(app, turn, unsure)
            assert _dates(app) == dates
    return {"tidy_ups_cut_in_a_program": in_programs}


def _dates(app: App) -> list[int]:
    return [(app.paths.workspace / name).stat().st_mtime_ns for name in FILES]


async def _undoing(app: App, reports: Connection) -> None:
    turn = await _write_all(app, lambda event: None)
    reports.send(turn)
    await app.control.undo(turn)


async def _undo(rounds: int) -> dict[str, Any]:
    async with App() as app:
        _reset(app)
        turn = await _write_all(app, lambda event: None)
        started = time.monotonic()
        await app.control.undo(turn)
        seconds = time.monotonic() - started
    midway = 0
    for _ in range(rounds):
        (turn,) = _kill(_undoing, seconds)
        async with App() as app:
            midway += len(set(_versions(app))) > 1
            await _undone(app, turn)
    return {"undos_cut_between_files": midway}


async def _downloading(app: App, reports: Connection) -> None:
    download = await app.models.downloads.pull(REPO)
    while not any(path.stat().st_size > 10**5 for path in app.paths.models.rglob("*.gguf*")):
        await asyncio.sleep(0.002)
    reports.send(None)
    await app.models.downloads.wait(download)


async def _downloads(rounds: int) -> dict[str, Any]:
    content = tiny_gguf(40_000_000)
    with contextlib.closing(Hub()) as hub:
        hub.publish(REPO, {"model-Q8_0.gguf": content})
        os.environ["HF_ENDPOINT"] = hub.url
        for _ in range(rounds):
            _kill(_downloading, 0.2)
            async with App() as app:
                finished = list(app.paths.models.rglob("*.gguf"))
                assert all(path.read_bytes() == content for path in finished), "a model is half written"
                entry = await app.models.downloads.wait(await app.models.downloads.pull(REPO))
                assert entry.path.read_bytes() == content
                await app.models.remove(entry.name)
        return {"downloads_resumed_midway": sum(start > 0 for start in hub.ranges)}
