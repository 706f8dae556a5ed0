"""`counterfoil ddl`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from counterfoil.errors import Invalid, TooLarge
from counterfoil.sql.ddl.dump import MAX_DUMP_SIZE, Dump
from counterfoil.sql.dialects import Dialect


def ddl(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A dump or a script of CREATE statements.")],
    dialect: Annotated[Dialect, typer.Option(help="The dialect that it is written in.")],
    output: Annotated[Literal["text", "json"], typer.Option("--format", help="Text for people, or JSON.")] = "text",
    encoding: Annotated[str | None, typer.Option(help="The file's encoding, if it is detected wrongly.")] = None,
) -> None:
    """Show what a dump defines. Needs no server. Exits 1 if a table or view could not be read."""
    dump = load_dump(file, dialect, encoding)
    typer.echo(_as_json(dump) if output == "json" else _as_text(dump, dialect))
    unreadable = [skipped for skipped in dump.skipped if skipped.unreadable]
    for skipped in unreadable:
        typer.echo(f"{file}:{skipped.line}: error: {skipped.reason}", err=True)
    if unreadable:
        raise typer.Exit(1)


def load_dump(file: Path, dialect: Dialect, encoding: str | None = None) -> Dump:
    from counterfoil.sql.ddl.reader import read_ddl
    from counterfoil.text import decode

    try:
        if file.stat().st_size > MAX_DUMP_SIZE:
            raise TooLarge("dump_too_large", f"{file} is over {MAX_DUMP_SIZE >> 20} MB; export it without its data")
        data = file.read_bytes()
    except OSError as error:
        raise Invalid("unreadable_file", f"cannot read {file}: {error.strerror}; check the path") from None
    return read_ddl(decode(data, encoding), dialect)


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
