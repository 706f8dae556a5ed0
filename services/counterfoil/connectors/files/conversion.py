"""Write cells as typed Parquet.

Types are chosen from the first rows, and every value is checked against its type as it is written. A file that keeps
to its start is therefore read once. In any other, the values that do not fit are surveyed and the types chosen again.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

import duckdb

from counterfoil.connectors.duck import literal
from counterfoil.connectors.files.cells import Cells, shown
from counterfoil.connectors.files.column_types import Doubt, Typing, as_text
from counterfoil.connectors.files.footers import footer_label, subtotal_label, summed_column
from counterfoil.connectors.files.inference import MIXED, infer
from counterfoil.connectors.files.labels import merged_values, warning_sign
from counterfoil.connectors.files.layout import column_names
from counterfoil.connectors.files.models import SAMPLE_ROWS, FileColumn, FileReading, ParsedTable, ReadOptions
from counterfoil.connectors.files.spellings import is_filled, survey
from counterfoil.errors import Invalid
from counterfoil.sql.literals import quoted
from counterfoil.wording import counted

SAMPLE_CELLS = 10_000
_LABEL_COLUMNS = 3
_SPREADSHEET_ROWS = 2**20
"""Totals come from spreadsheets, so of a table that is too long for one only the last rows are looked at."""
_MISFIT = "a value does not fit its type"
Typings = Mapping[int, Typing | Doubt]


class Converter:
    def __init__(self, folder: Path, announce: Callable[[str], None] = lambda _: None) -> None:
        """It works in `folder`, and announces each pass over the rows."""
        self.folder = folder
        self._announce = announce
        self._written = 0
        self.db = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.db.execute("SET threads = least(current_setting('threads'), 4)")  # Each holds a row group in memory.
        self.db.execute(f"SET memory_limit = '512MB'; SET temp_directory = {literal(folder / 'spill')}")
        # It would hoist what only an odd value needs out of its CASE, and compute it for every value.
        self.db.execute("SET disabled_optimizers = 'common_subexpressions'")
        self.db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = true; SET enable_progress_bar_print = false")

    def convert(self, cells: Cells, options: ReadOptions) -> ParsedTable:
        names, path = column_names(cells.titles), self.next_parquet()
        rows = _without_nulls(cells, options.nulls)
        text = dict.fromkeys(_named(names, "text", options.text, cells.reading), Typing())
        sure = _named(names, "number", options.number, cells.reading)
        seen = survey(self.db, f"FROM {rows} LIMIT {max(SAMPLE_CELLS // len(names), 20)}")
        rounds: Counter[int] = Counter()
        while True:
            typings = infer({index: seen[index] for index in seen if index not in text}, cells, options) | text
            doubts = {index: typing for index, typing in sorted(typings.items()) if isinstance(typing, Doubt)}
            signs = {
                index: sign
                for index, typing in typings.items()
                if isinstance(typing, Typing) and index not in sure and cells.reading.format != "json"
                if (sign := warning_sign(f"c{index}", typing, seen.get(index, ())))
            }
            if not doubts and (empty := self._write(rows, cells, names, typings, signs, path)) is not None:
                break
            for index, doubt in doubts.items():
                if rounds[index]:
                    raise _refusal(names[index], doubt)
            self._announce("choosing types")
            for index, misfits in survey(self.db, _misfits(rows, len(names), typings)).items():
                seen[index] += misfits
                rounds[index] += 1
                if rounds[index] > 3:  # Such as 1e999, which is spelled like a number and is none.
                    text[index] = as_text("no other type holds all of its values")
        for index in signs:
            typing = typings[index]
            if self._count(f"suspect_{index}") and isinstance(typing, Typing):
                self._announce("comparing numbers")
                if merged := merged_values(self.db, rows, f"c{index}", typing):
                    raise _refusal(names[index], merged)
        notes = [f"left out {counted(empty, 'empty row')}"] if empty else []
        notes = [*cells.reading.notes, *notes, *_column_notes(cells.titles, names, typings)]
        table = self.described(path, cells.reading.model_copy(update={"notes": notes}))
        if options.footer is None and cells.reading.format != "json" and table.rows > 1:
            self._refuse_footer(path, table, is_mixed=typings.get(0) == MIXED)
        if options.footer != 0 and cells.reading.format != "json" and table.rows <= _SPREADSHEET_ROWS:
            self._refuse_subtotals(path, table, kept={names[index] for index in text})
        return table

    def described(self, path: Path, reading: FileReading) -> ParsedTable:
        source = _parquet(path)
        described = self.db.execute(f"DESCRIBE FROM {source}").fetchall()
        columns = [FileColumn(name=name, type=type_) for name, type_, *_ in described]
        [(rows,)] = self.db.execute(f"SELECT count(*) FROM {source}").fetchall()
        sample = self.db.execute(f"SELECT left(COLUMNS(*)::VARCHAR, 200) FROM (FROM {source} LIMIT {SAMPLE_ROWS})")
        return ParsedTable(
            parquet=path.name, columns=columns, rows=rows, sample=list(map(list, sample.fetchall())), reading=reading
        )

    def next_parquet(self) -> Path:
        self._written += 1
        return self.folder / f"{self._written}.parquet"

    def _write(
        self, rows: str, cells: Cells, names: Sequence[str], typings: Typings, signs: Mapping[int, str], path: Path
    ) -> int | None:
        """How many rows were left out for being empty, or None if a value did not fit.

        The values that show their column's sign are counted on the way.
        """
        self._announce(f"reading {cells.reading.sheet or 'rows'}")
        misfit = f"error('{_MISFIT}')"
        values, checks = [], []
        for index, name in enumerate(names):
            column, typing = f"c{index}", typings.get(index)
            if isinstance(typing, Typing):
                values.append(f"{typing.checked(column, misfit)} AS {quoted(name)}")
                continue
            checks.append(f"WHEN {is_filled(column)} THEN {misfit}")
            if cells.titles[index].strip():
                values.append(f"{column} AS {quoted(name)}")
        for index, sign in signs.items():
            self.db.execute(f"CREATE OR REPLACE SEQUENCE suspect_{index}")
            checks.append(f"WHEN CASE WHEN {sign} THEN nextval('suspect_{index}') < 0 END THEN true")
        if cells.reading.format != "json":
            first = ", ".join(f"c{index}" for index in range(len(names)))
            # Any visible character sorts after the space, so only a row that starts with none is looked at whole.
            checks.append(f"WHEN coalesce({first}) >= '!' THEN true")
            checks.append(f"WHEN NOT {is_filled(f'concat({first})')} THEN nextval('empty') < 0")
        if not values:
            raise Invalid("empty_file", "no column has a name or a value; check the export")
        query = f"SELECT {', '.join(values)} FROM {rows} WHERE CASE {' '.join(checks)} ELSE true END"
        group = max(2_048, min(122_880, 2_000_000 // len(names)))
        layout = f"FORMAT parquet, ROW_GROUP_SIZE {group}, DICTIONARY_SIZE_LIMIT 2048, WRITE_BLOOM_FILTER false"
        self.db.execute("CREATE OR REPLACE SEQUENCE empty")
        try:
            self.db.execute(f"COPY ({query}) TO {literal(path)} ({layout})")
        except duckdb.InvalidInputException as error:
            if str(error).endswith(f"Error: {_MISFIT}"):
                return None
            raise
        return self._count("empty")

    def _count(self, sequence: str) -> int:
        [(following,)] = self.db.execute(f"SELECT nextval('{sequence}')").fetchall()
        return int(following) - 1

    def _refuse_footer(self, path: Path, table: ParsedTable, *, is_mixed: bool) -> None:
        """A total that passed for a row would double every sum."""
        advice = "set `footer` to the number of last rows that are not data, or to 0 to keep them all"
        last = f"FROM {_parquet(path)} LIMIT 3 OFFSET {max(table.rows - 3, 1)}"
        for row in self.db.execute(f"SELECT COLUMNS(*)::VARCHAR FROM ({last})").fetchall():
            if label := footer_label(row, words_are_odd=is_mixed):
                raise Invalid("ambiguous_footer", f"a row at the end starts with {shown(label)}; {advice}")
        if table.rows <= _SPREADSHEET_ROWS and (name := summed_column(self.db, _parquet(path), table)):
            raise Invalid("ambiguous_footer", f"the last value of {shown(name)} is the sum of the others; {advice}")

    def _refuse_subtotals(self, path: Path, table: ParsedTable, kept: Collection[str]) -> None:
        """Their labels stand in one of the first columns of text."""
        for name in [column.name for column in table.columns if column.type == "VARCHAR"][:_LABEL_COLUMNS]:
            if name not in kept and (label := subtotal_label(self.db, _parquet(path), name)):
                cause = f"holds {shown(label)}, and a subtotal would be counted twice"
                raise _refusal(name, Doubt("ambiguous_subtotal", f"{cause}; remove such rows"))


def _refusal(column: str, doubt: Doubt) -> Invalid:
    return Invalid(doubt.code, f"the column {shown(column)} {doubt.message}, or name it in `text`")


def _parquet(path: Path) -> str:
    return f"read_parquet({literal(path)}, hive_partitioning = false)"


def _without_nulls(cells: Cells, nulls: Sequence[str]) -> str:
    if not nulls:
        return cells.scan()
    listed = ", ".join(map(literal, nulls))
    return f"(SELECT CASE WHEN trim(COLUMNS(*)) IN ({listed}) THEN NULL ELSE COLUMNS(*) END FROM {cells.scan()})"


def _named(names: Sequence[str], option: str, given: Sequence[str], reading: FileReading) -> list[int]:
    """In a workbook, a name may be meant for another sheet."""
    folded = [name.casefold() for name in names]
    wanted = {name.casefold() for name in given}
    if reading.format != "excel" and (unknown := sorted(wanted - {"*", *folded})):
        raise Invalid(
            "unknown_column", f"`{option}` names {shown(unknown[0])}; the columns are {', '.join(names[:50])}"
        )
    return [index for index, name in enumerate(folded) if name in wanted or "*" in wanted]


def _misfits(rows: str, width: int, typings: Typings) -> str:
    """A query of the values that the types so far do not cover."""

    def uncovered(column: str, typing: Typing | Doubt | None) -> str:
        if not isinstance(typing, Typing):
            return column
        return f"if({typing.converted(column)} IS NULL, {column}, NULL)" if typing.branches else "NULL::VARCHAR"

    columns = (f"{uncovered(f'c{index}', typings.get(index))} AS c{index}" for index in range(width))
    return f"SELECT {', '.join(columns)} FROM {rows}"


def _column_notes(titles: Sequence[str], names: Sequence[str], typings: Typings) -> Iterator[str]:
    for index, (title, name) in enumerate(zip(titles, names, strict=True)):
        if title.strip() and name != " ".join(title.split()):
            yield f"column {index + 1} is renamed {shown(name)}"
        if isinstance(typing := typings.get(index), Typing) and typing.note:
            yield f"{shown(name)} {typing.note}"
