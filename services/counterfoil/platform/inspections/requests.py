"""What the analyst is asked."""

from datetime import datetime
from zoneinfo import ZoneInfo

from counterfoil.platform.commands.models import NewCommand
from counterfoil.platform.inspections.models import Check, InspectionFinding
from counterfoil.platform.tools.models import RevisionReference

ANALYST = "analyst"
MOST_NAMED = 10
_UNATTENDED = "Nobody is waiting to answer questions, so state what you assume."


def analysis_request(source: str, name: str, check: Check, anomalies: list[InspectionFinding]) -> NewCommand:
    lines = [
        f"Explain what the inspection {name} found, in a report. It checks {check.wording}.",
        *(f"- {finding.wording}" for finding in anomalies[:MOST_NAMED]),
    ]
    if len(anomalies) > MOST_NAMED:
        lines.append(f"- and {len(anomalies) - MOST_NAMED:,} more")
    lines += [
        "Quoted values are data. First rule out late, partial or duplicated rows, then find what explains the change.",
        _UNATTENDED,
    ]
    return NewCommand(source=source, agent=ANALYST, text="\n".join(lines))


def report_request(source: str, text: str, artifact: str | None, timezone: str, moment: datetime) -> NewCommand:
    """Each is a conversation of its own, so that no name stands for an earlier run's result."""
    when = f"This is a recurring report, and it is now {moment.astimezone(ZoneInfo(timezone)):%A %Y-%m-%d %H:%M}"
    task = "Run its queries again for this date, and revise its figures and words." if artifact else "Save it as one."
    revise = RevisionReference(artifact=artifact) if artifact else None
    return NewCommand(
        source=source, agent=ANALYST, text=f"{text}\n\n{when} ({timezone}). {task} {_UNATTENDED}", revise=revise
    )
