"""The code of a generated DAG file. It runs inside Airflow, so it needs only Airflow and the standard library."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

TASK = "run_sql"
WAIT = "wait_for_upstream"
POKE_SECONDS = 30
DAYS_REMEMBERED = 100
RESULT = "result"
ON_REQUEST = "__run"
SEAL_LINE = re.compile(r"^# Seal: ([0-9a-f]{64})\n", re.MULTILINE)
START_LINE = re.compile(r"^START = '([0-9T:+-]{25})'\n", re.MULTILINE)
# These modes move the end of a string, and so would read SQL otherwise than it was checked and escaped.
QUOTING_MODES = {"NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"}
INCOMPLETE_ROLLBACK = 1196

Job = dict[str, Any]
Result = dict[str, Any]


def define(job: Job, sql: str, start: str, path: str) -> list[Any]:
    """A paused DAG runs nothing, and unpausing one may fire a tick. So runs on request have a DAG of their own."""
    from airflow.sdk import DAG, BaseHook, CronTriggerTimetable, Variable, get_current_context, task  # type: ignore[import-not-found]
    from airflow.sdk.exceptions import AirflowFailException  # type: ignore[import-not-found]

    source = Path(path).read_text(encoding="utf-8")

    def wait_for_upstream() -> bool:
        """Once the time is up it lets `run_sql` refuse, which leaves a result that says why."""
        run = get_current_context()["dag_run"]
        tick = _tick_of(run)
        return (
            not tick
            or tick < datetime.fromisoformat(start)
            or _is_overdue(job, run)
            or not awaited(job, tick, Variable)
        )

    def run_sql() -> None:
        context, started_at = get_current_context(), datetime.now(UTC).isoformat()
        run = context["dag_run"]
        tick, conf, hook = _tick_of(run), run.conf or {}, BaseHook.get_hook
        missing = awaited(job, tick, Variable) if tick and _is_overdue(job, run) else []
        day = str(_bizdate_of(job, tick) if tick else conf.get("bizdate"))
        remember(job, day, False, Variable)
        result = perform(job, sql, source, tick, conf, lambda: hook(job["connection"]).get_conn(), missing)
        context["ti"].xcom_push(RESULT, result | {"started_at": started_at})
        # A run that began before its bizdate had ended saw only a part of that day.
        if result["status"] == "succeeded" and day <= str(_bizdate_of(job, datetime.fromisoformat(started_at))):
            remember(job, result["bizdate"], True, Variable)
        if result["error"]:
            raise AirflowFailException(result["error"])

    dags = []
    for suffix, cron in ("", job["cron"]), (ON_REQUEST, None):
        with DAG(
            job["name"] + suffix,
            schedule=CronTriggerTimetable(cron, timezone=job["timezone"]) if cron else None,
            start_date=datetime.fromisoformat(start) if cron else None,
            catchup=False,
            max_active_runs=1,
            is_paused_upon_creation=True,
            tags=["counterfoil", stamp(source)],
            doc_md=f"Published by Counterfoil, with SQL of SHA-256 {job['sha256']}. {stamp(source)}",
        ) as dag:
            # The pool's one slot keeps the two DAGs from overlapping. Airflow would also retry a task whose worker
            # died, perhaps after its commit, so `perform` does the retrying.
            limit = (job["timeout_seconds"] + job["retry_delay_seconds"]) * (job["retries"] + 1) + 60
            runs = task(
                run_sql, task_id=TASK, pool=job["pool"], retries=0, execution_timeout=timedelta(seconds=limit)
            )()
            if cron and job["after"]:  # It holds no slot between pokes, and reads only, so it may be tried again.
                poking = {"mode": "reschedule", "poke_interval": POKE_SECONDS, "retries": 3}
                waits = task.sensor(
                    wait_for_upstream, task_id=WAIT, timeout=2 * job["after_timeout_seconds"] + 86_400, **poking
                )
                waits().set_downstream(runs)
        dags.append(dag)
    return dags


def awaited(job: Job, tick: datetime, variables: Any) -> list[str]:
    """The upstream jobs whose newest run for the tick's bizdate is not a success."""
    day = _bizdate_of(job, tick).isoformat()
    return [name for name, key in job["after"].items() if day not in variables.get(key, default="").split()]


def remember(job: Job, day: str, succeeded: bool, variables: Any) -> None:
    """Airflow finds runs by their time, and a run on request may be for any day. So a variable lists the good days.

    The job's pool lets one task at a time write it.
    """
    days = set(variables.get(job["pool"], default="").split())
    if succeeded != (day in days):
        variables.set(job["pool"], " ".join(sorted(days ^ {day})[-DAYS_REMEMBERED:]))


def content_hash(source: str) -> str:
    """Of all but the seal itself and the start, which moves whenever the job is started."""
    return _sha256(START_LINE.sub("", SEAL_LINE.sub("", source, count=1), count=1))


def is_sealed(source: str) -> bool:
    return SEAL_LINE.findall(source) == [content_hash(source)] and bool(START_LINE.search(source))


def stamp(source: str) -> str:
    """Tells which version of the file Airflow has loaded."""
    return f"file:{_sha256(source)[:32]}"


def perform(
    job: Job,
    sql: str,
    source: str,
    tick: datetime | None,
    conf: dict[str, Any],
    connect: Callable[[], Any],
    missing: Sequence[str] = (),
) -> Result:
    """One run: a tick of the schedule, or else a request whose `conf` names the approved hash."""
    result: Result = {"status": "failed", "sha256": _sha256(sql), "bizdate": None, "rows": None}
    try:
        if result["sha256"] != job["sha256"] or not (tick or conf.get("sha256") == job["sha256"]):
            raise ValueError("the SQL in the DAG file does not have the approved hash")
        if not is_sealed(source):
            raise ValueError("the DAG file was edited by hand; overwrite the job in Counterfoil")
        if tick and tick < datetime.fromisoformat(START_LINE.findall(source)[0]):
            raise ValueError("this tick is from before the job was started")
        if tick:
            bizdate, parameters = _bizdate_of(job, tick), job["parameters"]
        else:
            bizdate, parameters = date.fromisoformat(conf["bizdate"]), conf["parameters"]
        result["bizdate"] = bizdate.isoformat()
        if missing:
            raise ValueError(
                f"{', '.join(missing)} did not succeed for {bizdate} within {job['after_timeout_seconds']:,} s"
            )
        statements = [fill(parts, sql, {**parameters, "bizdate": bizdate}) for parts in job["statements"]]
    except (ValueError, KeyError, TypeError) as error:
        cause = f"no value was given for {error}" if isinstance(error, KeyError) else error
        return result | {"error": f"{cause}. Nothing was run"}
    for further_tries in range(job["retries"], -1, -1):
        ending, undone = _transact(job, statements, connect)
        if not (undone and further_tries):
            break
        time.sleep(job["retry_delay_seconds"])
    return result | ending


def fill(parts: list[Any], sql: str, values: dict[str, Any]) -> str:
    """A statement is slices of the SQL, and between them the literals that hold placeholders."""
    return "".join(_literal(part, values) if isinstance(part, dict) else sql[part[0] : part[1]] for part in parts)


def form_of(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return "negative" if str(value).startswith("-") else "number"
    return "date" if isinstance(value, date) else "text" if str(value).isascii() else "unicode"


def _tick_of(run: Any) -> datetime | None:
    return run.run_after if run.run_type == "scheduled" else None


def _bizdate_of(job: Job, tick: datetime) -> date:
    return tick.astimezone(ZoneInfo(job["timezone"])).date() - timedelta(1)


def _is_overdue(job: Job, run: Any) -> bool:
    return bool(
        datetime.now(UTC) >= (run.start_date or run.run_after) + timedelta(seconds=job["after_timeout_seconds"])
    )


def _literal(site: dict[str, Any], values: dict[str, Any]) -> str:
    found = [_value(values[name], shift, pattern) for name, shift, pattern in site["placeholders"]]
    first, *rest = site["forms"].get(form_of(found[0]), site["forms"]["text"])
    texts = (str(value).lower() if isinstance(value, bool) else str(value) for value in found)
    escapes = str.maketrans(site["escapes"])
    return str(first) + "".join(text.translate(escapes) + after for text, after in zip(texts, rest, strict=False))


def _value(value: Any, shift: str | None, pattern: str | None) -> Any:
    if not isinstance(value, str | int | float | date) or "\0" in str(value):
        raise ValueError("a parameter must be a number, a truth value or plain text")
    if not (shift or pattern):
        return value
    day = date.fromisoformat(str(value)) + timedelta(int(shift or 0))
    return day.strftime(pattern) if pattern else day


def _transact(job: Job, statements: list[str], connect: Callable[[], Any]) -> tuple[Result, bool]:
    """The ending, and whether it is a failure that certainly left nothing behind."""
    connection, stage, rows = None, "connecting", 0
    deadline = time.monotonic() + job["timeout_seconds"]
    alarm = threading.Timer(job["timeout_seconds"], lambda: cancel())
    try:
        connection = connect()
        cursor = connection.cursor()
        cancel = _begin(job["dialect"], connection, cursor, connect)
        alarm.start()
        for number, statement in enumerate(statements, 1):
            stage = f"statement {number}"
            rows += _execute(job["dialect"], connection, cursor, statement)
            if time.monotonic() > deadline:
                raise TimeoutError
        alarm.cancel()
        stage = "commit"
        connection.commit()
        return {"status": "succeeded", "rows": rows, "error": None}, False
    except Exception as error:
        return _failure(job, connection, stage, "cancelled after its timeout" if time.monotonic() > deadline else error)
    finally:
        alarm.cancel()
        with suppress(Exception):
            connection.close()  # type: ignore[union-attr]


def _begin(dialect: str, connection: Any, cursor: Any, connect: Callable[[], Any]) -> Callable[[], object]:
    """Opens the transaction. Returns what stops a running statement on the server."""
    if dialect in ("sqlite", "duckdb"):
        connection.execute("BEGIN")
        return connection.interrupt  # type: ignore[no-any-return]
    if dialect == "postgres":
        connection.autocommit = False
        cursor.execute("SET LOCAL standard_conforming_strings = on")
    if dialect == "mysql":
        cursor.execute("SELECT @@sql_mode, CONNECTION_ID()")
        modes, thread = cursor.fetchall()[0]
        kept = ",".join(mode for mode in [*modes.split(","), "STRICT_ALL_TABLES"] if mode and mode not in QUOTING_MODES)
        cursor.execute(f"SET sql_mode = '{kept}', autocommit = 0, group_concat_max_len = 4294967295")
        return lambda: connect().cursor().execute(f"KILL QUERY {thread}")
    return lambda: (connection if hasattr(connection, "cancel") else cursor).cancel()


def _execute(dialect: str, connection: Any, cursor: Any, statement: str) -> int:
    """Without parameters, a driver leaves `%`, `?` and `:name` alone. No template engine ever sees the text."""
    if dialect == "duckdb":  # Its cursors are other connections, outside the transaction.
        result = connection.execute(statement)
        return int((result.fetchone() or [0])[0]) if result.description[0][0] == "Count" else 0
    cursor.execute(statement)
    if cursor.description:  # Some engines do the work only as its result is fetched.
        while cursor.fetchmany(1_000):
            pass
        return 0
    return max(int(cursor.rowcount or 0), 0)


def _failure(job: Job, connection: Any, stage: str, error: object) -> tuple[Result, bool]:
    cause = stage + ": " + (str(error).strip().partition("\n")[0][:500] or type(error).__name__)
    if stage == "connecting":  # A driver's words may hold the connection's address or password.
        cause = f"cannot use the Airflow connection {job['connection']} ({type(error).__name__})"
        return {"error": f"{cause}. Nothing was run"}, True
    with suppress(Exception):
        if stage != "commit":
            connection.rollback()
            if job["transactional"] and not _kept_writes(job["dialect"], connection):
                return {"error": f"{cause}. Nothing was committed"}, True
            return {"error": f"{cause}. Earlier writes may stand"}, False
    return {"status": "unknown", "error": f"{cause}. Its writes may or may not stand"}, False


def _kept_writes(dialect: str, connection: Any) -> bool:
    """MySQL warns when a rollback met a table without transactions."""
    if dialect != "mysql":
        return False
    cursor = connection.cursor()
    cursor.execute("SHOW WARNINGS")
    return any(code == INCOMPLETE_ROLLBACK for _, code, _ in cursor.fetchall())


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
