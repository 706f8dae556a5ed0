"""Which job waits for which, and the changes that would break a chain.

No lock is needed. An operation is planned again once it is running, and running operations count here, so of two that
conflict at least one meets the other.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from functools import cached_property
from graphlib import TopologicalSorter

import sqlalchemy as sa

from counterfoil.errors import Conflict, Forbidden, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.publishing.models import PENDING, Terms
from counterfoil.platform.publishing.permissions import sees_job
from counterfoil.platform.publishing.reading import unknown_job
from counterfoil.platform.publishing.requests import PLACING
from counterfoil.platform.publishing.tables import jobs, operations
from counterfoil.platform.store.database import Db, Row

HIDDEN = "(a job that you cannot see)"
_JOBS = sa.select(*jobs.c["name", "scheduler", "source", "author", "reads", "writes", "settings", "paused", "retired"])
_OPEN = sa.select(*operations.c["job", "status", "terms"]).where(
    operations.c.status.in_((*PENDING, "running")), operations.c.action.in_((*PLACING, "retire"))
)


class Chains:
    """As they stand in one transaction. Its messages name only jobs that the actor may see."""

    def __init__(self, db: Db, actor: Actor) -> None:
        self._db = db
        self._actor = actor

    def require_sound(self, terms: Terms) -> None:
        if terms.job and terms.action in PLACING and terms.settings.after:
            self._require_no_cycle(terms.job, terms.settings.after)
            for name in terms.settings.after:
                self._require_upstream(terms, name)
        if terms.job and terms.action == "retire":
            self._require_unawaited(terms.job)

    def downstream_in_order(self, job: str) -> list[str]:
        """Each comes after all that it waits for."""
        names = self.downstream(job)
        if not all(map(self.sees, names)):
            cause = f"a job downstream of {job} uses tables that you have no grant on"
            raise Forbidden("read_grant_required", f"{cause}; ask an admin, or leave out `downstream`")
        order = TopologicalSorter({name: self.live[name].settings.after for name in sorted(names)}).static_order()
        return [name for name in order if name in names]

    def upstream(self, after: Iterable[str]) -> set[str]:
        return set(_reach({name: job.settings.after for name, job in self.live.items()}, after))

    def downstream(self, job: str) -> set[str]:
        return set(_reach(self.waiters, self.waiters.get(job, ())))

    def sees(self, name: str) -> bool:
        return name in self._all and sees_job(self._actor, self._all[name])

    @cached_property
    def live(self) -> dict[str, Row]:
        return {name: job for name, job in self._all.items() if not job.retired}

    @cached_property
    def waiters(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for job in self.live.values():
            for name in job.settings.after:
                found[name].append(job.name)
        return found

    def _require_no_cycle(self, job: str, after: tuple[str, ...]) -> None:
        edges = {name: list(each.settings.after) for name, each in self.live.items()}
        for operation in self._open:
            edges.setdefault(operation.job, []).extend(operation.terms.settings.after)
        came_from = _reach(edges, [name for name in after if name == job or self._may_name(job, name)])
        if job not in came_from:
            return
        path = [job]
        while (previous := came_from[path[0]]) is not None:
            path.insert(0, previous)
        shown = " → ".join(name if name == job or self.sees(name) else HIDDEN for name in (job, *path))
        if job in self.upstream(after):
            raise Conflict("cycle", f"{job} would wait for itself: {shown}; take one of these out of `after`")
        how = "once an operation that is still open takes effect; withdraw that one, or change `after`"
        raise Conflict("cycle", f"{job} would wait for itself: {shown}, {how}")

    def _require_upstream(self, terms: Terms, name: str) -> None:
        if not self._may_name(terms.job, name):
            raise unknown_job(name)
        if name not in self.live or any(each.job == name and each.action == "retire" for each in self._under_way()):
            raise Conflict("job_retired", f"the job {name} is retired; take it out of `after`")
        if (scheduler := self.live[name].scheduler) != terms.scheduler:
            cause = f"{terms.job} on {terms.scheduler} cannot wait for {name} on {scheduler}"
            raise Invalid("unsupported", f"`after` does not cross schedulers: {cause}; put both on one")

    def _require_unawaited(self, job: str) -> None:
        coming = (str(terms.job) for terms in self._under_way() if job in terms.settings.after)
        if waiters := {name if self.sees(name) else HIDDEN for name in (*self.waiters.get(job, ()), *coming)}:
            how = "first retire each, or overwrite its `after`"
            raise Conflict("job_awaited", f"{job} is waited for by {', '.join(sorted(waiters))}; {how}")

    def _may_name(self, job: str | None, upstream: str) -> bool:
        """Whoever takes over a job may keep what it already waits for."""
        return self.sees(upstream) or job in self.waiters.get(upstream, ())

    def _under_way(self) -> list[Terms]:
        return [operation.terms for operation in self._open if operation.status == "running"]

    @cached_property
    def _all(self) -> dict[str, Row]:
        return {job.name: job for job in self._db.execute(_JOBS.order_by(jobs.c.name))}

    @cached_property
    def _open(self) -> list[Row]:
        return list(self._db.execute(_OPEN))


def _reach(edges: Mapping[str, Iterable[str]], starts: Iterable[str]) -> dict[str, str | None]:
    """Each job that can be reached, with the one before it on a shortest path."""
    came_from: dict[str, str | None] = dict.fromkeys(starts)
    queue = deque(came_from)
    while queue:
        for name in edges.get(current := queue.popleft(), ()):
            if name not in came_from:
                came_from[name] = current
                queue.append(name)
    return came_from
