"""Read runs back. Airflow's state alone proves nothing, because anyone there can mark a run as a success."""

from functools import lru_cache

from counterfoil.connectors.schedulers.airflow.api import Api, DagRun, DagRuns, TaskInstance, TaskResult, XCom
from counterfoil.connectors.schedulers.airflow.runtime import ON_REQUEST, RESULT, TASK
from counterfoil.connectors.schedulers.scheduler import RemoteRun, RunStatus

RECENT = 25


class Runs:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._ended_unrun = lru_cache(maxsize=10_000)(self._is_unrun)
        self._result = lru_cache(maxsize=10_000)(self._read_result)

    def one(self, name: str, run_id: str) -> RemoteRun | None:
        for dag in name + ON_REQUEST, name:
            if run := self._api.find(DagRun, "dags", dag, "dagRuns", run_id, about=("dag_run_id", run_id)):
                return self._view(run)
        return None

    def recent(self, name: str) -> list[RemoteRun]:
        runs = self.of_dag(name) + self.of_dag(name + ON_REQUEST)
        return [self._view(run) for run in sorted(runs, key=lambda run: run.run_after, reverse=True)]

    def of_dag(self, dag: str, **filters: str) -> list[DagRun]:
        page = self._api.get(DagRuns, "dags", dag, "dagRuns", order_by="-run_after", limit=RECENT, **filters)
        return [run for run in page.dag_runs if run.dag_id == dag]

    def drop_waiting_ticks(self, dag: str) -> None:
        """Of a paused DAG, which would otherwise show them as running for good."""
        for run in self.of_dag(dag, state="running"):
            if self._is_unrun(dag, run.dag_run_id):
                self._api.change("PATCH", "dags", dag, "dagRuns", run.dag_run_id, body={"state": "failed"})

    def _view(self, run: DagRun) -> RemoteRun:
        if run.state in ("queued", "running"):
            return RemoteRun(
                run.dag_run_id, "queued" if run.state == "queued" else "running", started_at=run.start_date
            )
        times = run.start_date, run.end_date
        result = self._result(run.dag_id, run.dag_run_id, str(times))
        if result is None and run.state == "failed" and self._ended_unrun(run.dag_id, run.dag_run_id, str(times)):
            error = "the tick was ended before its SQL began, as by a stop while it waited. Nothing was run"
            return RemoteRun(run.dag_run_id, "failed", None, None, *times, error=error)
        if result is None:
            error = f"Airflow says {run.state}, but the task left no result; see its log, and look at the tables"
            return RemoteRun(run.dag_run_id, "unknown", None, None, *times, error=error)
        times = result.started_at or run.start_date, run.end_date
        status: RunStatus = result.status
        approved = (run.conf or {}).get("sha256", result.sha256)
        if status == "succeeded" and (run.state, result.sha256, result.error) != ("success", approved, None):
            error = "Airflow and the task disagree on how the run ended; see its log, and look at the tables"
            return RemoteRun(run.dag_run_id, "unknown", result.sha256, result.bizdate, *times, error=error)
        return RemoteRun(run.dag_run_id, status, result.sha256, result.bizdate, *times, result.rows, result.error)

    def _is_unrun(self, dag: str, run_id: str, _times: str = "") -> bool:
        """Whether it is a tick whose SQL task Airflow has never handed to a worker."""
        if not run_id.startswith("scheduled__"):
            return False
        path = "dags", dag, "dagRuns", run_id, "taskInstances", TASK
        task = self._api.find(TaskInstance, *path, about=("dag_run_id", run_id))
        return task is not None and task.try_number == 0

    def _read_result(self, dag: str, run_id: str, _times: str) -> TaskResult | None:
        """A run that is cleared and run again has other times, and so is read again."""
        path = "dags", dag, "dagRuns", run_id, "taskInstances", TASK, "xcomEntries", RESULT
        entry = self._api.find(XCom, *path, about=("run_id", run_id))
        return entry.value if entry else None
