"""Rows as a file. No text becomes a formula, and no number is rounded."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import TooLarge

EXCEL_DIGITS = 15
EXCEL_CHARACTERS = 32_767
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)(\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n])")
_AFTER_SEMICOLON = re.compile(r'(?<=;)(?="*([=@]|[+-](?![\d.]*($|[;\s]))))')
"""Where the list separator is a semicolon, Excel starts a cell there, whatever the quotes."""


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Rows], bytes]


def to_csv(rows: Rows) -> bytes:
    """CSV has no way to mark text, so what a spreadsheet would evaluate gets an apostrophe in front."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_inert, rows.columns))
    are_numbers = [kind in ("integer", "decimal", "float") for kind in rows.types]
    for row in rows.rows:
        writer.writerow(cell if is_number else _inert(cell) for cell, is_number in zip(row, are_numbers, strict=True))
    text = output.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Without the mark, Excel guesses a code page.


def _inert(cell: Any) -> Any:
    if cell is None:
        return None
    if not isinstance(cell, str):
        cell = json.dumps(cell, ensure_ascii=False)
    elif _FORMULA.match(cell):
        cell = f"'{cell}"
    return _AFTER_SEMICOLON.sub("'", cell)


def to_excel(rows: Rows) -> bytes:
    """What Excel cannot hold exactly is text: a number of over 15 digits, a time with its zone, a date before 1900."""
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Result")
        bold = book.add_format({"bold": True})
        calendar = {
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(rows.columns) - 1, 19)

        def write_text(line: int, column: int, text: str, style: Any = None) -> None:
            if len(text) > EXCEL_CHARACTERS:
                cause = f"{rows.columns[column][:100]} holds text of over {EXCEL_CHARACTERS:,} characters"
                raise TooLarge("too_large", f"{cause}, which Excel would cut; export CSV or Parquet")
            if text.startswith("<r>") and text.endswith("</r>"):  # The writer would take it for markup of its own.
                sheet.write_rich_string(line, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(line, column, text, style)

        for column, name in enumerate(rows.columns):
            write_text(0, column, name, bold)
        for line, (cells, values) in enumerate(zip(rows.rows, rows.values(), strict=True), 1):
            for column, (cell, value) in enumerate(zip(cells, values, strict=True)):
                if isinstance(value, bool):
                    sheet.write_boolean(line, column, value)
                elif _is_excel_number(value):
                    sheet.write_number(line, column, value)
                elif _is_excel_date(value):
                    sheet.write_datetime(line, column, value, calendar[type(value)])
                elif value is not None:
                    write_text(line, column, cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))
    return output.getvalue()


def _is_excel_number(value: Any) -> bool:
    if not isinstance(value, int | float | Decimal) or not Decimal(value).is_finite():
        return False
    digits = f"{Decimal(value):f}".lstrip("-")
    significant = (digits.rstrip("0") if "." in digits else digits).replace(".", "").lstrip("0")
    return isinstance(value, float) or len(significant) <= EXCEL_DIGITS


def _is_excel_date(value: Any) -> bool:
    if isinstance(value, datetime) and (value.tzinfo or value.microsecond % 1000):
        return False
    return isinstance(value, date) and value.year > 1900


def to_parquet(rows: Rows) -> bytes:
    """A time with a zone is kept as its instant, and a number of over 38 digits as text."""
    import duckdb

    from counterfoil.connectors.results.duck import create_table

    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"threads": 1}) as database:
        path = Path(folder, "result.parquet")
        create_table(database, "result", rows, too_wide="VARCHAR")
        database.table("result").write_parquet(str(path))
        return path.read_bytes()


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", to_csv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", to_excel),
    "parquet": Format("application/vnd.apache.parquet", to_parquet),
}
