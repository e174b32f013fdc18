import jsonschema
import pytest

import lathe
from lathe.app.grounding.quotation import best_sentence
from lathe.core.events import Prompt
from lathe.core.messages import Text
from tests.support.chats import of_type
from tests.support.scripted import call, say


def allows(model, tool, **arguments):
    request = model.requests[0]
    assert (request.tool_choice, [it.name for it in request.tools]) == ("required", [tool])
    return jsonschema.Draft202012Validator(request.argument_schemas[tool]).is_valid(arguments)


def said(events):
    return "".join(event.text for event in of_type(events, Text))


async def test_a_question_gets_its_passage_and_no_tools(ask, small):
    model = small("Find", say("Aft."))
    model.parameters = 3e9
    await ask("Where is the bilge pump?", model)
    assert model.requests[0].tools == ()
    assert "aft locker" in model.requests[0].messages[0].text
    assert "logo.png" not in model.requests[0].messages[0].text


async def test_with_nothing_found_a_personal_question_is_not_left_to_the_models_imagination(ask, small):
    assert "could not find" in said(await ask("Whose birthday comes up soonest?", small("Find")))
    assert said(await ask("Whose birthday comes up soonest?", small("Find", say("Hm."), personal=False))) == "Hm."


async def test_sql_is_held_to_real_columns_and_to_the_values_and_month_that_the_request_names(ask, small):
    sql = "SELECT SUM(miles) FROM trips WHERE port = 'Oban' AND month(day) = 2"
    model = small("Calculate", call("query_table", path="trips.csv", sql=sql))
    assert said(await ask("Wie viele miles nach Oban im Februar?", model)) == "Total miles: 30"
    assert allows(model, "query_table", path="trips.csv", sql=sql)
    for wrong in (sql.replace("miles", "km"), sql.replace("Oban", "Mull"), "SELECT SUM(miles) FROM trips"):
        assert not allows(model, "query_table", path="trips.csv", sql=wrong)


async def test_a_ranking_is_asked_for_only_when_the_request_wants_a_name(ask, small):
    sql = "SELECT port, SUM(miles) FROM trips GROUP BY port ORDER BY 2 DESC LIMIT 1"
    for kind in ("add up", "say who has the most"):
        model = small("Calculate", call("query_table", path="trips.csv", sql=sql), also=[kind])
        assert said(await ask("miles by port", model)) == "port: Mull  \nTotal miles: 81"
        assert allows(model, "query_table", path="trips.csv", sql=sql) == (kind != "add up")


async def test_a_sentence_that_clearly_fits_is_a_tiny_models_answer_and_what_it_saves(ask, small):
    sentence = "The bilge pump is under the aft locker."
    assert said(await ask("Where is the bilge pump?", small("Find"))).endswith(f"boat.txt:\n\n> {sentence}")
    model = small("Find", call("write_file", path="pump.txt", content=sentence))
    await ask("Find the bilge pump and note it in pump.txt", model)
    assert allows(model, "write_file", path="pump.txt", content=sentence)
    assert not allows(model, "write_file", path="pump.txt", content="[notes/boat.txt]")


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        (
            "When is the regatta?",
            "Subject: The regatta\nDear all,\nThe regatta is on 4 May. Bring food.",
            "The regatta is on 4 May.",
        ),
        ("押金是多少？", "每月五日付款。押金为900元。", "押金为900元。"),
        ("What is the fee?", "The mooring fee is 4.\nThe slipway fee is 9.", None),
        ("and the keel?", "Paint the hull.", None),
    ],
)
def test_a_sentence_is_quoted_only_if_it_stands_out(question, text, expected):
    assert best_sentence(question, "club.eml", text) == expected


async def test_two_changes_in_one_request_are_each_held_to_their_own_file(ask, small, monkeypatch):
    monkeypatch.setattr("lathe.app.grounding.proposals.routing.CONFIDENT", 0)

    class TwoMinds(small):
        async def score(self, request, choices):
            self.likely = ("add", "Bo Ek") if "guests" in request.messages[-1].text else ("change", "5")
            return await super().score(request, choices)

    edit = call("edit_file", path="rota.txt", before="Monday: Ivo, desk 12", after="Monday: Ivo, desk 5")
    model = TwoMinds("", edit, call("append_file", path="guests.md", text="Bo Ek"))
    answer = said(await ask("Ivo has desk 5 on the rota, and put Bo Ek on the guests", model))
    assert answer == "Edited rota.txt. Edited guests.md."
    assert [request.callable_tools for request in model.requests] == [("edit_file",), ("append_file",)]


async def test_a_summary_is_given_the_document_itself(ask, small):
    await ask("Sum up north.txt in a line", model := small("Summarize", say("Depths.")))
    assert model.requests[0].messages[0].text.startswith("[charts/north.txt]\nSoundings in metres.")


@pytest.mark.parametrize(
    ("opening", "prompt", "tool", "arguments"),
    [
        (
            "Calculate",
            "Longest trip in miles?",
            "query_table",
            {"path": "trips.csv", "sql": "SELECT MAX(miles) FROM trips"},
        ),
        (
            "Change",
            "rota: Ivo is away",
            "edit_file",
            {"path": "rota.txt", "before": "Monday: Ivo, desk 12", "after": "Monday: free"},
        ),
        ("Add", "Invite my brother, in guests", "append_file", {"path": "guests.md", "text": "Brother"}),
        (
            "Delete",
            "Delete the scans, all but the logo",
            "delete_files",
            {"paths": ["scans/tide 1.png", "scans/tide 2.png"]},
        ),
        ("Move", "Put the logo with the maps", "move_files", {"paths": ["scans/logo.png"], "folder": "charts"}),
    ],
)
async def test_a_model_of_three_billion_parameters_gets_one_tool_but_writes_its_own_text(
    ask, small, opening, prompt, tool, arguments
):
    model = small(opening, call(tool, **arguments), say("17."))
    model.parameters = 3e9
    assert "could not" not in said(await ask(prompt, model))
    assert allows(model, tool, **arguments)
    assert model.requests[0].messages[0].text.startswith("Today is")


@pytest.mark.parametrize(
    ("sql", "allowed"),
    [
        (
            "SELECT port, AVG(miles) FROM trips WHERE month(day) IN (1, 2) GROUP BY port ORDER BY port DESC LIMIT 3;",
            True,
        ),
        ("SELECT * FROM trips WHERE miles = (SELECT MAX(miles) FROM trips) AND port LIKE 'O''%'", True),
        ("SELECT SUM(km) FROM trips", False),
        ("SELECT COUNT(miles) FROM trips", False),
        ("SELECT COUNT(*) FROM trips", False),
    ],
)
async def test_its_sql_is_held_to_real_columns_and_a_named_quantity_is_not_counted(ask, small, sql, allowed):
    model = small("Calculate", call("query_table", path="trips.csv", sql=sql), say("17."), say("17."))
    model.parameters = 3e9
    await ask("How many miles in trips.csv?", model)
    assert allows(model, "query_table", path="trips.csv", sql=sql) == allowed


async def test_a_question_that_shares_no_word_with_its_file_gets_the_one_that_the_model_names(ask, small):
    model = small("Find", say("Achtern."), also=["notes/boat.txt"])
    model.parameters = 3e9
    assert said(await ask("Wo ist die Lenzpumpe?", model)) == "Achtern."
    assert "aft locker" in model.requests[0].messages[0].text
    model = small("Find", also=["None"])
    model.parameters = 3e9
    assert "could not find" in said(await ask("Wo ist die Lenzpumpe?", model))


async def test_an_edit_that_breaks_the_syntax_of_code_is_not_made(ask, small, folder):
    (folder / "tide.py").write_text("def range_of(high, low):\n    return high + low\n")
    edit = {"path": "tide.py", "before": "def range_of(high, low):\n    return high + low"}
    right = "def range_of(high, low):\n    return high - low"
    model = small("Fix", call("edit_file", **edit, after="  return high - low"), call("edit_file", **edit, after=right))
    model.parameters = 3e9
    await ask("tide.py adds where it should subtract", model)
    assert allows(model, "edit_file", **edit, after=right)
    assert ((folder / "tide.py").read_text(), len(ask.questions)) == (right + "\n", 1)


async def test_a_request_that_fits_no_file_cannot_take_them_all(ask, small):
    model = small("Delete", call("delete_files", paths=["rota.txt"]))
    model.parameters = 3e9
    await ask("Weg mit dem Dienstplan", model)
    assert allows(model, "delete_files", paths=["rota.txt"])
    assert not allows(model, "delete_files", paths=["rota.txt", "guests.md"])


async def test_only_the_lines_that_the_request_names_can_be_removed(ask, small, folder):
    (folder / "stores.txt").write_text("rope\nshackles\nflares\nvarnish\n")
    model = small("Remove", call("remove_lines", path="stores.txt", lines=["flares"]))
    model.parameters = 3e9
    await ask("Take the flares off stores.txt", model)
    assert (folder / "stores.txt").read_text() == "rope\nshackles\nvarnish\n"
    assert not allows(model, "remove_lines", path="stores.txt", lines=["flares", "rope"])


async def test_a_file_that_shares_only_an_article_is_not_offered_for_deletion(ask, small, folder):
    (folder / "off the coast.txt").write_text("x")
    model = small("Delete", call("delete_files", paths=["scans/logo.png"]))
    model.parameters = 3e9
    await ask("Bin the logo", model)
    assert allows(model, "delete_files", paths=["scans/logo.png"])
    assert not allows(model, "delete_files", paths=["off the coast.txt"])


async def test_an_identifier_in_a_request_picks_the_file_that_has_it(ask, small, folder):
    (folder / "sums.py").write_text("def mean_run(all):\n    return sum(all)\n")
    model = small("Fix", call("edit_file", path="sums.py", before="return sum(all)", after="return sum(all) / 2"))
    model.parameters = 3e9
    assert said(await ask("mean_run is wrong for trips to Oban port", model)) == "Edited sums.py."
    assert allows(model, "edit_file", path="sums.py", before="return sum(all)", after="return 0")


async def test_a_name_inside_a_longer_one_is_not_deleted_with_it(ask, small, folder):
    for name in ("old rota.txt", "a.txt"):
        (folder / name).write_text("x")
    await ask("Bin old rota.txt", model := small("Delete", call("delete_files", paths=["old rota.txt"])))
    names = ("old rota.txt", "rota.txt", "a.txt")
    assert [allows(model, "delete_files", paths=[it]) for it in names] == [True, False, False]


@pytest.mark.parametrize("name", ["sea.txt", "open sea.txt"])
async def test_the_model_says_how_many_words_a_new_name_has(ask, small, name):
    model = small("Create", call("write_file", path=name, content="Calm"), also=[name])
    await ask("Write Calm in open sea.txt", model)
    assert [
        it
        for it in ("sea.txt", "open sea.txt", "in open sea.txt")
        if allows(model, "write_file", path=it, content="Calm")
    ] == [name]


async def test_a_change_to_a_file_that_can_only_be_read_goes_to_no_other_file(ask, small, folder):
    (folder / "berths.xlsx").write_bytes(lathe.xlsx_bytes("berth,price\nPontoon,12\n"))
    answer = said(await ask("Pontoon has a price of 14 in berths, not 12", small("Change")))
    assert (answer, ask.questions) == ("That seems to be about berths.xlsx, which Lathe can read but not change.", [])


async def test_a_denied_change_ends_the_turn_with_the_truth(ask, small, folder):
    move = {"paths": ["scans/tide 1.png", "scans/tide 2.png"], "folder": "charts"}
    model = small("Move", call("move_files", **move), also=["Pictures", "Several", "use", "charts"])
    assert "denied" in said(await ask("The tide pictures go in charts", model, choice="deny"))
    assert allows(model, "move_files", **move)
    assert (len(model.requests), (folder / "scans" / "tide 1.png").exists()) == (1, True)


async def test_a_tool_that_the_user_added_stays_within_reach(app, ask, small):
    def weather(city: str) -> str:
        return "Gales."

    chat = app.chats.new(workspace=".")
    chat.functions = app.tools.own([weather])
    model = small("Find", call("weather", city="Oslo"), say("Gales."))
    assert said(await ask(Prompt("Forecast for Oslo?"), model, chat)) == "Gales."
    assert (model.requests[0].tool_choice, model.requests[0].callable_tools) == ("auto", ("weather",))


async def test_a_larger_model_takes_only_the_files_that_the_ranker_is_fairly_sure_of(ask, small):
    move = {"paths": ["scans/tide 1.png", "scans/tide 2.png"], "folder": "charts"}
    model = small("Move", call("move_files", **move), also=["Unknown", "Several", "use", "charts", "tide"])
    model.parameters = 3e9
    await ask("Both tide ones belong in charts, not in scans", model)
    assert allows(model, "move_files", **move)
    assert not allows(model, "move_files", **move | {"paths": ["scans/logo.png"]})
