"""Real plugins of ``llm`` and real extensions of ``llms-py`` work unchanged."""

import base64
import json
import sqlite3
from contextlib import closing

from lathe import Image
from tests.plugins.support import PINNED, User, install, json_site, write
from tests.support.cache import unpacked_package
from tests.support.portable import WINDOWS


def extension(name):
    return unpacked_package("llms-py", PINNED["llms-py"]) / "llms" / "extensions" / name


async def test_simpleeval(app, index):
    await install(app, "llm-tools-simpleeval")
    user = User(app, "simple_eval")
    assert await user.output("simple_eval", expression="1234 * 4346") == "5362964"
    assert user.questions


async def test_quickjs_keeps_its_state_in_one_chat(app, index):
    await install(app, "llm-tools-quickjs")
    one, other = User(app, "QuickJS"), User(app, "*/QuickJS_execute_javascript")
    await one.output("QuickJS_execute_javascript", javascript="var n = 41")
    assert await one.output("QuickJS_execute_javascript", javascript="n + 1") == "42"
    assert await other.output("QuickJS_execute_javascript", javascript="typeof n") == "undefined"
    assert await User(app, "quickjs").output("quickjs", javascript="function execute() { return 4 * 5 }") == 20


async def test_sqlite_beside_the_built_in_toolbox_of_that_name(app, index):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript("create table teas (name); insert into teas values ('Assam')")
    source = await install(app, "llm-tools-sqlite")
    assert "SQLite is offered as llm-tools-sqlite/SQLite" in app.tools.offered(source).notes[0]
    user = User(app, 'llm-tools-sqlite/SQLite("shop.db")', 'SQLite("shop.db")')
    assert await user.names() == ["SQLite_query", "SQLite_schema", "sqlite_schema", "sqlite_query"]
    assert json.loads(await user.output("SQLite_query", sql="select * from teas")) == [{"name": "Assam"}]
    assert "teas" in await user.output("SQLite_schema")


async def test_datasette(app, index):
    await install(app, "llm-tools-datasette")
    with json_site([{"n": 1}]) as site:
        user = User(app, f'llm-tools-datasette/Datasette("{site.url}/shop")')
        assert await user.output("Datasette_query", sqlite_sql="select 1 as n") == [{"n": 1}]
    assert site.requests[0][0].startswith("/shop.json?sql=select")


async def test_the_rarer_parts_of_llm(app, workspace, index):
    code = """
        import llm

        class Late(llm.Toolbox):
            def prepare(self):
                self.add_tool(llm.Tool.function(lambda: "added", name="added"))

        def picture(llm_tool_call, size: int):
            return llm.ToolOutput(llm_tool_call.arguments, [llm.Attachment(type="image/png", content=b"png")])

        @llm.hookimpl
        def register_tools(register):
            register(Late)
            register(picture, name="draw")
        """
    write(workspace / "rare" / "requirements.txt", "llm")
    await install(app, write(workspace / "rare" / "rare.py", code).parent)
    user = User(app, "rare")
    assert await user.output("added") == "added"
    result = await user.call("draw", size=2)
    assert (result.output, result.views) == ({"size": 2}, (Image.from_bytes(b"png"),))


async def test_core_tools_of_llms_py(app, index):
    source = await install(app, extension("core_tools"))
    assert len(source.contents.tools) == 8
    assert "Lathe ignores its use of ctx.add_get, ctx.add_post." in app.tools.offered(source).notes
    assert await User(app, "core_tools").output("calc", expression="6 * 7") == 42


async def test_the_computer_extension_of_llms_py_works_in_the_chats_folder(
    app, workspace, tmp_path, index, monkeypatch
):
    monkeypatch.delenv("DISPLAY", raising=False)
    await install(app, extension("computer"))
    user = User(app, "computer")
    assert all("user" not in tool.definition.parameters["properties"] for tool in await user.chat.tools())
    await user.output("computer_write_file", path="note.txt", content="hello")
    assert (workspace / "note.txt").read_text() == "hello"
    assert "Access denied" in (await user.call("read_text_file", path=str(tmp_path / "uv.toml"))).error
    if not WINDOWS:  # where the extension's shell is cmd
        assert await user.output("run_bash", command="cat note.txt") == "hello\n"
    (workspace / "dot.png").write_bytes(b"png")
    assert (await user.call("read_media_file", path="dot.png")).views[0].base64 == base64.b64encode(b"png").decode()


async def test_the_skills_extension_of_llms_py(app, index):
    await install(app, extension("skills"))
    assert "name: create-plan" in await User(app, "skills-2").output("skills_2_skill", name="create-plan")


async def test_a_part_of_ctx_that_lathe_lacks_is_named(app, workspace):
    source = await install(app, write(workspace / "chatty.py", "def __install__(ctx): ctx.chat_completion({})"))
    assert (source.state, source.problem) == ("failed", "AttributeError: Lathe has no ctx.chat_completion")
