"""`counterfoil check`."""

import json
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.errors import Invalid, TooLarge
from counterfoil.interfaces.cli.ddl import load_dump, read_sql
from counterfoil.interfaces.cli.diagnostics import describe, summarize
from counterfoil.interfaces.cli.metrics import read_registry
from counterfoil.interfaces.cli.output import Format
from counterfoil.interfaces.parameters import typed_value
from counterfoil.sql.dialects import Dialect

if TYPE_CHECKING:
    from counterfoil.checks.check import Checked
    from counterfoil.checks.examples.model import Example


def check(
    files: Annotated[list[Path], typer.Argument(metavar="SQL_FILE...", readable=False, show_default=False)],
    ddl: Annotated[list[Path], typer.Option(metavar="FILE", help="A dump of the trusted tables. May be repeated.")],
    dialect: Annotated[Dialect, typer.Option(help="The dialect of the dump and of the SQL.")],
    examples: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Examples that each file must pass: YAML, or a folder.")
    ] = None,
    static: Annotated[bool, typer.Option("--static", help="Start no engine.")] = False,
    engine_url: Annotated[
        str | None, typer.Option(metavar="URL", envvar="COUNTERFOIL_ENGINE_URL", help="A live engine to plan on.")
    ] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A placeholder's value.")] = None,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Also allow a kind of statement, such as drop_table.")
    ] = None,
    allow_setting: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Allow SET of this name.")] = None,
    metrics: Annotated[Path | None, typer.Option(help="A metric registry's YAML, to judge columns by.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The files' encoding, if it is not detected.")] = None,
    format_: Format = "text",
) -> None:
    """Check SQL files against a dump. Needs no server or model.

    Exits with 0 when no level fails, 1 when one does, and 2 when something could not be read.
    """
    from counterfoil.checks import check as checks
    from counterfoil.sql.catalog import Catalog

    dump, faults = load_dump(ddl, dialect, encoding)
    for place, reason in faults:
        typer.echo(f"{place}: warning: {reason}", err=True)
    catalog = Catalog.of(dialect, dump.tables, dump.functions)
    options = checks.Options(
        statements=checks.Options().statements | _kinds(allow or []),
        settings=frozenset(allow_setting or ()),
        parameters=dict(map(_parameter, param or ())),
        metrics=read_registry(metrics, catalog, encoding) if metrics else None,
        engine_url=engine_url,
        static=static,
        examples=_examples(examples, encoding) if examples else (),
    )
    reports, status = [], 0
    for file in files:
        try:
            sql = read_sql(file, encoding)
        except (Invalid, TooLarge) as error:
            sql, checked, status = "", checks.unreadable(error), 2
        else:
            checked = checks.check(sql, catalog, options)
        reports.append(report := checked.report)
        typer.echo(_json_line(file, checked) if format_ == "json" else describe(str(file), sql, report), nl=False)
    if format_ == "text":
        typer.echo(summarize(reports))
    raise typer.Exit(status or int(any(report.failed for report in reports)))


def _examples(paths: list[Path], encoding: str | None) -> list["Example"]:
    from counterfoil.checks.examples.files import load_examples

    return [example for path in paths for example in load_examples(path, encoding)]


def _kinds(names: list[str]) -> frozenset[str]:
    from counterfoil.sql.kinds import OPTIONAL_KINDS

    if unknown := set(names) - OPTIONAL_KINDS:
        raise Invalid("unknown_kind", f"cannot allow {min(unknown)}; choose from {', '.join(sorted(OPTIONAL_KINDS))}")
    return frozenset(names)


def _parameter(assignment: str) -> tuple[str, str | int | float | bool | date]:
    name, equals, text = assignment.partition("=")
    if not (equals and name.isidentifier()):
        raise Invalid(
            "invalid_parameter", f'--param "{assignment}" is not NAME=VALUE; write, say, --param region=north'
        )
    if name != "bizdate":
        return name, typed_value(text)
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).isoformat() == text:
            return name, day
    raise Invalid("invalid_parameter", f'bizdate must be a date, and "{text}" is not; write it as YYYY-MM-DD')


def _json_line(file: Path, checked: "Checked") -> str:
    fields = partial(asdict, dict_factory=lambda items: {key: value for key, value in items if value is not None})
    examples = {"examples": [fields(result) for result in checked.examples]} if checked.examples else {}
    return json.dumps({"file": str(file), **fields(checked.report), **examples}) + "\n"
