import re
from functools import partial

import jsonschema
import pytest

import lathe
from lathe.app.grounding.quotation import best_sentence
from lathe.app.grounding.spans import additions, new_record, respellings, rewrites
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


async def test_the_type_of_file_narrows_what_may_be_tidied(ask, small, folder):
    (folder / "scans" / "index.txt").write_text("x")
    model = small("Delete", call("delete_files", paths=["scans/*.png"]), also=["Pictures", "Delete"])
    await ask("Lösch die Bilder in scans", model)
    assert allows(model, "delete_files", paths=["scans/*.png"])
    assert not allows(model, "delete_files", paths=["scans/index.txt"])


@pytest.mark.parametrize(
    ("opening", "prompt", "also", "verdict"),
    [
        ("Change", "rota: swap the desks around somehow", [], "too small"),
        ("Delete", "Delete the scans, all but the logo", ["Keep"], "Please name them"),
        ("Delete", "Lose tide, keep logo", ["Keep"], "Please name them"),
    ],
)
async def test_a_tiny_model_declines_a_change_that_it_could_only_guess_at(ask, small, opening, prompt, also, verdict):
    assert verdict in said(await ask(prompt, model := small(opening, also=["Unknown", *also])))
    assert model.requests == []


async def test_files_go_to_no_folder_that_the_request_does_not_name(ask, small):
    move = {"paths": ["scans/tide*.png"]}
    await ask(
        "Put the tide ones in a folder called almanac",
        model := small("Move", call("move_files", **move, folder="almanac")),
    )
    assert allows(model, "move_files", **move, folder="almanac")
    assert not allows(model, "move_files", **move, folder="charts")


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


async def test_two_changes_in_one_request_are_each_held_to_their_own_file(ask, small, folder):
    class TwoMinds(small):
        async def score(self, request, choices):
            wanted = " add" if "guests" in request.messages[-1].text else " change"
            return [0.0 if choice.endswith(wanted) else -20.0 for choice in choices]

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


async def test_a_follow_up_that_only_names_another_row_moves_nothing(ask, small):
    sql = "SELECT SUM(miles) FROM trips WHERE port = '{}'"
    await ask("Total miles to Oban?", small("Calculate", call("query_table", path="trips.csv", sql=sql.format("Oban"))))
    model = small("Move", call("query_table", path="trips.csv", sql=sql.format("Mull")))
    assert said(await ask("Same for Mull", model, ask.chat)) == "Total miles: 81"
    assert allows(model, "query_table", path="trips.csv", sql=sql.format("Mull"))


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


async def test_a_move_that_may_as_well_make_a_new_file_is_a_copy(ask, small, folder):
    model = small("Move", call("copy_files", paths=["rota.txt"], to="charts"))
    model.score = partial(_likely, ("move", "create", "copy", "create a new file", "Unknown"))
    await ask("Put a spare of the rota in charts", model)
    assert allows(model, "copy_files", paths=["rota.txt"], to="charts")
    assert (folder / "rota.txt").read_text() == (folder / "charts" / "rota.txt").read_text()


async def _likely(likely, request, choices):
    return [0.0 if choice.removeprefix("You want me to ") in likely else -20.0 for choice in choices]


def test_a_name_that_opens_a_sentence_is_offered_beside_other_capitalised_words():
    found = rewrites("Helm: Ivo", "Ivo is away on Friday. Bo takes the helm", "crew.txt", {"Bo": 0.8})
    assert found == ["Helm: Friday", "Helm: Bo"]


def test_a_word_is_not_respelled_as_a_part_of_itself():
    assert respellings("def in_metres(metres):", "in_metres is wrong for 3 metres", "def in_metres(metres):") == []


async def test_a_doubted_addition_of_a_bare_value_shows_the_line_that_has_one(ask, reader):
    model = reader({"add": 0.0, "create": 0.2, "create a new file": 0.0, "450": 0.0})
    assert "> The mooring fee is 410 a year." in said(await ask("boat: mooring is 450 now", model))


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


@pytest.mark.parametrize(
    ("prompt", "odds", "answer"),
    [
        ("the boat's mooring fee, please", {"add": 0, "find": -1.5}, "The closest match"),
        ("Bo is coming: one for the dinner guests", {"add": 0, "dinner": 0}, "I could not tell what to add"),
        ("bin the logo or whatever", {"rename": 0, "remove": -0.2}, "I could not tell what to do with scans/logo.png"),
        ("the pilot books go in charts", {"move": 0, "pilot": 0, "Unknown": 0}, "I could not tell which files you"),
    ],
)
async def test_a_tiny_model_changes_nothing_on_a_reading_that_the_request_does_not_bear_out(
    ask, reader, prompt, odds, answer
):
    assert said(await ask(prompt, reader(odds))).startswith(answer)
    assert ask.questions == []


async def test_a_new_folder_goes_under_one_that_is_named_after_it(ask, small):
    move = {"paths": ["scans/tide*.png"], "folder": "scans/almanac"}
    model = small("Move", call("move_files", **move), also=["Unknown", "almanac"])
    await ask("tide ones to almanac, under scans", model)
    assert allows(model, "move_files", **move)
    assert not allows(model, "move_files", **move | {"folder": "almanac"})


async def test_a_move_of_a_copy_is_a_copy(ask, small):
    model = small("Move", call("copy_files", paths=["scans/logo.png"], to="charts"), also=["Unknown", "move a copy"])
    await ask("a spare logo in charts", model)
    assert model.requests[0].callable_tools == ("copy_files",)


async def test_a_new_name_does_not_take_in_the_old_one(ask, small):
    model = small("Rename", call("rename_file", path="scans/logo.png", name="crest.png"), also=["logo to crest.png"])
    await ask("Rename logo to crest.png", model)
    assert allows(model, "rename_file", path="scans/logo.png", name="crest.png")
    assert not allows(model, "rename_file", path="scans/logo.png", name="logo to crest.png")


def test_a_lone_letter_does_not_replace_a_word():
    assert rewrites("Кухня: белый", "Кухня с утра жёлтая", "x.txt", {"с": 0.6, "жёлтая": 0.4}) == ["Кухня: жёлтая"]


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


@pytest.mark.parametrize(
    ("line", "request_", "starts", "expected"),
    [
        ('theme = "light"', "make the theme dark", {"make": 0.2, "dark": 0.7}, ['theme = "dark"']),
        ("周二：小林", "周二换成老周", {"老": 0.9}, ["周二：老周"]),
        ('theme = "light"', "make the theme nicer somehow", {"make": 0.1, "nicer": 0.1}, []),
    ],
)
def test_a_labelled_value_is_replaced_only_by_words_that_the_model_is_fairly_sure_of(line, request_, starts, expected):
    assert rewrites(line, request_, "notes.txt", starts) == expected


def test_a_new_record_has_the_files_fields_and_the_requests_values():
    pattern = new_record(["name;fee", "Ivo;12", "Sol;14"], ["Bo Ek pays 9"], "fees.csv")["pattern"]
    assert [bool(re.search(pattern, it)) for it in ("Bo Ek;9", "Bo Ek", "Ivo;9", "Bo Ek;12")] == [True] + [False] * 3


async def test_an_addition_is_held_to_the_request_and_reported_by_the_tool(ask, small, folder):
    model = small("Add", call("append_file", path="guests.md", text="Bo Ek"))
    assert said(await ask("Put Bo Ek on the guests list", model)).startswith("Edited guests.md")
    assert (folder / "guests.md").read_text().endswith("- Sol Amari\n- Bo Ek\n")
    assert allows(model, "append_file", path="guests.md", text="Bo Ek")
    assert not allows(model, "append_file", path="guests.md", text="- Ivo Marsh")
    assert not allows(model, "append_file", path="rota.txt", text="Bo Ek")


@pytest.mark.parametrize(
    ("prompt", "first", "line"),
    [
        ("Petra has a cold, so off the guests with her", "Petra", "- Petra Lind"),
        ("scratch ivo marsh from the guests", "ivo", "- Ivo Marsh"),
        ("Put Petra Novak on the guests", "Petra", None),
        ("Put 'Petra again' on the guests", "Petra", None),
        ("Put Bo on the guests, after Petra", "Bo", None),
    ],
)
async def test_a_tiny_model_does_not_add_what_the_file_already_has(ask, small, prompt, first, line):
    model = small("Add", call("append_file", path="guests.md", text=first), also=[first])
    answer = said(await ask(prompt, model))
    assert answer.startswith(f"guests.md already has this:\n\n> {line}\n" if line else "Edited guests.md")
    assert len(ask.questions) == (line is None)


@pytest.mark.parametrize(("folder_", "answer"), [("scans", "Those files are already in scans"), ("almanac", "Moved")])
async def test_no_folder_is_invented_for_files_that_are_where_the_request_says(ask, small, folder_, answer):
    model = small("Move", call("move_files", paths=["scans/tide*.png"], folder="almanac"), also=["Unknown", folder_])
    assert said(await ask("tide ones under scans: almanac", model)).startswith(answer)


async def test_a_change_is_held_to_the_line_and_its_new_value(ask, small):
    edit = {"path": "rota.txt", "before": "Tuesday: Petra, desk 31"}
    await ask(
        "rota: Petra has desk 7 now",
        model := small("Change", call("edit_file", **edit, after="Tuesday: Petra, desk 7")),
    )
    assert allows(model, "edit_file", **edit, after="Tuesday: Petra, desk 7")
    assert not allows(model, "edit_file", **edit, after="desk 7")


@pytest.mark.parametrize(
    ("prompt", "tool", "arguments"),
    [
        ("Delete Petra from the guests", "remove_lines", {"path": "guests.md", "lines": ["- Petra Lind"]}),
        ("Delete the boat one", "delete_files", {"paths": ["notes/boat.txt"]}),
        ("Delete the tide scans", "delete_files", {"paths": ["scans/tide*.png"]}),
    ],
)
async def test_the_files_settle_whether_a_line_or_a_file_is_to_go(ask, small, prompt, tool, arguments):
    await ask(prompt, model := small("Delete", call(tool, **arguments)))
    assert allows(model, tool, **arguments)
    assert not allows(
        model, tool, **{**arguments, **{key: ["scans/logo.png"] for key in ("lines", "paths") if key in arguments}}
    )


async def test_a_denied_change_ends_the_turn_with_the_truth(ask, small, folder):
    model = small("Move", call("move_files", paths=["scans/tide*.png"], folder="charts"))
    assert "denied" in said(await ask("The tide pictures go in charts", model, choice="deny"))
    assert allows(model, "move_files", paths=["scans/tide*.png"], folder="charts")
    assert (len(model.requests), (folder / "scans" / "tide 1.png").exists()) == (1, True)


async def test_a_tool_that_the_user_added_stays_within_reach(app, ask, small):
    def weather(city: str) -> str:
        return "Gales."

    chat = app.chats.new(workspace=".")
    chat.functions = app.tools.own([weather])
    model = small("Find", call("weather", city="Oslo"), say("Gales."))
    assert said(await ask(Prompt("Forecast for Oslo?"), model, chat)) == "Gales."
    assert (model.requests[0].tool_choice, model.requests[0].callable_tools) == ("auto", ("weather",))


@pytest.mark.parametrize(
    ("line", "request_", "expected"),
    [
        ("Vet 01632 960 228, room 4", "the vet is now on 01632 111 222", ["Vet 01632 111 222, room 4"]),
        ("- [ ] Oil the hinges", "the hinges are done", ["- [x] Oil the hinges"]),
        ("Kasse: Jonas", "Die Kasse macht jetzt Mira", ["Kasse: Mira"]),
        ("- Friday: Ivo", "Bo takes over from Ivo, so put Bo down on Friday", ["- Friday: Bo"]),
        ("押金 500 元", "把押金改成800", ["押金 800 元"]),
    ],
)
def test_a_line_is_rewritten_with_a_value_of_the_same_sort(line, request_, expected):
    assert rewrites(line, request_, "notes.txt") == expected


def test_other_changes_take_their_words_from_the_request():
    assert respellings("print(totl)", "totl is not total", "total = 1\nprint(totl)") == ["print(total)"]
    assert "牛奶" in additions("清单里加牛奶", "清单.txt")
