"""What has been announced and still holds, so that one anomaly is announced once."""

from datetime import datetime, timedelta

from counterfoil.platform.inspections.models import ANOMALIES, Finding, Verdict

Alerts = dict[str, dict[Verdict, datetime]]
"""By series and verdict, when it was last seen."""

CALM = timedelta(minutes=55)
"""How long something must be gone before its return is news. Under an hour, so an hourly run is not a second early."""


def news(alerts: Alerts, findings: list[Finding]) -> list[Finding]:
    return [it for it in findings if it.verdict in ANOMALIES and it.verdict not in alerts.get(it.series, {})]


def updated(alerts: Alerts, findings: list[Finding], moment: datetime) -> Alerts:
    """A period without data says nothing of an earlier anomaly, which therefore stays open."""
    last = max((it.period for it in findings if it.period), default=None)
    latest = {it.series: it for it in findings if it.period == last}
    is_blind = any(it.value is None and not it.group for it in latest.values())

    def holds(series: str, verdict: Verdict, seen: datetime) -> bool:
        if (finding := latest.get(series)) is None:
            return is_blind or moment - seen < CALM
        return finding.value is None or finding.verdict == verdict or moment - seen < CALM

    kept = {
        series: {verdict: seen for verdict, seen in known.items() if holds(series, verdict, seen)}
        for series, known in alerts.items()
    }
    for finding in findings:
        if finding.verdict in ANOMALIES:
            kept.setdefault(finding.series, {})[finding.verdict] = moment
    return {series: known for series, known in kept.items() if known}
