from pathlib import Path

import pytest

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import Footprint, trace
from counterfoil.sql.script import parse_script
from counterfoil.sql.tables import Column, Table
from tests.titled import titled_cases

COLUMNS = (Column("id", "INT"),)
TABLES = [
    Table("orders", COLUMNS),
    Table("refunds", COLUMNS),
    Table("salaries", COLUMNS),
    Table("events", COLUMNS, namespace=("raw",)),
    Table("payroll", COLUMNS, kind="view", query="SELECT id FROM salaries"),
]


@pytest.mark.parametrize(("sql", "case"), list(titled_cases(Path(__file__).with_name("footprints.sql"))))
def test_the_footprint_names_every_table_or_says_that_it_cannot(sql, case):
    dialect = case.get("dialect", "postgres")
    catalog = Catalog.of(dialect, TABLES).restricted(lambda name: name != "salaries")
    footprint = trace(parse_script(sql, dialect), catalog, [Table("draft", COLUMNS), Table("orders", ())]).footprint
    if "incomplete" in case:
        assert not footprint.complete
    else:
        assert footprint == Footprint(
            **{key: frozenset(names.split()) for key, names in case.items() if key != "dialect"}
        )
