"""Writes ``root/`` and ``lathe.sql``: what a user of release 0.1.0 has on disk.

Runs only against a checkout of ea49758, on Linux: ``python -m tests.release.format1.make``.
No test imports it. It records how the data was made; data from a later release gets a folder of its own.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import keyring
from click.testing import CliRunner
from keyring.backend import KeyringBackend
from lathe.app.chat import TurnOptions
from lathe.app.transfer import export_json

import lathe
from lathe.app import App
from lathe.cli import cli
from lathe.core.events import Prompt, Step, Trace
from lathe.core.messages import Opaque, Thinking
from tests.support.chats import chat_with
from tests.support.hub import Fault, Hub, tiny_gguf
from tests.support.scripted import ScriptedModel, call, say

HERE = Path(__file__).resolve().parent
PLACEHOLDER = "@ROOT@"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
SETTINGS = """\
# Kept by hand.
[limits]
max_steps = 7

[tools]
default = ["core", "files"]
disabled = ["run_javascript"]

[engine]
temperature = 0.3

[models.mine]
context_size = 2048

[providers.office]
kind = "openai"
base_url = "https://models.example/v1"

[[rules]]
action = "deny"
effect = "read"
path = "./private/**"

[[rules]]
action = "allow"
tool = "write_file"
path = "./drafts/**"

[[rules]]
action = "allow"
host = "news.example"
"""
PLUGIN = '''\
def greet(name: str) -> str:
    """Greet someone."""
    return f"Hello, {name}!"


def calculate(expression: str) -> str:
    """Has the name of a built-in tool."""
    return expression
'''


class ForgetfulKeyring(KeyringBackend):
    priority = 5

    def get_password(self, service, username):
        return None

    def set_password(self, service, username, password):
        pass


def chart() -> lathe.Result:
    """Draw a chart."""
    return lathe.Result("Drawn.", views=(lathe.Image(PIXEL), lathe.Table(["city", "days"], [["東京", 3]])))


@lathe.tool(effects=lambda: [lathe.Reach("news.example")])
def headlines() -> str:
    """Declares a request without making one."""
    return "Rain tomorrow."


def filler(label: str) -> str:
    return label + "." * 600


def answering(choice, **fields):
    async def approver(question):
        return lathe.Decision(choice, **fields)

    return TurnOptions(approver)


def command(*arguments, typed=None):
    result = CliRunner().invoke(cli, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output


async def turn(chat, prompt, *replies, options=None, context_size=None, ends="answered"):
    chat.model = ScriptedModel(*replies, context_size=context_size)
    done = await chat.start(prompt, options)
    assert done.reason == ends, chat.events[-3:]


async def make_chats(root):
    async with App() as app:
        trip = chat_with(app, None, chart, tools=("core", "memory"), system="Be brief.", options={"seed": 7})
        await turn(
            trip,
            Prompt("Plan my trip", {"plan.txt": "Three days in 東京.\nOne café a day."}),
            [
                Thinking("Count the hours."),
                Opaque("anthropic", {"signature": "abc"}),
                *call("calculate", expression="3 * 24"),
            ],
            [*say("You have 72 hours."), Trace("traced", "the prompt", "the output"), Step(9, 2, 5, 0.5, id="traced")],
        )
        notes = call("remember", key="Home city", value="Zürich") + call("remember", key="diet", value="No nuts")
        await turn(trip, "Chart it", call("chart") + notes, say("Here is the chart."), options=answering("once"))
        (root / "exported.json").write_text(export_json(trip), encoding="utf-8")

        long = chat_with(app, None, filler)
        for number in range(6):
            replies = call("filler", label=f"r{number}"), say(f"Noted {number}. " * 30)
            await turn(long, f"Request {number}", *replies, context_size=900)
        replies = call("filler", label="last"), say("Out of steps.")
        await turn(long, "Keep going", *replies, options=TurnOptions(max_steps=1), ends="step_limit")

        web = chat_with(app, None, headlines, tools=("files",))
        await turn(web, "Read the news", call("headlines"), say("It will rain."))
        replies = call("write_file", path="news.txt", content="Rain."), say("I may not.")
        await turn(web, "Save it", *replies, options=answering("deny", reason="Not there."))

        gone = chat_with(app, None)
        await turn(gone, "Forget this", say("Forgotten."))
        await app.chats.delete(gone.id)

        work = chat_with(app, None, tools=("files", "shell"))
        replies = call("write_file", path="todo.txt", content="Tidy up\n"), say("Started.")
        await turn(work, "Start a list", *replies, options=answering("chat"))
        await turn(
            work,
            "Tidy the notes",
            call("edit_file", path="notes.txt", before="teh", after="the"),
            call("write_file", path="out/summary.txt", content="A summary.\n"),
            call("run_command", name="rm", arguments=["old.txt"]),
            say("Tidied."),
            options=answering("once"),
        )
        assert not Path("old.txt").exists()
        preset = app.chats.fresh_setup(
            model="mine", system="Review code.", tools=("files",), workspace=".", options={"temperature": 0.0}
        )
        app.chats.presets.save("Reviewer", preset)


def make_library(root):
    with closing(Hub()) as hub:
        os.environ["HF_ENDPOINT"] = hub.url
        hub.publish("acme/tiny", {"tiny-Q8_0.gguf": tiny_gguf(256)})
        hub.publish("acme/half", {"half-Q4_K_M.gguf": tiny_gguf(2048, fill=2)})
        (root / "mine.gguf").write_bytes(tiny_gguf(256, fill=3))
        command("models", "pull", "acme/tiny")
        command("models", "add", str(root / "mine.gguf"))
        hub.faults = [Fault(drop_after=1000), Fault(stall_after=0)]

        async def pause_midway():
            async with App() as app:
                download = await app.models.downloads.pull("acme/half")
                assert await asyncio.to_thread(hub.stalled.wait, 30)
                await app.models.downloads.pause(download)

        asyncio.run(pause_midway())


def make_plugins(root):
    (root / "greeter.py").write_text(PLUGIN)
    command("plugins", "install", str(root / "greeter.py"), "--yes")
    command("tools", "run", "greet", '{"name": "Ada"}', "--yes")
    servers = root / "servers.json"
    servers.write_text(json.dumps({"mcpServers": {"notes": {"command": "notes-server", "args": ["--quiet"]}}}))
    command("mcp", "import", str(servers), "--yes")
    command("mcp", "disable", "notes")
    servers.unlink()


def literal(value, root):
    if isinstance(value, bytes):
        return f"CAST({literal(value.decode(), root)} AS BLOB)" if root.encode() in value else f"X'{value.hex()}'"
    if isinstance(value, str):
        return "'" + value.replace(root, PLACEHOLDER).replace("'", "''") + "'"
    return "NULL" if value is None else repr(value)


def dump(root):
    """Not ``iterdump``, which hides paths in hex and writes out the search index's own tables."""
    with closing(sqlite3.connect(root / "home" / "lathe.db")) as database:
        yield "PRAGMA journal_mode = WAL;"
        yield "BEGIN;"
        schema = "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT GLOB 'words_*'"
        for kind, name, sql in database.execute(schema).fetchall():
            yield f"{sql};"
            if kind == "table":
                target, columns = ("words (rowid, text)", "rowid, text") if name == "words" else (name, "*")
                for row in database.execute(f"SELECT {columns} FROM {name} ORDER BY rowid"):
                    yield f"INSERT INTO {target} VALUES ({', '.join(literal(it, str(root)) for it in row)});"
        yield f"PRAGMA user_version = {database.execute('PRAGMA user_version').fetchone()[0]};"
        yield "COMMIT;"


def save(root):
    (HERE / "lathe.sql").write_text("\n".join(dump(root)) + "\n", encoding="utf-8")
    shutil.rmtree(HERE / "root", ignore_errors=True)
    passing = shutil.ignore_patterns("lathe.db*", "*.lock", "*.log", "cache", "__pycache__", "pruned")
    shutil.copytree(root, HERE / "root", ignore=passing)
    for path in (HERE / "root").rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(bytes(root), PLACEHOLDER.encode()))


def main():
    code = ["desktop", "tools", "resources", "tests/support"]
    subprocess.run(["git", "diff", "--quiet", "ea49758", "--", *code], cwd=HERE.parents[2], check=True)
    keyring.set_keyring(ForgetfulKeyring())
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as user:
        root = Path(folder).resolve()
        os.environ.update(LATHE_HOME=str(root / "home"), HOME=user)
        files = {"home/settings.toml": SETTINGS, "work/notes.txt": "Feed teh cat.\n", "work/old.txt": "Old news.\n"}
        for name, text in files.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        os.chdir(root / "work")
        asyncio.run(make_chats(root))
        make_library(root)
        make_plugins(root)
        command("keys", "set", "office", typed="not-a-real-key")
        save(root)


if __name__ == "__main__":
    main()
