"""Read runs back. Airflow's state alone proves nothing, because anyone there can mark a run as a success."""

from dataclasses import replace
from datetime import date, datetime
from functools import lru_cache

from counterfoil.connectors.schedulers.airflow.api import (
    AirflowApi,
    AirflowTaskInstance,
    DagRun,
    DagRuns,
    DaysXCom,
    TaskResult,
    XCom,
)
from counterfoil.connectors.schedulers.airflow.runtime import DAYS, ON_REQUEST, RESULT, TASK, WRONG_HASH
from counterfoil.connectors.schedulers.history import RECENT, newest_since
from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.sql.expectations.results import ExpectationResult, RowCounts

_NO_RESULT = "the task left no result; see its log, and look at the tables"


class AirflowRuns:
    """What is read of an ended run is kept under its times, so one that is cleared and run again is read again."""

    def __init__(self, api: AirflowApi) -> None:
        self._api = api
        self._ended_unrun = lru_cache(maxsize=10_000)(self._is_unrun)
        self._result = lru_cache(maxsize=10_000)(self._read_result)
        self._days = lru_cache(maxsize=10_000)(self._read_days)

    def one(self, name: str, run_id: str) -> RemoteRun | None:
        for dag in name + ON_REQUEST, name:
            if run := self._api.find(DagRun, "dags", dag, "dagRuns", run_id, about=("dag_run_id", run_id)):
                return self._view(run)
        return None

    def recent(self, name: str, since: datetime | None) -> list[RemoteRun]:
        ticks = newest_since(lambda page: self.of_dag(name, offset=page * RECENT), lambda run: run.run_after, since)
        runs = sorted(ticks + self.of_dag(name + ON_REQUEST), key=lambda run: run.run_after, reverse=True)
        return [each for run in runs for each in (self._view(run), *self._made_up_by(run))]

    def of_dag(self, dag: str, **filters: str | int) -> list[DagRun]:
        page = self._api.get(DagRuns, "dags", dag, "dagRuns", order_by="-run_after", limit=RECENT, **filters)
        return [run for run in page.dag_runs if run.dag_id == dag]

    def drop_waiting_ticks(self, dag: str) -> None:
        """Drops the waiting ticks of a paused DAG, which would otherwise show them as running for good."""
        for run in self.of_dag(dag, state="running"):
            if self._is_unrun(dag, run.dag_run_id):
                self._api.change("PATCH", "dags", dag, "dagRuns", run.dag_run_id, body={"state": "failed"})

    def _view(self, run: DagRun) -> RemoteRun:
        if run.state in ("queued", "running"):
            return RemoteRun(
                run.dag_run_id, "queued" if run.state == "queued" else "running", started_at=run.start_date
            )
        times = run.start_date, run.end_date
        result = self._result(run.dag_id, run.dag_run_id, str(times), RESULT)
        if result is None and run.state == "failed" and self._ended_unrun(run.dag_id, run.dag_run_id, str(times)):
            error = "the tick was ended before its SQL began, as by a stop while it waited. Nothing was run"
            return RemoteRun(run.dag_run_id, "failed", None, None, *times, error=error)
        if result is None:
            bizdate = next(reversed(self._days_of(run)), None)
            error = f"Airflow says {run.state}, but {_NO_RESULT}"
            return RemoteRun(run.dag_run_id, "unknown", None, bizdate, *times, error=error)
        seen, approved = _as_told(run, result), (run.conf or {}).get("sha256", result.sha256)
        if seen.status == "succeeded" and (run.state, result.sha256, result.error) != ("success", approved, None):
            error = "Airflow and the task disagree on how the run ended; see its log, and look at the tables"
            return replace(seen, status="unknown", rows=None, counts=None, error=error)
        return seen

    def _made_up_by(self, run: DagRun) -> list[RemoteRun]:
        """The missed days that a tick ran before its own, each as a run, newest first."""
        times, seen = (run.start_date, run.end_date), []
        for day in reversed(self._days_of(run)[:-1]):
            run_id = f"{run.dag_run_id}__{day}"
            if result := self._result(run.dag_id, run.dag_run_id, str(times), f"{RESULT}_{day}"):
                seen.append(replace(_as_told(run, result), id=run_id))
            else:
                seen.append(RemoteRun(run_id, "unknown", None, day, *times, error=f"for this missed day {_NO_RESULT}"))
        return seen

    def _days_of(self, run: DagRun) -> list[date]:
        if run.state in ("queued", "running") or not _is_tick(run.dag_run_id):
            return []
        return self._days(run.dag_id, run.dag_run_id, str((run.start_date, run.end_date)))

    def _is_unrun(self, dag: str, run_id: str, _times: str = "") -> bool:
        """Says whether the run is a tick whose SQL task Airflow has never handed to a worker."""
        if not _is_tick(run_id):
            return False
        task = self._api.find(AirflowTaskInstance, *_task_path(dag, run_id), about=("dag_run_id", run_id))
        return task is not None and task.try_number == 0

    def _read_result(self, dag: str, run_id: str, _times: str, key: str) -> TaskResult | None:
        entry = self._api.find(XCom, *_task_path(dag, run_id), "xcomEntries", key, about=("run_id", run_id))
        return entry.value if entry else None

    def _read_days(self, dag: str, run_id: str, _times: str) -> list[date]:
        entry = self._api.find(DaysXCom, *_task_path(dag, run_id), "xcomEntries", DAYS, about=("run_id", run_id))
        return entry.value if entry else []


def _as_told(run: DagRun, result: TaskResult) -> RemoteRun:
    """SQL that was refused for its hash never ran. With that hash, the error would be hidden as one of unknown SQL."""
    sha256 = None if (result.error or "").startswith(WRONG_HASH) else result.sha256
    times = result.started_at or run.start_date, result.ended_at or run.end_date
    told = RemoteRun(run.dag_run_id, result.status, sha256, result.bizdate, *times)
    counts = RowCounts(*result.counts) if result.counts else None
    tested = tuple(ExpectationResult(**dict(each)) for each in result.expectations)
    return replace(told, rows=result.rows, error=result.error, tries=result.tries, counts=counts, expectations=tested)


def _is_tick(run_id: str) -> bool:
    return run_id.startswith("scheduled__")


def _task_path(dag: str, run_id: str) -> tuple[str, ...]:
    return "dags", dag, "dagRuns", run_id, "taskInstances", TASK
