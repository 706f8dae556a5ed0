"""DataArts Factory's API, through the official SDK, which signs each request."""

from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from counterfoil.connectors.schedulers.scheduler import CannotTell, SchedulerRefused
from counterfoil.errors import Unavailable

M = TypeVar("M", bound=BaseModel)
TIMEOUT_SECONDS = 30
_MISSING = {"show_job": "DLF.0100", "show_script": "DLF.6201"}
"""Both come under HTTP 400."""


class DataArtsApi:
    def __init__(self, url: str, project: str, workspace: str, access_key: str, secret_key: str) -> None:
        try:
            from huaweicloudsdkcore.auth.credentials import BasicCredentials
            from huaweicloudsdkcore.http.http_config import HttpConfig
            from huaweicloudsdkdgc import v1
        except ImportError:
            raise Unavailable("missing_extra", 'DataArts Studio needs `pip install "counterfoil[dataarts]"`') from None
        # Nothing is sent twice, since the service has no idempotency key.
        http = HttpConfig(timeout=TIMEOUT_SECONDS, retry_times=0)
        builder = v1.DgcClient.new_builder().with_http_config(http).with_endpoints([url.rstrip("/")])
        self._client = builder.with_credentials(BasicCredentials(access_key, secret_key, project)).build()
        self._models = v1
        self._workspace = workspace

    def get(self, shape: type[M], operation: str, **fields: Any) -> M:
        if (found := self.find(shape, operation, **fields)) is None:
            raise SchedulerRefused(f"DataArts Studio has no {' '.join(fields.values())}; publish the job again")
        return found

    def find(self, shape: type[M], operation: str, **fields: Any) -> M | None:
        try:
            content = self._call(operation, fields)
        except _Refused as error:
            if error.code == _MISSING.get(operation):
                return None
            raise CannotTell(str(error)) from None
        with suppress(ValidationError):
            return shape.model_validate_json(content or b"")
        raise CannotTell(f"the answer to {operation} is not what DataArts Studio gives; check its url")

    def change(self, operation: str, **fields: Any) -> None:
        self._call(operation, fields)

    def _call(self, operation: str, fields: dict[str, Any]) -> bytes | None:
        from huaweicloudsdkcore.exceptions.exceptions import ServiceResponseException

        request = getattr(self._models, operation.title().replace("_", "") + "Request")
        try:
            content: bytes | None = getattr(self._client, operation)(request(self._workspace, **fields)).raw_content
        except ServiceResponseException as error:
            code = str(error.error_code)
            if not code.startswith(("DLF.", "APIG")):
                raise CannotTell(
                    f"{operation} met HTTP {error.status_code}, not from DataArts Studio; check its url"
                ) from None
            # The gateway's message on a wrong signature repeats the request's headers.
            said = str(error.error_msg)[:300] if code.startswith("DLF.") else "check its keys, project and rate limits"
            message = f"DataArts Studio answered {code} to {operation}: {said}"
            raise _Refused(code, message) if error.status_code < 500 else CannotTell(message) from None
        except Exception as error:  # The SDK lets through those of its HTTP library, and trips over a strange answer.
            raise CannotTell(f"DataArts Studio gave no usable answer ({type(error).__name__}); check its url") from None
        return content


class _Refused(SchedulerRefused):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
