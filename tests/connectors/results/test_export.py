import csv
import io
import zipfile
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import duckdb
import pytest
from pydantic import TypeAdapter
from python_calamine import CalamineWorkbook

from counterfoil.connectors.results.duck import workspace
from counterfoil.connectors.results.export import to_csv, to_excel, to_parquet
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import TooLarge

MOMENT = datetime(2024, 3, 1, 8, 0, 0, 1, timezone(timedelta(hours=8)))
VALUES = [
    (2**62, Decimal("12345678901234567890.10"), MOMENT, date(2024, 2, 29), "007", True, b"\0", timedelta(400, 1)),
    (-1, Decimal("-0.05"), None, None, "上海", None, None, None),
]
EXACT = Rows.of("abcdefgh", VALUES)
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1", "\t=1", "{=1+1}", "<r><t>a</t></r>"]
HOSTILE = Rows.of(["=A1"], [(text,) for text in FORMULAS])


def sheet(content):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


def test_rows_come_back_exact_from_json_a_workspace_and_parquet(tmp_path):
    assert TypeAdapter(Rows).validate_json(TypeAdapter(Rows).dump_json(EXACT)).values() == VALUES
    with workspace({"t": EXACT}) as database:
        assert database.execute("FROM t").fetchall() == VALUES
    (tmp_path / "t.parquet").write_bytes(to_parquet(EXACT))
    assert duckdb.read_parquet(str(tmp_path / "t.parquet")).fetchall() == VALUES


def test_a_workspace_reads_no_file(tmp_path):
    (tmp_path / "t.csv").write_text("a\n1\n")
    with workspace({}) as database, pytest.raises(duckdb.Error, match="Permission"):
        database.execute(f"FROM read_csv('{tmp_path}/t.csv')")


def test_csv_keeps_numbers_and_disarms_text():
    _, first, second = csv.reader(io.StringIO(to_csv(EXACT).decode("utf-8-sig")))
    assert first[:3] == [str(2**62), "12345678901234567890.10", "2024-03-01T08:00:00.000001+08:00"]
    assert second[:5] == ["-1", "-0.05", "", "", "上海"]
    cells = [cell for (cell,) in csv.reader(io.StringIO(to_csv(HOSTILE).decode()))]
    assert cells == [f"'{text}" for text in ("=A1", *FORMULAS[:6])] + FORMULAS[6:]


def test_csv_has_no_formula_for_an_excel_that_splits_at_semicolons():
    rows = Rows.of(["a"], [("x;=1+1;",), ("x;-A1",), ("x;-5;+6.5; y",)])
    assert to_csv(rows).decode().splitlines()[1:] == ["x;'=1+1;", "x;'-A1", "x;-5;+6.5; y"]


def test_excel_gets_text_for_what_it_would_round_and_never_a_formula():
    _, first, second = sheet(to_excel(EXACT))
    assert first[:6] == [str(2**62), "12345678901234567890.10", MOMENT.isoformat(), date(2024, 2, 29), "007", True]
    assert second[:2] == [-1, -0.05]
    content = to_excel(HOSTILE)
    assert [cell for (cell,) in sheet(content)] == ["=A1", *FORMULAS]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


def test_text_that_excel_would_cut_is_refused():
    with pytest.raises(TooLarge, match="export CSV or Parquet"):
        to_excel(Rows.of(["a"], [("x" * 40_000,)]))
