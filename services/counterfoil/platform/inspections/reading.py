"""Who sees an inspection, and how much of its runs."""

import sqlalchemy as sa

from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.owners import Owners
from counterfoil.platform.commands.tables import commands
from counterfoil.platform.config import Config
from counterfoil.platform.inspections.models import Inspection, InspectionRun
from counterfoil.platform.inspections.ownership import may_control, obstacle_to
from counterfoil.platform.inspections.tables import InspectionRecord, inspection_runs, inspections
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.records import first_record

RUNS = sa.select(inspection_runs, commands.c.conversation).outerjoin_from(inspection_runs, commands)


def visible_inspection(db: Db, actor: Actor, name: str, *, lock: bool = False) -> InspectionRecord:
    query = inspections.select().filter_by(name=name)
    row = first_record(db, InspectionRecord, query.with_for_update() if lock else query)
    if row is None or not may_see(actor, row):
        raise NotFound("unknown_inspection", f'there is no inspection "{name}"; see `counterfoil inspection list`')
    return row


def may_see(actor: Actor, inspection: InspectionRecord) -> bool:
    """A recurring report's tables are not known, so it takes a grant of all."""
    is_own = actor.name == inspection.owned_by.name
    return is_own or actor.sees_all(inspection.source, inspection.tables)


def inspection_view(
    db: Db, owners: Owners, actor: Actor, inspection: InspectionRecord, runs: list[InspectionRun]
) -> Inspection:
    statuses = sa.select(inspection_runs.c.status).filter_by(inspection=inspection.name)
    status = db.scalar(statuses.order_by(inspection_runs.c.id.desc()).limit(1))
    return Inspection(
        **vars(inspection) | {"owner": inspection.owned_by.name},
        stalled=obstacle_to(owners, inspection),
        may_control=may_control(owners, actor, inspection),
        paused=inspection.next_tick is None,
        status=status,
        runs=runs,
    )


def run_view(actor: Actor, inspection: InspectionRecord, run: Row, config: Config) -> InspectionRun:
    """Findings are rows of the result. A reason may quote any row, or the owner's private conversation."""
    may_have_rows = not actor.agent or config.rows_to_models(inspection.source)
    hidden: dict[str, object] = {}
    if run.reach and not (may_have_rows and actor.may_see(inspection.source, run.reach)):
        hidden |= {"findings": [], "counts": {}, "result": None, "checks": None}
    is_trusted = not (inspection.report or run.command) and actor.sees_whole(inspection.source, inspection.tables)
    if run.reason and not (may_have_rows and (actor.name == (run.ran_as or inspection.owner) or is_trusted)):
        hidden["reason"] = None
    return InspectionRun.model_validate({**run._mapping, **hidden, "withheld": bool(hidden)})
