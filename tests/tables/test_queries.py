import pytest

from lathe.core.errors import ToolError
from lathe.tables.api import describe_table, select_rows, table_schema

SALES = """Order Date,Region,Product,Unit Price (€),Qty,Group,Code
2024-01-15,North,Pears,0.10,1,a,007
2024-02-29,north ,Apples,0.20,2,b,010
2024-03-01,South,Pears,10.05,4,a,007
2024-03-31,East,Plums,3.00,8,,120
"""


@pytest.fixture(scope="module")
def sales(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "2024 sales.csv"
    path.write_text(SALES, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT SUM(qty) FROM anything;", 15),
        ("SELECT SUM(qty) FROM table", 15),
        ("SELECT SUM(qty) FROM 2024 sales.csv", 15),
        ("SELECT SUM(qty) FROM 'data/2024 sales.csv'", 15),
        ("SELECT SUM(sales.Qty) FROM sales.csv", 15),
        ("SELECT SUM(s.Qty) FROM sales s", 15),
        ("SELECT SUM(qty)", 15),
        ("```sql\nSELECT SUM(qty) FROM t\n```", 15),
        ('SELECT SUM("Unit Price (€)") FROM t', 13.35),
        ("SELECT SUM(`Unit Price (€)`) FROM t", 13.35),
        ("SELECT SUM([Unit Price (€)]) FROM t", 13.35),
        ("SELECT SUM('Unit Price (€)') FROM t", 13.35),
        ("SELECT SUM(Unit Price (€)) FROM t", 13.35),
        ("SELECT SUM(UnitPrice * qty) FROM t", 64.7),
        ("SELECT SUM(CAST(unit_price AS REAL)) FROM t WHERE qty < 3", 0.3),
        ("SELECT SUM(qty) FROM t WHERE Group = 'a' GROUP BY Group", 5),
        ("SELECT SUM(qty) FROM t WHERE group_ != 'a'", 10),
        ("SELECT SUM(qty) FROM t WHERE group_ = ''", 8),
        ("SELECT SUM(qty) FROM t WHERE region = ' NORTH'", 3),
        ('SELECT SUM(qty) FROM t WHERE region = "North"', 3),
        ("SELECT SUM(qty) FROM t WHERE region IN ('north', 'east')", 11),
        ("SELECT SUM(qty) FROM t WHERE product LIKE 'p%'", 13),
        ("SELECT SUM(qty) FROM t WHERE code = 120", 8),
        ("SELECT SUM(qty) FROM t WHERE code = '007'", 5),
        ("SELECT COUNT(DISTINCT region) FROM t", 3),
        ("SELECT SUM(qty) FROM t WHERE Order Date LIKE '2024-03%'", 12),
        ("SELECT SUM(qty) FROM t WHERE order_date = '2024-03'", 12),
        ("SELECT SUM(qty) FROM t WHERE order_date = '31.03.2024'", 8),
        ("SELECT SUM(qty) FROM t WHERE order_date BETWEEN '2024-02-01' AND '2024-02-31'", 2),
        ("SELECT SUM(qty) FROM t WHERE strftime('%m', order_date) = '03'", 12),
        ("SELECT SUM(qty) FROM t WHERE strftime('%m', order_date) = '3'", 12),
        ('SELECT SUM(qty) FROM t WHERE strftime("%Y", order_date) >= 2024', 15),
        ("SELECT SUM(qty) FROM t WHERE strftime(order_date, '%Y-%m') = '2024-03'", 12),
        ("SELECT SUM(qty) FROM t WHERE substr(order_date, 1, 7) = '2024-03'", 12),
        ("SELECT SUM(qty) FROM t WHERE MONTH(order_date) = 'März' AND YEAR(order_date) = '2024'", 12),
        ("SELECT SUM(qty) FROM t WHERE EXTRACT(MONTH FROM order_date) = 3", 12),
        ("SELECT SUM(qty) FROM t WHERE DATE_FORMAT(order_date, '%M %Y') = 'March 2024'", 12),
        ("SELECT SUM(qty) FROM t WHERE TO_CHAR(order_date, 'YYYY-MM') = '2024-03'", 12),
        ("SELECT SUM(qty) FROM t WHERE date(order_date) >= date('2024-04-10', 'start of month', '-1 month')", 12),
        ("SELECT SUM(qty) FROM t WHERE order_date > DATE_SUB('2024-03-31', INTERVAL 7 DAY)", 8),
        ("SELECT SUM(qty) FROM t WHERE order_date < date('now') AND order_date < CURDATE()", 15),
        ("SELECT julianday(MAX(order_date)) - julianday(MIN(order_date)) FROM t", 76),
        ("SELECT DATEDIFF(MAX(order_date), MIN(order_date)) FROM t", 76),
        ("SELECT DATEDIFF(day, MIN(order_date), MAX(order_date)) FROM t", 76),
        ("SELECT SUM(qty) FROM t WHERE order_date >= 2024-03-01", 12),
        ("SELECT SUM(qty) FROM t WHERE order_date = 'March' AND order_date = 2024", 12),
        ("SELECT SUM(qty) FROM t WHERE month = 3 AND year = 2024 AND month = '2024-03' AND month IN ('Mar')", 12),
        ("SELECT month FROM t GROUP BY month ORDER BY SUM(qty) DESC LIMIT 1", "2024-03"),
        ("SELECT SUM(qty) FROM t WHERE strftime('%d', order_date) = '1' AND qty > '3' AND unit_price > 1.5", 4),
        ("SELECT COUNT(product = 'Pears') FROM t WHERE unit_price > '0,15 €'", 1),
        ("SELECT SUM(qty) / COUNT(*) FROM t", 3.75),
        ("SELECT TOP 1 product FROM t ORDER BY qty DESC", "Plums"),
        ("SELECT qty FROM t ORDER BY qty LIMIT 1, 1", 2),
        ("WITH big AS (SELECT * FROM t WHERE qty > 2) SELECT COUNT(*) FROM big WHERE product = 'pears'", 1),
        ("SELECT product FROM t WHERE qty = (SELECT MAX(qty) FROM t)", "Plums"),
    ],
)
def test_sql_as_small_models_write_it(sales, sql, expected):
    result = select_rows(sales, sql)
    assert (result.table.rows, result.notes) == ([[expected]], ())


@pytest.mark.parametrize(
    ("where", "note"),
    [
        ("product = 'Pear'", "No row has product = 'Pear'. Its values are 'Pears', "),
        ("product IN ('Plums', 'Aple')", "No row has product = 'Aple'. Its values are 'Apples', "),
        ("product = 'south'", "Use region = 'South'."),
        ("order_date LIKE '2023%'", "order_date runs from 2024-01-15 to 2024-03-31."),
        ("YEAR(order_date) = 2023", "order_date runs from 2024-01-15 to 2024-03-31."),
        ("product = 'Plums' AND region = 'South'", "No row meets the whole WHERE condition."),
    ],
)
def test_a_filter_that_matches_nothing_is_explained(sales, where, note):
    assert note in select_rows(sales, f"SELECT SUM(qty) FROM t WHERE {where}").text


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("SELECT SUM(products) FROM t", "There is no column products. Use product."),
        ("SELECT SUM(product) FROM t", "product is text, such as 'Apples', "),
        ("SELECT region, SUM(qty) FROM t GROUP BY product", "Add GROUP BY region"),
        ("SELECT region FROM t WHERE qty = MAX(qty)", "ORDER BY column DESC LIMIT 1"),
        ("SELECT qty FROM t WHERE order_date = 'spring'", "Write a date as"),
        ("SELECT SUM(qty) FROM sales, prices", "more tables than this file has"),
        ("DELETE FROM t", "read-only"),
        ("SELECT 1; SELECT 2", "exactly one"),
        ("SELECT FROM WHERE", "syntax error"),
    ],
)
def test_an_error_says_how_to_fix_the_query(sales, sql, advice):
    with pytest.raises(ToolError) as raised:
        select_rows(sales, sql)
    assert advice in str(raised.value)
    assert "order_date date, region text" in str(raised.value)


def test_results_are_labelled(sales):
    assert select_rows(sales, "SELECT COUNT(*), SUM(unit_price * qty) FROM t").text == (
        "count(*): 4\nsum((unit_price * qty)): 64.70"
    )
    by_product = select_rows(sales, "SELECT product, AVG(qty) AS mean FROM t GROUP BY 1 ORDER BY 1")
    assert by_product.text == "product | mean\nApples | 2\nPears | 2.50\nPlums | 8"


def test_a_column_beside_an_aggregate(sales):
    assert select_rows(sales, "SELECT product, MAX(qty) AS most FROM t").text == "product: Plums\nmost: 8"
    assert select_rows(sales, "SELECT product, SUM(qty) FROM t WHERE qty IN (1, 4)").table.rows == [["Pears", 5]]


def test_a_list_of_amounts_comes_with_its_sum(sales):
    text = select_rows(sales, "SELECT region, unit_price FROM t WHERE product = 'Pears'").text
    assert text == "region | unit_price\nNorth | 0.10\nSouth | 10.05\n2 rows. Sum of unit_price: 10.15"
    assert not select_rows(sales, "SELECT qty FROM t UNION SELECT qty FROM t").summary


def test_the_description_is_short_and_whole(sales):
    assert describe_table(sales).splitlines()[:6] == [
        "Table table_2024_sales, 4 rows. Columns:",
        "- order_date (date): 2024-01-15 to 2024-03-31",
        "- region (text): 'North', 'East', 'South'",
        "- product (text): 'Pears', 'Apples', 'Plums'",
        '- unit_price (number, "Unit Price (€)")',
        "- qty (integer)",
    ]
    [table] = table_schema(sales)
    assert (table.row_count, table.columns[2].values) == (4, ("Pears", "Apples", "Plums"))
