"""The window, the command line and the server, each a process, busy on one data folder at once."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import Any

import httpx

from benchmarks.soak.common import in_window, sound, whole
from lathe.app import App
from lathe.core.events import Done
from lathe.core.model import Request
from lathe.server.service import ApiServer
from lathe.system.paths import Paths
from tests.support.scripted import ScriptedModel, call, say

LATHE = (sys.executable, "-m", "lathe")
PIPE = asyncio.subprocess.PIPE


class Adder(ScriptedModel):
    def stream(self, request: Request) -> AsyncGenerator[Any, None]:
        answered = request.messages[-1].answers
        self.replies = [say("Two.") if answered else call("calculate", expression="1 + 1")]
        return ScriptedModel(*self.replies).stream(request)


def run(scratch: Path, share: float) -> dict[str, Any]:
    os.environ["LATHE_API_KEY"] = os.environ["STAND_IN_API_KEY"] = "token-for-the-soak"

    async def work(window: Any) -> dict[str, Any]:
        async with App(Paths.under(scratch / "elsewhere")) as elsewhere:
            provider = await _provider(elsewhere)
            with window.app.settings.edit() as document:
                document["default_model"] = "stand_in/default"
                document["providers"] = {"stand_in": {"kind": "openai", "base_url": provider.url}}
            return await _all_at_once(window, max(2, round(30 * share)))

    return in_window(work)


async def _provider(app: App) -> ApiServer:
    """A scripted model behind HTTP, so that other processes can use it."""

    async def get(*_: object) -> Adder:
        return Adder()

    app.models.get = get
    server = ApiServer(app, port=0)
    await server.start()
    return server


async def _all_at_once(window: Any, commands: int) -> dict[str, Any]:
    app, turns = window.app, {"window": 0, "command_line": 0, "server": 0}

    async def command_line() -> None:
        for _ in range(commands):
            process = await asyncio.create_subprocess_exec(
                *LATHE, "ask", "Add", "--json", stdout=PIPE, cwd=app.paths.workspace
            )
            last = json.loads((await process.communicate())[0].splitlines()[-1])
            assert last == {"type": "done", "reason": "answered"}
            turns["command_line"] += 1

    async def in_the_window() -> None:
        while turns["command_line"] < commands:
            assert await window.view.chat.start("Add") == Done("answered"), window.view.chat.failure
            turns["window"] += 1
            await asyncio.sleep(0.2)

    async def server(url: str) -> None:
        body = {"mode": "tools", "messages": [{"role": "user", "content": "Add"}]}
        async with httpx.AsyncClient(
            headers={"Authorization": f"Bearer {os.environ['LATHE_API_KEY']}"}, timeout=60
        ) as client:
            while turns["command_line"] < commands:
                response = await client.post(f"{url}/chat/completions", json=body)
                assert response.json()["calls"][0]["ok"], response.text
                turns["server"] += 1
                await asyncio.sleep(0.1)

    serving = await asyncio.create_subprocess_exec(*LATHE, "serve", "--port", "0", stdout=PIPE, cwd=app.paths.workspace)
    try:
        url = (await serving.stdout.readline()).split()[-1].decode()
        await asyncio.gather(command_line(), in_the_window(), server(url))
    finally:
        serving.terminate()
        await serving.wait()
    assert len(list(app.log.entries())) == sum(turns.values())
    assert len(app.chats.recent()) == commands + 1
    assert all(whole(app.chats.open(row.id)) for row in app.chats.recent())
    assert sound(app)
    return turns
