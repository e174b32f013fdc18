"""MCP beyond tool calls: content, progress, roots, instructions, prompts, resources, elicitation and apps."""

import asyncio
import base64
import io
import json
import os
import shutil
import subprocess
import sys

import PIL.Image
import pytest

from lathe import Image, LatheError
from lathe.app.tools.mcp_apps import MOST_DENIALS, AppSession
from lathe.core.messages import Document, Picture
from lathe.plugins.config import ServerEntry
from lathe.plugins.mcp import programs
from lathe.plugins.mcp.content import attachment, tool_result
from lathe.plugins.mcp.elicitation import ElicitationReply
from lathe.plugins.mcp.listings import AppCall
from tests.documents.samples import workbook
from tests.plugins.support import MODERN_SERVER, User, add_server, everything_server, filesystem_server, until, write
from tests.support.portable import set_home

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal or shell")


def text(words):
    return {"type": "text", "text": words}


def answering(app, user, reply=None, after=0.0):
    """With no reply, the user never answers."""
    asked = []

    async def elicitor(request):
        asked.append(request)
        try:
            await asyncio.sleep(after if reply else 600)
        except asyncio.CancelledError:
            asked.append("withdrawn")
            raise
        return reply

    app.tools.servers.attend(user.chat, elicitor)
    return asked


@pytest.fixture
async def modern(app):
    await add_server(app, "modern", *MODERN_SERVER)
    return User(app, "modern")


@pytest.fixture
async def everything(app):
    await add_server(app, "everything", *everything_server())
    return User(app, "everything")


@pytest.mark.parametrize(
    ("content", "structured", "output"),
    [
        ([text("Lunch is at 12:30.")], {"matches": 1}, "Lunch is at 12:30."),
        ([text('{"matches": 1}')], {"matches": 1}, {"matches": 1}),
        ([], {"matches": 1}, {"matches": 1}),
        ([text("1"), text("2")], {"result": [1, 2]}, [1, 2]),
        ([text("007")], {"result": "007"}, "007"),
    ],
)
def test_content_wins_unless_it_only_repeats_the_structure(content, structured, output):
    assert tool_result({"content": content, "structuredContent": structured}).output == output


def test_an_image_is_a_picture_and_never_text():
    image = {"type": "image", "data": "aGVsbG8=", "mimeType": "image/png"}
    result = tool_result({"content": [image], "structuredContent": {"content": [image]}})
    assert result.views == (Image("aGVsbG8="),) and "aGVsbG8" not in result.text
    PIL.Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "BMP")
    picture = attachment({"uri": "x://a/b%20c", "blob": base64.b64encode(file.getvalue()).decode()})
    assert isinstance(picture, Picture) and picture.name == "b c" and picture.media_type in ("image/png", "image/jpeg")
    with pytest.raises(LatheError, match="not valid base64"):
        attachment({"uri": "x://a/b", "blob": "?"})


def test_a_document_in_a_result_is_read_as_any_file_is():
    def embedded(data, uri):
        return {"type": "resource", "resource": {"uri": uri, "blob": base64.b64encode(data).decode()}}

    blocks = [embedded(workbook(Stock=[["Pears", 12]]), "x://a/stock"), embedded(bytes(range(256)), "x://a/b")]
    assert tool_result({"content": blocks}).text == (
        "[Stock, rows 1-1]\nPears | 12\n[x://a/b cannot be shown. b is binary, not text.]"
    )


async def test_progress_and_a_question_put_off_the_timeout(app, modern, home, workspace):
    await modern.names()
    write(home / "settings.toml", "[limits]\ntimeout_seconds = 1")
    assert await modern.output("cook", seconds=2, reports=True) == "Served"
    assert modern.progress[:2] == ["0 of 10\n", "1 of 10\n"]
    assert "timed out" in (await modern.call("cook", seconds=2, reports=False)).error
    asked = answering(app, modern, ElicitationReply("accept", {"guests": 2}), after=1.5)
    assert await modern.output("book") == f"accept {{'guests': 2}} {workspace.as_uri()}"
    assert (asked[0].server, asked[0].message) == ("modern", "For how many?")
    assert (await User(app, "modern").output("book")).startswith("cancel"), "nobody attends that chat"


async def test_a_page_that_a_server_needs_is_offered_only_if_it_is_on_the_web(app, modern):
    asked = answering(app, modern, ElicitationReply("accept"))
    assert "has opened a page" in (await modern.call("pay", url="https://pay.test/1")).error
    assert "did not open" in (await modern.call("pay", url="file:///notes.txt")).error
    assert [request.url for request in asked] == ["https://pay.test/1"]


async def test_an_older_server_asks_the_chat_that_calls_it_until_the_call_ends(app, everything):
    answering(app, everything, ElicitationReply("accept", {"name": "Ada"}))
    assert "Name: Ada" in await everything.output("trigger-elicitation-request")
    asked = answering(app, everything)
    waiting = asyncio.create_task(everything.call("trigger-elicitation-request"))
    await until(lambda: asked)
    other = User(app, "everything")
    unseen = answering(app, other, ElicitationReply("accept", {"name": "Bo"}))
    assert "cancelled" in await other.output("trigger-elicitation-request"), "whose question it is cannot be told"
    waiting.cancel()
    await until(lambda: asked[1:] == ["withdrawn"])
    assert unseen == []


async def test_instructions_come_only_from_servers_whose_tools_are_on(app, modern, everything):
    await everything.names()
    (notes,) = app.tools.instructions(await modern.chat.tools())
    assert "MCP server modern" in notes and notes.endswith("Book a table before you order.")
    assert "Everything" in app.tools.instructions(await everything.chat.tools())[0]
    assert app.tools.instructions(await User(app, "core").chat.tools()) == []


async def test_roots_follow_the_workspace_unless_the_command_names_a_folder(app, workspace, tmp_path):
    await add_server(app, "follows", *filesystem_server())
    user = User(app, "follows")
    assert str(workspace) in await user.output("list_allowed_directories")
    user.chat.configure(workspace=str(tmp_path))
    assert (await user.output("list_allowed_directories")).splitlines()[1:] == [str(tmp_path)]
    await add_server(app, "fixed", *filesystem_server(), str(tmp_path))
    allowed = await User(app, "fixed").output("fixed_list_allowed_directories")
    assert allowed.splitlines()[1:] == [str(tmp_path)]


async def test_prompts_and_resources_become_text_and_attachments(app, everything, modern):
    await add_server(app, "missing", "no-such-program")
    library, chat = app.tools.library, everything.chat
    listing = await library.prompts()
    assert len(listing.problems) == 1 and "no-such-program" in listing.problems[0]
    prompts = {prompt.command: prompt for prompt in listing.items}
    assert "Oslo" in (await library.prompt(prompts["/everything:args-prompt"], {"city": "Oslo"}, chat)).text
    with pytest.raises(LatheError, match="city is needed"):
        await library.prompt(prompts["/everything:args-prompt"], {}, chat)
    values = {"resourceType": "Text", "resourceId": "3"}
    (embedded,) = (await library.prompt(prompts["/everything:resource-prompt"], values, chat)).attached
    assert embedded.text.startswith("Resource 3")

    resources = {resource.uri: resource for resource in (await library.resources()).items}
    assert not any(uri.startswith("ui://") for uri in resources)
    uri = resources["demo://resource/dynamic/blob/{resourceId}"].expanded({"resourceId": "7"})
    assert (await library.resource("everything", uri, chat))[0].text.startswith("Resource 7")
    assert await library.resource("modern", "menu://today", chat) == [Document("today", "Leek soup")]
    with pytest.raises(LatheError, match="nothing"):
        await library.resource("modern", "menu://nothing", chat)


def test_prompts_and_resources_from_the_command_line(lathe):
    lathe("mcp", "add", "all", "--", *everything_server())
    assert "city state?" in lathe("mcp", "prompts").stdout
    assert lathe("mcp", "prompt", "all", "args-prompt", "city=Oslo").stdout == "What's weather in Oslo?\n"
    first, *_ = json.loads(lathe("mcp", "resources", "all", "--json").stdout)
    assert lathe("mcp", "read", "all", first["uri"]).stdout.startswith("# ")


async def test_a_view_reaches_only_its_own_servers_tools_for_views_and_through_the_gate(app, modern):
    assert not any("calculate" in name for name in await modern.names())
    result = await modern.call("menu")
    session = AppSession(app, modern.chat, AppCall.from_view(result.views[0]), modern.approver)
    assert (result.output, await session.page()) == ({"soup": 4}, "<title>ready</title>")
    assert (await session.call_tool("calculate", {}))["structuredContent"] == {"total": 4}
    assert (await session.read_resource("menu://dish/pie"))["contents"][0]["text"] == "All about pie"
    assert [it.call.name for it in modern.questions] == ["menu", "modern_calculate", "modern.read_resource"]
    assert "not the model" in modern.questions[1].warnings[0]
    assert next(app.log.entries()).tool == "modern.read_resource"
    modern.chat.configure(tools=("menu", "order", "core"))
    for name in ("order", "cook", "current_time"):  # for the model only; switched off; not this server's
        with pytest.raises(LatheError, match="may not call"):
            await session.call_tool(name, {})
    modern.choice, modern.questions = "deny", []
    for _ in range(MOST_DENIALS + 2):
        with pytest.raises(LatheError, match="denied"):
            await session.call_tool("menu", {})
    assert len(modern.questions) == MOST_DENIALS
    modern.chat.configure(tools=("core",))
    with pytest.raises(LatheError, match="switch on menu"):
        await session.page()


@posix
def test_a_form_is_answered_in_the_terminal():
    import pty

    code = """
import asyncio
from lathe.cli.elicitation import TerminalElicitor
from lathe.plugins.mcp.elicitation import Elicitation
fields = {
    "guests": {"type": "integer", "minimum": 1},
    "courses": {"type": "array", "items": {"anyOf": [{"const": c, "title": c * 3} for c in "abc"]}},
    "outside": {"type": "boolean", "default": False},
    "note": {"type": "string"},
}
print(asyncio.run(TerminalElicitor()(Elicitation("s", "Book?", {"properties": fields, "required": ["guests"]}))))
"""
    steps = [
        ("> ", "y"),
        ("guests: ", ""),
        ("is needed", None),
        ("guests: ", "0"),
        ("minimum", None),
        ("guests: ", "2"),
    ]
    steps += [("3. ccc", None), ("): ", "1, 3"), ("): ", ""), ("): ", ""), ("> ", "s")]
    keyboard, terminal = pty.openpty()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], stdin=terminal, **pipes) as child:
        for awaited, typed in steps:
            shown = ""
            while not shown.endswith(awaited):
                letter = child.stderr.read(1)
                assert letter, shown
                shown += letter
            if typed is not None:
                os.write(keyboard, f"{typed}\n".encode())
        assert "'accept', content={'guests': 2, 'courses': ['a', 'c'], 'outside': False}" in child.stdout.read()
    os.close(keyboard)
    os.close(terminal)
    assert "'cancel'" in subprocess.run([sys.executable, "-c", code], input="y\n", **pipes).stdout


@posix
@pytest.mark.parametrize(
    ("aliases", "folders", "chosen"),
    [
        ({}, [".nvm/versions/node/v9.1.0/bin", ".nvm/versions/node/v20.1.0/bin"], 1),
        ({"default": "2"}, [".nvm/versions/node/v2.1.0/bin", ".nvm/versions/node/v20.1.0/bin"], 0),
        (
            {"default": "lts/*", "lts/*": "v18.2.0"},
            [".nvm/versions/node/v18.2.0/bin", ".nvm/versions/node/v21.0.0/bin"],
            0,
        ),
        ({}, [".volta/bin"], 0),
    ],
)
def test_npx_and_its_node_are_found_where_a_version_manager_keeps_them(tmp_path, monkeypatch, aliases, folders, chosen):
    for name in ("NVM_DIR", "VOLTA_HOME"):
        monkeypatch.delenv(name, raising=False)
    set_home(monkeypatch, tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "desktop"))
    for alias, target in aliases.items():
        write(tmp_path / ".nvm" / "alias" / alias, f"{target}\n")
    for folder in folders:
        for name in ("npx", "node"):
            write(tmp_path / folder / name, "").chmod(0o755)
    found = programs.launch_parameters(ServerEntry(command=["npx", "server"]))
    assert found.command == str(tmp_path / folders[chosen] / "npx")
    assert shutil.which("node", path=found.env["PATH"]) == str(tmp_path / folders[chosen] / "node")
