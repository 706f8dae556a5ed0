"""Airflow's REST API. An answer counts only if it has the expected shape and is about what was asked for."""

from datetime import date
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import AwareDatetime, BaseModel, Field, StrictBool, ValidationError

from counterfoil.connectors.schedulers.scheduler import CannotTell, SchedulerRefused

M = TypeVar("M", bound=BaseModel)
TIMEOUT_SECONDS = 30.0
RowCount = Annotated[int, Field(ge=0, lt=2**63)]


class Tag(BaseModel):
    name: str


class Dag(BaseModel):
    dag_id: str
    is_paused: StrictBool
    is_stale: StrictBool
    has_import_errors: StrictBool
    fileloc: str
    file_token: str
    tags: list[Tag]


class DagDetails(BaseModel):
    dag_id: str
    doc_md: str | None
    """This comes from the serialised DAG, which the scheduler follows. It may lag behind the source and the tags."""


class DagSource(BaseModel):
    dag_id: str
    content: str


class DagRun(BaseModel):
    dag_id: str
    dag_run_id: str
    state: Literal["queued", "running", "success", "failed"]
    conf: dict[str, Any] | None
    run_after: AwareDatetime
    start_date: AwareDatetime | None
    end_date: AwareDatetime | None


class DagRuns(BaseModel):
    dag_runs: list[DagRun]


class AirflowTaskInstance(BaseModel):
    dag_run_id: str
    try_number: int


class TaskTest(BaseModel):
    name: str = Field(max_length=400, pattern=r"^[^\x00-\x1f]+$")
    status: Literal["passed", "warned", "failed"]
    failing_rows: RowCount


class TaskResult(BaseModel):
    status: Literal["succeeded", "failed", "unknown"]
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    bizdate: date | None
    rows: RowCount | None
    error: str | None
    tries: int | None = Field(None, ge=0, le=1_000)
    counts: tuple[RowCount, RowCount, RowCount] | None = None
    expectations: list[TaskTest] = Field([], max_length=2_000)
    started_at: AwareDatetime | None = None
    """When the task that runs the SQL started. The DAG run may have begun by waiting."""
    ended_at: AwareDatetime | None = None
    """When the SQL ended. The jobs that wait for it may begin before the DAG run ends."""


class XCom(BaseModel):
    run_id: str
    value: TaskResult


class DaysXCom(BaseModel):
    run_id: str
    value: list[date] = Field(min_length=1, max_length=100)


class Version(BaseModel):
    version: str = Field(pattern=r"^\d{1,4}\.\d{1,4}\b.{0,50}$")


class AirflowConnection(BaseModel):
    connection_id: str


class _Token(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")


class _Problem(BaseModel):
    detail: str


class AirflowApi:
    def __init__(self, url: str, username: str, password: str) -> None:
        self._url = url.rstrip("/")
        self._credentials = {"username": username, "password": password}
        self._http = httpx2.Client(timeout=TIMEOUT_SECONDS, headers={"Accept": "application/json"})
        self._token: str | None = None

    def find(self, shape: type[M], *path: str, about: tuple[str, str], **query: str | int) -> M | None:
        """`about` is the field that identifies it, and its value. A proxy's or a wrong URL's 404 does not name it."""
        response = self._send("GET", path, params=query)
        name, value = about
        if response.status_code == 404:
            if any(part in _parsed(_Problem, response).detail for part in path[1::2]):
                return None
        elif getattr(found := _parsed(shape, response, 200), name) == value:
            return found
        raise _nonsense(response)

    def get(self, shape: type[M], *path: str, **query: str | int) -> M:
        return _parsed(shape, self._send("GET", path, params=query), 200)

    def change(self, method: str, *path: str, body: dict[str, Any] | None = None) -> None:
        """409 means that an earlier call did it. Either way, only reading back proves anything."""
        response = self._send(method, path, json=body)
        if response.status_code in (400, 403, 404, 422):
            advice = "its user needs the Op role" if response.status_code == 403 else "see its API server's log"
            raise SchedulerRefused(f"Airflow refused {method} {path[0]} with HTTP {response.status_code}; {advice}")
        if not (response.is_success or response.status_code == 409):
            raise _nonsense(response)

    def _send(self, method: str, path: tuple[str, ...], **options: Any) -> httpx2.Response:
        url = f"{self._url}/api/v2/{'/'.join(quote(part, safe='') for part in path)}"

        def send(token: str) -> httpx2.Response:
            return self._http.request(method, url, headers={"Authorization": f"Bearer {token}"}, **options)

        try:
            if self._token and (response := send(self._token)).status_code not in (401, 403):
                return response
            self._token = self._log_in()
            return send(self._token)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise CannotTell(f"Airflow cannot be reached ({type(error).__name__}); check its url") from None

    def _log_in(self) -> str:
        response = self._http.post(f"{self._url}/auth/token", json=self._credentials)
        if response.status_code in (401, 403):
            raise CannotTell("Airflow refused the username and password in counterfoil.yaml")
        return _parsed(_Token, response, 200, 201).access_token


def _parsed(shape: type[M], response: httpx2.Response, *statuses: int) -> M:
    try:
        if not statuses or response.status_code in statuses:
            return shape.model_validate_json(response.content)
    except ValidationError:
        pass
    raise _nonsense(response)


def _nonsense(response: httpx2.Response) -> CannotTell:
    asked = f"{response.request.method} {response.request.url.path}"
    return CannotTell(f"the answer to {asked} (HTTP {response.status_code}) is not what Airflow 3 gives; check its url")
