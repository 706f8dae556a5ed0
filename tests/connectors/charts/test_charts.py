from datetime import date
from xml.etree import ElementTree

import pytest

from counterfoil.connectors.charts.axes import natural_order
from counterfoil.connectors.charts.chart import Chart
from counterfoil.connectors.charts.drawing import draw
from counterfoil.connectors.charts.vega_lite import compile_chart
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid

ROWS = Rows.of(
    ["月份", "a.b[0]", "it's", "rate"],
    [
        (date(2024, month, 1), region, base * month, month / 10)
        for month in (2, 1, 3)
        for region, base in (("华东", 100_000), ("<image href='x'/>\x01", 300_000))
    ],
)


def chart(kind="line", **fields):
    return Chart(**{"kind": kind, "title": "各地区收入", "x": "月份", "y": "it's", "series": "a.b[0]"} | fields)


def texts(svg):
    root = ElementTree.fromstring(svg)
    assert not [node for node in root.iter() if node.tag.endswith(("image", "script")) or "style" in node.attrib]
    return ["".join(node.itertext()) for node in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("kind", ["line", "bar", "stacked", "heatmap"])
def test_labels_stay_text_whatever_the_columns_are_called(kind):
    found = texts(draw(chart(kind), ROWS))
    assert {"各地区收入", "华东", "<image href='x'/>"} <= {text.strip() for text in found}
    assert [text for text in found if text.startswith("2024")] == ["2024-01", "2024-02", "2024-03"]
    assert any(text.endswith("万") for text in found)


def test_names_are_ranked_and_ratios_are_percentages():
    rows = Rows.of(["region", "rate"], [("north", 0.2), ("south", 0.512), ("east", None)])
    found = texts(draw(Chart(kind="bar", title="Kept", x="region", y="rate", percent=True), rows))
    assert [text for text in found if text in ("north", "south", "east")] == ["south", "north", "east"]
    assert {"51.2%", "20.0%"} <= set(found)


@pytest.mark.parametrize(
    "ordered",
    [["W2", "W10"], ["Q4 2023", "Q1 2024"], ["<18", "18-24", "65+"], ["Mon", "Tue", "Fri"], ["-1", "2.5", "10"]],
)
def test_periods_and_ranges_keep_their_own_order(ordered):
    assert natural_order(reversed(ordered)) == ordered


@pytest.mark.parametrize(
    ("description", "rows", "cause"),
    [
        (chart(series=None), ROWS, "several rows have the same"),
        (chart(y="a.b[0]"), ROWS, "not numeric"),
        (chart(x="month"), ROWS, 'exactly one column "month"'),
        (chart(y=["it's", "rate"]), ROWS, "not both"),
        (chart(), Rows(ROWS.columns, ROWS.types, ROWS.rows, truncated=True), "row limit"),
        (chart(), Rows(ROWS.columns, ROWS.types, ()), "no values"),
    ],
)
def test_rows_that_would_mislead_are_refused(description, rows, cause):
    with pytest.raises(Invalid, match=cause):
        compile_chart(description, rows)
