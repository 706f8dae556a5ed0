"""Why one try at a model call failed, and what may still be done about it."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.snapshot import Quirks

UNKNOWN_MODEL = "model_unknown"

_WRONG_KEY = r"api key not valid|pass a valid api key"
_NO_CREDIT = r"credit balance|arrearage|FreeTierOnly|billing_(error|hard_limit|not_active)"
_OVERFLOW = r"context.(length|window|size)|prompt is too long|range of input length|input token count.*exceeds"
_NO_SUCH_MODEL = r"model.?not.?(found|exist)|supported (api )?model names|(invalid|unknown) model|not a valid model"
_DECLINED = r"content_filter|invalid_prompt|data_?inspection_?failed|_policy"
_UNSUPPORTED = r"deprecated|unsupported|not support"


class Remedy(Enum):
    RETRY = auto()
    FALL_BACK = auto()
    """Another try at this model would end the same way, or take too long."""
    NONE = auto()
    """A person must act. A fallback would only hide that."""


class ModelFault(ModelFailed):
    def __init__(
        self, cause: str, remedy: Remedy, advice: str = "", retry_after: float | None = None, code: str = ""
    ) -> None:
        super().__init__(cause, code=code or ("model_unavailable" if remedy is Remedy.RETRY else "model_refused"))
        self.remedy = remedy
        self.advice = advice
        self.retry_after = retry_after


class ErrorEvent(Exception):
    """An error that arrived in a stream. Like the errors of the providers' clients, it has a `body`."""

    def __init__(self, body: object) -> None:
        super().__init__()
        self.body = body


@dataclass(frozen=True)
class ServerError:
    """What a server said was wrong, with no secret left in it."""

    status: int | None
    """This is None if the error arrived in a stream that had begun well."""
    said: str
    headers: Mapping[str, str] = field(default_factory=dict)

    def refuses(self, parameter: str) -> bool:
        """Whether the model takes no such parameter at all. A value out of range is another matter."""
        return self.status in (400, None) and self._says(rf"\b{parameter}\b") and self._says(_UNSUPPORTED)

    def fault(self, quirks: Quirks, *, has_key: bool) -> ModelFault:
        status = self.status
        cause = f"{f'answered {status}' if status else 'reported an error'} ({self.said[:300]})"
        out_of_quota = self._says("insufficient_quota") and not quirks.throttles_as_quota
        if status == 401 or self._says(_WRONG_KEY):
            cause = "refused its key" if has_key else "needs a key"
            return ModelFault(cause, Remedy.NONE, "set api_key of", code="model_key")
        if status == 402 or out_of_quota or self._says(_NO_CREDIT):
            return ModelFault(cause, Remedy.FALL_BACK, "add credit to the account of", code="model_credit")
        if status == 403:
            return ModelFault(cause, Remedy.NONE, "check that the key may use this model, and api_key of")
        if status == 429 or (status is None and self._says("rate_limit")):
            return ModelFault(cause, Remedy.RETRY, retry_after=_retry_after(self.headers), code="model_rate_limited")
        if status and (status in (408, 409) or status >= 500):
            return ModelFault(cause, Remedy.RETRY, retry_after=_retry_after(self.headers))
        if status and status < 400:
            return ModelFault(f"answered {status}, and a key follows no redirect", Remedy.NONE, "correct base_url of")
        if status == 413 or self._says(_OVERFLOW):
            return ModelFault(cause, Remedy.NONE, "state the model's real context_tokens in")
        if self._says("DeploymentNotFound"):
            # Azure's list of models is that of all which could be deployed, so it would mislead here.
            return ModelFault(cause, Remedy.NONE, "give the name of a deployment as model of")
        if status == 404 or self._says(_NO_SUCH_MODEL):
            return ModelFault(cause, Remedy.NONE, "check model and base_url of", code=UNKNOWN_MODEL)
        if self._says("enable-auto-tool-choice"):
            advice = "start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser, for"
            return ModelFault(cause, Remedy.NONE, advice)
        if self._says("/v1/responses") and not quirks.responses:
            return ModelFault(cause, Remedy.NONE, "set quirks: {responses: true}, with the server's /v1 address, in")
        if self._says(_DECLINED):
            return ModelFault(cause, Remedy.NONE, "reword the request, or name another model in")
        return ModelFault(cause, Remedy.NONE if status else Remedy.RETRY)

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.said, re.IGNORECASE))


def error_text(body: object) -> str:
    """The codes and the message of an error's body. The cause is often in the code alone."""
    match body:
        case [first, *_]:  # Gemini wraps its error in a list.
            return error_text(first)
        case {"error": error} if error:
            return error_text(error)
        case {"message": message, **rest}:
            labels = dict.fromkeys(each for key in ("type", "code", "param") if isinstance(each := rest.get(key), str))
            return ": ".join(filter(None, [", ".join(labels), str(message)]))
    return str(body or "")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds or a date. OpenAI also gives milliseconds."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
