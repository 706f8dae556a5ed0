"""`counterfoil ddl`."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from counterfoil.errors import Invalid, TooLarge
from counterfoil.interfaces.cli.output import Format
from counterfoil.interfaces.cli.remote import Encoding
from counterfoil.sql.ddl.dump import MAX_DUMP_SIZE, Dump
from counterfoil.sql.dialects import Dialect


def ddl(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A dump or a script of CREATE statements.")],
    dialect: Annotated[Dialect, typer.Option(help="The dialect that it is written in.")],
    format_: Format = "text",
    encoding: Encoding = None,
) -> None:
    """Show what a dump defines. Needs no server. Exits 1 if a table or view could not be read."""
    dump, faults = load_dump([file], dialect, encoding)
    typer.echo(_as_json(dump) if format_ == "json" else _as_text(dump, dialect))
    for place, reason in faults:
        typer.echo(f"{place}: error: {reason}", err=True)
    if faults:
        raise typer.Exit(1)


def load_dump(files: Sequence[Path], dialect: Dialect, encoding: str | None) -> tuple[Dump, list[tuple[str, str]]]:
    """What the files define, and the `file:line` and reason of each definition that could not be read."""
    from counterfoil.sql.ddl.decoding import decode_dump
    from counterfoil.sql.ddl.reader import plain_text, read_ddl

    texts = [plain_text(decode_dump(_read_within_limit(file), encoding, name=str(file))) for file in files]
    # The files are read as one text, so that a later file can alter the tables of an earlier one.
    dump = read_ddl("\n;\n".join(texts), dialect)
    starts = list(accumulate((text.count("\n") + 2 for text in texts[:-1]), initial=0))
    faults = []
    for skipped in dump.skipped:
        if skipped.unreadable:
            at = bisect_left(starts, skipped.line) - 1
            faults.append((f"{files[at]}:{skipped.line - starts[at]}", skipped.reason))
    return dump, faults


def read_sql(file: Path, encoding: str | None) -> str:
    from counterfoil.text import decode

    return decode(_read_within_limit(file), encoding, name=str(file))


def _read_within_limit(file: Path) -> bytes:
    try:
        if file.stat().st_size <= MAX_DUMP_SIZE:
            return file.read_bytes()
    except OSError as error:
        raise Invalid("unreadable_file", f"cannot read {file}: {error.strerror}; check the path") from None
    raise TooLarge("dump_too_large", f"{file} is over {MAX_DUMP_SIZE >> 20} MB; export it without its data")


def _as_json(dump: Dump) -> str:
    tables = [{**_fields(table), "name": table.qualified_name} for table in dump.tables]
    return json.dumps({"tables": tables, "skipped": dump.skipped}, default=_fields)


def _fields(record: object) -> dict[str, object]:
    return {name: getattr(record, name) for name in getattr(record, "__slots__")}  # noqa: B009


def _as_text(dump: Dump, dialect: Dialect) -> str:
    from counterfoil.sql.ddl.render import create_statement

    views = sum(table.kind == "view" for table in dump.tables)
    lines = [f"{create_statement(table, dialect)};\n" for table in dump.tables]
    lines += [f"-- skipped line {skipped.line}: {' '.join(skipped.reason.split())}" for skipped in dump.skipped]
    lines.append(f"-- tables: {len(dump.tables) - views}, views: {views}, skipped: {len(dump.skipped)}")
    return "\n".join(lines)
