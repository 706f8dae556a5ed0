from datetime import datetime
from typing import Literal, Self

from pydantic import SecretStr, model_validator

from counterfoil.connectors.webhooks import WebhookFormat
from counterfoil.platform.models import Request, View

NoticeEvent = Literal[
    "approval.pending",
    "operation.failed",
    "run.failed",
    "job.changed",
    "inspection.anomaly",
    "inspection.cleared",
    "inspection.failed",
    "report.delivered",
    "report.waiting",
    "report.failed",
    "test",
]


class WebhookConfig(Request):
    """One entry under `notifications` in counterfoil.yaml."""

    url: SecretStr
    format: WebhookFormat = "json"
    secret: SecretStr | None = None
    events: frozenset[NoticeEvent] | None = None
    """By default, all."""
    sources: frozenset[str] | None = None
    """By default, all."""

    @model_validator(mode="after")
    def _signed(self) -> Self:
        if self.format == "json" and not self.secret:
            raise ValueError("a json webhook is always signed; add a `secret`")
        return self

    def wants(self, notice: "Notice") -> bool:
        chosen = (notice.event, self.events), (notice.data.get("source"), self.sources)
        return all(choices is None or value in choices for value, choices in chosen)


class Notice(View):
    """Names and ids only. Nobody checks a chat's members for grants, so it holds no SQL and no engine's error."""

    event: NoticeEvent
    text: str
    data: dict[str, str]


class Notification(View):
    """One notice on its way to one webhook."""

    id: str
    webhook: str
    notice: Notice
    status: Literal["pending", "delivered", "failed"]
    tries: int
    error: str | None
    created_at: datetime
