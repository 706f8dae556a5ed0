from pathlib import Path

import pytest

from counterfoil.checks.rerun import rerun_safety
from tests.real_engines import bound, for_each_dialect, sample_rows, warehouses, written_by  # noqa: F401
from tests.titled import titled_cases

CASES = list(titled_cases(Path(__file__).with_name("loads.sql")))


def survives_a_rerun(warehouse, sql, rows):
    targets = sorted(written_by(sql, warehouse.dialect))
    warehouse.hold(rows)
    warehouse.run(sql)
    first = [warehouse.read(name) for name in targets]
    try:
        warehouse.run(sql)
    except Exception as error:
        assert any(word in str(error).lower() for word in ("duplicate", "unique", "a second time"))
        return False
    return first == [warehouse.read(name) for name in targets]


@pytest.mark.parametrize(("dialect", "sql", "fields"), list(for_each_dialect(CASES)))
def test_a_load_is_judged_as_its_real_engine_behaves(dialect, sql, fields, warehouses):  # noqa: F811
    is_safe = survives_a_rerun(warehouses(dialect), sql, sample_rows(dialect))
    assert is_safe == (fields["safe"] == "yes")

    outcome = rerun_safety(bound(sql, dialect))

    assert not outcome.unproved
    assert [finding.code for finding in outcome.findings] == ([] if is_safe else ["not_rerunnable"])
    for finding in outcome.findings:
        assert not survives_a_rerun(warehouses(dialect), sql, finding.counterexample.rows)
