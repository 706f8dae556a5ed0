"""Queue a notice with the change that it tells of, and deliver it at least once."""

import asyncio
from collections.abc import Callable, Mapping

import structlog

from counterfoil.connectors.webhooks import Message, Undelivered, Webhook, post
from counterfoil.errors import CounterfoilError, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.config.sections import expand
from counterfoil.platform.config.webhooks import WebhookConfig
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.notifications.models import Notice, Notification
from counterfoil.platform.notifications.tables import notifications
from counterfoil.platform.store.columns import new_id
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.paging import page_rows
from counterfoil.platform.store.queue import Queues

NOTIFICATIONS = "notifications"
BACKOFF_SECONDS: tuple[float, ...] = (2, 10, 60, 300, 1_800, 7_200, 21_600, 54_000)
"""The wait before each further try: about a day in all."""

log = structlog.get_logger()


class Notifications:
    def __init__(self, store: Store, queues: Queues, webhooks: Callable[[], Mapping[str, WebhookConfig]]) -> None:
        self._store = store
        self._queues = queues
        self._webhooks = webhooks

    def notify(self, db: Db, notice: Notice) -> None:
        """Nothing is sent unless the caller's transaction commits."""
        for name, webhook in self._webhooks().items():
            if webhook.wants(notice.event, notice.data.get("source")):
                self._queues.enqueue(db, NOTIFICATIONS, _add(db, name, notice), partition=name)

    async def deliver(self, notification_id: str) -> None:
        await asyncio.to_thread(self._try, notification_id, BACKOFF_SECONDS)

    def test(self, actor: Actor, webhook: str) -> Notification:
        """Send one notice now, with no second try."""
        actor.require("admin")
        if webhook not in self._webhooks():
            raise NotFound("unknown_webhook", f'counterfoil.yaml has no "{webhook}" under `notifications`; add it')
        with self._store.write() as db:
            sent = _add(db, webhook, Notice(event="test", text=f"Counterfoil: a test from {actor.name}.", data={}))
        self._try(sent, ())
        return self._read(sent)

    def page(self, actor: Actor, paging: Paging) -> Page[Notification]:
        actor.require("admin")
        with self._store.read() as db:
            return page_rows(db, notifications.select(), notifications.c.id, paging, Notification.model_validate)

    def _try(self, notification_id: str, backoff: tuple[float, ...]) -> None:
        item = self._read(notification_id)
        if item.status != "pending":
            return
        notice = item.notice
        status, error, wait = "delivered", None, 0.0
        try:
            message = Message(item.id, notice.event, item.created_at.isoformat(), notice.text, notice.data)
            post(self._webhook(item.webhook), message)
        except Undelivered as failure:
            status, error = "pending" if item.tries < len(backoff) else "failed", str(failure)
            wait = min(failure.retry_after, 3_600)
            log.warning("notification_undelivered", notification=item.id, webhook=item.webhook, reason=error)
        with self._store.write() as db:
            # After a takeover two workers may have tried it, and only one may queue the next try.
            this_try = notifications.update().filter_by(id=item.id, tries=item.tries)
            first = db.execute(this_try.values(status=status, error=error, tries=item.tries + 1)).rowcount
            if first and status == "pending":
                delay = max(wait, backoff[item.tries])
                self._queues.enqueue(db, NOTIFICATIONS, item.id, partition=item.webhook, delay_seconds=delay)

    def _webhook(self, name: str) -> Webhook:
        try:
            if not (entry := self._webhooks().get(name)):
                raise Undelivered("it is no longer in counterfoil.yaml")
            secret = expand(entry.secret.get_secret_value()) if entry.secret else None
            return Webhook(entry.format, expand(entry.url.get_secret_value()), secret)
        except CounterfoilError as error:
            raise Undelivered(error.message) from None

    def _read(self, notification_id: str) -> Notification:
        with self._store.read() as db:
            return Notification.model_validate(db.execute(notifications.select().filter_by(id=notification_id)).one())


def _add(db: Db, webhook: str, notice: Notice) -> str:
    notification_id = new_id("ntf")
    db.execute(notifications.insert(), {"id": notification_id, "webhook": webhook, "notice": notice})
    return notification_id
