from functools import cache
from pathlib import Path

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.script import parse_script

FOLDER = Path(__file__).parent


@cache
def catalog_of(ddl, dialect, written_in=None):
    return Catalog.of(dialect, read_ddl(ddl, written_in or dialect).tables)


def bound_case(sql, dialect="duckdb", schema="warehouse"):
    ddl = (FOLDER / f"{schema}.sql").read_text()
    bound = bind(parse_script(sql, dialect), catalog_of(ddl, dialect, "hive" if schema == "lake" else None))
    assert not bound.unresolved
    return bound
