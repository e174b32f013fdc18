"""Which calls a request may mean. One that is not listed cannot be made, however the ranker is fitted."""

import math
import random

import pytest

from lathe.app.grounding import reading
from lathe.app.grounding.proposals.mentions import Tokenized
from lathe.app.grounding.proposals.proposal import Proposal
from lathe.app.grounding.proposals.ranking import choose, proposals
from lathe.app.grounding.weighing import ACTIONS, EDITS, TIDYING


@pytest.fixture
def listed(ask, small, folder, monkeypatch):
    """The arguments of each call of some actions, with the files given as further keywords."""

    async def listed(prompt, *actions, also=(), **files):
        found = []
        for name, text in files.items():
            (folder / ".".join(name.rsplit("_", 1))).write_text(text, encoding="utf-8")
        monkeypatch.setattr(
            reading,
            "_possible",
            lambda *_: dict.fromkeys(actions, 0.1) | {it: 0 for it in ACTIONS if it not in actions},
        )
        monkeypatch.setattr(reading, "proposals", lambda *given: found.extend(proposals(*given)) or [])
        assert "error" not in [event.type for event in await ask(prompt, small("", also=also))]
        return [it.arguments for it in found]

    return listed


@pytest.mark.parametrize(
    ("line", "prompt", "new", "after"),
    [
        ("Vet 01632 960 228, room 4", "the vet is now on 01632 111 222", "", "Vet 01632 111 222, room 4"),
        ("- [ ] Oil the hinges", "the hinges are done", "", "- [x] Oil the hinges"),
        ("Kasse: Jonas", "Die Kasse macht jetzt Mira", "", "Kasse: Mira"),
        ("- Friday: Ivo", "Bo takes over from Ivo, so put Bo down on Friday", "", "- Friday: Bo"),
        ("Helm: Ivo", "Ivo is away on Friday. Bo takes the helm", "Bo", "Helm: Bo"),
        ("押金 500 元", "把押金改成800", "", "押金 800 元"),
        ("周二：小林", "周二换成老周", "老", "周二：老周"),
        ("Кухня: белый", "Кухня с утра жёлтая", "жёлтая", "Кухня: жёлтая"),
        ('theme = "light"', "make the theme dark", "dark", 'theme = "dark"'),
        ("Password: teapot88", "the password is marmalade52", "", "Password: marmalade52"),
    ],
)
async def test_a_line_can_take_a_value_or_words_from_the_request(listed, line, prompt, new, after):
    found = await listed(prompt, "change", also=[new], misc_txt=line)
    assert {"path": "misc.txt", "before": line, "after": after} in found
    assert all(it["before"] != it["after"] for it in found)


@pytest.mark.parametrize(
    ("table", "prompt", "after"),
    [
        ("name,berth,phone\nSol,6,0131 4962", "Sol is on 0131 5000", "Sol,6,0131 5000"),
        ('name,debt,mark\nSol,"1,200",x', "Sol owes 900", 'Sol,"900",x'),
        ("name;debt\nSol;12,40", "Sol owes 3,50", "Sol;3,50"),
        ("name,fee\nBo,paid\nSol,due", "Sol has paid", "Sol,paid"),
    ],
)
async def test_a_field_of_a_table_can_be_changed_but_never_its_header(listed, table, prompt, after):
    found = [it for it in await listed(prompt, "change", crew_csv=table) if it["path"] == "crew.csv"]
    assert after in [it["after"] for it in found]
    assert not any(it["before"].startswith("name") for it in found)


async def test_no_change_adds_a_column(listed):
    found = await listed("crew: Sol owes 3,50", "change", "add", crew_csv="name,debt\nSol,12")
    assert {it.get("after", it.get("text")).count(",") for it in found if it["path"] == "crew.csv"} == {1}


async def test_a_new_record_has_the_files_fields_and_the_requests_values(listed):
    found = await listed("fees: Bo Ek pays 9", "add", fees_csv="name;fee\nIvo;12\nSol;14")
    texts = {it["text"] for it in found if it["path"] == "fees.csv"}
    assert [it in texts for it in ("Bo Ek;9", "Bo Ek", "Ivo;9", "Bo Ek;12")] == [True, False, False, False]


async def test_an_addition_is_in_the_requests_words_and_new_to_the_file(listed):
    texts = {it["text"] for it in await listed("guests: ivo marsh and bo", "add") if it["path"] == "guests.md"}
    assert ("Bo" in texts, "Ivo marsh" in texts, "Guests" in texts) == (True, False, False)
    assert {"path": "清单.txt", "text": "牛奶"} in await listed("清单里加牛奶", "add", 清单_txt="茶")


@pytest.mark.parametrize("marks", ["''", '""', "“”", "„“", "«»", "「」"])
async def test_only_what_is_quoted_can_be_added(listed, marks):
    found = await listed(f"Put {marks[0]}Bo's aunt, if she can{marks[1]} on the guests", "add")
    assert {it["text"] for it in found} == {"Bo's aunt, if she can"}


async def test_a_heading_is_not_removed(listed):
    assert {"path": "guests.md", "lines": ["# Guests"]} not in (found := await listed("drop from Guests", "remove"))
    assert found


async def test_files_can_be_meant_by_what_they_share_or_by_what_is_excepted(listed):
    tides = {"paths": ["scans/tide 1.png", "scans/tide 2.png"]}
    assert tides in await listed("Delete the tide ones", "delete")
    assert tides in await listed("Delete the scans, all but the logo", "delete")
    assert await listed("Delete scans/logo.png", "delete") == [{"paths": ["scans/logo.png"]}]


async def test_files_go_to_no_folder_that_the_request_does_not_name_nor_to_their_own(listed):
    found = await listed("tide ones to almanac, under scans", "move", also=["almanac"])
    folders = {it["folder"] for it in found}
    assert {"almanac", "scans/almanac"} <= folders
    assert folders.isdisjoint({"charts", "scans", "scans/scans"})


async def test_a_new_name_keeps_the_type_and_is_not_taken(listed):
    names = {it["name"] for it in await listed("Rename logo: crest, or tide 1", "rename") if "logo" in it["path"]}
    assert ("crest.png" in names, "tide 1.png" in names) == (True, False)


async def test_any_text_can_be_read(listed):
    chance = random.Random(0)
    pieces = [
        "guests",
        "rota",
        "trips.csv",
        "tide",
        "9" * 40,
        "'",
        '"',
        ":",
        "..",
        "/",
        "牛",
        "İ",
        "\n",
        " ",
        ", ",
        "😀",
        "x",
    ]
    for _ in range(15):
        prompt = "scans " + "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        assert all(it.text in prompt for it in Tokenized(prompt).mentions(4))
        for given in await listed(prompt, *EDITS, *TIDYING):
            place = given.get("folder") or given.get("to") or given.get("name") or "x"
            assert ".." not in place and not place.startswith("/")


def test_confidence_counts_the_calls_that_agree_and_the_chance_of_none():
    texts = {"a torch": 4, "torch": 3, "tent": 2}
    found = [
        Proposal("add", "append_file", {"path": "a", "text": it}, ({"odds": math.log(odds)},))
        for it, odds in texts.items()
    ]
    choice = choose(found, {"add": {"odds": 1}})
    assert (choice.proposal.arguments["text"], choice.confidence) == ("a torch", pytest.approx(0.7))
    assert choose([], {}) is None
