"""A disk that fills up: a real one of 32 MB for the data, and one of 1 MB for the workspace."""

import asyncio
import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.soak.common import approve, sound, whole
from lathe.app import App
from lathe.app.chats.run_spec import TurnOptions
from lathe.core.errors import LatheError
from lathe.core.events import Done, Error, Event
from lathe.core.messages import Text
from tests.support.hub import Hub, tiny_gguf
from tests.support.scripted import ScriptedModel, call, say


def run(scratch: Path, share: float) -> dict[str, Any]:
    mount = ["bwrap", "--dev-bind", "/", "/", "--size", str(32 * 10**6), "--tmpfs", str(scratch)]
    mount += ["--size", str(10**6), "--tmpfs", str(scratch / "home" / "workspace")]
    messages: dict[str, str] = json.loads(subprocess.check_output([*mount, sys.executable, "-m", __name__, scratch]))
    assert all("full" in message or "space" in message for message in messages.values()), messages
    return {name: message.replace(str(scratch), "…") for name, message in messages.items()}


async def _trials(disk: Path) -> dict[str, str]:
    filler, messages = disk / "filler", {}

    async def fill() -> None:
        with contextlib.suppress(OSError), filler.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    async with App() as app:
        chat = app.chats.new(tools=("files",))
        shown: list[Event] = []
        chat.happened.connect(shown.append)
        chat.model = ScriptedModel([Text("Kept. "), fill, *[Text("More. " * 500)] * 2000], say("Back."))
        assert await chat.start("Talk") == Done("error")
        messages["chat"] = next(event.message for event in shown if isinstance(event, Error))
        text = "".join(event.text for event in shown if isinstance(event, Text))

        with contextlib.closing(Hub()) as hub:
            hub.publish("owner/model", {"model-Q8_0.gguf": tiny_gguf()})
            os.environ["HF_ENDPOINT"] = hub.url
            try:
                await app.models.downloads.wait(await app.models.downloads.pull("owner/model"))
            except LatheError as error:
                messages["download"] = str(error)

        filler.unlink()
        assert await chat.start("Again") == Done("answered")
        assert Text(text) in chat.events, "what was shown is kept"
        assert whole(chat)

        notes = app.paths.workspace / "notes.txt"
        notes.write_text("precious")
        app.paths.settings.write_text("# precious\n")
        await fill()
        try:
            with app.settings.edit() as document:
                document["default_model"] = "other"
        except LatheError as error:
            messages["settings"] = str(error)
        filler.unlink()
        chat.model = model = ScriptedModel(call("write_file", path="notes.txt", content="x" * 1_500_000), say("No."))
        await chat.start("Write", TurnOptions(approve))
        messages["write"] = model.answers[0].text
        assert [path.read_text() for path in app.paths.workspace.iterdir()] == ["precious"]
        assert app.paths.settings.read_text() == "# precious\n"
        assert sound(app)
    assert len(messages) == 4
    return messages


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_trials(Path(sys.argv[1])))))
