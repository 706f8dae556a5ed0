from pathlib import Path

import pytest

from counterfoil.checks.examples.cells import canonical
from counterfoil.connectors.scratch.database import run_on
from counterfoil.sql.translation.program import Untranslatable
from tests.real_engines import bound, catalog, sample_rows
from tests.titled import titled_cases


@pytest.mark.parametrize(("sql", "fields"), list(titled_cases(Path(__file__).with_name("without_an_engine.sql"))))
def test_a_translation_gives_the_expected_row_or_is_refused(sql, fields):
    dialect = fields["dialect"]
    rows = {catalog(dialect).find(["customers"]).name: sample_rows(dialect)["customers"]}
    if "refused" in fields:
        with pytest.raises(Untranslatable, match=fields["refused"]):
            run_on(bound(sql, dialect), rows)
    else:
        (row,) = run_on(bound(sql, dialect), rows).rows
        assert ", ".join(str(canonical(cell)) for cell in row) == fields["gives"]
