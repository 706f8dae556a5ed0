"""What has been announced and still holds, so that one anomaly is announced once."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from counterfoil.platform.inspections.models import ANOMALIES, InspectionFinding, Verdict

CALM = timedelta(minutes=55)
"""How long something must be gone before its return is news. Under an hour, so an hourly run is not a second early."""


@dataclass(frozen=True)
class Alert:
    last_seen: datetime
    is_gone: bool = False
    """A later run did not find it."""

    def holds_at(self, moment: datetime) -> bool:
        return not self.is_gone or moment - self.last_seen < CALM


Alerts = dict[str, dict[Verdict, Alert]]
"""By series and verdict."""


def news(alerts: Alerts, findings: list[InspectionFinding], moment: datetime) -> list[InspectionFinding]:
    known = _holding(alerts, moment)
    return [it for it in findings if it.verdict in ANOMALIES and it.verdict not in known.get(it.series, {})]


def updated(alerts: Alerts, findings: list[InspectionFinding], moment: datetime) -> Alerts:
    """A period without data says nothing of an earlier anomaly, which therefore stays as it was."""
    last = max((it.period for it in findings if it.period), default=None)
    latest = {it.series: it for it in findings if it.period == last}
    is_blind = any(it.value is None and not it.group for it in latest.values())

    def aged(series: str, alert: Alert) -> Alert:
        says_nothing = latest[series].value is None if series in latest else is_blind
        return alert if says_nothing else replace(alert, is_gone=True)

    kept = {series: {key: aged(series, alert) for key, alert in known.items()} for series, known in alerts.items()}
    for finding in findings:
        if finding.verdict in ANOMALIES:
            kept.setdefault(finding.series, {})[finding.verdict] = Alert(moment)
    return _holding(kept, moment)


def _holding(alerts: Alerts, moment: datetime) -> Alerts:
    kept = {
        series: {verdict: alert for verdict, alert in known.items() if alert.holds_at(moment)}
        for series, known in alerts.items()
    }
    return {series: known for series, known in kept.items() if known}
