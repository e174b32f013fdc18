"""The word breaker, on text in many scripts."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.core.words import FTS5_TOKENIZER, matching_words, search_terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseHTTPResponse get_weather2", ["parse", "http", "response", "get", "weather", "2"]),
        ("Straße ＡＢＣ Cafe\u0301 co\u00adop", ["strasse", "abc", "café", "coop"]),
        ("получитьПогоду", ["получить", "погоду"]),
        ("मौसम की जानकारी।", ["मौसम", "की", "जानकारी"]),
        ("用Python查天气", ["用", "python", "查天", "天气"]),
        ("วันนี้", ["วัน", "นนี้"]),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("dogs", "my dog"),
        ("birthdays", "Birthday"),
        ("Vertrag", "der Mietvertrag"),
        ("погоду", "прогноз погоды"),
        ("فاتورة", "الفاتورة"),
        ("天气", "查询城市的天气预报"),
        ("อากาศ", "พยากรณ์อากาศวันนี้"),
        ("날씨를", "날씨 예보"),
    ],
)
def test_a_word_is_found_in_another_form(query, text):
    assert matching_words(query, text)


@pytest.mark.parametrize(("query", "text"), [("station", "mention"), ("2024", "20245"), ("काम", "कीम"), ("%", "%")])
def test_a_few_shared_letters_are_no_match(query, text):
    assert not matching_words(query, text)


@given(st.text())
def test_any_text_matches_itself_and_sqlite_indexes_each_term_whole(text):
    assert matching_words(text, text) == set(words(text))
    terms = search_terms(text)
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(f'CREATE VIRTUAL TABLE texts USING fts5(text, tokenize="{FTS5_TOKENIZER}")')
        index.execute("CREATE VIRTUAL TABLE terms USING fts5vocab(texts, row)")
        index.execute("INSERT INTO texts VALUES (?)", (" ".join(terms),))
        assert {term for (term,) in index.execute("SELECT term FROM terms")} == set(terms)
