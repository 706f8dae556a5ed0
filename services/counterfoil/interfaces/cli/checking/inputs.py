"""What one run checks, and the definitions that it is checked against."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.checking.files import Checker, check_files
from counterfoil.interfaces.cli.checking.results import FileResult
from counterfoil.interfaces.cli.ddl import load_dump
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.dump import Dump
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Table


@dataclass(frozen=True, slots=True)
class Inputs:
    catalog: Catalog
    check_each: Callable[[Checker], Iterator[FileResult]]
    warnings: Sequence[str]
    """What had to be left out."""


def file_inputs(files: Sequence[Path], ddl: Sequence[Path], dialect: Dialect | None, encoding: str | None) -> Inputs:
    if not (files and ddl and dialect):
        missing = "SQL_FILE" if not files else "--dialect" if ddl else "--ddl"
        advice = "give SQL files with --ddl and --dialect or with --data URL, or a dbt project with --dbt TARGET_FOLDER"
        raise Invalid("missing_option", f"{missing} is missing; {advice}")
    dump, warnings = _dump(ddl, dialect, encoding)
    catalog = Catalog.of(dialect, dump.tables, dump.functions)
    return Inputs(catalog, partial(check_files, files, encoding), warnings)


def live_inputs(files: Sequence[Path], url: str, dialect: Dialect | None, encoding: str | None) -> Inputs:
    """Reads the definitions from the warehouse, whose URL also tells the dialect."""
    from counterfoil.connectors.warehouses.addresses import parse_address
    from counterfoil.connectors.warehouses.catalog import read_catalog
    from counterfoil.connectors.warehouses.registry import BY_SCHEME

    if dialect is None:
        warehouse = BY_SCHEME.get(url.partition(":")[0].partition("+")[0])
        if warehouse is None:
            raise Invalid("invalid_url", "--data is not a known kind of URL, such as postgresql://user@host/database")
        dialect = warehouse.dialects[0]
    tables = read_catalog(url, dialect)
    if dialect == "mysql":  # Its catalog leaves out the database, which SQL may well name.
        tables = tuple(_in_database(table, parse_address(url, "--data").database or "") for table in tables)
    return Inputs(Catalog.of(dialect, tables), partial(check_files, files, encoding), ())


def _in_database(table: Table, database: str) -> Table:
    keys = (key if "." in key.table else replace(key, table=f"{database}.{key.table}") for key in table.foreign_keys)
    return replace(table, namespace=(database,), foreign_keys=tuple(keys))


def dbt_inputs(
    target: Path, files: Sequence[Path], ddl: Sequence[Path], dialect: Dialect | None, encoding: str | None
) -> Inputs:
    """`files` chooses among the models. `ddl` adds the tables and functions that dbt does not know of."""
    from counterfoil.interfaces.cli.checking.dbt.project import check_models, chosen_models, read_project

    project = read_project(target, dialect)
    dump, warnings = _dump(ddl, project.dialect, encoding) if ddl else (Dump(()), [])
    known = Catalog.of(project.dialect, project.tables)
    others = [table for table in dump.tables if not known.find((*table.namespace, table.name))]
    models = chosen_models(project, files, warnings.append)
    catalog = Catalog.of(project.dialect, [*project.tables, *others], dump.functions)
    return Inputs(catalog, partial(check_models, project, models, encoding), warnings)


def _dump(ddl: Sequence[Path], dialect: Dialect, encoding: str | None) -> tuple[Dump, list[str]]:
    dump, faults = load_dump(ddl, dialect, encoding)
    return dump, [f"{place}: warning: {reason}" for place, reason in faults]
