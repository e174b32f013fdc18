import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lathe.documents.model import Section
from lathe.search import best_passages
from lathe.search.chunking import MOST_BYTES, chunks_of, split_text


@given(st.lists(st.tuples(st.text(max_size=12), st.integers(1, 300)), max_size=8))
def test_cutting_loses_nothing_and_keeps_to_the_size(runs):
    text = "".join(run * times for run, times in runs)
    pieces = list(split_text(text))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece.encode()) <= MOST_BYTES for piece in pieces)


@pytest.mark.parametrize(
    "sentence",
    ["The rent is due\non the 1st day. ", "房租在每月第一天支付。", "متى يستحق الإيجار؟ ", "किराया पहली को देय है। "],
)
def test_passages_end_with_sentences_in_any_script(sentence):
    pieces = list(split_text(sentence * 100))
    assert len(pieces) > 3
    assert all(piece.endswith(sentence.strip()) and len(piece.encode()) > 300 for piece in pieces)


def test_text_with_no_breaks_is_never_cut_before_a_combining_mark():
    assert all(unicodedata.category(piece[0]) == "Lo" for piece in split_text("ที่นี่" * 500))


def test_a_short_document_is_one_passage_but_pages_stay_apart():
    assert len(list(chunks_of([Section("# A\none", place="A"), Section("# B\ntwo", place="B")]))) == 1
    assert [it.page for it in chunks_of([Section("one", 1, "page 1"), Section("two", 2, "page 2")])] == [1, 2]


def test_a_heading_counts_for_all_the_text_under_it():
    filler = "Staff must tell the office first. " * 40
    found = best_passages(f"# Holidays\n{filler}\n\n# Expenses\n{filler}", "expenses", 10)
    assert len(found) > 1
    assert {it.place for it in found} == {"Expenses"}


def test_an_attachment_is_searched_with_its_pages():
    pages = [f"[Page {number}]\n" + f"Clause {number} is about the garden. " * 30 for number in range(1, 9)]
    pages[4] += "\n[sic]\nThe deposit is 900 euros."
    best, *others = best_passages("\n\n".join(pages), "How large is the deposit?", 3)
    assert (best.page, best.place) == (5, "page 5")
    assert "900 euros" in best.text
    assert all(0 < other.coverage < best.coverage <= 1 for other in others)
    assert best_passages("\n\n".join(pages), "zebra", 3) == best_passages("", "zebra", 3) == []
