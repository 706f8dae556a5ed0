"""Add a real engine's verdict to each case: valid when the engine plans it on empty tables.

    label.py postgresql://... | mysql://... | spark | duckdb | sqlite  < cases.jsonl > labelled.jsonl

It replaces schemas named `label_*`, so give it a scratch server. It needs only the engine's driver.
"""

import json
import sys
from collections import defaultdict
from importlib import import_module

from engines import mysql_cursor, spark_session

EMBEDDED = {"duckdb": "duckdb", "sqlite": "sqlite3"}


def main(engine):
    by_schema = defaultdict(list)
    for line in sys.stdin:
        case = json.loads(line)
        by_schema[case["schema"]].append(case)
    cascade = "" if engine.startswith("mysql") else " CASCADE"
    for name, cases in by_schema.items():
        run, plan = connect(engine)
        if engine not in EMBEDDED:
            run(f"DROP SCHEMA IF EXISTS label_{name}{cascade}")
            run(f"CREATE SCHEMA label_{name}")
            run(f"SET search_path = label_{name}" if engine.startswith("postgres") else f"USE label_{name}")
        for definition in dict.fromkeys(definition for case in cases for definition in case["ddl"]):
            run(definition)
        for case in cases:
            try:
                plan(case["sql"])
                error = None
            except Exception as refusal:
                error = " ".join(str(refusal).split())[:200]
            print(json.dumps(case | {"valid": error is None, "engine_error": error}), flush=True)


def connect(engine):
    if engine == "spark":
        session = spark_session()
        state = session._jsparkSession.sessionState()
        skip = session._jvm.org.apache.spark.sql.execution.CommandExecutionMode.SKIP()
        return session.sql, lambda sql: state.executePlan(state.sqlParser().parsePlan(sql), skip).assertAnalyzed()
    if engine in EMBEDDED:
        run = import_module(EMBEDDED[engine]).connect(":memory:").execute
    elif engine.startswith("mysql"):
        run = mysql_cursor(engine).execute
    else:
        import psycopg

        run = psycopg.connect(engine, autocommit=True).execute
    return run, lambda sql: run(f"EXPLAIN {sql}")


if __name__ == "__main__":
    main(*sys.argv[1:])
