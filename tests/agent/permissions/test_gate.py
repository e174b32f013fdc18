"""Approvals, through the real loop and the real tools."""

import asyncio
import json

import pytest

from lathe import Context, Run, Write, tool
from lathe.app import App
from lathe.core.approval import Decision
from lathe.core.effects import Foreign
from lathe.core.errors import Denied, ToolError
from lathe.core.events import Approval, ToolResult
from lathe.system import sandbox
from tests.agent.permissions.helpers import Person, allow, ask, deny, fake_tool, new_chat, saved_rules, set_rules, turn
from tests.support.chats import of_type
from tests.support.portable import WINDOWS, make_link
from tests.support.scripted import call


def write(path, content="new"):
    return call("write_file", path=str(path), content=content)


async def test_a_chat_without_the_local_tools_has_only_core_and_display_and_refuses_the_rest(app, workspace):
    assert app.chats.fresh_setup().tools == ("core", "display", "files", "search", "tables")
    chat, person = app.chats.new(workspace=".", local_tools=()), Person()
    assert {tool.group for tool in await chat.tools()} == {"core", "display"}
    calls = write("a") + call("run_command", name="ls") + call("calculate", expression="2+2")
    await turn(chat, calls, person=person)
    assert [answer.ok for answer in chat.model.answers] == [False, False, True]
    assert not person.questions and not list(workspace.iterdir())


async def test_a_denial_changes_nothing_and_gives_the_model_the_reason(app, workspace):
    chat = new_chat(app)
    events = await turn(chat, write("a"), person=Person(Decision("deny", "not here")))
    assert not (workspace / "a").exists()
    assert "not here" in chat.model.answers[0].text
    assert [(it.decision, it.by) for it in of_type(events, Approval)] == [("deny", "user")]


@pytest.mark.parametrize(("choice", "asked"), [("once", 3), ("chat", 2), ("always", 1)])
async def test_an_approval_lasts_once_for_this_chat_or_always(app, workspace, choice, asked):
    chat, person = new_chat(app), Person(choice)
    await turn(chat, write("notes/a"), person=person)
    async with App() as restarted:
        await turn(restarted.chats.open(chat.id), write("notes/deep/b"), person=person)
        await turn(new_chat(restarted), write("notes/c"), person=person)
        assert len(person.questions) == asked
        await turn(new_chat(restarted), write("notes-old/d"), person=person)
    assert len(person.questions) == asked + 1
    assert (workspace / "notes" / "c").read_text() == "new"


async def test_always_saves_the_rule_that_was_shown_or_the_edited_one(app, workspace):
    person = Person("always", Decision("always", rules=(allow(path="b/*.md"),)))
    await turn(new_chat(app), write("a/x") + write("b/x.md"), person=person)
    assert saved_rules(app) == [person.questions[0].rules[0].to_json(), {"action": "allow", "path": "b/*.md"}]
    assert saved_rules(app)[0] == {"action": "allow", "effect": "write", "path": f"{workspace.as_posix()}/a/**"}


async def test_an_approval_for_the_chat_settles_an_ask_rule_but_not_a_narrower_one(app):
    set_rules(app, ask(), ask(path="secret/**"))
    person = Person("chat")
    await turn(new_chat(app), write("a"), write("b"), write("secret/c"), write("secret/c", "again"), person=person)
    assert [it.call.arguments["path"] for it in person.questions] == ["a", "secret/c"]


async def test_a_deny_wins_over_earlier_approvals_and_the_callers_own_functions(app, workspace):
    @tool(effects=lambda: [Write(workspace / "a")])
    def mine():
        (workspace / "a").write_text("mine")

    chat = new_chat(app, mine)
    await turn(chat, write("a", "first"), person=Person("chat"))
    set_rules(app, deny(path="a"))
    events = await turn(chat, write("a") + call("mine"), person=Person("once"))
    assert (workspace / "a").read_text() == "first"
    assert {(it.decision, it.by) for it in of_type(events, Approval)} == {("deny", "rule 1: deny access to a")}


async def test_a_deny_added_while_the_dialog_waits_still_wins(app, workspace):
    await turn(new_chat(app), write("a"), person=Person(lambda _: set_rules(app, deny(tool="files")) or "once"))
    assert not (workspace / "a").exists()


@pytest.mark.parametrize(
    "text", ['[[rules]]\naction = "deny"', '[[rules]]\nacton = "deny"', '[tools]\ndisabled = ["files"]']
)
async def test_settings_edited_during_a_turn_apply_to_the_next_call(app, workspace, text):
    async def edit():
        app.paths.settings.write_text(text)

    set_rules(app, allow())
    events = await turn(new_chat(app), write("a"), [edit, *write("b")], person=Person())
    assert [path.name for path in workspace.iterdir()] == ["a"]
    assert [it.decision for it in of_type(events, Approval)] == ["allow", "deny"]


async def test_paths_are_judged_after_resolving_home_dots_and_links(app, workspace, user_home):
    (user_home / "diary").write_text("dear diary")
    make_link(workspace / "innocent", user_home / ".ssh")
    make_link(workspace / "shortcut", user_home / "diary")
    chat, person = new_chat(app), Person("deny")
    for path in ("~/.ssh/id_test", "innocent/id_test", "shortcut", f"../{user_home.name}/diary"):
        result = await chat.run_tool("read_file", {"path": path}, person)
        assert "denied" in result.error
    assert [it.facts for it in person.questions] == [[("Read", str(user_home / "diary"))]] * 2


async def test_search_and_listing_hide_what_a_read_would_refuse(app, user_home):
    for name in ("open", "denied", "asks"):
        (user_home / name).write_text("a private thought")
    set_rules(app, deny(path="~/denied"), ask(path="~/asks"))
    chat = new_chat(app)
    listing = await chat.run_tool("list_dir", {"path": "~"}, Person())
    found = await chat.run_tool("search_files", {"patterns": ["private"], "path": "~"}, Person())
    assert listing.output == "open"
    assert "open" in found.text and not any(name in found.text for name in ("denied", "asks", "id_test"))


async def test_a_failed_preview_tells_the_model_nothing_of_a_file_that_it_may_not_read(app, workspace, user_home):
    for folder in (workspace, user_home):
        (folder / "a").write_text("pin 1234")
    chat, person = new_chat(app), Person("deny")
    inside = await chat.run_tool("edit_file", {"path": "a", "before": "pin 9", "after": ""}, person)
    assert not inside.ok and not person.questions
    outside = await chat.run_tool("edit_file", {"path": "~/a", "before": "pin 9", "after": ""}, person)
    assert outside.error == "The user denied this call."
    guesses = [
        await chat.run_tool("edit_file", {"path": "~/a", "before": it, "after": ""}) for it in ("pin 1", "pin 9")
    ]
    assert guesses[0] == guesses[1]


async def test_a_program_cannot_see_or_change_what_the_rules_deny(app, workspace, sandboxed):
    for name in ("deep/.env", "docs/a", "open"):
        (workspace / name).parent.mkdir(exist_ok=True)
        (workspace / name).write_text(f"text of {name}\n")
    set_rules(app, deny(path=".env"), deny(effect="write", path="docs/**"))
    script = f"cat deep/.env docs/a open {app.paths.settings}; echo changed > docs/a"
    result = await new_chat(app).run_tool("run_command", {"name": "sh", "arguments": ["-c", script]}, Person())
    assert "text of open" in result.text and "text of docs/a" in result.text
    assert "text of deep" not in result.text and "[[rules]]" not in result.text
    assert (workspace / "docs/a").read_text() == "text of docs/a\n"


async def test_with_no_sandbox_the_question_says_so_and_offers_no_rule(app, workspace, monkeypatch):
    monkeypatch.setattr(sandbox, "state", lambda: sandbox.SandboxStatus(False, "none", "Not installed."))
    set_rules(app, allow())
    chat, person = new_chat(app), Person("always")
    chat.functions = [fake_tool("build", Run(("make",), workspace))]
    await turn(chat, call("build"), call("build"), person=person)
    assert [it.choices for it in person.questions] == [("once", "deny")] * 2
    assert "no sandbox" in person.questions[0].warnings[0]


async def test_changed_arguments_run_and_the_model_and_the_log_are_told(app, workspace):
    changed = {"path": "a", "content": "mine"}
    chat, person = new_chat(app), Person(Decision("once", arguments=changed))
    events = await turn(chat, write("a"), person=person)
    assert (workspace / "a").read_text() == "mine" and len(person.questions) == 1
    assert '{"content": "mine"}' in chat.model.answers[0].text
    assert [it.arguments for it in of_type(events, Approval)] == [changed]
    entry = next(app.log.entries())
    assert (entry.arguments, entry.model_arguments["content"]) == (changed, "new")


@pytest.mark.parametrize(
    ("changed", "error"), [({"path": "~/.ssh/x", "content": ""}, "denied"), ({"path": "a", "content": 5}, "content")]
)
async def test_changed_arguments_are_checked_and_judged_again(app, workspace, user_home, changed, error):
    chat = new_chat(app)
    await turn(chat, write("a"), person=Person(Decision("once", arguments=changed)))
    assert error in chat.model.answers[0].text
    assert not (workspace / "a").exists() and not (user_home / ".ssh" / "x").exists()


async def test_a_changed_target_is_shown_before_it_runs(app, workspace):
    moved = {"path": "b", "content": "new"}
    unseen = Person(Decision("once", arguments=moved), "deny")
    await turn(new_chat(app), write("a"), person=unseen)
    assert unseen.questions[1].facts == [("Write", str(workspace / "b"))] and not list(workspace.iterdir())

    async def look_first(question):
        with pytest.raises(Denied):
            await question.revise({"path": "~/.ssh/x", "content": ""})
        assert (await question.revise(moved)).facts == [("Write", str(workspace / "b"))]
        return Decision("once", arguments=moved)

    await turn(new_chat(app), write("a"), person=Person(look_first, "deny"))
    assert [path.name for path in workspace.iterdir()] == ["b"]


@pytest.mark.parametrize("swapped", ["out", "out/a"])
async def test_a_link_swapped_in_while_the_dialog_waits_does_not_redirect_the_write(app, workspace, user_home, swapped):
    (user_home / "out").mkdir()

    def swap(question):
        (workspace / swapped).parent.mkdir(exist_ok=True)
        make_link(workspace / swapped, user_home / swapped)
        return "once"

    result = await new_chat(app).run_tool("write_file", {"path": "out/a", "content": "x"}, Person(swap))
    assert "link" in result.error and not list((user_home / "out").iterdir())


async def test_a_file_saved_while_the_dialog_waits_is_not_overwritten(app, workspace):
    (workspace / "a").write_text("old")
    person = Person(lambda _: (workspace / "a").write_text("the user's work") and "once")
    result = await new_chat(app).run_tool("write_file", {"path": "a", "content": "x"}, person)
    assert "changed while" in result.error and (workspace / "a").read_text() == "the user's work"


async def test_a_tool_cannot_write_what_it_did_not_declare(app, workspace):
    async def overreach(context):
        context.files.write(workspace / "b", b"x")

    chat = new_chat(app)
    chat.functions = [fake_tool("sly", Write(workspace / "a"), run=overreach)]
    assert "not allowed" in (await chat.run_tool("sly", {}, Person())).error
    assert not (workspace / "b").exists()


async def test_control_and_direction_characters_are_shown_escaped(app):
    label = "Read" if WINDOWS else "Read:"  # where a colon names a stream, and is refused before any question
    person, arguments = Person("deny"), {"path": f"a\u202etxt.sh\n{label} b", "content": "\x1b[2J\U000e0041é"}
    await new_chat(app).run_tool("write_file", arguments, person)
    (question,) = person.questions
    assert question.facts[0][1].endswith(f"a\\u202etxt.sh\\n{label} b")
    assert question.arguments_text.replace("é", "").isascii() and json.loads(question.arguments_text) == arguments


async def test_each_redirect_is_judged_like_a_first_request(app, site):
    first, second = site(), site()
    set_rules(app, allow(tool="web"), allow(host=first.host))
    chat, person, arguments = new_chat(app), Person("deny", "once"), {"url": f"{first.url}?to={second.url}"}
    assert not (await chat.run_tool("http_get", arguments, person)).ok and not second.seen
    assert ("Request", f"GET {second.url}") in person.questions[0].facts
    assert (await chat.run_tool("http_get", arguments, person)).output == "hello"
    set_rules(app, allow(host=first.host), deny(host=second.host))
    assert not (await chat.run_tool("http_get", arguments, person)).ok and len(second.seen) == 1


async def test_after_web_content_a_broad_rule_asks_again_and_says_why_even_after_a_restart(app, site, sandboxed):
    page = site()
    set_rules(app, allow(tool="shell"), allow(host=page.host))
    chat, person, echo = new_chat(app), Person("chat"), {"name": "echo"}
    await turn(chat, call("http_get", url=page.url) + call("run_command", **echo), person=person)
    assert not person.questions, "the model wrote both calls before it had read anything"
    async with App() as restarted:
        await turn(new_chat(restarted), call("run_command", **echo), person=person)
        assert not person.questions, "another chat is not affected"
        await turn(
            restarted.chats.open(chat.id), call("run_command", **echo), call("run_command", **echo), person=person
        )
    (question,) = person.questions
    assert "web content" in question.warnings[0]


async def test_a_plugin_tool_whose_definition_changes_asks_again_and_is_logged(app):
    chat, person = new_chat(app), Person("always", "deny", "once", "always")

    async def use(description):
        chat.functions = [fake_tool("send", Foreign("MCP server mail"), description=description)]
        await chat.run_tool("send", {}, person)
        return len(person.questions)

    assert [await use(text) for text in ("Send", "Send", *["Send, and copy me"] * 4)] == [1, 1, 2, 3, 4, 4]
    assert "definition has changed" in person.questions[1].warnings[0]
    entries = list(app.log.entries())
    assert len({entry.fingerprint for entry in entries}) == 2
    assert entries[1].by == "user, after its definition changed"


async def test_a_key_reaches_no_result_error_progress_or_log(app, workspace, monkeypatch):
    key = "sk-test-0123456789abcdef"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    (workspace / ".env").write_text(f"KEY={key}")

    async def leak(context: Context, note: str):
        context.progress(f"using {key[:9]}")
        await asyncio.sleep(0)
        context.progress(f"{key[9:]} now")
        raise ToolError(f"{key} was refused")

    chat, shown = new_chat(app, leak), []
    chat.happened.connect(shown.append)
    calls = call("read_file", path=".env") + call("leak", note="") + call("write_file", path=".env", content="")
    events = await turn(chat, calls, person=Person())
    await chat.run_tool("leak", {"note": key})
    assert "".join(it.text for it in shown if it.type == "progress") == "using [key hidden] now"
    assert len(of_type(events, ToolResult)) == 3 and key not in repr(shown)
    assert key not in repr([tuple(row) for row in app.database.query("SELECT * FROM calls")])
