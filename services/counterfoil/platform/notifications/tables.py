import sqlalchemy as sa

from counterfoil.platform.notifications.models import Notice, NotificationStatus
from counterfoil.platform.store.columns import Json, created_at, metadata, one_of, required

notifications = sa.Table(
    "webhook_notifications",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("webhook", sa.Text),
    required("notice", Json(Notice)),
    required("status", sa.Text, default="pending"),
    required("tries", sa.Integer, default=0),
    sa.Column("error", sa.Text),
    created_at(),
    one_of("status", NotificationStatus),
)
"""`webhook` is a name in counterfoil.yaml. Its URL and secret are looked up at each try."""
