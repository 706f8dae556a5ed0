"""What the contract allowed when a report was made. Once that changes, the report may no longer hold."""

import sqlalchemy as sa
from pydantic_core import to_json

from counterfoil.checks.check import Options
from counterfoil.platform.artifacts.tables import reports
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db


def allowances_hash(options: Options) -> str:
    return sha256(to_json([sorted(options.statements), sorted(options.settings)]).decode())


def was_checked_under(db: Db, report_id: str, options: Options) -> bool:
    """False for a report from a release that did not record it."""
    return bool(db.scalar(sa.select(reports.c.allowances).filter_by(id=report_id)) == allowances_hash(options))
