"""The receipts benchmark asks for nothing that its receipts lack, and judges strictly."""

from benchmarks.receipts import SCHEMA, receipts
from lathe.app.jobs.extraction import Extraction


def test_the_right_value_of_every_field_is_among_the_candidates():
    for receipt in receipts("development", 24):
        for name, candidates in Extraction.of(SCHEMA, receipt.text).candidates.items():
            assert any(name in receipt.right({name: it}) for it in (*candidates.values(), None)), receipt.text


def test_an_empty_field_is_right_only_for_a_receipt_with_no_date():
    assert [receipt.right({}) for receipt in receipts("development", 10)] == [[]] * 9 + [["date"]]
