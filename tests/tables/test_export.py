import io
from datetime import datetime

import pytest
from openpyxl import load_workbook

from lathe import Table, ToolError
from lathe.tables.export import table_bytes, xlsx_bytes


def sheets(data):
    book = load_workbook(io.BytesIO(data))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    return {sheet.title: [list(row) for row in sheet.values] for sheet in book}


@pytest.mark.parametrize(
    "text",
    [
        'Item,Cost,Day,Code\nRent,"1,200.50",2024-03-01,007\n=1+1,3,2024-03-15,12\nTotal,"1,203.50",,\n',
        "Item;Cost;Day;Code\r\nRent;1.200,50 €;01.03.2024;007\r\n=1+1;3 €;15.03.2024;12\r\nTotal;1.203,50 €\r\n",
        "| Item | Cost | Day | Code |\n|:--|--:|---|---|\n| Rent | $1,200.50 | 2024-03-01 | 007 |\n"
        "| =1+1 | $3 | 2024-03-15 | 12 |\n| **Total** | **$1,203.50** | | |",
        "```csv\nItem, Cost, Day, Code\nRent, 1200.5, 2024-03-01, 007\n=1+1, 3, 2024-03-15, 12\nTotal, 1203.5\n```",
    ],
)
def test_csv_and_markdown_become_a_workbook_with_numbers_as_numbers(text):
    assert sheets(xlsx_bytes(text))["Sheet 1"] == [
        ["Item", "Cost", "Day", "Code"],
        ["Rent", 1200.5, datetime(2024, 3, 1), "007"],
        ["=1+1", 3, datetime(2024, 3, 15), "12"],
        ["Total", 1203.5, None, None],
    ]


def test_headings_name_sheets_and_nothing_is_lost():
    text = "# Q1/Q2\nBefore tax\n\na | b\n--|--\nx \\| y | 12%\n\n# Days\n| d |\n|-|\n| 01/02/2024 |\n"
    assert sheets(xlsx_bytes(text)) == {
        "Q1 Q2": [["Before tax", None], [None, None], ["a", "b"], ["x | y", 0.12]],
        "Days": [["d"], ["01/02/2024"]],
    }


def test_saved_text_stays_text():
    table = Table(["=name", "n"], [["=1+1", -2.5], ["@x", 10**17], ["東京", None], ["2024-03-01", True]])
    assert sheets(table_bytes(table, "a.XLSX"))["Sheet 1"] == [
        ["=name", "n"],
        ["=1+1", -2.5],
        ["@x", str(10**17)],
        ["東京", None],
        [datetime(2024, 3, 1), True],
    ]
    lines = table_bytes(table, "a.csv").decode("utf-8-sig").splitlines()
    assert lines[:4] == ["'=name,n", "'=1+1,-2.5", f"'@x,{10**17}", "東京,"]


def test_what_a_format_cannot_hold_is_refused():
    with pytest.raises(ToolError, match="row 2 has over 32,767"):
        table_bytes(Table(["a"], [["x" * 40_000]]), "a.xlsx")
    with pytest.raises(ToolError, match=r"\.csv or \.xlsx"):
        table_bytes(Table(["a"], []), "a.pdf")
