"""What a tiny model may write: records that are updated, dictated text, and changes that it must leave alone."""

import pytest

from lathe.app.grounding.extraction import text_starts
from lathe.app.grounding.spans import new_values, updated_records
from lathe.core.model import Request
from tests.app.grounding.test_routing import allows, said
from tests.support.scripted import call, say

CREW = ["name,berth,phone,fee", "Ivo Marsh,2,0131 4960,due", "Petra Lind,5,0131 4961,paid", "Sol,6,0131 4962,due"]


@pytest.mark.parametrize(
    ("line", "request_", "expected"),
    [
        ("Sol,6,0131 4962", "Sol is on 0131 5000", ["Sol,6,0131 5000"]),
        ('Sol,"1,200",x', "Sol owes 900", ['Sol,"900",x']),
        ("Sol,12", "Sol owes 3,50", []),
        ("Sol;12,40", "Sol owes 3,50", ["Sol;3,50"]),
    ],
)
def test_a_new_value_keeps_the_columns_of_a_csv_file(line, request_, expected):
    assert new_values(line, request_, "crew.csv") == expected


def test_only_a_record_with_a_key_of_its_own_is_updated():
    assert updated_records(CREW, "Ivo Marsh has paid", "crew.csv") == {CREW[1]: ["Ivo Marsh,2,0131 4960,paid"]}
    assert updated_records(CREW, "Ivo Stone has paid", "crew.csv") == {}
    assert updated_records([*CREW, CREW[1] + "!"], "Ivo Marsh has paid", "crew.csv") == {}


async def test_news_of_a_record_changes_it_and_adds_no_second_one(ask, small, folder):
    (folder / "crew.csv").write_text("\n".join(CREW))
    edit = {"path": "crew.csv", "before": CREW[1], "after": "Ivo Marsh,2,0131 4960,paid"}
    await ask("crew: Ivo Marsh has paid", model := small("Add", call("edit_file", **edit)))
    assert allows(model, "edit_file", **edit)
    assert f"> {CREW[3]}" in said(await ask("crew: Sol is back", small("Add")))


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


@pytest.mark.parametrize(
    ("prompt", "odds", "answer"),
    [
        ("a folder beside charts and notes for tide ones", {"move": 0, "Unknown": 0}, "I could not tell where"),
        ("tide ones can go, keep one", {"rename": 0, "Unknown": 0}, "I could not tell what to do"),
        ("could you reword the boat's mooring fee?", {"change": 0}, "This model is too small"),
    ],
)
async def test_a_change_that_could_go_two_ways_is_declined(ask, reader, prompt, odds, answer):
    assert said(await ask(prompt, reader(odds))).startswith(answer)
    assert ask.questions == []


async def test_a_follow_up_with_no_verb_is_a_question(ask, small, reader):
    await ask("What is the mooring fee?", small("Find"))
    assert "aft locker" in said(await ask("and the bilge pump", reader({"add": 0, "move": -1.5}), ask.chat))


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


async def test_a_follow_up_that_names_only_a_folder_is_about_the_file_before(ask, small):
    await ask("What is the mooring fee?", small("Find"))
    model = small("Copy", call("copy_files", paths=["notes/boat.txt"], to="charts"))
    await ask("put a copy of it in charts", model, ask.chat)
    assert allows(model, "copy_files", paths=["notes/boat.txt"], to="charts")
    assert not allows(model, "copy_files", paths=["charts/north.txt"], to="charts")


async def test_what_follows_a_colon_is_added_when_the_model_points_at_the_files_name(ask, reader):
    model = reader({"add": 0, "guests": 0}, call("append_file", path="guests.md", text="Bo Ek"))
    await ask("one for the guests: Bo Ek", model)
    assert allows(model, "append_file", path="guests.md", text="Bo Ek")
