"""A job as one SQL task.

The statements go in as pre-statements, which the worker runs one by one on one connection. Its main SQL field would be
split and stripped of comments by a parser of its own.
"""

from collections.abc import Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from counterfoil.connectors.schedulers.dolphin.days import expression
from counterfoil.connectors.schedulers.dolphin.shapes import SqlParams, Task
from counterfoil.connectors.schedulers.hosted.host import Placement
from counterfoil.connectors.schedulers.hosted.statements import Day, days_in, spelt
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
BIZDATE_COLUMN = "counterfoil_bizdate"
_QUERY = "0"
_MOST_ROWS = 2**31 - 1
"""The worker gives every statement a row limit, 10,000 by default, and ClickHouse applies it to INSERT ... SELECT."""


def sql_params(placement: Placement, datasource: int, worker_timezone: str | None) -> SqlParams:
    """Its main query puts the day that the worker took for the tick's bizdate into the log."""
    job, bizdate, used = placement.job, Day(-1, "yyyy-MM-dd"), days_in(placement.statements)
    days = {day: expression(day, job, worker_timezone) for day in ([bizdate, *used] if used else [])}
    query = f"SELECT '{days[bizdate]}' AS {BIZDATE_COLUMN}" if days else "SELECT 1"
    return SqlParams(
        type=DATASOURCE_TYPES[job.dialect],
        datasource=datasource,
        sql=f"{query} FROM DUAL" if job.dialect == "oracle" else query,
        sql_type=_QUERY,
        pre_statements=[spelt(each, days.__getitem__) for each in placement.statements],
        limit=_MOST_ROWS if job.dialect == "clickhouse" else None,
    )


def sql_task(job: JobDefinition, params: SqlParams, worker_group: str, task_group: int) -> Task:
    return Task(
        task_type="SQL",
        task_params=params,
        worker_group=worker_group,
        task_group_id=task_group,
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
    return ["DolphinScheduler runs a task again if its worker is lost. Such a run is recorded as unknown."]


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
