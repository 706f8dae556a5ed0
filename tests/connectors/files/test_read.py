import io
import shutil
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
import yaml

from counterfoil.connectors.files import conversion
from counterfoil.connectors.files.models import ReadOptions
from counterfoil.connectors.files.read import read_file
from counterfoil.errors import CounterfoilError
from tests.connectors.files.other_workbooks import ods, xlsb

CASES = yaml.load(Path(__file__).with_name("cases.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)


@pytest.fixture(scope="module")
def converter(tmp_path_factory):
    return conversion.Converter(tmp_path_factory.mktemp("work"))


@pytest.fixture
def read(converter, tmp_path):
    def read(content, name="a.csv", **options):
        shutil.rmtree(converter.folder)
        converter.folder.mkdir()
        path = tmp_path / "it's [1]*.gz"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path, name, ReadOptions(**options), converter)

    return read


def shape(table):
    return [[f"{column.name} {column.type}" for column in table.columns], *table.sample]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_file_is_read_as_it_was_meant_or_refused_with_the_cause(read, case):
    arguments = case["file"].encode(case.get("saved_as", "utf-8")), case.get("name", "a.csv")
    if "refused" in case:
        with pytest.raises(CounterfoilError) as refusal:
            read(*arguments, **case.get("options", {}))
        code, *words = case["refused"]
        assert refusal.value.code == code
        assert [word for word in words if word not in refusal.value.message] == [], refusal.value.message
    else:
        [table] = read(*arguments, **case.get("options", {}))
        assert shape(table) == case["table"]
        assert table.rows == len(case["table"]) - 1
        assert case.get("note", "") in "; ".join(table.reading.notes)


def test_a_value_far_below_the_first_rows_still_decides_its_column(read, converter, monkeypatch):
    monkeypatch.setattr(conversion, "SAMPLE_CELLS", 1)
    columns = {
        "zeros": ("1", "007", "1", "007"),
        "scale": ("1.5", "1.255", Decimal("1.5"), Decimal("1.255")),
        "whole": ("1", "2.5", Decimal(1), Decimal("2.5")),
        "wide": ("1.5", "123456789012345678.5", Decimal("1.5"), Decimal("123456789012345678.5")),
        "timed": ("2024-01-01", "2024-01-01 10:00", datetime(2024, 1, 1), datetime(2024, 1, 1, 10)),
        "order": ("01/02/2024", "13/02/2024", date(2024, 2, 1), date(2024, 2, 13)),
        "late": ("", "5", None, 5),
        "": ("", "x", None, "x"),
    }
    early, late, first, last = zip(*columns.values(), strict=True)
    [table] = read("\n".join(map(",".join, [columns, *[early] * 300, late])))
    assert converter.db.read_parquet(str(converter.folder / table.parquet)).fetchall() == [first] * 300 + [last]


def test_an_encoding_is_told_by_the_first_text_that_shows_it(read, converter):
    [table] = read(("id,city\n" + "1,Paris\n" * 50_000 + "2,北京市朝阳区建国门外大街\n").encode("gbk"))
    rows = converter.db.read_parquet(str(converter.folder / table.parquet))
    assert rows.filter("id = 2").fetchall() == [(2, "北京市朝阳区建国门外大街")]


def test_a_letter_far_below_the_first_rows_counts_for_the_encoding(read):
    """Windows-1250 and ISO-8859-2 agree on the early rows, and not on ą."""
    early = "id,note\n" + "1,nie udało się powrócić do katalogu\n" * 10_000
    assert read(early.encode("iso8859-2"))[0].sample[0] == ["1", "nie udało się powrócić do katalogu"]
    with pytest.raises(CounterfoilError, match="cannot be told for sure"):
        read(f"{early}2,początek\n".encode("iso8859-2"))


def test_each_sheet_that_holds_anything_is_a_table(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Orders in March"],
        [],
        ["id", "zip", "price", "day", "ratio", "took"],
        [1, "00123", 1.234, date(2024, 3, 1), 0.5, timedelta(hours=30)],
        [],
        [2, "45000", 20, "2024/3/2", "#DIV/0!", None],
    ):
        book.active.append(row)
    book.create_sheet("empty")
    plan = book.create_sheet("plan")
    for row in [None, "region", 2023, 2024], [None, "north", True, 2.5]:
        plan.append(row)
    book.save(tmp_path / "a.xlsx")
    orders, plan = read(content := (tmp_path / "a.xlsx").read_bytes(), "a.xlsx")
    assert shape(orders) == [
        ["id BIGINT", "zip VARCHAR", "price DECIMAL(18,3)", "day DATE", "ratio VARCHAR", "took VARCHAR"],
        ["1", "00123", "1.234", "2024-03-01", "0.5", "30:00:00"],
        ["2", "45000", "20.000", "2024-03-02", "#DIV/0!", None],
    ]
    assert shape(plan) == [["region VARCHAR", "2023 BOOLEAN", "2024 DECIMAL(18,1)"], ["north", "true", "2.5"]]
    assert read(content, "a.xlsx", sheet="Sheet", decimal="comma")[0].sample[0][2] == "1.234"
    for broken, options, words in (content, {"sheet": "x"}, '"plan"'), (content[:-200], {}, "save it again"):
        with pytest.raises(CounterfoilError, match=words):
            read(broken, "a.xlsx", **options)


@pytest.mark.parametrize("name", ["orders.xls", "orders.ods"])
def test_other_workbook_formats_give_the_same_table(read, name):
    [table] = read(Path(__file__).with_name(name).read_bytes(), name)
    assert shape(table) == [
        ["id BIGINT", "zip VARCHAR", "name VARCHAR", "price DECIMAL(18,2)", "day DATE", "at TIMESTAMP", "paid BOOLEAN"],
        ["1", "00123", "张三", "1.25", "2024-03-01", "2024-03-01 09:30:00", "true"],
        ["2", "45000", "Zoë", "20.00", "2024-03-02", "2024-03-02 00:00:00", "false"],
    ]


def test_parquet_is_kept_byte_for_byte_unless_it_is_damaged(read, converter, tmp_path):
    converter.db.sql("SELECT '007' AS id, [1.5] AS parts").write_parquet(str(tmp_path / "a.parquet"))
    [table] = read(content := (tmp_path / "a.parquet").read_bytes(), "misnamed.csv")
    assert shape(table) == [["id VARCHAR", "parts DECIMAL(2,1)[]"], ["007", "[1.5]"]]
    assert (converter.folder / table.parquet).read_bytes() == content
    for damaged in content[:-9], content[:4] + b"\xff" * 20 + content[24:]:
        with pytest.raises(CounterfoilError, match="not a whole Parquet file"):
            read(damaged)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(("early", "late"), [("4.1\n4.25\n", "4.10"), ("4.10\n4.25\n", "4.1"), ("4.10\n", "4.100")])
def test_labels_that_would_merge_are_found_far_below_the_first_rows(read, monkeypatch, early, late):
    monkeypatch.setattr(conversion, "SAMPLE_CELLS", 1)
    with pytest.raises(CounterfoilError, match="would become the same number"):
        read(f"version\n{early * 300}{late}\n")


def test_text_cells_that_would_merge_are_refused_or_kept_as_text(read):
    content = workbook(releases=[["version"], ["4.1"], ["4.10"], ["4.2"]])
    with pytest.raises(CounterfoilError, match="would become the same number"):
        read(content, "a.xlsx")
    assert read(content, "a.xlsx", text=["version"])[0].sample == [["4.1"], ["4.10"], ["4.2"]]


ROWS = [["city", "n"], ["north", 1], ["south", 2], ["west", 3]]
READ = [["north", "1"], ["south", "2"], ["west", "3"]]


def test_a_footer_is_left_out_only_of_the_sheets_that_have_one(read):
    total, remark = ["Total", 6], ["* provisional"]
    content = workbook(plain=ROWS, summed=[*ROWS, total])
    assert [table.sample for table in read(content, "a.xlsx", footer=1)] == [READ, READ]

    content = workbook(plain=ROWS, summed=[*ROWS, total], remarked=[*ROWS, total, remark])
    assert [table.sample for table in read(content, "a.xlsx", footer=2)] == [READ, READ, READ]
    with pytest.raises(CounterfoilError, match=r'sheet "remarked".*"Total"'):
        read(content, "a.xlsx", footer=1)


def test_a_footer_that_no_sheet_shows_needs_its_sheet_named(read):
    with pytest.raises(CounterfoilError, match="which sheet `footer` is meant for"):
        read(workbook(plain=ROWS, averaged=[*ROWS, [None, 2]]), "a.xlsx", footer=1)
    content = workbook(labelled=[*ROWS, ["Total", 6]], summed=[*ROWS, [None, 6]])
    with pytest.raises(CounterfoilError, match=r'sheet "summed".*sum of the others.*set `sheet`'):
        read(content, "a.xlsx", footer=1)
    assert read(content, "a.xlsx", footer=1, sheet="summed")[0].sample == READ
    assert read(workbook(summed=[*ROWS, [None, 6]]), "a.xlsx", footer=1)[0].sample == READ


def test_a_header_is_set_only_for_the_sheets_that_leave_it_in_doubt(read):
    content = workbook(plain=ROWS, bare=ROWS[1:])
    assert [table.sample for table in read(content, "a.xlsx", header=0)] == [READ, READ]
    with pytest.raises(CounterfoilError, match="which sheet `header` is meant for"):
        read(workbook(one=ROWS, two=ROWS), "a.xlsx", header=2)


@pytest.mark.parametrize("label", ["north Total", "north 汇总", "Subtotal", "小计"])
def test_subtotals_are_refused_even_once_the_grand_total_is_left_out(read, label):
    content = f"city,n\nnorth,1\nnorth,2\n{label},3\nsouth,4\nGrand Total,7\n"
    with pytest.raises(CounterfoilError, match="counted twice"):
        read(content, footer=1)
    assert read(content, footer=1, text=["city"])[0].rows == 4
    assert read("product,n\nColgate Total,1\nsoap,2\n")[0].rows == 2


def test_a_formula_without_a_result_is_refused_and_costs_no_other_sheet(read):
    content = workbook(plain=ROWS, computed=[["n", "twice"], [1, "=A2*2"]])
    with pytest.raises(CounterfoilError, match=r'sheet "computed".*without their results'):
        read(content, "a.xlsx")
    assert read(content, "a.xlsx", sheet="plain")[0].sample == READ


def test_a_merged_label_is_in_each_of_its_rows_and_a_merged_amount_in_one(read):
    book = openpyxl.Workbook()
    for row in [], [None, "region", "n", "fee"], [None, "north", 1, 5], [None, None, 2], [None, None, 4, 7]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.active.merge_cells("D3:D4")
    book.save(content := io.BytesIO())
    assert read(content.getvalue(), "a.xlsx")[0].sample == [["north", "1", "5"], ["north", "2", None], [None, "4", "7"]]


@pytest.mark.parametrize("written", [ods, xlsb])
def test_a_merged_label_is_in_each_of_its_rows_in_the_other_formats_too(read, written):
    plain, merged = read(written(), f"a.{written.__name__}")
    assert plain.sample == [["north", "Leeds"], [None, "York"]]
    assert merged.sample == [["north", "Leeds"], ["north", "York"]]
