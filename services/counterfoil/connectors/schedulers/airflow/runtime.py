"""The code of a generated DAG file. It runs inside Airflow, so it needs only Airflow and what Airflow installs."""

import hashlib
import json
import re
import signal
import time
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from croniter import croniter

from counterfoil.connectors.schedulers.airflow.transaction import Job, Result, transact
from counterfoil.sql.expectations.plan import as_sent
from counterfoil.sql.expectations.running import ProbedRun

TASK = "run_sql"
WAIT = "wait_for_upstream"
POKE_SECONDS = 30
DAYS_REMEMBERED = 100
MOST_MISSED_DAYS = 30
RESULT = "result"
DAYS = "days"
"""The XCom that lists a tick's bizdates. The last is its own, and each of the others has an XCom `result_DAY`."""
PROGRESS = "_ticks"
"""Ends the name of the variable that says until when the job's ticks have been taken care of."""
ON_REQUEST = "__run"
WRONG_HASH = "the SQL in the DAG file does not have the approved hash"
SEAL_LINE = re.compile(r"^# Seal: ([0-9a-f]{64})\n", re.MULTILINE)
START_LINE = re.compile(r"^START = '([0-9T:+-]{25})'\n", re.MULTILINE)


def define(job: Job, sql: str, start: str, path: str) -> list[Any]:
    """A paused DAG runs nothing, and unpausing one may fire a tick. So runs on request have a DAG of their own."""
    from airflow.sdk import DAG, BaseHook, CronTriggerTimetable, Variable, get_current_context, task  # type: ignore[import-not-found]
    from airflow.sdk.exceptions import AirflowFailException  # type: ignore[import-not-found]

    source = Path(path).read_text(encoding="utf-8")
    limit = (job["timeout_seconds"] + job["retry_delay_seconds"]) * (job["retries"] + 1) + 60

    def wait_for_upstream() -> bool:
        """Once the time is up it lets `run_sql` refuse, which leaves a result that says why."""
        run = get_current_context()["dag_run"]
        if not (tick := _tick_of(run)) or tick < datetime.fromisoformat(start) or _is_overdue(job, run):
            return True
        days = [*missed_days(job, start, tick, Variable)[-MOST_MISSED_DAYS:], _bizdate_of(job, tick)]
        return not any(awaited(job, day, Variable) for day in days)

    def connect() -> Any:
        signal.setitimer(signal.ITIMER_REAL, limit)  # Airflow's own timeout starts again for each day that is run.
        return BaseHook.get_hook(job["connection"]).get_conn()

    def run_sql() -> None:
        context = get_current_context()
        if error := run_task(job, sql, start, source, context["dag_run"], context["ti"], Variable, connect):
            raise AirflowFailException(error)

    dags = []
    for suffix, cron in ("", job["cron"]), (ON_REQUEST, None):
        with DAG(
            job["name"] + suffix,
            schedule=CronTriggerTimetable(cron, timezone=job["timezone"]) if cron else None,
            start_date=datetime.fromisoformat(start) if cron else None,
            catchup=False,  # Airflow's catch-up ignores the start date, and would run the ticks of a stopped job.
            max_active_runs=1,
            is_paused_upon_creation=True,
            tags=["counterfoil", stamp(source)],
            doc_md=f"Published by Counterfoil, with SQL of SHA-256 {job['sha256']}. {stamp(source)}",
        ) as dag:
            # The pool's one slot keeps the two DAGs from overlapping. Airflow would also retry a task whose worker
            # died, perhaps after its commit, so `perform` does the retrying.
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


def run_task(
    job: Job, sql: str, start: str, source: str, run: Any, task: Any, variables: Any, connect: Callable[[], Any]
) -> str | None:
    """Runs a request, or a tick after the days that Airflow missed before it. Returns the error of its own day."""

    def run_day(day: str, key: str, refusal: str | None = None) -> str | None:
        started_at = datetime.now(UTC)
        remember(job, day, False, variables)
        if task.try_number > 1:
            # A scheduler that restarts hands out its running tasks again, whatever their retries.
            cause = "Airflow began this task a second time, after a restart or a clear, and it was not repeated"
            result = _result(sql, day, f"{cause}. The first try's writes may or may not stand; look at the tables")
            result |= {"status": "unknown", "tries": 1}
        elif refusal:
            result = _result(sql, day, refusal)
        else:
            missing = awaited(job, day, variables) if tick and _is_overdue(job, run) else []
            result = perform(job, sql, source, tick, conf | {"bizdate": day}, connect, missing)
        task.xcom_push(key, result | {"started_at": started_at.isoformat(), "ended_at": datetime.now(UTC).isoformat()})
        # A run that began before its bizdate had ended saw only a part of that day.
        if result["status"] == "succeeded" and day <= _bizdate_of(job, started_at):
            remember(job, result["bizdate"], True, variables)
        return result["error"]  # type: ignore[no-any-return]

    tick, conf = _tick_of(run), run.conf or {}
    if not tick:
        return run_day(str(conf.get("bizdate")), RESULT)
    missed = claim_missed_days(job, start, tick, variables)
    too_old, due = missed[:-MOST_MISSED_DAYS], missed[-MOST_MISSED_DAYS:]
    task.xcom_push(DAYS, [*too_old[:1], *due, _bizdate_of(job, tick)])
    if too_old:
        cause = f"the bizdates {too_old[0]} to {too_old[-1]} were missed too long ago to run unasked"
        run_day(too_old[0], f"{RESULT}_{too_old[0]}", f"{cause}; request the runs that you need")
    for day in due:
        run_day(day, f"{RESULT}_{day}")
    return run_day(_bizdate_of(job, tick), RESULT)


def missed_days(job: Job, start: str, tick: datetime, variables: Any) -> list[str]:
    """The bizdates of the ticks that Airflow left out before this one. After an outage it fires only the last."""
    progress = json.loads(variables.get(job["pool"] + PROGRESS, default="{}"))
    if not (progress and job["cron"]):
        return []
    if progress.get("tick") == tick.isoformat():
        return list(progress["missed"])
    zone, days = ZoneInfo(job["timezone"]), []
    since = max(datetime.fromisoformat(start), datetime.fromisoformat(progress["until"]))
    moment = since.astimezone(zone).replace(tzinfo=None)
    while (moment := croniter(job["cron"], moment).get_next(datetime)).date() < tick.astimezone(zone).date():
        days.append((moment.date() - timedelta(1)).isoformat())
        moment = _end_of_day(moment)  # The day's other ticks have the same bizdate.
    loaded_on_request = variables.get(job["pool"], default="").split()
    return [day for day in days if day not in loaded_on_request]


def claim_missed_days(job: Job, start: str, tick: datetime, variables: Any) -> list[str]:
    """They are claimed before any is run, so that no later tick repeats one whose end was lost."""
    key, missed = job["pool"] + PROGRESS, missed_days(job, start, tick, variables)
    until = _end_of_day(tick.astimezone(ZoneInfo(job["timezone"])))
    before = json.loads(variables.get(key, default="{}")).get("until")
    if not before or datetime.fromisoformat(before) < until:  # Someone may have cleared an old tick.
        variables.set(key, json.dumps({"until": until.isoformat(), "tick": tick.isoformat(), "missed": missed}))
    return missed


def awaited(job: Job, day: str, variables: Any) -> list[str]:
    """The upstream jobs whose newest run for the bizdate is not a success."""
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
    """One run for the bizdate in `conf`. Unless it is a tick's, `conf` also has the approved hash and the values."""
    bizdate = conf["bizdate"]
    try:
        if _sha256(sql) != job["sha256"] or not (tick or conf.get("sha256") == job["sha256"]):
            raise ValueError(WRONG_HASH)
        if not is_sealed(source):
            raise ValueError("the DAG file was edited by hand; overwrite the job in Counterfoil")
        if tick and tick < datetime.fromisoformat(START_LINE.findall(source)[0]):
            raise ValueError("this tick is from before the job was started")
        if missing:
            raise ValueError(
                f"{', '.join(missing)} did not succeed for {bizdate} within {job['after_timeout_seconds']:,} s"
            )
        values = {**(job if tick else conf)["parameters"], "bizdate": date.fromisoformat(bizdate)}
        statements = [fill(parts, sql, values) for parts in job["statements"]]
        plan, waived = job["probes"], [] if tick else list(conf.get("waive", ()))
        written = zip(job["probe_parts"], plan["queries"] if plan else (), strict=True)
        queries = [fill(parts, query, values) for parts, query in written]
    except (ValueError, KeyError, TypeError) as error:
        cause = f"no value was given for {error}" if isinstance(error, KeyError) else error
        return _result(sql, bizdate, f"{cause}. Nothing was run")
    for tries in range(1, job["retries"] + 2):
        probes = plan and ProbedRun(plan, queries, values["bizdate"], job["timezone"], waived)
        ending, undone = transact(job, as_sent(plan, statements), connect, probes)
        if not undone or tries > job["retries"]:
            break
        time.sleep(job["retry_delay_seconds"])
    return _result(sql, bizdate, None) | ending | {"tries": tries}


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


def _bizdate_of(job: Job, tick: datetime) -> str:
    return (tick.astimezone(ZoneInfo(job["timezone"])).date() - timedelta(1)).isoformat()


def _end_of_day(moment: datetime) -> datetime:
    return datetime(moment.year, moment.month, moment.day, 23, 59, 59, tzinfo=moment.tzinfo)


def _result(sql: str, bizdate: str, error: str | None) -> Result:
    """Of a run that has sent nothing. Whoever triggers the DAG in Airflow may give any text as its bizdate."""
    try:
        day = date.fromisoformat(bizdate).isoformat()
    except ValueError:
        day = None
    return {"status": "failed", "sha256": _sha256(sql), "bizdate": day, "rows": None, "tries": 0, "error": error}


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


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
