import pytest

from lathe import Result, Table, xlsx_bytes
from tests.support.portable import make_link


@pytest.fixture
def analyst(new_user, workspace):
    (workspace / "sales.csv").write_text("Fruit;Price\nPears;1.200,10\nPlums;0,20\nPears;5,00\n")
    return new_user("tables")


async def test_a_query_is_a_read_that_shows_a_table(analyst):
    result = await analyst.call("query_table", path="sales.csv", sql="SELECT SUM(Price) AS total FROM sales")
    assert (result.output, result.views) == ("total: 1205.30", (Table(["total"], [[1205.3]]),))
    assert not analyst.questions


async def test_a_file_named_after_its_table_is_found_and_judged_as_itself(analyst, workspace, tmp_path):
    (workspace / "2024 Club fees.csv").write_text("n\n4\n")
    assert await analyst.output("query_table", path="table_2024_club_fees", sql="SELECT n FROM t") == "n: 4"
    (tmp_path / "far.csv").write_text("n\n5\n")
    make_link(workspace / "My link.csv", tmp_path / "far.csv")
    analyst.refuses = lambda question: True
    await analyst.error("query_table", path="my_link.csv", sql="SELECT n FROM t")
    assert len(analyst.questions) == 1


async def test_a_chart_needs_numbers_and_survives_being_stored(analyst):
    sql = "SELECT fruit, SUM(price) AS paid FROM sales GROUP BY fruit ORDER BY paid"
    result = await analyst.call("chart_table", path="sales.csv", sql=sql, kind="line")
    assert result.views == (Table(["fruit", "paid"], [["Plums", 0.2], ["Pears", 1205.1]], chart="line"),)
    assert Result.from_json(result.to_json()) == result
    assert "no numbers to draw" in await analyst.error("chart_table", path="sales.csv", sql="SELECT fruit FROM sales")


async def test_an_export_is_a_write_that_replaces_nothing(analyst, workspace):
    arguments = {"path": "sales.csv", "sql": "SELECT * FROM sales WHERE fruit = 'plums'"}
    assert await analyst.output("export_table", **arguments, save_as="plums.csv") == "Saved plums.csv. Rows: 1."
    assert (workspace / "plums.csv").read_text("utf-8-sig") == "fruit,price\nPlums,0.2\n"
    assert "already exists" in await analyst.error("export_table", **arguments, save_as="sales.csv")
    analyst.refuses = lambda question: True
    await analyst.error("export_table", **arguments, save_as="other.xlsx")
    assert not (workspace / "other.xlsx").exists()


async def test_python_has_the_packages_that_it_names(analyst, workspace):
    (workspace / "a.xlsx").write_bytes(xlsx_bytes("n\n4"))
    code = """import duckdb, numpy, python_calamine, xlsxwriter
print(duckdb.sql("select count(*) from 'sales.csv'").fetchall(), python_calamine.load_workbook("a.xlsx").sheet_names)"""
    assert await analyst.output("run_python", code=code) == "[(3,)] ['Sheet 1']"
