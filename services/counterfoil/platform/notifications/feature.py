from counterfoil.platform.feature import RESTORED, Background, Feature, Restoring
from counterfoil.platform.notifications.notifications import NOTIFICATIONS, Notifications
from counterfoil.platform.notifications.tables import notifications


def _restore(restoring: Restoring) -> dict[str, list[str]]:
    failed = notifications.update().filter_by(status="pending").values(status="failed", error=RESTORED)
    return {"notifications": list(restoring.db.scalars(failed.returning(notifications.c.id)))}


FEATURE = Feature(
    background=lambda services: Background(queues={NOTIFICATIONS: services[Notifications].deliver}),
    restore=_restore,
)
