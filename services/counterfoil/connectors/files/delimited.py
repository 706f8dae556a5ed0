"""CSV and its relatives. DuckDB scans a regular file where it lies; any other is first written out again."""

import csv
import shutil
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile, islice
from pathlib import Path

import duckdb

from counterfoil.connectors.files import layout
from counterfoil.connectors.files.cells import Cells, data_rows, write_rows
from counterfoil.connectors.files.conversion import Converter
from counterfoil.connectors.files.encoding import encoding_of, opened
from counterfoil.connectors.files.models import MAX_ROW_SIZE, FileReading, ParsedTable, Quoting, ReadOptions
from counterfoil.errors import Invalid
from counterfoil.wording import counted

DELIMITERS = "\t;|,"
"""The comma comes last, because it also turns up in numbers and names."""


def read_delimited(path: Path, options: ReadOptions, converter: Converter) -> list[ParsedTable]:
    csv.field_size_limit(MAX_ROW_SIZE)
    encoding = encoding_of(path, options.encoding)
    with opened(path, encoding) as file:
        lines = list(islice(file.readlines(MAX_ROW_SIZE), 5 * layout.HEAD_ROWS))
    if "".join(lines[:5]).lstrip().lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf")):
        raise Invalid("unknown_format", "this is a web page, XML or PDF; open it and save it as CSV or .xlsx")
    delimiter = "\t" if options.delimiter == "tab" else options.delimiter or _delimiter(lines, options.quoting)
    syntax = Syntax(delimiter, options.quoting)
    head = syntax.head(lines)
    header = layout.header_row(head, options.header)
    notes: list[str] = []
    titles = layout.titles(head, header, notes)
    if len(titles) > 1 and all(title.startswith(" ") for title in titles[1:]):
        syntax = replace(syntax, spaced=True)
        titles = syntax.head(lines)[header - 1]
        notes.append("left out the spaces after each delimiter")
    reading = FileReading(format="csv", encoding=encoding, delimiter=delimiter, header=header, notes=notes)
    # Where people write 1,5 their spreadsheets save with semicolons or tabs.
    cells = Cells(converter.folder / "cells", titles, reading, mark=None if delimiter in ";\t" else "point")

    if not (options.footer or options.pad or syntax.spaced):
        regular = replace(cells, delimiter=delimiter, quoting=options.quoting)
        if encoding == "utf-8" and header <= 1:
            regular = replace(regular, path=path, skip_header=header == 1)
        else:
            with opened(path, encoding) as file, cells.path.open("w", encoding="utf-8", newline="") as body:
                deque(islice(syntax.rows(file), header), 0)
                shutil.copyfileobj(file, body)
        # DuckDB also stops at mixed line ends and lines of spaces. If a row is really at fault, it is named below.
        with suppress(duckdb.InvalidInputException):
            return [converter.convert(regular, options)]

    with opened(path, encoding) as file:
        rows = data_rows(islice(syntax.rows(file), header, None), options.footer or 0, notes)
        write_rows(cells.path, _of_width(rows, len(titles), options.pad, notes))
    return [converter.convert(replace(cells, reading=reading.model_copy(update={"notes": notes})), options)]


@dataclass(frozen=True)
class Syntax:
    delimiter: str
    quoting: Quoting
    spaced: bool = False

    def head(self, lines: Iterable[str]) -> list[list[str]]:
        """The lines may end inside a quoted value."""
        return [row for _, row in islice(self.rows(lines, strict=False), layout.HEAD_ROWS)]

    def rows(self, lines: Iterable[str], *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
        """Each with the line on which it starts."""
        reader = csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_NONE if self.quoting == "none" else csv.QUOTE_MINIMAL,
            escapechar="\\" if self.quoting == "backslash" else None,
            skipinitialspace=self.spaced,
            strict=strict,
        )
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            size = f", or a value is over {MAX_ROW_SIZE // 2**20} MiB" if "limit" in str(error) else ""
            advice = "mend it, or set `quoting` to backslash or none"
            raise Invalid("broken_quotes", f"line {line}: a quote is not closed properly{size}; {advice}") from None


def _delimiter(lines: list[str], quoting: Quoting) -> str:
    """The one that gives the most rows the same number of values."""

    def agreeing(delimiter: str) -> int:
        widths = [len(row) for row in Syntax(delimiter, quoting).head(lines) if row]
        table = list(dropwhile(lambda width: width == 1, widths))
        most = max(Counter(width for width in table if width > 1).values(), default=0)
        return most if most * 2 >= len(table) and (most > 1 or len(table) == len(widths)) else 0

    scores = {delimiter: agreeing(delimiter) for delimiter in DELIMITERS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _of_width(rows: Iterable[tuple[int, list[str]]], width: int, pad: bool, notes: list[str]) -> Iterator[list[str]]:
    padded = 0
    for line, row in rows:
        if len(row) != width:
            fault = f"line {line} has {counted(len(row), 'value')}, and the header has {width}"
            if any(map(str.strip, row[width:])):
                advice = "quote any value that holds the delimiter, or set `delimiter`, `header` or `quoting`"
                raise Invalid("ragged_row", f"{fault}; {advice}")
            if len(row) < width and not pad:
                advice = "set `pad` to end such rows in NULLs, or `footer` to the number of last rows that are not data"
                raise Invalid("ragged_row", f"{fault}; {advice}")
            padded += len(row) < width
            row = (row + [""] * width)[:width]
        yield row
    if padded:
        notes.append(f"ended {counted(padded, 'short row')} in NULLs")
