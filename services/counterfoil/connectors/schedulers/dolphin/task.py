"""A job as one SQL task.

The statements go in as pre-statements, which the worker runs one by one on one connection. Its main SQL field would be
split and stripped of comments by a parser of its own.
"""

from collections.abc import Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from counterfoil.connectors.schedulers.dolphin.shapes import SqlParams, Task
from counterfoil.connectors.schedulers.hosted.host import Placement
from counterfoil.connectors.schedulers.hosted.quartz import changes_clocks
from counterfoil.connectors.schedulers.hosted.statements import spelt
from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import Statement, parse_script

DATASOURCE_TYPES: dict[Dialect, str] = {
    "clickhouse": "CLICKHOUSE",
    "doris": "DORIS",
    "hive": "HIVE",
    "mysql": "MYSQL",
    "oracle": "ORACLE",
    "postgres": "POSTGRESQL",
    "redshift": "REDSHIFT",
    "snowflake": "SNOWFLAKE",
    "spark": "SPARK",
    "starrocks": "STARROCKS",
    "trino": "TRINO",
    "tsql": "SQLSERVER",
}
_QUERY = "0"


def sql_task(placement: Placement, datasource: int, worker_group: str) -> Task:
    job = placement.job
    params = SqlParams(
        type=DATASOURCE_TYPES[job.dialect],
        datasource=datasource,
        sql="SELECT 1 FROM DUAL" if job.dialect == "oracle" else "SELECT 1",
        sql_type=_QUERY,
        # The sign is always written, or the end of a format such as yyyy-MM-01 would be read as the shift.
        pre_statements=[
            spelt(each, lambda day: f"$[{day.java_format}{day.from_tick:+}]") for each in placement.statements
        ],
    )
    return Task(
        task_type="SQL",
        task_params=params,
        worker_group=worker_group,
        fail_retry_times=job.retries,
        fail_retry_interval=job.retry_delay_seconds // 60,
        timeout=job.timeout_seconds // 60,
    )


def check_task(job: JobDefinition) -> Sequence[str]:
    if job.dialect not in DATASOURCE_TYPES:
        raise Invalid("unsupported", f"DolphinScheduler has no datasource for {job.dialect}; use another scheduler")
    if job.timeout_seconds % 60 or (job.retries and job.retry_delay_seconds % 60):
        advice = "give timeout_seconds and retry_delay_seconds as multiples of 60"
        raise Invalid("unsupported", f"DolphinScheduler counts in whole minutes; {advice}")
    for statement in parse_script(job.sql, job.dialect, job.parameters).statements:
        _check_statement(statement)
    notes = ["DolphinScheduler runs a task again if its worker is lost, and after an outage fires each missed tick."]
    if job.cron and changes_clocks(job.timezone):
        notes.append("DolphinScheduler skips a tick whose hour the clocks skip.")
    return notes


def _check_statement(statement: Statement) -> None:
    where = f"the statement at line {statement.line}"
    if isinstance(statement.tree, exp.Query) or statement.tree.args.get("returning"):
        raise Invalid("unsupported", f"DolphinScheduler cannot run {where}, which returns rows; remove it or RETURNING")
    for token in statement.tokens:
        if token.token_type == TokenType.L_BRACE or (token.text.startswith("?") and _is_bare(statement, token.start)):
            advice = "write it with a function, such as jsonb_exists"
            raise Invalid(
                "unsupported", f'DolphinScheduler\'s driver would take "{token.text}" in {where} as its own; {advice}'
            )


def _is_bare(statement: Statement, offset: int) -> bool:
    return statement.text.startswith("?", offset - statement.start)
