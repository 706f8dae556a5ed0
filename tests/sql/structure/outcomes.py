"""The SQL in cases/. Run as a module with a dialect, it prints that dialect's cases for ops/structure/label.py.

A file starts with any tables that it adds to warehouse.sql. An outcome is `valid`, `unchecked`, or the severity and
code of the only finding.
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.titled import titled_cases

FOLDER = Path(__file__).with_name("cases")
WAREHOUSE = (FOLDER / "warehouse.sql").read_text()
SHARE_PORTABLE = ("postgres", "mysql", "spark")


@dataclass(frozen=True)
class Case:
    dialect: str
    ddl: str
    title: str
    sql: str
    outcome: str


def cases_of(dialect):
    own = FOLDER / f"{dialect}.sql"
    tables = re.sub(r", PRIMARY KEY \(.*?\)| NOT NULL", "", WAREHOUSE) if dialect == "spark" else WAREHOUSE
    ddl = tables + own.read_text().partition("-- case: ")[0]
    paths = [own, FOLDER / "portable.sql"] if dialect in SHARE_PORTABLE else [own]
    found = [case for path in paths for case in titled_cases(path)]
    return [Case(dialect, ddl, case.id, case.values[0], **case.values[1]) for case in found]


if __name__ == "__main__":
    for case in cases_of(sys.argv[1]):
        # EXPLAIN takes one statement, and no definition.
        if not case.sql.startswith("CREATE"):
            definitions = [definition for definition in case.ddl.split(";") if definition.strip()]
            print(json.dumps({"dialect": case.dialect, "schema": "warehouse", "ddl": definitions, "sql": case.sql}))
