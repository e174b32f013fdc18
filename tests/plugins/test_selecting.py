"""Choosing tools by name: groups, toolboxes and their settings, clashes, and what has gone."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lathe
from lathe.core.events import Notice
from lathe.plugins.choice import parse_choice, write_choice
from tests.plugins.support import SAMPLE_SERVER, User, add_server
from tests.support.chats import chat_with, of_type
from tests.support.scripted import ScriptedModel, call, say

COUNTER = '''
import sqlite3, pathlib, lathe

class Counter(lathe.Toolbox):
    """Counts."""

    def __init__(self, start: int, step: int = 1):
        if start < 0:
            raise lathe.ToolError("It cannot start below zero.")
        self.value, self.step = start, step
        self.db = sqlite3.connect(":memory:")

    def add(self) -> int:
        """Count one more."""
        self.value = self.db.execute("select ? + ?", (self.value, self.step)).fetchone()[0]
        return self.value

    def close(self):
        pathlib.Path("closed").write_text(str(self.value))
'''


@pytest.fixture(params=["--functions", "tools folder"])
def counter(request, app, tools_file):
    app.tools.own_code(COUNTER) if request.param == "--functions" else tools_file("counting", COUNTER)


async def test_a_toolbox_keeps_its_state_in_one_chat_and_is_closed_with_it(app, counter, workspace):
    one, other = User(app, "Counter(10, step=5)"), User(app, "Counter(10, step=5)")
    assert await one.names() == ["counter_add"]
    assert [await user.output("counter_add") for user in (one, one, other)] == [15, 20, 15]
    await app.chats.release(one.chat)
    assert (workspace / "closed").read_text() == "20"


async def test_wrong_settings_say_what_is_wrong(app, counter):
    causes = {
        "Counter": r'needs its start. Choose it as Counter\("start"\)',
        "counter_add": "Choose it as Counter",
        "Counter(1, 2, 3)": "too many settings",
        "Counter(1, start=2)": "too many settings",
        "Counter(1, colour=2)": "colour",
        'Counter("many")': "start",
        "Counter(-1)": "below zero",
        "calculate(1)": "not a toolbox",
    }
    for name, cause in causes.items():
        with pytest.raises(lathe.LatheError, match=cause):
            await User(app, name).names()


async def test_two_instances_of_a_toolbox_can_be_told_apart(app):
    app.tools.own_code(COUNTER)
    user = User(app, "Counter(1)", "Counter(100)")
    assert [tool.definition.description for tool in await user.chat.tools()] == [
        "Count one more. For Counter(1).",
        "Count one more. For Counter(100).",
    ]
    assert await user.output("counter_add_2") == 101
    assert not user.questions


async def test_an_instance_from_python_is_used_as_it_is(app):
    class Notes(lathe.Toolbox):
        def __init__(self):
            self.kept = []

        def keep(self, text: str):
            self.kept.append(text)

    notes = Notes()
    chat = chat_with(app, ScriptedModel(call("notes_keep", text="milk"), say("Done.")), notes)
    await chat.start("Go")
    assert notes.kept == ["milk"]


@pytest.mark.parametrize(
    "text",
    ['A(open("x", "w"))', "A(1 + 1)", "A(x)", "A(*[1])", "A(**{})", "A(1)(2)", "A(1).b", 'A("', "A(“x”)", "A(b'x')"],
)
def test_settings_are_never_evaluated(text, workspace):
    with pytest.raises(lathe.LatheError, match="plain values"):
        parse_choice(text)
    assert not list(workspace.iterdir())


@pytest.mark.parametrize("typed", [r'A("C:\temp\new.db")', r' A( "C:\\temp\\new.db" ) ', r"A('C:\temp\new.db')"])
def test_a_windows_path_means_what_was_typed(typed):
    assert parse_choice(typed).positional == (r"C:\temp\new.db",)


@given(st.recursive(st.none() | st.booleans() | st.integers() | st.text() | st.just("C:\n\\x"), st.lists))
def test_settings_from_a_form_are_read_back_the_same(value):
    assert parse_choice(write_choice("A", {"x": value})).named == {"x": value}


async def test_a_mistyped_name_is_an_error_with_a_suggestion(app):
    with pytest.raises(lathe.LatheError, match=r"no tool or group named 'calculat'\. Did you mean calculate"):
        await User(app, "calculat").names()


async def test_each_tool_comes_once_and_disabled_ones_not_at_all(app, home):
    (home / "settings.toml").write_text('[tools]\ndisabled = ["app_version", "display"]')
    names = await User(app, "calculate", "core", "display", "skill", "skills").names()
    assert names == ["calculate", "current_time", "environment", "skill"]


async def test_a_saved_chat_goes_on_with_a_notice_when_a_plugin_has_gone_or_failed(app, tools_file):
    gone, broken = tools_file("gone", "def one(): ..."), tools_file("broken", "def two(): ...")
    model = ScriptedModel(say("Hello."), call("calculate", expression="1+1"), say("Two."))
    chat = chat_with(app, model, tools=("one", "broken", "calculate"))
    await chat.start("Hi")
    gone.unlink()
    broken.write_text("import not_installed")

    notices = [notice.text for notice in of_type([event async for event in chat.ask("Add")], Notice)]
    assert [text.partition(".")[0] for text in notices] == ["Going on without one", "Going on without broken"]
    assert "not_installed" in notices[1]
    assert model.answers[0].ok
    with pytest.raises(lathe.LatheError, match="not_installed"):
        await app.tools.check(["broken"], chat)


async def test_a_clash_is_renamed_visibly_and_the_first_owner_keeps_the_name(app, tools_file):
    tools_file("zoo", "def search(): return 'zoo'")
    await app.tools.all()
    tools_file("art", "import lathe\ndef search(): return 'art'\n@lathe.tool(group='core')\ndef calculate(): return 0")
    await app.close()

    async with type(app)() as later:
        user = User(later, "art", "zoo", "core")
        assert [await user.output(name) for name in ("search", "art_search", "art_calculate")] == ["zoo", "art", 0]
        assert "art_calculate" not in await User(later, "core").names()
        assert later.tools.problems() == [
            "file art: search is offered as art_search, because the file zoo has that name.",
            "file art: calculate is offered as art_calculate, because Lathe has that name.",
            "file art: Its group core is offered as art, because that name is taken.",
        ]


async def test_a_server_named_like_a_built_in_does_not_switch_that_on(app):
    await add_server(app, "git", *SAMPLE_SERVER)
    assert (await add_server(app, "memory", *SAMPLE_SERVER)).name == "memory-2"
    assert "git" not in await User(app, "git").names()
    assert await User(app, "*/git", "shell/which").names() == ["git", "which"]


async def test_choosing_one_tool_starts_only_its_source(app, tools_file):
    tools_file("first", "def one(): ...")
    tools_file("second", "def two(): ...")
    await app.tools.all()
    async with type(app)() as later:
        assert await User(later, "two", "calculate").names() == ["two", "calculate"]
        assert [source.state for source in later.tools.sources.all()] == ["stopped", "running"]


def test_built_in_groups_load_nothing_else(home, workspace, tools_file):
    tools_file("mine", "open('started', 'w')")
    (home / "plugins.json").write_text(json.dumps({"servers": {"s": {"command": ["touch", "started"]}}}))
    script = """
import asyncio, sys, psutil
from lathe.app import App
async def main():
    async with App() as app:
        assert await app.chats.new(saved=False).tools()
        print(psutil.Process().children(), sorted({"mcp", "httpx", "yaml", "lathe_tools.web"} & set(sys.modules)))
asyncio.run(main())"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8").stdout == "[] []\n"


async def test_a_damaged_record_is_reported_and_kept_and_built_in_tools_still_work(app, home):
    (home / "plugins.json").write_text("{oops")
    assert await User(app, "calculate").output("calculate", expression="1+1") == 2
    assert "plugins.json" in app.tools.problems()[0]
    with pytest.raises(lathe.LatheError, match=r"plugins\.json"):
        await add_server(app, "s", "true")
    assert (home / "plugins.json").read_text() == "{oops"


def test_the_command_line_names_a_toolbox_from_functions(lathe):
    done = lathe("tools", "run", "counter_add", "--functions", COUNTER, "-T", "Counter(41)")
    assert json.loads(done.stdout) == {"ok": True, "output": 42}
