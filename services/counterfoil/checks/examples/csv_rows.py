"""Rows written as CSV, or as a table with bars, such as psql and Markdown print."""

import csv
import io
import re
from collections import Counter

from counterfoil.sql.findings import Row

DELIMITERS = ",;\t|"
NULLS = frozenset({"", "NULL", "null", "\\N"})
RULE = re.compile(r"[|+: ]*-{3}[-|+: ]*|\(\d+ rows?\)")
"""The line under a table's header, or psql's count below it."""


def read_rows(text: str) -> list[Row]:
    """The first line names the columns. Raises ValueError, naming the line."""
    records = _records(text)
    if not records:
        raise ValueError("it is empty; its first line must name the columns")
    (header_line, header), *body = records
    names = [name for name in header if name]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f'line {header_line} names the column "{repeated[0]}" twice')
    width = max(place for place, name in enumerate(header, 1) if name)
    rows: list[Row] = []
    for line, cells in body:
        if cells == header:
            raise ValueError(f"line {line} repeats the header; remove it")
        if len(cells) < width or any(cells[width:]) or any(c and not n for n, c in zip(header, cells, strict=False)):
            raise ValueError(
                f"line {line} does not match the {len(names)} columns named on line {header_line}; "
                "keep only a header and its rows, and quote any value that holds the delimiter"
            )
        rows.append({name: None if cell in NULLS else cell for name, cell in zip(header, cells, strict=False) if name})
    return rows


def _records(text: str) -> list[tuple[int, list[str]]]:
    if declared := re.match(r"sep=(.)(?=[\r\n])", text):  # Excel's hint
        delimiter, text = declared[1], text[declared.end() :]
    else:
        header = next((line for line in text.splitlines() if line.strip() and not RULE.fullmatch(line)), "")
        delimiter = max(DELIMITERS, key=header.count)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        records = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not valid CSV ({error}); check its quotes") from None
    return [
        (line, cells)
        for line, cells in records
        if any(cells) and not (delimiter == "|" and RULE.fullmatch("|".join(cells)))
    ]
