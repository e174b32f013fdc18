import pytest
from openpyxl import load_workbook
from PySide6.QtGui import QImage

from lathe import Result, Table
from lathe.ui.views import result_view
from lathe.ui.views.chart import ChartView
from lathe.ui.views.chart_data import chart_data, ticks
from lathe.ui.views.table import TableView

FRUIT = Table(["fruit", "paid"], [["=Pears", 12.25], ["Plums", -3]], caption="Note: a total was left out.")


def shown(ui, table):
    return ui.show(result_view(Result("", views=(table,))))


async def test_any_table_of_numbers_can_be_drawn_and_the_chart_saved(ui, tmp_path):
    panel = shown(ui, FRUIT)
    assert "a total was left out" in ui.text(panel)
    assert ui.find(panel, TableView)[0].model().index(1, 1).data() == "-3.00"
    ui.click(panel, "Bar")
    (chart,) = await ui.until(lambda: ui.find(panel, ChartView))
    assert (chart.data.labels, chart.data.series) == (["=Pears", "Plums"], {"paid": [12.25, -3]})
    ui.choose(panel, "Save chart as picture")
    await ui.pick(tmp_path / "a.png")
    await ui.until((tmp_path / "a.png").exists)
    picture = QImage(str(tmp_path / "a.png"))
    assert "#535cdf" in {picture.pixelColor(picture.width() // 2, y).name() for y in range(picture.height())}
    assert not ui.button(shown(ui, Table(["fruit"], [["Pears"]])), "Bar")


async def test_saving_part_of_a_result_asks_first(ui, tmp_path):
    panel = shown(ui, Table(FRUIT.columns, FRUIT.rows, more_rows=5))
    ui.choose(panel, "Save as Excel workbook")
    dialog = await ui.dialog()
    assert "first 2 of 7 rows" in ui.text(dialog)
    ui.click(dialog, "Save these rows")
    await ui.pick(tmp_path / "a.xlsx")
    await ui.until((tmp_path / "a.xlsx").exists)
    sheet = load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=Pears", "s"), (12.25, "n")]


async def test_a_second_label_makes_a_series_of_each_value():
    rows = [["2024-01", "N", 1], ["2024-01", "S", 2], ["2024-03", "S", 3]]
    data = chart_data(Table(["month", "region", "n"], rows), "line")
    assert (data.labels, data.series, data.is_dated) == (["2024-01", "2024-03"], {"N": [1, None], "S": [2, 3]}, True)
    assert ticks(-3, 12.25, 4) == [-5, 0, 5, 10, 15]


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 0]],
        [[5, 5], [5, 5]],
        [["a", None], ["b", -1], []],
        [[None, 1e-300], [1e90, 2e-300]],
        [[7]],
        [["2024-13", 1]],
    ],
)
@pytest.mark.parametrize("kind", ["bar", "line", "scatter"])
async def test_awkward_numbers_are_drawn(kind, rows):
    assert ChartView(chart_data(Table(["x", "x"], rows), kind), kind).png().startswith(b"\x89PNG")
