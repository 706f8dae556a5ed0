"""Excel and OpenDocument workbooks, a table for each sheet that holds anything."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import chain, dropwhile, islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from counterfoil.connectors.files import layout
from counterfoil.connectors.files.cells import Cells, data_rows, write_rows
from counterfoil.connectors.files.conversion import Converter
from counterfoil.connectors.files.footers import footer_label
from counterfoil.connectors.files.formulas import has_uncomputed_formula
from counterfoil.connectors.files.merges import Merge, merges_of
from counterfoil.connectors.files.models import MAX_SHEETS, FileReading, ParsedTable, ReadOptions
from counterfoil.errors import Invalid, TooLarge

_NUMBER = re.compile(r"\W*[\d.,\s']+(?:e[-+]\d+)?\W*")


def read_workbook(path: Path, options: ReadOptions, converter: Converter) -> list[ParsedTable]:
    """Among several sheets, `header` and `footer` apply only to those that need them, so that no other loses a row."""
    sets_rows = options.header is not None or options.footer
    is_shared = bool(sets_rows) and sum(1 for _ in islice(_sheets(path, options.sheet), 2)) > 1
    # What a shared footer leaves of each sheet is checked as if none had been given.
    checked = options.model_copy(update={"footer": None}) if is_shared and options.footer else options
    tables, used_header, used_footer = [], False, False
    for sheet, notes in _sheets(path, options.sheet):
        try:
            if has_uncomputed_formula(path, sheet.name):
                advice = "open it in a spreadsheet program and save it again"
                raise Invalid("uncomputed_formula", f"it has formulas that were saved without their results; {advice}")
            own = _own_options(sheet, options) if is_shared else options
            cells = _cells(sheet, merges_of(path, sheet), notes, own, converter.folder / "cells")
            tables.append(converter.convert(cells, checked))
        except Invalid as error:
            message = f'sheet "{sheet.name}": {error.message}. To read one sheet by itself, set `sheet`'
            raise Invalid(error.code, error.message if options.sheet else message) from None
        used_header |= own.header == options.header
        used_footer |= bool(own.footer) or not options.footer
    if not tables:
        raise Invalid("empty_file", "no sheet holds a value; if it has only formulas, open it and save it again")
    if not (used_header and used_footer):
        option = "footer" if used_header else "header"
        advice = "upload the sheet that needs it by itself, with `sheet`"
        raise Invalid(f"ambiguous_{option}", f"nothing shows which sheet `{option}` is meant for; {advice}")
    return tables


def _own_options(sheet: CalamineSheet, options: ReadOptions) -> ReadOptions:
    """A header that is beyond doubt stands, and a footer starts at a row that looks like one."""
    header, footer = options.header, 0
    if header is not None:
        with suppress(Invalid):
            header = layout.header_row(list(islice(_rows(sheet, options), layout.HEAD_ROWS)), None)
    if options.footer:
        last = deque((row for row in _rows(sheet, options) if any(map(str.strip, row))), options.footer + 1)
        has_no_prose = not any(map(str.isalpha, last.popleft()[0])) if last else False
        footer = len(list(dropwhile(lambda row: not footer_label(row, words_are_odd=has_no_prose), last)))
    return options.model_copy(update={"header": header, "footer": footer})


def _sheets(path: Path, only: str | None) -> Iterator[tuple[CalamineSheet, list[str]]]:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            chosen = [sheet for sheet in sheets if only in (None, sheet.name)]
            if only and not chosen:
                names = ", ".join(f'"{sheet.name}"' for sheet in sheets)
                raise Invalid("unknown_sheet", f'there is no sheet "{only}"; it has {names}')
            if len(chosen) > MAX_SHEETS:
                raise TooLarge("too_many_sheets", f"it has more than {MAX_SHEETS} sheets; choose one with `sheet`")
            for about in chosen:
                if (sheet := _sheet(book, about.name)).start:
                    yield sheet, [] if about.visible == SheetVisibleEnum.Visible else ["the sheet is hidden"]
    except CalamineError as error:
        advice = "unpack it if it is an archive, remove any password, or save it again"
        if "Cell limit" in str(error):
            advice = "delete any stray cell far from the table, or save it as CSV"
        raise Invalid("unreadable_workbook", f"this cannot be read as a workbook ({error}); {advice}") from None


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _cells(sheet: CalamineSheet, merges: list[Merge], notes: list[str], options: ReadOptions, path: Path) -> Cells:
    rows = _rows(sheet, options)
    head = list(islice(rows, layout.HEAD_ROWS))
    header = layout.header_row(head, options.header)
    titles = layout.titles(head, header, notes)
    if any(last_row >= header for _, (last_row, _) in merges):
        notes.append("a label that is merged over several rows is in each, and a merged number only in the first")
    numbered = enumerate(chain(head[header:], rows), header + 1)
    body = data_rows(_with_merged_labels(numbered, merges, sheet), options.footer or 0, notes)
    write_rows(path, (row for _, row in body))
    return Cells(path, titles, FileReading(format="excel", sheet=sheet.name, header=header, notes=notes))


def _rows(sheet: CalamineSheet, options: ReadOptions) -> Iterator[list[str]]:
    mark = "," if options.decimal == "comma" else "."
    return ([_text(cell, mark) for cell in row] for row in sheet.iter_rows(preserve_errors=True))


def _with_merged_labels(
    rows: Iterable[tuple[int, list[str]]], merges: list[Merge], sheet: CalamineSheet
) -> Iterator[tuple[int, list[str]]]:
    """A label or a date belongs to every row that it spans. An amount does not, or it would be summed again."""
    left = sheet.start[1] if sheet.start else 0
    starting: dict[int, list[tuple[int, int]]] = {}
    for (first_row, column), (last_row, _) in merges:
        starting.setdefault(first_row + 1, []).append((column - left, last_row + 1))
    spanning: dict[int, tuple[str, int]] = {}
    for number, row in rows:
        if any(map(str.strip, row)):
            for column, (label, until) in spanning.items():
                if number <= until:
                    row[column] = label
        for column, until in starting.get(number, ()):
            if 0 <= column < len(row) and not _NUMBER.fullmatch(row[column]):
                spanning[column] = row[column], until
        yield number, row


def _text(cell: object, mark: str) -> str:
    """Spelled so that it is read back as the same value. Text that looks like a number or a date is read as one too."""
    match cell:
        case float():
            return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else repr(cell).replace(".", mark)
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case timedelta():
            hours, rest = divmod(abs(cell), timedelta(hours=1))
            return f"{'-' if cell.days < 0 else ''}{hours}{str(rest)[1:]}"
    return str(cell)
