from counterfoil.connectors.results.rows import Rows
from counterfoil.platform.results.models import StoredResult
from counterfoil.platform.results.wording import describe
from counterfoil.sql.protection import Reach


def test_a_long_result_is_told_by_a_few_rows_and_an_outline_of_all():
    cells = [("north" if n % 3 else None, float("nan") if n == 9 else n / 3, [n]) for n in range(90)]
    rows = Rows.of(["region", "rate", "list"], cells)
    result = StoredResult.model_construct(id="res", name="days", rows=rows, reach=Reach(("t",), {}))

    assert describe(result, for_model=True).splitlines()[-5:] == [
        '["north", 2.33333, [7]]',
        "... and 82 more rows. Over all of them:",
        '- region: 30 null; "north" ×60',
        "- rate: 90 distinct; 0.0 to 29.6667",
        "- list: no nulls",
    ]
    assert "north" not in describe(result, for_model=False)
