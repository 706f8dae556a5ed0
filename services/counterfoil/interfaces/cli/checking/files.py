"""Run the checks on SQL files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from counterfoil.checks import check as checks
from counterfoil.errors import CounterfoilError, Invalid, TooLarge
from counterfoil.interfaces.cli.checking.results import FileResult
from counterfoil.interfaces.cli.checking.suppressions import apply_suppressions
from counterfoil.interfaces.cli.ddl import read_sql
from counterfoil.sql.catalog import Catalog

Checker = Callable[[Path, str], FileResult]
"""Checks the SQL of one file."""


def check_sql(catalog: Catalog, options: checks.Options, path: Path, sql: str) -> FileResult:
    checked = checks.check(sql, catalog, options)
    result = FileResult(path, sql, checked.report, checked.examples)
    return apply_suppressions(result, catalog.dialect, options.parameters)


def check_files(paths: Iterable[Path], encoding: str | None, check: Checker) -> Iterator[FileResult]:
    """A file that cannot be read has a result too, and stops no other."""
    for path in paths:
        try:
            sql = read_sql(path, encoding)
        except (Invalid, TooLarge) as error:
            yield unreadable(path, error)
        else:
            yield check(path, sql)


def unreadable(path: Path, error: CounterfoilError) -> FileResult:
    return FileResult(path, "", checks.unreadable(error).report, unreadable=True)
