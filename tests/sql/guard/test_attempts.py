import re
from pathlib import Path

import pytest

from counterfoil.errors import CounterfoilError, Unavailable
from tests.servers import dialect_of
from tests.sql.guard.conftest import ENGINES, KEY
from tests.titled import titled_cases


def on_each_engine(name):
    for case in titled_cases(Path(__file__).with_name(name)):
        sql, fields = case.values
        for engine in ENGINES:
            if not fields or {engine, dialect_of(engine)} & set(fields["on"].split()):
                yield pytest.param(engine, sql, id=f"{engine}: {case.id}")


def outcome(run, sql):
    try:
        rows = run(sql)
    except Unavailable:
        raise
    except CounterfoilError as error:
        return error.message
    return repr((rows.columns, rows.rows))


@pytest.mark.parametrize(("engine", "sql"), list(on_each_engine("refused.sql")))
def test_what_writes_or_reads_outside_the_tables_is_refused_by_the_guard(warehouse, tmp_path_factory, engine, sql):
    file = tmp_path_factory.getbasetemp() / "rows.csv"
    file.write_text("9,x\n")
    with pytest.raises(CounterfoilError) as refusal:
        warehouse(engine).guarded(re.sub(r"\bFILE\b", str(file), sql))
    assert refusal.value.code not in ("query_failed", "source_unavailable")


@pytest.mark.parametrize(("engine", "sql"), list(on_each_engine("hidden.sql")))
def test_nothing_that_is_hidden_changes_a_result_or_an_error(warehouse, engine, sql):
    one, other = warehouse(engine, 0), warehouse(engine, 1)
    seen = outcome(one.guarded, sql)
    assert seen == outcome(other.guarded, sql)
    assert "hidden-" not in seen
    assert KEY not in seen


@pytest.mark.heavy
@pytest.mark.parametrize(("engine", "sql"), list(on_each_engine("hidden.sql")))
def test_each_attempt_to_read_what_is_hidden_works_without_the_guard(warehouse, engine, sql):
    seen = outcome(warehouse(engine, 0).unguarded, sql)
    assert "hidden-" in seen or seen != outcome(warehouse(engine, 1).unguarded, sql)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_engine_refuses_a_write_that_got_past_the_guard(warehouse, engine):
    before = warehouse(engine).contents()
    for sql in (
        "DELETE FROM notes RETURNING id",
        "SELECT 1; COMMIT; DELETE FROM notes; COMMIT",
        "WITH gone AS (DELETE FROM notes RETURNING id) SELECT * FROM gone",
        "SELECT nextval(counter)" if engine == "mariadb" else "SELECT nextval('counter')",
    ):
        with pytest.raises(CounterfoilError) as refusal:
            warehouse(engine).unguarded(sql)
        assert refusal.value.code == "query_failed"
    assert warehouse(engine).contents() == before
