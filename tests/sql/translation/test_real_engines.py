from pathlib import Path

import pytest

from counterfoil.checks.examples.cells import canonical
from counterfoil.connectors.scratch.database import run_on
from counterfoil.connectors.scratch.protocol import Failed
from tests.real_engines import as_bag, bound, for_each_dialect, sample_rows, warehouses  # noqa: F401
from tests.titled import titled_cases

CASES = list(titled_cases(Path(__file__).with_name("cases.sql")))


def comparable(rows, ordered):
    """MySQL has no booleans."""
    rows = [[int(cell) if isinstance(cell, bool) else cell for cell in row] for row in rows]
    return [tuple(map(canonical, row)) for row in rows] if ordered else as_bag(rows)


@pytest.mark.parametrize(("dialect", "sql", "fields"), list(for_each_dialect(CASES)))
def test_the_scratch_database_gives_what_the_real_engine_gives(dialect, sql, fields, warehouses):  # noqa: F811
    warehouse, rows = warehouses(dialect), sample_rows(dialect)
    warehouse.hold(rows)
    if "fails" in fields:
        with pytest.raises(Exception, match=r"(?i)by zero|second time|null"):
            warehouse.run(sql)
        with pytest.raises(Failed) as failure:
            run_on(bound(sql, dialect), rows)
        assert failure.value.cause == "data"
        return
    real = warehouse.run(sql)
    real = warehouse.run(f"SELECT * FROM {fields['table']}") if "table" in fields else real

    ours = run_on(bound(sql, dialect), rows).rows

    assert real
    assert comparable(ours, "ordered" in fields) == comparable(real, "ordered" in fields)
