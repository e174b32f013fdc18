"""Rules that see through links and spellings, and keys that are neither shown nor lost."""

import threading
import unicodedata
from collections import defaultdict
from functools import cache

import pytest

from lathe.core.approval import Decision
from lathe.core.errors import ToolError
from lathe.core.events import Notice, Progress, ToolResult
from lathe.store.undo.journal import Journal
from lathe.system import sandbox
from lathe.system.keychain import MASK, Keychain
from lathe.system.masking import with_keys_restored
from lathe.system.paths import Paths
from tests.agent.permissions.helpers import Person, allow, ask, deny, new_chat, set_rules, turn
from tests.agent.permissions.test_undo import shell, write
from tests.support.chats import of_type
from tests.support.portable import make_link
from tests.support.scripted import call

KEY, OTHER_KEY = "sk-0123456789abcdefghij", "sk-zyxwvutsrqponmlkjihg"


@pytest.fixture
def keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", OTHER_KEY)


async def result_of(app, reply, person=None):
    (outcome,) = of_type(await turn(new_chat(app), reply, person=person), ToolResult)
    return outcome.result


@pytest.mark.parametrize("name", ["app/.env", "real", "hard", "soft"])
async def test_a_denied_file_is_denied_by_each_of_its_names(app, workspace, sandboxed, name):
    (workspace / "app").mkdir()
    (workspace / "real").write_text("private")
    make_link(workspace / "app" / ".env", "../real")
    (workspace / "hard").hardlink_to(workspace / "real")
    make_link(workspace / "soft", "hard")
    set_rules(app, allow(), deny(path=".env"))
    assert "denied" in (await result_of(app, call("read_file", path=name))).error
    assert "private" not in (await result_of(app, shell(f"cat {name}"))).text


async def test_links_outside_the_workspace_and_to_credentials_count_too(app, workspace, user_home):
    (user_home / "real").write_text("private")
    make_link(user_home / ".env", "real")
    (workspace / "key").hardlink_to(user_home / ".ssh" / "id_test")
    (workspace / "plain").write_text("public")
    (workspace / "twin").hardlink_to(workspace / "plain")
    set_rules(app, allow(), deny(path="**/.env"))
    assert "denied" in (await result_of(app, call("read_file", path="~/.env"))).error
    assert "credentials" in (await result_of(app, call("read_file", path="key"))).error
    assert (await result_of(app, call("read_file", path="twin"))).output == "public"


@pytest.mark.parametrize(("in_rule", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
@pytest.mark.parametrize("pattern", ["Données", "./Données/**", "Donné*"])
async def test_a_rule_matches_either_unicode_form(app, workspace, sandboxed, in_rule, on_disk, pattern):
    folder = workspace / unicodedata.normalize(on_disk, "Données")
    folder.mkdir()
    (folder / "a").write_text("private")
    set_rules(app, allow(), deny(path=unicodedata.normalize(in_rule, pattern)))
    assert "denied" in (await result_of(app, call("read_file", path=str(folder / "a")))).error
    assert "private" not in (await result_of(app, shell("cat */a"))).text


@pytest.mark.parametrize("script", ["touch a.key", "mv notes a.key", "mkdir node_modules; touch node_modules/a.key"])
async def test_what_a_program_makes_under_a_denied_name_is_taken_back(app, workspace, sandboxed, script):
    for name in ("notes", "old.key"):
        (workspace / name).write_text("kept")
    set_rules(app, allow(), deny(effect="write", path="*.key"))
    events = await turn(new_chat(app), shell(f"touch fine; {script}"))
    assert sorted(path.name for path in workspace.rglob("*") if path.is_file()) == ["fine", "notes", "old.key"]
    assert "a.key" in of_type(events, Notice)[0].text and "Taken back" in of_type(events, ToolResult)[0].result.text


async def test_a_file_that_is_written_back_keeps_its_key_and_never_shows_it(app, workspace, keys):
    (workspace / ".env").write_text(f"KEY={KEY}\n")
    person = Person()
    events = await turn(new_chat(app), write(".env", f"KEY={MASK}\nDEBUG=1\n"), person=person)
    assert (workspace / ".env").read_text() == f"KEY={KEY}\nDEBUG=1\n"
    diff = await app.control.diff((await app.control.review(events[0].id))[0])
    assert MASK in diff and KEY not in f"{diff} {person.questions[0].preview} {events}"


@pytest.mark.parametrize("codec", ["utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("é\r\nA=<1>\r\nB=<2>\r\n", "é\r\nB=<2> # two\r\nC=3\r\nA=<1>\r\n", True),
        ("- k: <1>\n- k: <2>\n", "- k: <1>\n- k: <2>\n- k: none\n", True),
        ("- k: <1>\n- k: <2>\n", "- k: <2>\n", False),
        ("A=<1>\n", "B=<1>\n", False),
        ("", "A=<1>\n", False),
        (f"It shows as {MASK}.\n", f"It shows as {MASK}!\n", True),
    ],
)
def test_a_mask_becomes_its_key_again_or_is_refused(home, workspace, keys, codec, old, new, kept):
    old, new = (text.replace("<1>", KEY).replace("<2>", OTHER_KEY) for text in (old, new))
    (path := workspace / "file").write_bytes(old.encode(codec))
    redact = Keychain(Paths.under(home)).redact
    arguments = (path, redact(new).encode(codec), redact)
    if kept:
        assert with_keys_restored(*arguments) == new.encode(codec)
    else:
        with pytest.raises(ToolError, match="would lose that key"):
            with_keys_restored(*arguments)


async def test_a_key_in_a_call_is_masked_in_the_question_yet_runs_and_makes_no_rule(app, workspace, sandboxed, keys):
    person = Person(lambda question: Decision("always", arguments=question.call.arguments | {"timeout": 9}))
    await result_of(app, shell(f"echo {KEY} > out"), person)
    (question,) = person.questions
    assert KEY not in f"{question.facts} {question.arguments_text}" and question.choices == ("once", "deny")
    assert (workspace / "out").read_text() == f"{KEY}\n" and not app.settings.load().rules


async def test_long_output_is_not_cut_inside_a_key(app, workspace, sandboxed, keys):
    (workspace / "log").write_text("." * 49_990 + KEY + "." * 30_000 + KEY + "." * 49_990)
    events = await turn(new_chat(app), shell("cat log"), person=Person())
    shown = "".join(it.text for it in of_type(events, Progress)) + of_type(events, ToolResult)[0].result.text
    assert "left out" in shown and KEY[:8] not in shown and KEY[-8:] not in shown


async def test_the_sandbox_probe_and_crash_recovery_stay_off_the_event_loop(app, workspace, sandboxed, monkeypatch):
    threads = defaultdict(set)

    def watched(work):
        def noted(*arguments):
            threads[work.__name__].add(threading.current_thread())
            return work(*arguments)

        return noted

    monkeypatch.setattr(sandbox, "state", cache(watched(sandbox.state.__wrapped__)))
    monkeypatch.setattr(Journal, "recover", watched(Journal.recover))
    events = await turn(new_chat(app), shell("touch a"), person=Person("always"))
    assert await app.control.undoable_turns(1) and await app.control.review(events[0].id)
    await app.control.undo(events[0].id)
    await app.control.forget_changes()
    assert threads.keys() == {"state", "recover"}
    assert all(threading.current_thread() not in used for used in threads.values())


async def test_a_denied_program_does_not_run_inside_another(app, workspace, sandboxed):
    (workspace / "a").touch()
    set_rules(app, allow(), deny(command=("rm",)))
    result = await result_of(app, call("run_command", name="find", arguments=["a", "-exec", "rm", "{}", ";"]), Person())
    assert "denied" in result.error and (workspace / "a").exists()


async def test_a_rule_can_make_memory_ask(app):
    set_rules(app, ask(tool="memory"))
    chat = app.chats.new(tools=("memory",))
    assert "denied" in (await chat.run_tool("remember", {"key": "a", "value": "b"}, Person("deny"))).error
    assert "empty" in (await chat.run_tool("recall", {}, Person())).text
