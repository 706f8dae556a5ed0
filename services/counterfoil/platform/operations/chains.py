"""Which job waits for which, and the changes that would break a chain.

No lock is needed. An operation is planned again once it is running, and running operations count here, so of two that
conflict at least one meets the other.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from graphlib import TopologicalSorter

from counterfoil.errors import Conflict, Forbidden, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.jobs.reading import sees_job, unknown_job
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.operations.models import OPEN
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.steps import Publish, Remove, Step, Subject, Terms
from counterfoil.platform.operations.tables import OperationRecord
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records

HIDDEN = "(a job that you cannot see)"


class Chains:
    """As they stand in one transaction. Its messages name only jobs that the actor may see."""

    def __init__(self, db: Db, actor: Actor) -> None:
        self._db = db
        self._actor = actor

    def require_sound(self, terms: Terms) -> None:
        """Of the chains as they would be once all the steps are taken."""
        placed = {step.subject.name: step.subject for step in terms.steps if isinstance(step, Publish)}
        removed = {step.subject.name for step in terms.steps if isinstance(step, Remove)}
        edges = self._edges(placed) if any(subject.settings.after for subject in placed.values()) else {}
        for subject in (subject for subject in placed.values() if subject.settings.after):
            self._require_no_cycle(subject, edges, placed)
            for name in subject.settings.after:
                self._require_upstream(subject, name, placed.get(name), is_removed=name in removed)
        for name in sorted(removed):
            self._require_unawaited(name, {*placed, *removed})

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
    def live(self) -> dict[str, JobRecord]:
        return {name: job for name, job in self._all.items() if not job.retired}

    @cached_property
    def waiters(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for job in self.live.values():
            for name in job.settings.after:
                found[name].append(job.name)
        return found

    def _edges(self, placed: Mapping[str, Subject]) -> dict[str, list[str]]:
        """What each job waits for, or will once an open operation takes effect."""
        edges = {name: list(job.settings.after) for name, job in self.live.items()}
        edges |= {name: list(subject.settings.after) for name, subject in placed.items()}
        for step in (step for operation in self._open for step in operation.terms.steps):
            if isinstance(step, Publish) and step.subject.name not in placed:
                edges.setdefault(step.subject.name, []).extend(step.subject.settings.after)
        return edges

    def _require_no_cycle(self, subject: Subject, edges: Mapping[str, list[str]], placed: Collection[str]) -> None:
        job, after = subject.name, subject.settings.after
        came_from = _reach(edges, [name for name in after if name in placed or self._may_name(job, name)])
        if job not in came_from:
            return
        path = [job]
        while (previous := came_from[path[0]]) is not None:
            path.insert(0, previous)
        shown = " → ".join(name if name in placed or self.sees(name) else HIDDEN for name in (job, *path))
        if job in self.upstream(after) or len(placed) > 1:
            raise Conflict("cycle", f"{job} would wait for itself: {shown}; take one of these out of `after`")
        how = "once an operation that is still open takes effect; withdraw that one, or change `after`"
        raise Conflict("cycle", f"{job} would wait for itself: {shown}, {how}")

    def _require_upstream(self, subject: Subject, name: str, placed: Subject | None, *, is_removed: bool) -> None:
        if not (placed or self._may_name(subject.job, name)):
            raise unknown_job(name)
        if (upstream := placed or self.live.get(name)) is None or is_removed or name in self._retiring:
            raise Conflict("job_retired", f"the job {name} is retired; take it out of `after`")
        if upstream.scheduler != subject.scheduler:
            cause = f"{subject.job} on {subject.scheduler} cannot wait for {name} on {upstream.scheduler}"
            raise Invalid("unsupported", f"`after` does not cross schedulers: {cause}; put both on one")

    def _require_unawaited(self, job: str, changed: Collection[str]) -> None:
        placed = (step.subject for step in self._under_way if isinstance(step, Publish))
        coming = (subject.name for subject in placed if job in subject.settings.after)
        staying = (name for name in (*self.waiters.get(job, ()), *coming) if name not in changed)
        if waiters := {name if self.sees(name) else HIDDEN for name in staying}:
            how = "first retire each, or overwrite its `after`"
            raise Conflict("job_awaited", f"{job} is waited for by {', '.join(sorted(waiters))}; {how}")

    def _may_name(self, job: str | None, upstream: str) -> bool:
        """Whoever takes over a job may keep what it already waits for."""
        return self.sees(upstream) or job in self.waiters.get(upstream, ())

    @cached_property
    def _retiring(self) -> set[str]:
        return {step.subject.name for step in self._under_way if isinstance(step, Remove)}

    @cached_property
    def _under_way(self) -> list[Step]:
        return [step for operation in self._open if operation.status == "running" for step in operation.terms.steps]

    @cached_property
    def _all(self) -> dict[str, JobRecord]:
        return {job.name: job for job in all_records(self._db, JobRecord, jobs.select().order_by(jobs.c.name))}

    @cached_property
    def _open(self) -> list[OperationRecord]:
        return operations_where(self._db, has_status(OPEN))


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
