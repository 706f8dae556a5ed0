"""What an approver is shown besides the terms."""

import difflib
from collections.abc import Iterator

from counterfoil.connectors.schedulers.scheduler import RemoteJob
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.publishing.models import Settings, Terms
from counterfoil.platform.publishing.requests import PLACING
from counterfoil.platform.publishing.schedule import bizdate_of
from counterfoil.platform.store.columns import now

UNKNOWN = "unknown"
"""The remote hash when the scheduler cannot tell."""


def diff(live: Revision | None, new: Revision) -> str:
    before, after = live.sql.split("\n") if live else [], new.sql.split("\n")
    return "\n".join(difflib.unified_diff(before, after, label(live) if live else "nothing", label(new), lineterm=""))


def label(revision: Revision) -> str:
    return f"{revision.name} revision {revision.revision}"


def changes(live: Settings | None, terms: Terms) -> tuple[str, ...]:
    if live is None:
        return ()
    before, after = _flat(live), _flat(terms.settings.model_copy(update={"parameters": terms.parameters}))
    return tuple(
        f"{name}: {before.get(name, 'none')} → {value}" for name, value in after.items() if before.get(name) != value
    )


def notes(terms: Terms, remote: RemoteJob | None, revision: Revision) -> Iterator[str]:
    if terms.remote_hash == UNKNOWN:
        yield f"{terms.scheduler} cannot tell whether {terms.job} exists. If it does, this may replace it."
    if remote and remote.origin == "foreign":
        yield f"Counterfoil did not create {terms.job} on {terms.scheduler}. This acts on someone else's job."
    if remote and remote.origin == "edited":
        yield f"{terms.job} was edited by hand on {terms.scheduler}. No diff shows those edits."
    if terms.goes_live:
        yield f"{terms.job} is started, so its next tick runs the new SQL."
    if terms.action == "start" and not terms.settings.cron:
        yield f"{terms.job} has no cron, so it runs only when asked."
    if terms.action in PLACING and terms.settings.after and not terms.settings.cron:
        yield f"{terms.job} has no cron. `after` holds its runs back, and starts none."
    if terms.to and terms.to > bizdate_of(now(), terms.settings.timezone):
        yield f"{terms.to} has not ended in {terms.settings.timezone}, so its data may be incomplete."
    if revision.kind == "query":
        yield "This SQL writes no table, and a run discards its rows."


def _flat(settings: Settings) -> dict[str, str]:
    plain = {name: "none" if value is None else str(value) for name, value in settings if name != "parameters"}
    plain["after"] = ", ".join(settings.after) or "none"
    return plain | {f"${{{name}}}": repr(value) for name, value in settings.parameters.items()}
