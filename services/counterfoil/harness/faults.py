"""Why one try at a model call failed, and what may still be done about it."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from counterfoil.harness.protocols import ModelFailed

_OVERFLOW = re.compile(r"context.(length|window|size)|prompt is too long|range of input length", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|arrearage", re.IGNORECASE)


class Remedy(Enum):
    RETRY = auto()
    FALL_BACK = auto()
    """Another try at this model would end the same way, or take too long."""
    NONE = auto()
    """A person must act. A fallback would only hide that."""


class Fault(ModelFailed):
    def __init__(
        self, cause: str, remedy: Remedy, advice: str = "", retry_after: float | None = None, code: str = ""
    ) -> None:
        super().__init__(cause, code=code or ("model_unavailable" if remedy is Remedy.RETRY else "model_refused"))
        self.remedy = remedy
        self.advice = advice
        self.retry_after = retry_after


def refusal(status: int, said: str, headers: Mapping[str, str], *, has_key: bool) -> Fault:
    """`said` is the server's message, with no secret left in it."""
    cause = f"answered {status} ({' '.join(said.split())[:300]})"
    if status == 401:
        return Fault("refused its key" if has_key else "needs a key", Remedy.NONE, "set api_key of", code="model_key")
    if status == 403:
        return Fault(cause, Remedy.NONE, "check that the key may use this model, and api_key of")
    if status == 402 or _NO_CREDIT.search(said):
        return Fault(cause, Remedy.FALL_BACK, "add credit to the account of", code="model_credit")
    if status in (408, 409, 429) or status >= 500:
        return Fault(
            cause, Remedy.RETRY, retry_after=_retry_after(headers), code="model_rate_limited" if status == 429 else ""
        )
    if status == 413 or _OVERFLOW.search(said):
        return Fault(cause, Remedy.NONE, "state the model's real context_tokens in")
    if status < 400:
        return Fault(f"answered {status}, and a key follows no redirect", Remedy.NONE, "correct base_url of")
    return Fault(cause, Remedy.NONE, "check model and base_url of" if status == 404 else "")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds or a date. OpenAI also gives milliseconds."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
