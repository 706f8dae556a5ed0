"""The process that holds a scratch DuckDB. It answers each line of JSON with one, and ends with its input.

DuckDB evaluates constant expressions while it binds, outside its memory limit and deaf to interrupts. Only a process
can be capped and killed. The cap is on processor time, so that a busy machine gives the same verdict as an idle one.
"""

import json
import signal
import sys

import duckdb

from counterfoil.connectors.children import limit_memory
from counterfoil.connectors.duck import SCRATCH

# Faults of the scratch database, which say nothing about the SQL. They end the process.
EXHAUSTED = (duckdb.OutOfMemoryException, duckdb.InternalException, duckdb.FatalException)
MAX_BYTES = 1 << 30


def main() -> None:
    database = duckdb.connect(":memory:", config=SCRATCH)
    database.execute("SET errors_as_json = true; SET enable_progress_bar = false; SET lock_configuration = true")
    limit_memory(MAX_BYTES)
    for line in sys.stdin:
        print(json.dumps(_answer(database, **json.loads(line))), flush=True)


def _answer(database: duckdb.DuckDBPyConnection, sql: str, execute: bool, seconds: float | None) -> dict[str, object]:
    if seconds is not None:
        signal.setitimer(signal.ITIMER_PROF, seconds)  # Its signal ends the process.
    try:
        statements = database.extract_statements(sql)
        # EXPLAIN covers one statement, and DuckDB would run any that followed it.
        if execute and len(statements) == 1:
            database.execute(statements[0])
    except EXHAUSTED:
        raise
    except duckdb.Error as error:
        _, brace, rest = str(error).partition("{")
        detail = json.loads(brace + rest) if '"exception_message"' in rest else {"exception_message": str(error)}
        # The lines after the first list candidates.
        return {"error": detail["exception_message"].partition("\n")[0], "byte": int(detail.get("position", 0))}
    return {"statements": len(statements)}


if __name__ == "__main__":
    main()
