"""Spark, through Spark Connect, in a session of its own."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import Timer

from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql.connect.session import SparkSession

from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import UNREACHABLE, Planner, PlanStep, PlanTarget
from counterfoil.connectors.warehouses.spark.client import open_client

CONDITION = re.compile(r"\[[A-Z_.]+\] (.*?)(?: Did you mean|\s*SQLSTATE|\n|$)")


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    with open_client(target.url) as session:
        try:
            session.conf.set("spark.sql.variable.substitute", "false")
        except PySparkException:
            raise Unplanned(UNREACHABLE) from None
        alarm = Timer(target.seconds, session.interruptAll)
        alarm.daemon = True
        alarm.start()
        try:
            yield partial(_plan, session)
        finally:
            alarm.cancel()


def _plan(session: SparkSession, step: PlanStep) -> None:
    try:
        if step.kind == "set" or (step.temporary and step.kind == "create_view"):
            session.sql(step.sql)  # Both belong to this session, and read no rows.
        elif step.has_plan:
            _explain(session, step.sql)
        elif not (step.temporary and step.kind == "drop_view"):
            raise step.no_plan
    except AnalysisException as error:
        raise _refusal(str(error)) from None


def _explain(session: SparkSession, sql: str) -> None:
    # An analysis error comes back as a row, where the plan would be.
    answer = "\n".join(row[0] for row in session.sql(f"EXPLAIN {sql}").collect())
    if not answer.startswith("== Physical Plan =="):
        raise _refusal(answer)


def _refusal(text: str) -> Exception:
    condition = CONDITION.search(text)
    return SqlRefused(condition[1]) if condition else Unplanned("it failed without naming a fault in the SQL")
