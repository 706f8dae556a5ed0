"""A held artifact is seen only by its author, until a checkpoint approves it."""

from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.store.database import Db


def hold(db: Db, artifact: str) -> None:
    """`artifact` is a report's id. All its revisions are held, the later ones too."""
    db.execute(artifacts.update().where(artifacts.c.id == artifact).values(held=True))


def release(db: Db, artifact: str) -> None:
    """It is seen again by those who may see its data."""
    db.execute(artifacts.update().where(artifacts.c.id == artifact).values(held=False))
