"""Change definitions and jobs together, in order, under one approval."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import Field

from counterfoil.checks.examples.model import Example
from counterfoil.connectors.warehouses.defining import read_live
from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import accepted_examples
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.jobs.models import EMBEDDED, Settings
from counterfoil.platform.jobs.reading import sees_job, unknown_job
from counterfoil.platform.jobs.spans import days_in, require_range
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.models import Name, Title
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.planning import Action, Draft, Examined, Planning
from counterfoil.platform.operations.releasing.blocks import Blocks
from counterfoil.platform.operations.releasing.column_orders import ColumnOrders
from counterfoil.platform.operations.releasing.definitions import Defined, plan_definitions, warehouse_url
from counterfoil.platform.operations.releasing.fitting import as_it_is, bystanders_of, fitting_of, pause
from counterfoil.platform.operations.releasing.jobs import JobSteps
from counterfoil.platform.operations.releasing.keys import plan_keys
from counterfoil.platform.operations.releasing.members import Member, chained, member_of
from counterfoil.platform.operations.releasing.models import (
    MOST_ITEMS,
    ReleasedDefinition,
    ReleasedExamples,
    ReleasedJob,
)
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Remove, SetExamples, Start, Step, Terms
from counterfoil.platform.operations.targets import Target
from counterfoil.sql.table_ref import SEPARATOR
from counterfoil.wording import counted


class ReleaseRequest(OperationRequest):
    action: Literal["release"]
    source: Name | None = Field(None, description="Of a release. Default: that of its artifacts.")
    definitions: tuple[ReleasedDefinition, ...] = Field(
        (), max_length=MOST_ITEMS, description="A release's CREATEs and ALTERs. Those that its jobs rely on are added."
    )
    jobs: tuple[ReleasedJob, ...] = Field(
        (), max_length=MOST_ITEMS, description="The jobs that a release creates or changes."
    )
    from_: date | None = Field(None, alias="from", description="A run's bizdate (default: yesterday), or the first.")
    to: date | None = Field(None, title="Last bizdate", description="A backfill's last bizdate, included.")
    ignore_upstream: bool = Field(False, description="Run days without waiting for the jobs in `after`.")
    retire: tuple[Name, ...] = Field((), max_length=MOST_ITEMS, description="The jobs that a release removes.")
    keys: dict[Title, DeclaredKeys] = Field({}, max_length=MOST_ITEMS, description="By table, all its declared keys.")
    examples: tuple[ReleasedExamples, ...] = Field((), max_length=MOST_ITEMS)
    exact: bool = Field(False, description="A setting that a job leaves out has its default, as in a folder.")


class NothingToRelease(Conflict):
    pass


def plan(planning: Planning, request: ReleaseRequest) -> Draft:
    with planning.store.read() as db:
        live = Chains(db, planning.actor).live
    source, days, blocks = _source(planning, request, live), _days(request), Blocks()
    members = []
    for entry in request.jobs:
        with blocks.about(entry.job):
            members.append(member_of(planning, source, entry, live.get(entry.job), is_exact=request.exact))
    blocks.raise_any()
    retiring = [_retiring(planning, source, name, live.get(name)) for name in dict.fromkeys(request.retire)]
    listed = {*(member.name for member in members), *request.retire}
    others = [job for job in live.values() if job.name not in listed]

    asked_for = [each.artifact for each in request.definitions if not request.exact]
    defined = plan_definitions(planning, source, _definitions(planning, source, request, members), asked_for=asked_for)
    keys = plan_keys(planning, source, request.keys, defined.future, blocks)
    fitting = fitting_of(planning, source, defined, live.values())
    seen = [job for job in others if sees_job(planning.actor, job)]
    members = chained(planning, source, members, seen, defined.future, is_exact=request.exact)
    examples = _changed_examples(planning, request)
    jobs = JobSteps(planning, defined.future, fitting, {each.artifact: each.examples for each in examples})
    orders = ColumnOrders(defined)
    for member in members:
        with blocks.about(member.name):
            if member.revision:
                orders.require_names(member.revision.sql)
            jobs.add(member)
    examined = [*defined.examined, *jobs.examined.values()]
    tested = []
    for each in examples:
        with blocks.about(f"the examples of {planning.revision(each.artifact, each.revision).name}"):
            tested.append((each.examples, _tested(planning, each, defined, examined)))
    blocks.raise_any()
    backfill = jobs.backfill(members, source, days, ignore_upstream=request.ignore_upstream) if days else None
    bystanders = bystanders_of(planning, fitting, others)

    steps: list[Step] = [
        *(pause(each.subject, "which is to be retired") for each in retiring if each.remote and not each.remote.paused),
        *bystanders.pauses,
        *jobs.pauses,
        *defined.steps,
        *keys,
        *(_set_examples(given, each) for given, each in tested),
        *jobs.publications,
        *(_remove(each) for each in retiring),
        # Paused jobs go on before any day is run. New ones start after, so that no tick loads a later day first.
        *bystanders.resumptions,
        *jobs.resumptions,
        *filter(None, [backfill]),
        *jobs.starts,
    ]
    if not steps:
        raise NothingToRelease("nothing_to_release", f"there is nothing to release: {source} already has all of this")
    examined = [
        *(each for _, each in tested),
        *retiring,
        *bystanders.examined,
        *defined.examined,
        *jobs.examined.values(),
    ]
    by_subject = {(each.subject.job, each.subject.artifact): each for each in examined}
    return Draft(
        steps,
        [by_subject[subject.job, subject.artifact] for subject in Terms(action="release", steps=tuple(steps)).subjects],
        notes=[*jobs.notes, *_missed_tick_notes(steps)],
        expects={**_used_tables(planning, source, jobs), **defined.expects},
        writes=[*defined.writes, *(step.table for step in keys)],
        breaks=bystanders.breaks,
        irreversible=defined.irreversible,
        request=_pinned(request, source, defined, members, examples),
    )


def _source(planning: Planning, request: ReleaseRequest, live: Mapping[str, JobRecord]) -> str:
    if named := [
        *(name for name in ("job", "artifact", "revision", "scheduler") if getattr(request, name)),
        *request.restated,
    ]:
        raise Invalid("invalid_request", f"a release takes `{named[0]}` within `jobs` or `definitions`; move it there")
    names = [*(entry.job for entry in request.jobs), *dict.fromkeys(request.retire)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise Invalid("invalid_request", f"the release lists {repeated[0]} twice; keep one")
    if request.source:
        return request.source
    entries: list[ReleasedDefinition | ReleasedJob] = [*request.definitions, *request.jobs]
    for each in entries:
        if each.artifact:
            return planning.revision(each.artifact, each.revision).source
    for job in (live[name] for name in names if name in live and sees_job(planning.actor, live[name])):
        return job.source
    raise Invalid("invalid_request", "a release needs `source`, and its `definitions` or `jobs`")


def _days(request: ReleaseRequest) -> list[date]:
    first, last = request.from_, request.to
    if first is None and last is None:
        return []
    if first is None or last is None:
        raise Invalid("invalid_request", "give both `from` and `to`: the first and last bizdates to load")
    require_range(first, last)
    return list(days_in([(first, last)]))


def _definitions(planning: Planning, source: str, request: ReleaseRequest, members: Sequence[Member]) -> list[Revision]:
    """Those that are listed and, unless the list is `exact`, the proposals that any of the SQL was checked against."""
    found = {each.artifact: planning.revision(each.artifact, each.revision) for each in request.definitions}
    waiting = [*found.values(), *(member.revision for member in members if member.revision)]
    while waiting and not (request.exact or planning.approved):
        for proposal in waiting.pop().evidence.proposals:
            if proposal.artifact not in found:
                found[proposal.artifact] = planning.revision(proposal.artifact, proposal.revision)
                waiting.append(found[proposal.artifact])
    if other := next((each for each in found.values() if each.source != source), None):
        raise Invalid("other_source", f"{other.name} is for {other.source}, and this release for {source}")
    return list(found.values())


def _retiring(planning: Planning, source: str, name: str, job: JobRecord | None) -> Examined:
    if job is None or job.source != source or not sees_job(planning.actor, job):
        raise unknown_job(name)
    return planning.examine_unchecked(as_it_is(planning, job))


def _remove(job: Examined) -> Remove:
    subject = job.subject
    return Remove(description=f"Remove {subject.name} from {subject.scheduler}, and keep its history", subject=subject)


def _changed_examples(planning: Planning, request: ReleaseRequest) -> list[ReleasedExamples]:
    def by_name(examples: Iterable[Example]) -> dict[str, Example]:
        return {example.name: example.model_copy(update={"file": ""}) for example in examples}

    with planning.store.read() as db:
        accepted = {each.artifact: by_name(accepted_examples(db, each.artifact).values()) for each in request.examples}
    return [each for each in request.examples if by_name(each.examples) != accepted[each.artifact]]


def _tested(planning: Planning, wanted: ReleasedExamples, defined: Defined, examined: Sequence[Examined]) -> Examined:
    """A job's SQL has been checked with its new examples. Other SQL is not published, so it needs no confirming."""
    if job := next((each for each in examined if each.subject.artifact == wanted.artifact and each.subject.job), None):
        return job
    revision = planning.revision(wanted.artifact, wanted.revision)
    pending, target = defined.future.around(revision.sql), Target(None, EMBEDDED, revision)
    return replace(planning.examine(target, Settings(), {}, pending=pending, examples=wanted.examples), concerns=())


def _set_examples(examples: tuple[Example, ...], tested: Examined) -> SetExamples:
    description = f"Give {tested.target.revision.name} {counted(len(examples), 'example')}, in place of those it has"
    return SetExamples(description=description, subject=tested.subject, examples=examples)


def _used_tables(planning: Planning, source: str, jobs: JobSteps) -> dict[str, str | None]:
    """The hash of each table that a published job uses, so that a change to it in the warehouse voids the approval."""
    published = (jobs.examined[step.subject.name] for step in jobs.publications)
    names = {name for each in published for name in (*each.reads, *each.writes) if SEPARATOR not in name}
    if not (names and (url := warehouse_url(planning, source))):
        return {}
    live = read_live(url, planning.catalog(source).dialect, [tuple(name.split(".")) for name in sorted(names)])
    return replace(live, views=()).hashes


def _missed_tick_notes(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, Start) and step.resumes and step.subject.scheduler != EMBEDDED:
            job = step.subject
            yield f"{job.scheduler} skips a tick of {job.name} that comes while it is paused. A reload makes up for it."


def _pinned(
    request: ReleaseRequest,
    source: str,
    defined: Defined,
    members: Sequence[Member],
    examples: Sequence[ReleasedExamples],
) -> ReleaseRequest:
    """Only what has a step is kept of its definitions and examples, and every revision is named by its number."""
    subjects = (each.subject for each in defined.examined)
    definitions = tuple(ReleasedDefinition(artifact=each.artifact, revision=each.revision) for each in subjects)
    jobs = []
    for member in members:
        sql = member.revision or member.job
        assert sql
        jobs.append(member.entry.model_copy(update={"artifact": sql.artifact, "revision": sql.revision}))
    pinned = {"source": source, "definitions": definitions, "jobs": tuple(jobs), "examples": tuple(examples)}
    return request.model_copy(update=pinned | {"confirm": []})


ACTION = Action(
    "release",
    "applies `definitions`, publishes `jobs` and loads the days `from` to `to`, under one approval",
    ReleaseRequest,
    plan,
)
