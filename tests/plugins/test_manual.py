"""The examples in the manual for tool authors work as written."""

import email
import json
import re
import socket
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message

from tests.plugins.support import User, everything_saved, install, json_site, write

MANUAL = (Path(__file__).parents[2] / "docs" / "writing-tools.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", MANUAL, re.DOTALL))


@pytest.fixture
def inbox():
    class Inbox(Message):
        received: list[email.message.Message] = []  # noqa: RUF012

        def handle_message(self, message):
            self.received.append(message)

    with socket.create_server(("127.0.0.1", 0)) as free:
        Inbox.port = free.getsockname()[1]
    server = Controller(Inbox(), "127.0.0.1", Inbox.port, server_hostname="localhost", ready_timeout=60)
    server.start()
    yield Inbox
    server.stop()


def test_no_example_is_left_out():
    assert list(EXAMPLES) == ["words.py", "mail.py", "tracker.py", "shouting/__init__.py"]
    assert MANUAL.count("```python") == len(EXAMPLES)


def test_the_first_function(lathe, workspace):
    write(workspace / "words.py", EXAMPLES["words.py"])
    done = lathe("tools", "run", "count_letter", '{"word": "strawberry", "letter": "r"}', "--functions", "words.py")
    assert json.loads(done.stdout) == {"ok": True, "output": 3}


async def test_the_email_tool(app, tools_file, inbox):
    tools_file("mail", EXAMPLES["mail.py"].replace("8025", str(inbox.port)))
    letter = {"to": "you@example.org", "subject": "Lunch", "body": "At noon?"}
    assert not (await User(app, "mail", choice="deny").call("send_email", **letter)).ok
    user = User(app, "mail")
    assert not (await user.call("send_email", **letter | {"subject": "Hi\nBcc: all@example.org"})).ok
    assert inbox.received == []

    assert await user.output("send_email", **letter) == "Sent to you@example.org."
    assert "At noon?" in user.questions[-1].preview.code
    assert [(it["To"], it["Subject"], it.get_payload().strip()) for it in inbox.received] == [tuple(letter.values())]


async def test_the_toolbox_for_an_api(app, home, tools_file, vault):
    tools_file("tracker", EXAMPLES["tracker.py"])
    with json_site([{"id": 1, "title": "Leak"}]) as site:
        user = User(app, f'Tracker("{site.url}/api")')
        assert "lathe keys set tracker" in (await user.call("tracker_tickets")).error
        app.keychain.set("tracker", "key-of-the-tracker")
        assert (await user.output("tracker_tickets"))["rows"] == [[1, "Leak", True]]
        assert (await user.output("tracker_tickets", state="closed"))["rows"] == [[1, "Leak", False]]
    assert site.requests[-1] == ("/api/tickets?state=closed", "Bearer key-of-the-tracker")
    assert b"key-of-the-tracker" not in everything_saved(home)


async def test_the_plugin(app, workspace):
    await install(app, write(workspace / "shouting" / "__init__.py", EXAMPLES["shouting/__init__.py"]).parent)
    assert await User(app, "text").output("shout", text="hi") == "HI"
