"""What webhooks are told. Their readers hold no grants, so never a value, a group, a direction or a reason."""

from counterfoil.connectors.webhooks import NoticeEvent
from counterfoil.platform.inspections.tables import InspectionRecord
from counterfoil.platform.notifications.models import Notice

_SAID: dict[NoticeEvent, str] = {
    "inspection.anomaly": "found an anomaly",
    "inspection.cleared": "no longer finds an anomaly",
    "inspection.failed": "could not check its metrics",
    "report.delivered": "has a report from the analyst",
    "report.waiting": "waits for its owner to answer the analyst",
    "report.failed": "got no report from the analyst",
}


def notice(event: NoticeEvent, inspection: InspectionRecord, run: str) -> Notice:
    text = (
        f"Counterfoil: {inspection.name} {_SAID[event]}. See: counterfoil inspection show {inspection.name} --run {run}"
    )
    data = {"source": inspection.source, "inspection": inspection.name, "owner": inspection.owned_by.name, "run": run}
    return Notice(event=event, text=text, data=data)
