"""What a tiny model may write, and what happens when the ranker is unsure."""

import pytest

from lathe.app.grounding.extraction import text_starts
from lathe.app.grounding.proposals import routing
from lathe.core.model import Request
from tests.app.grounding.test_routing import allows, said
from tests.support.scripted import call, say


async def test_dictated_text_starts_as_it_was_given(ask, reader):
    model = reader(
        {"create": 0, "create a file": 0, "copy": -5, "ahoy": 0}, call("write_file", path="a.txt", content="ahoy")
    )
    await ask("Write ahoy to a.txt", model)
    assert allows(model, "write_file", path="a.txt", content="ahoy")
    assert not allows(model, "write_file", path="a.txt", content="Ahoy")


async def test_what_cannot_be_looked_up_is_not_invented_for_a_new_file(ask, reader, folder):
    model = reader({"create": 0, "create a file": 0, "look up": 0})
    assert "could not find" in said(await ask("Save my passport's expiry in visa.txt", model))
    assert not (folder / "visa.txt").exists()


async def test_an_article_in_a_files_name_does_not_make_its_lines_the_ones_to_delete(ask, small, folder):
    (folder / "sailing the coast.txt").write_text("Reef with care.\nEat first.\n")
    model = small("Delete", call("delete_files", paths=["scans/tide*.png"]))
    await ask("The ones with tide in their names can go", model)
    assert model.requests[0].callable_tools == ("delete_files",)


async def test_the_word_that_opens_a_closing_question_is_not_new_text(small):
    starts = await text_starts(small(""), Request(()), "Bo takes the helm. Will you fix it?")
    assert "Bo" in starts
    assert "Will" not in starts


async def test_a_question_that_sounds_general_goes_to_the_table_that_it_names_or_to_the_calculator(ask, small):
    sql = "SELECT SUM(miles) FROM trips"
    model = small("Calculate", call("query_table", path="trips.csv", sql=sql), personal=False)
    assert said(await ask("Total miles of all trips?", model)) == "Total miles: 153"
    model = small("Calculate", call("calculate", expression="84 / 6"), say("14."), personal=False)
    await ask("How long do 84 miles take at 6 knots?", model)
    assert model.requests[0].callable_tools == ("calculate",)


async def test_a_year_filters_a_column_of_years_which_is_not_added_up(ask, small, folder):
    (folder / "regattas.csv").write_text("season,entrants\n2009,14\n2011,20\n2014,9\n2014,6\n")
    sql = "SELECT SUM(entrants) FROM regattas WHERE season = 2014"
    model = small("Calculate", call("query_table", path="regattas.csv", sql=sql))
    assert said(await ask("How many entrants at the 2014 regattas?", model)) == "Total entrants: 15"
    assert allows(model, "query_table", path="regattas.csv", sql=sql)
    assert not allows(model, "query_table", path="regattas.csv", sql="SELECT SUM(entrants) FROM regattas")


async def test_thinly_spread_odds_change_nothing(ask, reader):
    model = reader({"add": 0.1, "change": 0, "move": 0, "delete": 0})
    await ask("guests: one thing and another", model)
    assert (ask.questions, [it.callable_tools for it in model.requests if it.tools]) == ([], [])


async def test_a_confident_call_is_the_only_one_allowed_and_is_reported_by_the_tool(ask, small, folder):
    model = small("Add", call("append_file", path="guests.md", text="Bo Ek"), also=["Bo Ek"])
    assert said(await ask("Put Bo Ek on the guests list", model)).startswith("Edited guests.md")
    assert (folder / "guests.md").read_text().endswith("- Sol Amari\n- Bo Ek\n")
    assert allows(model, "append_file", path="guests.md", text="Bo Ek")
    assert not allows(model, "append_file", path="guests.md", text="- Ivo Marsh")
    assert not allows(model, "append_file", path="rota.txt", text="Bo Ek")


@pytest.fixture
def unsure(monkeypatch):
    monkeypatch.setattr(routing, "CONFIDENT", 1.1)


async def test_an_unsure_call_is_only_a_guess_until_the_request_is_repeated(ask, small, folder, unsure):
    prompt = "Delete Petra from the guests"
    assert "> Remove the line “- Petra Lind” from guests.md" in said(await ask(prompt, small("Remove")))
    assert ask.questions == []
    model = small("Remove", call("remove_lines", path="guests.md", lines=["- Petra Lind"]))
    assert said(await ask(prompt, model, ask.chat)).startswith("Edited guests.md")
    assert ("Petra" in (folder / "guests.md").read_text(), len(ask.questions)) == (False, 1)


async def test_repeating_a_request_does_not_agree_to_another_guess(ask, small, folder, unsure):
    await ask("Delete Petra from the guests", small("Remove"))
    (folder / "guests.md").write_text("- Ivo Marsh\n- Petra Novak\n- Sol Amari\n")
    assert "“- Petra Novak”" in said(await ask("Delete Petra from the guests", small("Remove"), ask.chat))
    assert ask.questions == []


async def test_many_files_are_given_as_a_wildcard(ask, small, folder):
    for number in range(3, 9):
        (folder / "scans" / f"tide {number}.png").touch()
    model = small(
        "Delete", call("delete_files", paths=["scans/tide*.png"]), also=["Unknown", "Delete", "Several", "tide"]
    )
    await ask("Delete the tide scans", model)
    assert allows(model, "delete_files", paths=["scans/tide*.png"])
    assert [it.name for it in (folder / "scans").iterdir()] == ["logo.png"]
