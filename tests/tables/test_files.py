import json
import random
import sqlite3
import threading
from contextlib import closing
from datetime import date, datetime

import duckdb
import pytest
from openpyxl import Workbook

from lathe import ToolError, describe_table, is_table, select_rows, table_schema
from lathe.tables import streaming


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def streams(path):
    return streaming.streamed_csv(path, lambda sql: duckdb.connect().execute(sql).fetchall())


def rows(path, sql="SELECT * FROM t"):
    return select_rows(path, sql).table.rows


CLEAN = [["2024-01-05", "Müller", 1200.5], ["2024-02-13", "Ng", -30], ["2024-03-01", "Li", 7.25]]
PLAIN = "Date,Name,Amount\n2024-01-05,Müller,1200.50\n2024-02-13,Ng,-30\n2024-03-01,Li,7.25\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", " | "),
        "sep=;\r\n" + PLAIN.replace(",", ";"),
        "Report\nExported,2024-04-01\n\n" + PLAIN.replace("7.25\n", "7.25\n,,\n\nSource: the bank\n"),
        "".join(f",{line},,\n" for line in PLAIN.splitlines()),
        PLAIN.replace("2024-03", "Date,Name,Amount\n2024-03"),
        PLAIN.replace("Amount\n", "Amount\n,,EUR\n"),
        PLAIN + "合計,,1177.75\n",
        PLAIN + ",Razem,1177.75\n,VAT,270.88\n",
        "Date;Name;Amount\n05.01.2024;Müller;1.200,50 €\n13.02.2024;Ng;30,00-\n01.03.2024;Li;7,25 €\n".encode("cp1252"),
        'Date,Name,Amount\n1/5/24, Müller ,"$1,200.50"\n2/13/24,Ng,($30.00)\n3/1/24,Li,$7.25\n',
        "Date;Name;Amount\n5 janvier 2024;Müller;1\u202f200,5\n13 févr. 2024;Ng;−30\n1 mars 2024;Li;7,25\n",
        'Date,Name,Amount\n"Jan 5, 2024",Müller,CHF 1\'200.50\n13-Feb-24,Ng,CHF -30\n2024年3月1日,Li,７.２５\n',
    ],
)
def test_a_csv_file_as_people_save_it_reads_as_a_clean_one(saved, content):
    assert rows(saved(content), "SELECT date, name, amount FROM t") == CLEAN


@pytest.mark.parametrize(
    ("body", "total", "note"),
    [
        ("a,5\nb,7\nc,9\nИтого,21", 21, "Left out, as a total of other rows: row 5 (Итого 21)"),
        ("all,30\na,5\nb,7\nc,9\nd,9", 30, "row 2 (all 30)"),
        ("a,5\nb,7\nA,12\nc,1\nd,3\nB,4\nAB,16", 16, "row 4 (A 12), row 7 (B 4), row 8 (AB 16)"),
        ("a,5\nb,7\n,12", 12, "Left out"),
        ("a,10\nb,20\nc,30", 60, "Counted as data, but may be a total: row 4 (c 30)"),
        ("a,5\nb,7\nc,9\n,22", 43, "may be a total: row 5"),
        ("a,800\nb,200\nnet,1000\ntax,100\ngross,1100", 1100, "row 4 (net 1000), row 6 (gross 1100)"),
        ("a,10\nb,20\nc,5\nd,7\nstale,35", 77, "may be a total: row 6"),
        ("a,800\nall,800", 1600, "may be a total: row 3"),
        ("a,10\nb,20\nc,30\nd,5\ne,1", 66, None),
        ("a,1\nb,2\nc,3", 6, None),
        ("a,5\nb,5\nc,5\nd,5", 20, None),
        ("a,5\nb,n/a\nc,9", 14, "1 of its cells hold no number and count as empty: 'n/a'"),
        ("a,1.234\nb,2.500", 3.734, "1.234 is ambiguous and was read as 1.234; for 1234, multiply"),
        ("a,5\nb,#DIV/0!\nc,9", 14, "count as empty: '#DIV/0!'"),
        ("a,1.5\nb,about 3\nc,2\nd,7\ne,1", 11.5, "count as empty: 'about 3'"),
        ("a,1.234\nb,2.5", 3.734, None),
        ("a,4\nb,1,200\nc,7\nd,9", 21, "too many cells in row 3"),
    ],
)
def test_a_total_is_right_or_its_doubt_is_said(saved, body, total, note):
    result = select_rows(saved(f"name,n\n{body}\n"), "SELECT SUM(n) FROM t")
    assert result.table.rows == [[total]]
    assert note in result.text if note else not result.notes


def test_a_report_with_group_labels_a_total_and_an_average(saved):
    path = saved("area,item,n,paid\nN,a,2,3\n,b,1,4\n,c,6,11\nS,a,3,2\n,Sum,12,20\n,Mean,3,5\n")
    result = select_rows(path, "SELECT area, SUM(paid) FROM t GROUP BY area ORDER BY area")
    assert (result.table.rows, "repeat the value above" in result.text) == ([["N", 18], ["S", 2]], True)


def test_hours_and_minutes_add_up_and_compare(saved):
    path = saved("who,start,stop,took\na,9:30,10:00,20:30\nb,10:00,11:15,5:45\n")
    assert rows(path, "SELECT SUM(took), SUM(stop - start), MAX(start) FROM t") == [["26:15:00", "1:45:00", "10:00:00"]]
    assert rows(path, "SELECT who FROM t WHERE start > '9:45'") == [["b"]]


def test_records_are_not_taken_for_totals_by_chance(saved):
    chance = random.Random(1)
    for _ in range(40):
        days = range(1, chance.randint(3, 12))
        lines = [
            f"2024-01-{day:02},{chance.choice('abc')},{chance.randint(1, 5)},{chance.randint(1, 5)}" for day in days
        ]
        assert rows(saved("\n".join(["day,shop,x,y", *lines])), "SELECT COUNT(*) FROM t") == [[len(lines)]]


def test_an_ambiguous_date_is_said_unless_another_column_settles_it(saved):
    path = saved("day,n\n01/02/2024,1\n03/02/2024,5\n")
    assert "01/02/2024 is ambiguous and was read as 2024-02-01, day first" in describe_table(path)
    assert rows(path, "SELECT MIN(swap_day_month(day)) FROM t") == [["2024-01-02"]]
    result = select_rows(saved("day,due\n01/02/2024,01/30/2024\n"), "SELECT day FROM t")
    assert (result.table.rows, result.notes) == ([["2024-01-02"]], ())


def test_codes_and_mixed_currencies_stay_text(saved):
    path = saved("zip,card,room,phone,paid\n01234,4111111111111111,A12,+4930123456,$5\n10115,4,B7,+4930123457,5 €\n")
    assert {column.type for column in table_schema(path)[0].columns} == {"text"}


def test_numbers_that_stay_text_are_said_to(saved):
    assert "it is text, and sorts as text" in select_rows(saved("n\n9\n10\n3 or 4\n"), "SELECT MAX(n) FROM t").text


@pytest.mark.parametrize("days", [(45384, 45322), (20240402, 20240131), ("2024-04", "2024-01")])
def test_date_functions_read_day_numbers_and_months(saved, days):
    path = saved("day,n\n{},5\n{},7\n".format(*days))
    for where in ("MONTH(day) = 4", "strftime('%Y-%m', day) = '2024-04'", "day >= '2024-03-01'"):
        assert rows(path, f"SELECT SUM(n) FROM t WHERE {where}") == [[5]]


def test_merged_labels_fill_their_rows_and_formulas_with_no_result_are_said(tmp_path):
    book = Workbook()
    for row in (["Team", "Name", "Fee"], ["A", "Ann", 5], [None, "Bo", 7], ["B", "Cy", "=1+1"], ["B", "Di", "#REF!"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    result = select_rows(tmp_path / "a.xlsx", "SELECT SUM(fee) FROM t WHERE team = 'A'")
    assert (result.table.rows, "no saved result count as empty: 2" in result.text) == ([[12]], True)


def test_names_need_no_quotes_and_keep_their_script(saved):
    [table] = table_schema(
        saved("Сумма заказа,数量,कीमत,Order,2024,n,N,\nx,1,2,3,4,5,6,7\ny,1,2,3,9,5,6,7\n", "订单.csv")
    )
    names = [column.name for column in table.columns]
    assert (table.name, names) == (
        "订单",
        ["сумма_заказа", "数量", "कीमत", "order_", "column_2024", "n", "n_2", "column_8"],
    )


def test_headers_of_years_of_two_rows_and_of_none(saved):
    assert rows(saved("Land,2022,2023\nA,5,6\nB,70,8\n"), 'SELECT SUM("2022") FROM t') == [[75]]
    assert rows(saved("Land,Q1,,Q2,\n,In,Out,In,Out\nA,1,2,3,4\nB,5,6,7,8\n"), "SELECT land, q2_in FROM t")[1] == [
        "B",
        7,
    ]
    result = select_rows(saved("a,5\nb,7\n"), "SELECT SUM(column_2) FROM t")
    assert (result.table.rows, "No header row" in result.text) == ([[12]], True)


def test_each_sheet_and_each_table_on_a_sheet_is_a_table(tmp_path):
    book = Workbook()
    book.active.title = "Q1 Sales"
    for row in (
        ["Our shop"],
        [],
        ["When", "Paid"],
        [datetime(2024, 3, 31, 18), 0.1 + 0.2],
        [date(2024, 4, 1), "1,000.5"],
    ):
        book.active.append(row)
    book.create_sheet("Empty")
    staff = book.create_sheet("Staff")
    for row in (["Name", "Age"], ["Ann", 30], ["Bo", 41], [], ["Town", "People"], ["Ely", 9]):
        staff.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert [(it.name, it.row_count) for it in table_schema(path)] == [("q1_sales", 2), ("staff", 2), ("staff_2", 1)]
    assert rows(path, "SELECT SUM(paid) FROM [Q1 Sales$] WHERE When BETWEEN '2024-03-01' AND '2024-03-31'") == [[0.3]]
    assert select_rows(path, "SELECT MAX(age) AS n FROM book").text == "n: 41\nNote: The table staff was used."
    with pytest.raises(ToolError, match="name one of: q1_sales, staff, staff_2"):
        rows(path, "SELECT COUNT(*) FROM book")
    with pytest.raises(ToolError, match="Use FROM staff"):
        rows(path, "SELECT age FROM q1_sales")


def test_json_lines_sqlite_and_parquet(tmp_path, saved):
    lines = (json.dumps({"date": day, "who": {"name": name}, "amount": paid}) for day, name, paid in CLEAN)
    assert rows(saved("\n".join(lines), "a.jsonl"), "SELECT date, who_name, amount FROM t") == CLEAN
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection, connection:
        connection.execute("create table paid (date, name, amount)")
        connection.executemany("insert into paid values (?, ?, ?)", CLEAN)
    assert rows(tmp_path / "a.db") == CLEAN
    for name in ("a.parquet", "a [1].parquet"):
        duckdb.connect().execute(f"copy (from '{saved(PLAIN)}') to '{tmp_path / name}'")
        assert rows(tmp_path / name) == CLEAN
        assert "date (date): 2024-01-05 to 2024-03-01" in describe_table(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", 'a,b\n1,"x\n2,y\n', "quote in row 2 that is never closed"),
        ("a.xlsx", b"PK\x03\x04 cut short", "cannot be read as a workbook"),
        ("a.jsonl", '{"a": 1}\n{"a": \n', "of a.jsonl is not JSON"),
        ("a.db", "a,b", "not a SQLite database"),
        ("a.parquet", b"PAR1 cut short", "cannot be read as a table"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(saved, name, content, cause):
    assert is_table(name)
    with pytest.raises(ToolError, match=cause):
        describe_table(saved(content, name))


def test_a_sheets_percentages_are_read_as_those_of_its_csv_export(saved, tmp_path):
    book = Workbook()
    for row in (["item", "discount"], ["Pears", 0.15], ["Figs", 0.075]):
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = "0.0%"
    book.save(tmp_path / "a.xlsx")
    for path in (tmp_path / "a.xlsx", saved("item,discount\nPears,15.0%\nFigs,7.5%\n")):
        assert rows(path) == [["Pears", 15], ["Figs", 7.5]]
        assert "discount (number, %)" in describe_table(path)


@pytest.mark.parametrize("count", [1, 5000], ids=["loaded", "large"])
def test_text_that_looks_the_same_is_the_same(saved, count):
    names = ["Café Noir", "Cafe\u0301 Noir", "Café\u00a0Noir"]
    path = saved("name,note\n" + "".join(f"{name},{'word ' * 30}\n" for name in names) * count)
    assert bool(streams(path)) == (count > 1)
    assert rows(path, f"SELECT name, COUNT(*) FROM t WHERE name = '{names[1]}' GROUP BY 1") == [[names[0], 3 * count]]


def test_a_file_too_large_to_load_is_refused(saved):
    with pytest.raises(ToolError, match="the limit is 3,000,000 cells"):
        describe_table(saved("a,b,c\n" + "1,2,3\n,,\n" * 600_000))


def test_a_changed_file_is_read_again(saved):
    assert rows(saved("n\n1\n")) == [[1]]
    assert rows(saved("n\n2\n")) == [[2]]


def test_sql_reads_no_other_file_and_writes_none(tmp_path, saved):
    path, other = saved(PLAIN), saved("word\nhidden\n", "other.csv")
    result = select_rows(path, f"SELECT * FROM '{other}'")
    assert (result.table.rows, "not from other.csv" in result.text) == (CLEAN, True)
    for sql in (f"SELECT * FROM read_text('{other}')", f"COPY t TO '{other}'", "SET memory_limit = '9GB'"):
        with pytest.raises(ToolError, match=r"only this file is read|read-only"):
            rows(path, sql)
    assert other.read_text() == "word\nhidden\n"


def test_stop_ends_a_query(saved):
    path, stop = saved(PLAIN), threading.Event()
    threading.Timer(0.3, stop.set).start()
    with pytest.raises(ToolError, match="stopped"):
        select_rows(path, "SELECT SUM(range) FROM range(1000000000000)", stop)
    assert rows(path) == CLEAN


@pytest.mark.parametrize(
    ("line", "odd", "at", "extra", "is_data"),
    [
        ("2024-01-13,{},1.10", "2024-01-13,x,1", 3210, 1, True),
        ("13.01.2024;{};1,10", "13.01.2024;x;1", 3210, 1, True),
        ('01/13/2024,{},"$1.10"', '01/13/2024,x,"$1,000.00"', 3210, 1000, True),
        ("2024-01-13,{},1.10", "2024-01-13,x,0.0055", 3210, 0.0055, True),
        ("2024-01-13,{},1.10", '2024-01-13,x,"1,000.00"', 3210, 1000, True),
        ("2024-01-13,{},1.10", "2024-01-13,x,NA", 5, 0, True),
        ("2024-01-13,{},1.10", ",Total,11000.00", 10_000, 0, False),
    ],
)
def test_a_large_csv_file_gives_the_same_sum_whatever_its_sample_missed(saved, line, odd, at, extra, is_data):
    lines = [line.format("name " * 40 + str(number % 7)) for number in range(10_000)]
    lines.insert(at, odd)
    path = saved("\n".join(["Sales", "", line[10].join(["day", "name", "paid"]), *lines, ""]))
    assert streams(path)
    assert rows(path, "SELECT SUM(paid), MAX(day) FROM t") == [[11_000 + extra, "2024-01-13"]]
    assert select_rows(path, "SELECT * FROM t").table.more_rows == 9000 + is_data


@pytest.mark.parametrize(
    ("delimiter", "footer", "extra", "note"),
    [
        (",", "Total,,11000.00", 0, "Left out, as a total of other rows: a row at the end (Total 11000.00)"),
        (
            ";",
            ";;\n合計;;11.000,00\n;Ø;1,10\n\nSource: the till",
            0,
            "as not data: a row at the end (Source: the till)",
        ),
        (",", '7,,2.50\n,Total,"11,002.50"', 2.5, "Left out, as a total"),
        (",", "7,a sale,900.00", 900, ""),
        (",", ",Total,10000.00", 10_000, "Counted as data, but may be a total"),
    ],
)
def test_a_large_csv_file_with_a_footer_is_not_loaded(saved, delimiter, footer, extra, note):
    paid = "1,10" if delimiter == ";" else "1.10"
    lines = (delimiter.join([str(number % 9), "name " * 40, paid]) for number in range(10_000))
    path = saved("\n".join([delimiter.join(["till", "name", "paid"]), *lines, footer]))
    result = select_rows(path, "SELECT SUM(paid), COUNT(*) FROM t WHERE paid > 0 AND (till < 9 OR till IS NULL)")
    assert result.table.rows == [[11_000 + extra, 10_000 + bool(extra)]]
    assert result.notes == tuple(streams(path).table.notes)
    assert note in result.text if note else not result.notes
