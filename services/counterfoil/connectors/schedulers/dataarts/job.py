"""A job as one SQL node, and the script that it names."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from counterfoil.connectors.schedulers.dataarts.shapes import (
    Cron,
    DataArtsJob,
    DataArtsSchedule,
    DataArtsScript,
    Node,
    Property,
)
from counterfoil.connectors.schedulers.hosted.host import Placement, digest
from counterfoil.connectors.schedulers.hosted.quartz import changes_clocks, quartz, times_of_day
from counterfoil.connectors.schedulers.hosted.statements import days_in, spelt
from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import parse_script

SCRIPT_TYPES: dict[Dialect, str] = {"hive": "HiveSQL", "mysql": "RDSSQL", "postgres": "DWSSQL", "spark": "SparkSQL"}
DIRECTORY = "/counterfoil/"
_MOST = {"timeout_seconds": 86_400, "retries": 5, "retry_delay_seconds": 120}
_DECIDING = ("statementOrScript", "scriptName", "scriptArgs", "connectionName", "database")


@dataclass(frozen=True)
class Connection:
    name: str
    database: str


def job_and_script(placement: Placement, connection: Connection) -> tuple[DataArtsJob, DataArtsScript]:
    """A script is never edited: each placement has its own, so one call switches the job from the old to the new."""
    definition = placement.job
    days = days_in(placement.statements)
    texts = [spelt(each, lambda day: f"${{counterfoil_day_{days.index(day)}}}") for each in placement.statements]
    if definition.dialect == "postgres":  # The service starts a tick while another run goes on. This follows BEGIN.
        texts.insert(1, f"SELECT pg_advisory_xact_lock({int(digest(placement.lock)[:15], 16)})")
    script = DataArtsScript(
        name=f"{definition.name[:80]}.{digest(f'{placement.stamp}{connection}')[:16]}",
        type=SCRIPT_TYPES[definition.dialect],
        content="".join(f"{text};\n" for text in texts),
        connection_name=connection.name,
        database=connection.database,
    )
    # A script cannot hold an expression, so the node works out each day and passes it in.
    arguments = "\n".join(
        f'counterfoil_day_{index}=#{{DateUtil.format(DateUtil.addDays(Job.planTime,{day.from_tick}),"{day.java_format}")}}'
        for index, day in enumerate(days)
    )
    values = "SCRIPT", script.name, arguments, connection.name, connection.database
    node = Node(
        name="sql",
        type=script.type,
        properties=[Property(name=name, value=value) for name, value in zip(_DECIDING, values, strict=True) if value],
        max_execution_time=definition.timeout_seconds // 60,
        retry_times=definition.retries,
        retry_interval=definition.retry_delay_seconds if definition.retries else 120,
        fail_policy="FAIL",
    )
    job = DataArtsJob(name=definition.name, nodes=[node], schedule=_schedule(definition))
    return job, script.model_copy(update={"description": str(placement.stamp.sealing(sealed_content(job, script)))})


def sealed_content(job: DataArtsJob, script: DataArtsScript | None) -> str:
    """Gives the job's content without the defaults that the service adds."""
    nodes = [
        [
            node.model_dump(exclude={"properties", "conditions"}),
            [node.value(name) for name in _DECIDING],
            node.conditions or None,
            node.value("emptyRunningJob") == "1",
        ]
        for node in job.nodes
    ]
    cron = job.schedule.cron if job.schedule.type == "CRON" else None
    timing = job.schedule.type, cron and (cron.expression, cron.expression_time_zone, cron.end_time or None)
    held = script and script.model_dump(exclude={"description"})
    return json.dumps(
        [nodes, timing, [each.model_dump() for each in job.params or ()], job.empty_running_job == "1", held]
    )


def job_body(job: DataArtsJob, timezone: str) -> dict[str, Any]:
    """Its period starts now, or starting it would fire every tick since."""
    body: dict[str, Any] = job.model_dump(exclude_none=True) | {"directory": DIRECTORY}
    for node in body["nodes"]:
        node["location"] = {"x": "0", "y": "0"}
    if job.schedule.cron:
        body["schedule"]["cron"]["startTime"] = f"{datetime.now(ZoneInfo(timezone)):%FT%T%z}"[:-2]
    return body


def check_job(job: JobDefinition) -> Sequence[str]:
    if job.dialect not in SCRIPT_TYPES:
        raise Invalid("unsupported", f"DataArts Studio has no SQL node for {job.dialect}; use another scheduler")
    if job.timeout_seconds % 60 or job.timeout_seconds < 300:
        raise Invalid("unsupported", "on DataArts Studio a timeout is 5 or more whole minutes; change timeout_seconds")
    if job.retries and job.retry_delay_seconds < 5:
        raise Invalid("unsupported", "on DataArts Studio a retry waits at least 5 s; change retry_delay_seconds")
    if job.cron and (changes_clocks(job.timezone) or _offset(job.timezone) % timedelta(hours=1)):
        raise Invalid("unsupported", f"DataArts Studio knows only whole hours from GMT all year, unlike {job.timezone}")
    notes = ["DataArts Studio splits the script itself, and does not document whether its statements share a session."]
    for statement in parse_script(job.sql, job.dialect, job.parameters).statements:
        if ";" in statement.text:
            notes.append(f"It might split the statement at line {statement.line} at a ; in a string or a comment.")
    return notes


def require_within_limits(job: JobDefinition) -> None:
    for setting, most in _MOST.items():
        if getattr(job, setting) > most and (job.retries or setting == "timeout_seconds"):
            raise Invalid("unsupported", f"on DataArts Studio {setting} is at most {most:,}; lower it")


def require_ticks_apart(job: JobDefinition) -> None:
    """The service lets a job's ticks overlap. On PostgreSQL a lock makes them take turns."""
    if not job.cron or job.dialect == "postgres":
        return
    minutes = [each.hour * 60 + each.minute for each in times_of_day(job.cron)]
    gap = 60 * min(later - earlier for earlier, later in pairwise([*minutes, minutes[0] + 24 * 60]))
    if (longest := job.timeout_seconds + job.retries * (job.timeout_seconds + job.retry_delay_seconds)) > gap:
        cause = f"DataArts Studio would start a tick after {gap:,} s, while a run may go on for {longest:,} s"
        raise Invalid("unsupported", f"{cause}; lower timeout_seconds or retries, or tick less often")


def _schedule(job: JobDefinition) -> DataArtsSchedule:
    if not job.cron:
        return DataArtsSchedule(type="EXECUTE_ONCE")
    zone = f"GMT{_offset(job.timezone) // timedelta(hours=1):+}"
    return DataArtsSchedule(type="CRON", cron=Cron(expression=quartz(job.cron), expression_time_zone=zone))


def _offset(timezone: str) -> timedelta:
    return datetime.now(ZoneInfo(timezone)).utcoffset() or timedelta()
