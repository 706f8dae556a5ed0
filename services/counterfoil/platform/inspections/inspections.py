"""Create inspections, read them, and run, pause, resume, transfer and remove them."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.changes import record_change
from counterfoil.platform.accounts.owners import Owners
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.commands.commands import Commands
from counterfoil.platform.config import Config
from counterfoil.platform.inspections.changing import change
from counterfoil.platform.inspections.models import ACTIVE, Inspection, InspectionRun, NewInspection, NewOwner
from counterfoil.platform.inspections.ownership import may_control, next_owner
from counterfoil.platform.inspections.periods import due_periods, metric_query
from counterfoil.platform.inspections.reading import RUNS, inspection_view, may_see, run_view, visible_inspection
from counterfoil.platform.inspections.requests import report_request
from counterfoil.platform.inspections.tables import InspectionRecord, inspection_runs, inspections
from counterfoil.platform.inspections.ticker import active_run, queue_run
from counterfoil.platform.jobs.schedule import ticks, validate
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.idempotency import IdempotencyKey, once
from counterfoil.platform.store.paging import page_rows
from counterfoil.platform.store.queue import Queues

MOST_OWNED = 1_000
RUNS_SHOWN = 20
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Inspections:
    store: Store
    authenticator: Authenticator
    queues: Queues
    config: Callable[[], Config]
    metrics: Metrics
    commands: Commands

    def create(self, actor: Actor, request: NewInspection, key: IdempotencyKey | None = None) -> Inspection:
        """What does not compile, or could not be sent to the analyst, is refused now and not at the first tick."""

        def insert() -> str:
            owned = sa.select(sa.func.count()).where(inspections.c.owner == actor.name)
            if db.execute(owned).scalar_one() >= MOST_OWNED:
                raise Conflict("too_many_inspections", f"you have {MOST_OWNED:,} inspections; remove some")
            first = next(ticks(request.cron, request.timezone, now()))
            row = dict(request) | {"owner": actor.name, "role": actor.role, "tables": tables, "next_tick": first}
            added = upsert(db, inspections).values(row).on_conflict_do_nothing().returning(inspections.c.name)
            if not db.execute(added).first():
                raise Conflict("inspection_exists", f'the name "{request.name}" is taken; choose another, or remove it')
            return request.name

        tables = self._vetted(actor, request)
        with self.store.write() as db:
            name = once(db, key, insert)
        return self.get(actor, name)

    def get(self, actor: Actor, name: str) -> Inspection:
        runs = self.runs(actor, name, Paging(limit=RUNS_SHOWN)).items
        with self.store.read() as db:
            return inspection_view(db, Owners(db, self.authenticator), actor, visible_inspection(db, actor, name), runs)

    def page(self, actor: Actor, source: str | None, paging: Paging) -> Page[Inspection]:
        def view(row: Row) -> Inspection | None:
            record = InspectionRecord(**row._asdict())
            return inspection_view(db, owners, actor, record, []) if may_see(actor, record) else None

        query = inspections.select().filter_by(source=source) if source else inspections.select()
        with self.store.read() as db:
            owners = Owners(db, self.authenticator)
            return page_rows(db, query, inspections.c.name, paging, view, descending=False)

    def runs(self, actor: Actor, name: str, paging: Paging) -> Page[InspectionRun]:
        """Newest first."""
        query, config = RUNS.where(inspection_runs.c.inspection == name), self.config()
        with self.store.read() as db:
            held = visible_inspection(db, actor, name)
            return page_rows(db, query, inspection_runs.c.id, paging, lambda run: run_view(actor, held, run, config))

    def get_run(self, actor: Actor, name: str, run: str) -> InspectionRun:
        with self.store.read() as db:
            inspection = visible_inspection(db, actor, name)
            row = db.execute(RUNS.where(inspection_runs.c.inspection == name, inspection_runs.c.id == run)).first()
        if row is None:
            raise NotFound("unknown_run", f"{name} has no run {run}; see `counterfoil inspection show {name}`")
        return run_view(actor, inspection, row, self.config())

    async def wait_for_run(self, actor: Actor, name: str, run: str, seconds: float) -> InspectionRun:
        deadline = time.monotonic() + seconds
        while (found := await asyncio.to_thread(self.get_run, actor, name, run)).status in ACTIVE:
            if time.monotonic() >= deadline:
                break
            await asyncio.sleep(POLL_SECONDS)
        return found

    def run_now(self, actor: Actor, name: str, key: IdempotencyKey | None = None) -> str:
        """The id of a new run, or of the one that is under way. A paused inspection stays paused."""
        with self.store.write() as db:
            inspection = self._controlled(db, actor, name)
            return once(db, key, lambda: active_run(db, name) or queue_run(db, self.queues, inspection, None))

    def pause(self, actor: Actor, name: str) -> Inspection:
        with self.store.write() as db:
            self._controlled(db, actor, name)
            change(db, name, next_tick=None)
        return self.get(actor, name)

    def resume(self, actor: Actor, name: str) -> Inspection:
        """Neither the ticks nor the periods that passed meanwhile are made up for."""
        with self.store.write() as db:
            if (held := self._controlled(db, actor, name)).next_tick is None:
                change(db, name, next_tick=next(ticks(held.cron, held.timezone, now())), judged_through=None)
        return self.get(actor, name)

    def transfer(self, actor: Actor, name: str, request: NewOwner) -> Inspection:
        with self.store.write() as db:
            record_change(db, actor.name, f"transferred the inspection {name} to {request.owner}")
            owners, inspection = Owners(db, self.authenticator), self._controlled(db, actor, name)
            owner = next_owner(owners, actor, inspection, request.owner)
            change(db, name, owner=owner.user, owning_group=owner.group, role=owner.role)
        return self.get(actor, name)

    def remove(self, actor: Actor, name: str) -> Inspection:
        """Remove it with its runs. Their results, receipts, commands and reports stay."""
        with self.store.write() as db:
            removed = inspection_view(db, Owners(db, self.authenticator), actor, self._controlled(db, actor, name), [])
            db.execute(inspection_runs.delete().filter_by(inspection=name))
            db.execute(inspections.delete().filter_by(name=name))
        return removed

    def _vetted(self, actor: Actor, request: NewInspection) -> list[str] | None:
        """The tables that its check reads."""
        with self.store.read() as db:
            visible_source(db, actor, request.source)
        actor.require("author")
        actor.require_person("create an inspection")
        validate(request.cron, request.timezone)
        if (check := request.check) is None or check.analyse:
            trial = report_request(request.source, request.report or request.name, None, request.timezone, now())
            self.commands.creation(actor, trial)
        if check is None:
            return None
        query = metric_query(check, due_periods(check, request.timezone, now(), None))
        return self.metrics.compile(actor, request.source, query).tables

    def _controlled(self, db: Db, actor: Actor, name: str) -> InspectionRecord:
        inspection = visible_inspection(db, actor, name, lock=True)
        actor.require("author")
        actor.require_person("run or change an inspection")
        if not may_control(Owners(db, self.authenticator), actor, inspection):
            raise Forbidden("owner_required", f"{name} runs as {inspection.owned_by.name}; ask them or an admin")
        return inspection
