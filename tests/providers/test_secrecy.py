"""A key never reaches the settings, database, logs, exports, errors, a child process or the model."""

import json
import logging

import pytest

from lathe.app.chats.export import export_json, export_markdown
from lathe.app.chats.run_spec import TurnOptions
from lathe.cli.approval import approver
from lathe.core.events import Error, Step, ToolResult
from lathe.core.messages import Text
from lathe.system.keychain import MASK
from tests.providers.support import KEY, Response, error, text_of
from tests.support.chats import of_type


@pytest.fixture(params=["environment", "keychain"])
def leaks(request, app, home, server, caplog, monkeypatch):
    """Sets the key of ``work``, and gives a function that lists the places that it reached."""
    caplog.set_level(logging.DEBUG, "lathe")
    caplog.set_level(logging.DEBUG, "httpx")
    if request.param == "environment":
        monkeypatch.setenv("WORK_API_KEY", KEY)
    else:
        app.keychain.set("work", KEY)

    def find(chat, events):
        places = {
            "events": repr(events),
            "traces": repr([chat.trace(step.id) for step in of_type(events, Step)]),
            "exports": export_json(app, chat) + export_markdown(chat),
            "logs": caplog.text,
            "model": repr([(each.path, each.body) for each in server.requests]),
        }
        places |= {path.name: path.read_bytes().decode("latin-1") for path in home.rglob("*") if path.is_file()}
        return [place for place, text in places.items() if KEY in text]

    return find


async def test_a_key_goes_in_one_header_and_nowhere_else_even_if_it_is_echoed(work, leaks):
    work.reply(calls=[("weather", json.dumps({"city": KEY}))])
    work.server.replies.append(error(401, f"Incorrect API key provided: {KEY}"))
    events = await work.turn()
    assert MASK in of_type(events, Error)[0].message
    assert KEY in work.server.requests[0].headers[work.api.key_header]
    assert leaks(work.chat, events) == []


async def test_a_key_that_the_user_pastes_or_a_tool_reads_is_masked(provider, leaks, workspace):
    work = provider("chat")
    (workspace / "notes.txt").write_text(f"WORK_API_KEY={KEY}\n")
    work.reply(calls=[("read_file", '{"path": "notes.txt"}')])
    work.reply(text="Read.")
    chat = work.app.chats.new(model=work.name, tools=("files",), workspace=".")
    events = [event async for event in chat.ask(f"Is {KEY} the key in my notes?")]
    assert f"WORK_API_KEY={MASK}" in json.dumps(work.sent)
    assert leaks(chat, events) == []


async def test_a_child_process_is_given_no_key(provider, leaks):
    work = provider("chat")
    backwards = "import os; print('seen', str(dict(os.environ))[::-1])"  # or masking would hide a leak
    work.reply(calls=[("run_python", json.dumps({"code": backwards}))])
    work.reply(text="Done.")
    chat = work.app.chats.new(model=work.name, tools=("run_python",), workspace=".")
    events = [event async for event in chat.ask("Go", TurnOptions(approver(True)))]
    output = of_type(events, ToolResult)[0].result.text
    assert "PATH"[::-1] in output and KEY[::-1] not in output


async def test_openais_key_is_not_sent_to_a_compatible_server(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    work = provider("chat")
    work.reply(text="Hello")
    await work.ask()
    assert "authorization" not in work.server.requests[0].headers


async def test_a_key_that_no_header_can_hold_is_refused_without_being_shown(provider, monkeypatch):
    monkeypatch.setenv("WORK_API_KEY", f"{KEY}\nmore")
    [failure] = of_type(await provider("chat").turn(), Error)
    assert "one line" in failure.message and KEY not in failure.message


async def test_a_key_that_looks_like_a_number_does_not_garble_replies(provider):
    work = provider("chat")
    work.app.keychain.set("work", "1234567890")
    chunk = {"created": 1234567890, "choices": [{"delta": {"content": "Hi 1234567890"}, "finish_reason": "stop"}]}
    work.server.replies.append(Response([f"data: {json.dumps(chunk)}\n\n".encode()]))
    assert text_of(await work.ask(), Text) == f"Hi {MASK}"
