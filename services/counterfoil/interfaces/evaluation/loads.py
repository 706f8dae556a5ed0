"""Play a delivered load through its bizdates, on a database that belongs to the run."""

import shutil
from collections.abc import Callable, Mapping

from sqlglot import exp

from counterfoil.checks.check import Options, check
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.warehouses.scripts import run_script
from counterfoil.errors import Invalid, Unavailable
from counterfoil.interfaces.evaluation.databases import Database
from counterfoil.interfaces.evaluation.questions import EvalLoad
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.parameters import Parameter, substitute
from counterfoil.sql.script import parse_script

RUN_SECONDS = 600


def make_copy(database: Database, load: EvalLoad) -> None:
    """Copy the set's file, and create the load's target in the copy."""
    assert database.file and database.copy, "only a load on a file has a copy"
    database.copy.parent.mkdir(parents=True)
    shutil.copyfile(database.file, database.copy)
    if error := _run(database, load.target_ddl, {}):
        raise Invalid("invalid_target", f"target_ddl does not run: {error}")


def final_rows(load: EvalLoad, sql: str, database: Database, catalog: Catalog, query: Callable[[str], Rows]) -> Rows:
    """The rows of the target after the last bizdate. Raises `Invalid` if the SQL is refused or a run fails."""
    dialect = database.source.dialect
    written, name = _target_of(load, dialect)
    checked = check(sql, catalog, Options(static=True, for_job=True))
    if (content := checked.report.levels["content"]).status == "failed":
        raise Invalid("not_a_load", f"it could not be a job: {content.reason}")
    target = catalog.find(name)
    if not (target and checked.footprint.complete and checked.footprint.writes == {target.qualified_name}):
        raise Invalid("not_a_load", f"it must write {written}, and no other table")
    for bizdate in load.bizdates:
        if error := _run(database, sql, {"bizdate": bizdate}):
            raise Invalid("run_failed", f"the run for {bizdate} failed: {error}")
    return query(f"SELECT * FROM {written}")


def _target_of(load: EvalLoad, dialect: Dialect) -> tuple[str, list[str]]:
    """The first table in `target_ddl`: as SQL spells it, and the parts of its name."""
    table = parse_script(load.target_ddl, dialect).statements[0].tree.find(exp.Table)
    if table is None:
        raise Unavailable("invalid_target", "target_ddl names no table; give the target's CREATE TABLE")
    return table.sql(dialect), [part.name for part in table.parts]


def _run(database: Database, sql: str, values: Mapping[str, Parameter]) -> str | None:
    """Returns the error, if there is one."""
    dialect = database.source.dialect
    statements = [substitute(each.text, dialect, values) for each in parse_script(sql, dialect, values).statements]
    return run_script(database.source.reading() or "", dialect, statements, RUN_SECONDS).error
