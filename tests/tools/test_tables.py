import pytest

from lathe import Table


@pytest.fixture
def analyst(new_user, workspace):
    (workspace / "sales.csv").write_text("Fruit;Price\nPears;1.200,10\nPlums;0,20\nPears;5,00\n")
    return new_user("tables")


async def test_a_query_is_a_read_that_shows_a_table(analyst):
    result = await analyst.call("query_table", path="sales.csv", sql="SELECT SUM(Price) AS total FROM sales")
    assert (result.output, result.views) == ("total: 1205.30", (Table(["total"], [[1205.3]]),))
    assert not analyst.questions
