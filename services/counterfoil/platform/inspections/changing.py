"""Change an inspection or one of its runs."""

from counterfoil.platform.inspections.tables import inspection_runs, inspections
from counterfoil.platform.store.database import Db, Row


def locked(db: Db, name: str) -> Row | None:
    """Whoever changes an inspection or its runs takes this lock first."""
    return db.execute(inspections.select().filter_by(name=name).with_for_update()).first()


def change(db: Db, name: str, /, **values: object) -> None:
    db.execute(inspections.update().filter_by(name=name).values(values))


def change_run(db: Db, run: str, **values: object) -> None:
    db.execute(inspection_runs.update().filter_by(id=run).values(values))
