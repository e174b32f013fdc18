"""Schemas, and holding a tiny model's values to the source."""

import json

import pytest

from lathe.app.jobs.extraction import Extraction, as_amounts, dates_in, numbers_in, spans_in
from lathe.app.jobs.schemas import load_schema, parse_schema, schema_text
from lathe.core.errors import LatheError


def test_the_concise_form_is_that_of_llm():
    assert parse_schema("name, age int: in years, due date")["properties"] == {
        "name": {"type": "string"},
        "age": {"type": "integer", "description": "in years"},
        "due": {"type": "string", "format": "date"},
    }
    assert list(parse_schema("a: one, or two\r\nb bool\r\n")["properties"]) == ["a", "b"]


@pytest.mark.parametrize(
    "text", ["shop, date, total float: with tax, gist text", "date str", '{"properties": {"a": {"enum": [1]}}}']
)
def test_a_schema_is_shown_as_it_was_written(text):
    assert schema_text(parse_schema(text)) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "from 1 to"),
        ("a, a", "of its own"),
        ("{", "not valid JSON"),
        ('{"type": 3}', "not a"),
        ("x.json", "no file"),
    ],
)
def test_a_wrong_schema_is_refused_with_the_cause(text, cause):
    with pytest.raises(LatheError, match=cause):
        load_schema(text)


def test_a_schema_file_may_come_from_windows(workspace):
    (workspace / "s.json").write_text('{\r\n"type": "array"}', encoding="utf-16")
    assert load_schema("s.json") == {"type": "array"}


def test_numbers_are_read_in_the_sources_own_style_and_dates_are_no_numbers():
    assert numbers_in("03.04.2025 12:30 Miete 1.250 Summe 1.262,50") == {"1.250": 1250, "1.262,50": 1262.5}
    assert numbers_in("weight 1.250, price 3.5") == {"1.250": 1.25, "3.5": 3.5}


def test_a_date_becomes_iso_unless_it_could_be_two_days():
    assert dates_in("le 5 mars 2024\n2024年3月6日\n03/04/2025 10:15") == {
        "5 mars 2024": "2024-03-05",
        "2024年3月6": "2024-03-06",
        "03/04/2025": "03/04/2025",
    }


def test_only_a_column_of_amounts_in_one_currency_becomes_numbers():
    assert as_amounts(["$1,204.50", None, "7,20"]) == [1204.5, None, 7.2]
    for column in (["$1.00", "£2.00"], ["1.50", "free"], ["01234"], ["1.2"], ["01.02.25"], [[1]]):
        assert as_amounts(column) == column


def test_spans_need_no_spaces():
    assert "山田商店" in spans_in("ようこそ山田商店へ")


def test_a_held_field_takes_only_what_the_source_has():
    extraction = Extraction.of(parse_schema("shop, date, total float, gist text"), "** OAK CAFE **\nTotal $1,204.50")
    answer = {"shop": "Oak Cafe", "date": None, "total": "$1,204.50", "gist": "Lunch"}
    assert extraction.values(json.dumps(answer)) == {"shop": "OAK CAFE", "date": None, "total": 1204.5, "gist": "Lunch"}
    for made_up in ({"shop": "Elm Cafe"}, {"date": "2025-01-01"}, {"total": 1200}):
        with pytest.raises(LatheError, match="does not fit"):
            extraction.values(json.dumps(answer | made_up))
