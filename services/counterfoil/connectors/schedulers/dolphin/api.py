"""DolphinScheduler's API: a `token` header, form parameters, and errors as `{code, msg}` under HTTP 200."""

from typing import Any, Literal, TypeVar

import httpx2
from pydantic import BaseModel, StrictInt, TypeAdapter, ValidationError

from counterfoil.connectors.schedulers.scheduler import CannotTell, SchedulerRefused

T = TypeVar("T")
Version = Literal["3.2", "3.3"]
TIMEOUT_SECONDS = 30.0
NO_SUCH_WORKFLOW = 50003
# Any other code may come from an exception that was caught after the change had been made.
_REFUSALS = {
    10001,  # a parameter is not valid
    10018,  # no such project
    10023,  # the schedule is online
    10168,  # the name is taken
    30001,  # no permission
    30002,  # no permission on the project
    50004,  # the workflow is not online
    50008,  # the workflow is online
    NO_SUCH_WORKFLOW,
}


class _Result(BaseModel):
    code: StrictInt
    msg: str | None
    data: Any = None


class DolphinApi:
    """Paths and parameters are written as in 3.2. Later versions say `workflow` for `process`."""

    def __init__(self, url: str, token: str, project: int, version: Version) -> None:
        self._url = url.rstrip("/")
        self._project = project
        self._noun = "process" if version == "3.2" else "workflow"
        self._token = token
        self._http = httpx2.Client(timeout=TIMEOUT_SECONDS)

    def get(self, shape: type[T], path: str, **query: str | int) -> T:
        if (found := self.find(shape, path, **query)) is None:
            raise CannotTell("a workflow left DolphinScheduler while it was being read; try again")
        return found

    def find(self, shape: type[T], path: str, **query: str | int) -> T | None:
        result = self._send("GET", path, "params", query)
        if result.code == NO_SUCH_WORKFLOW:
            return None
        if result.code:
            raise CannotTell(_described(result))
        try:
            return TypeAdapter(shape).validate_python(result.data)
        except ValidationError:
            raise _nonsense(path) from None

    def change(self, method: str, path: str, **form: str | int) -> None:
        if (result := self._send(method, path, "data", form)).code:
            raise (SchedulerRefused if result.code in _REFUSALS else CannotTell)(_described(result))

    def download(self, path: str, **query: str | int) -> str:
        response = self._request("GET", path, "params", query)
        if not response.is_success or "attachment" not in response.headers.get("content-disposition", ""):
            raise _nonsense(path)
        return response.text

    def _send(self, method: str, path: str, place: str, fields: dict[str, str | int]) -> _Result:
        response = self._request(method, path, place, fields)
        try:
            if response.is_success:
                return _Result.model_validate_json(response.content)
        except ValidationError:
            pass
        raise _nonsense(f"{response.request.url.path} (HTTP {response.status_code})")

    def _request(self, method: str, path: str, place: str, fields: dict[str, str | int]) -> httpx2.Response:
        """A path that starts with `/` lies outside the project."""
        path = (path if path.startswith("/") else f"/projects/{self._project}/{path}").replace("process", self._noun)
        if self._noun != "process":
            fields = {key.replace("processDefineCode", "processDefinitionCode"): fields[key] for key in fields}
        options: dict[str, Any] = {place: {key.replace("process", self._noun): fields[key] for key in fields}}
        try:
            response = self._http.request(method, self._url + path, headers={"token": self._token}, **options)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise CannotTell(f"DolphinScheduler cannot be reached ({type(error).__name__}); check its url") from None
        if response.status_code == 401:
            raise CannotTell("DolphinScheduler refused the token in counterfoil.yaml; it may have expired")
        return response


def _described(result: _Result) -> str:
    return f"DolphinScheduler answered {result.code}: {(result.msg or '')[:300]}"


def _nonsense(asked: str) -> CannotTell:
    return CannotTell(f"the answer to {asked} is not what DolphinScheduler gives; check its url and version")
