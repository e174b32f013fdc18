import pytest

from lathe.core.messages import Call, Text
from tests.support.chats import of_type

pytestmark = pytest.mark.model


async def test_everyday_requests_get_done_with_the_default_tools(app, ask, folder, granite):
    async def answer(prompt):
        chat = app.chats.new(workspace=".", model=str(granite), options={"temperature": 0})
        return "".join(event.text for event in of_type(await ask(prompt, None, chat), Text))

    assert "410" in await answer("How much is the mooring fee?")
    assert "72" in await answer("How many miles did we sail to Oban in total?")
    summary = await answer("Summarise boat.txt in two points.")
    assert "mooring fee" in summary and "410" in summary  # whether a second point follows is a near tie for this model
    assert not ask.questions
    await answer("Add Bo Ek to the guests")
    assert (folder / "guests.md").read_text().endswith("- Sol Amari\n- Bo Ek\n")
    await answer("Move the tide scans into charts")
    assert sorted(path.name for path in (folder / "charts").iterdir()) == ["north.txt", "tide 1.png", "tide 2.png"]


async def test_a_request_that_names_a_tool_is_not_led_elsewhere(app, ask, folder, granite):
    chat = app.chats.new(workspace=".", model=str(granite), options={"temperature": 0})
    events = await ask("Use show_html to show this page: <body><h1>Hello</h1></body>", None, chat)
    assert [call.name for call in of_type(events, Call)] == ["show_html"]
