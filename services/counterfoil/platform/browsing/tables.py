import sqlalchemy as sa

from counterfoil.connectors.browser.models import State
from counterfoil.platform.store.columns import Json, created_at, metadata, required

browser_states = sa.Table(
    "browser_states",
    metadata,
    sa.Column("attempt", sa.ForeignKey("attempts.id"), primary_key=True),
    sa.Column("step", sa.Text, primary_key=True),
    required("state", Json(State)),
)
"""It holds a site's cookies, so no route shows it, and it is deleted when its attempt has ended."""

screenshots = sa.Table(
    "screenshots",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("command", sa.ForeignKey("commands.id"), index=True),
    created_at(),
    required("jpeg", sa.LargeBinary),
    sa.Index(None, "created_at"),
)
