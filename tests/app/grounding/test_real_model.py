import pytest

from benchmarks.jobs.files import snapshot, write_folder
from benchmarks.jobs.run import diff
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


def moved(old, new):
    return {old: ["gone"], new: [f"same as {old}"]}


def tides_to(place):
    return moved("scans/tide 1.png", f"{place}/tide 1.png") | moved("scans/tide 2.png", f"{place}/tide 2.png")


NO_TIDES = {"scans/tide 1.png": ["gone"], "scans/tide 2.png": ["gone"]}
PLAIN = {
    "Put the tide ones in a folder called almanac": tides_to("almanac"),
    "tide ones to almanac, under scans": tides_to("scans/almanac"),
    "Rename logo to crest.png": moved("scans/logo.png", "scans/crest.png"),
    "What is the mooring fee? | put a copy of it in charts": {"charts/boat.txt": ["same as notes/boat.txt"]},
    "Delete the tide scans": NO_TIDES,
    "Delete scans/logo.png": {"scans/logo.png": ["gone"]},
    "Delete Petra from the guests": {"guests.md": ["changed", "-- Petra Lind"]},
    "scratch ivo marsh from the guests": {"guests.md": ["changed", "-- Ivo Marsh"]},
    "Put Petra Novak on the guests": {"guests.md": ["changed", "+- Petra Novak"]},
    "one for the guests: Bo Ek": {"guests.md": ["changed", "+- Bo Ek"]},
    "boat: mooring is 450 now": {
        "notes/boat.txt": ["changed", "-The mooring fee is 410 a year.", "+The mooring fee is 450 a year."]
    },
}
TRICKY = {
    "Delete the scans, all but the logo": NO_TIDES,
    "Lose tide, keep logo": NO_TIDES,
    "Lösch die Bilder in scans": NO_TIDES | {"scans/logo.png": ["gone"]},
    "Put a spare of the rota in charts": {"charts/rota.txt": ["same as rota.txt"]},
    "Petra has a cold, so off the guests with her": {"guests.md": ["changed", "-- Petra Lind"]},
    "Put Bo on the guests, after Petra": {"guests.md": ["changed", "+- Bo"]},
    "rota: Petra has desk 7 now": {"rota.txt": ["changed", "-Tuesday: Petra, desk 31", "+Tuesday: Petra, desk 7"]},
    "rota: swap the desks around somehow": {},
    "the pilot books go in charts": {},
    "a folder beside charts and notes for tide ones": {},
    "could you reword the boat's mooring fee?": {},
    "Total miles to Oban? | Same for Mull": {},
    "What is the mooring fee? | and the bilge pump": {},
}


async def test_a_plain_change_is_made_and_a_tricky_one_is_right_or_not_made(app, ask, folder, granite):
    """In one test, since a new app would read every question's examples again."""
    before, wrong = snapshot(folder) | {f"scans/{it.name}": it.name.encode() for it in (folder / "scans").iterdir()}, {}
    for prompts, expected in (PLAIN | TRICKY).items():
        for name in snapshot(folder):
            (folder / name).unlink()
        for path in list(folder.rglob("almanac")):
            path.rmdir()
        write_folder(folder, before)
        chat = app.chats.new(workspace=".", model=str(granite), options={"temperature": 0})
        for prompt in prompts.split(" | "):
            assert of_type(await ask(prompt, None, chat), Text)
        if (found := diff(before, snapshot(folder))) != expected and (found or prompts in PLAIN):
            wrong[prompts] = found
    assert wrong == {}
