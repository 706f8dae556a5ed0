"""Change an inspection or one of its runs."""

from counterfoil.platform.inspections.tables import InspectionRecord, inspection_runs, inspections
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import first_record


def locked(db: Db, name: str) -> InspectionRecord | None:
    """Whoever changes an inspection or its runs takes this lock first."""
    return first_record(db, InspectionRecord, inspections.select().filter_by(name=name).with_for_update())


def change(db: Db, name: str, /, **values: object) -> None:
    db.execute(inspections.update().filter_by(name=name).values(values))


def change_run(db: Db, run: str, **values: object) -> None:
    db.execute(inspection_runs.update().filter_by(id=run).values(values))
