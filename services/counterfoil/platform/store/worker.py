"""A process that takes queued work, and takes over the work of processes that died."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

import sqlalchemy as sa
import structlog

from counterfoil.platform.store.columns import Moment, metadata, new_id, now, required, upsert
from counterfoil.platform.store.database import OUTAGES, Store
from counterfoil.platform.store.queue import APPLICATION, APPLICATION_VERSION, Queues

HEARTBEAT_SECONDS = 1.0
PRESUMED_DEAD_AFTER = timedelta(seconds=8)
POLL_SECONDS = {"sqlite": 1.0, "postgresql": 0.25}
"""For work that another process queued, which is the exception on SQLite. A process's own work wakes it."""

Handler = Callable[[str], Coroutine[Any, Any, None]]
"""Does one piece of work. It is called again after a crash, and may briefly run twice, so it fences its own writes."""

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

log = structlog.get_logger()

workers = sa.Table("workers", metadata, sa.Column("id", sa.Text, primary_key=True), required("seen_at", Moment))
_blocking: set[asyncio.Future[None]] = set()


async def in_own_thread(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """For work that may block for long. In the shared pool, a few such calls would stop requests and the heartbeat."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work(*arguments))
            except BaseException as error:
                outcome.set_exception(error)

    # A daemon, so that work which outlasts a shutdown ends with the process and not behind its successor's back.
    threading.Thread(target=run, daemon=True).start()
    with delaying_shutdown():
        return await asyncio.wrap_future(outcome)


@contextlib.contextmanager
def delaying_shutdown() -> Iterator[None]:
    """For work that the next worker could not continue."""
    ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    _blocking.add(ended)
    try:
        yield
    finally:
        _blocking.remove(ended)
        ended.set_result(None)


class Worker:
    def __init__(
        self, store: Store, queues: Queues, handlers: Mapping[str, Handler], chores: Sequence[Callable[[], None]]
    ) -> None:
        """`handlers` are by queue. Each chore is called at every heartbeat, in a thread."""
        self._store = store
        self._queues = queues
        self._handlers = handlers
        self._chores = (self._take_over, *chores)
        self._id = new_id("wrk")
        self._working: set[asyncio.Task[Any]] = set()
        self._waking: dict[str, asyncio.Task[None]] = {}

    @contextlib.asynccontextmanager
    async def running(self, grace: Callable[[], float] = lambda: 0) -> AsyncIterator[None]:
        """Work runs on the caller's event loop. Whatever is unfinished at the end passes to the next worker.

        A job run cannot be passed on, so what is `delaying_shutdown` first has `grace` seconds to end.
        """
        from dbos import DBOS

        await asyncio.to_thread(self._register)
        DBOS.launch()
        loop = asyncio.get_running_loop()
        self._queues.wake = partial(loop.call_soon_threadsafe, self._wake, context=contextvars.Context())
        heartbeat = asyncio.create_task(self._repeat(self._beat))
        chores = [asyncio.create_task(self._repeat(chore)) for chore in self._chores]
        try:
            yield
        finally:
            self._queues.wake = lambda _: None
            for chore in *chores, *self._waking.values():
                chore.cancel()
            await asyncio.gather(*chores, return_exceptions=True)
            await asyncio.to_thread(DBOS.destroy, destroy_registry=True)
            await _drain(grace())
            for task in heartbeat, *self._working:
                task.cancel()
            await asyncio.gather(heartbeat, *self._working, return_exceptions=True)
            self._beat(datetime.fromtimestamp(0, UTC))

    def _register(self) -> None:
        from dbos import DBOS, DBOSPortableJSONSerializer

        self._beat()
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": APPLICATION_VERSION,
                "executor_id": self._id,
                "system_database_url": self._store.engine.url.render_as_string(hide_password=False),
                "system_database_engine": self._store.engine,
                "serializer": DBOSPortableJSONSerializer(),
                "run_migrations": False,
                "log_level": "ERROR",
                "scheduler_polling_interval_sec": 1.0,
            }
        )
        poll = POLL_SECONDS[self._store.engine.dialect.name]
        for name, handler in self._handlers.items():
            self._queues.client.register_queue(name, partition_concurrency=1, polling_interval_sec=poll)
            DBOS.workflow(name=name)(self._workflow(name, handler))

    def _workflow(self, queue: str, handler: Handler) -> Callable[..., Coroutine[Any, Any, None]]:
        async def workflow(*arguments: str) -> None:
            subject = arguments[-1]  # A schedule puts its tick first.
            if whole := asyncio.current_task():
                # Once DBOS has recorded the end, the next in this partition may start.
                whole.add_done_callback(lambda _: self._queues.wake(queue))
            # Our own tables hold the progress, so the handler runs outside DBOS's context and has no steps.
            task = asyncio.create_task(_despite_outages(handler, subject), context=contextvars.Context())
            self._working.add(task)
            task.add_done_callback(self._working.discard)
            await task

        return workflow

    def _wake(self, queue: str) -> None:
        """Behind the work in line here, so a busy process polls once for many, and others may get there first."""
        from dbos import DBOS, error

        async def wake() -> None:
            await self._store.caught_up()
            del self._waking[queue]
            with contextlib.suppress(error.DBOSException):  # It has just been shut down.
                DBOS.wake_queue(queue)

        if queue not in self._waking:
            self._waking[queue] = asyncio.create_task(wake())

    async def _repeat(self, chore: Callable[[], None]) -> None:
        while True:
            try:
                await in_own_thread(chore)
            except Exception:
                log.exception("chore_failed", chore=chore.__name__)
            await asyncio.sleep(HEARTBEAT_SECONDS)

    def _beat(self, at: datetime | None = None) -> None:
        seen = {"seen_at": at or now()}
        with self._store.write() as db:
            row = upsert(db, workers).values(id=self._id, **seen)
            db.execute(row.on_conflict_do_update(index_elements=["id"], set_=seen))

    def _take_over(self) -> None:
        from dbos import DBOS

        silent = (workers.c.seen_at < now() - PRESUMED_DEAD_AFTER) & (workers.c.id != self._id)
        with self._store.read() as db:
            dead = list(db.scalars(sa.select(workers.c.id).where(silent)))
        if dead:
            log.info("taking_over", workers=dead, pieces=len(DBOS.recover_workflows(dead)))
            for queue in self._handlers:
                self._queues.wake(queue)
            with self._store.write() as db:
                db.execute(workers.delete().where(workers.c.id.in_(dead), silent))


async def _drain(seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while unfinished := list(_blocking):
                log.info("draining", pieces=len(unfinished))
                await asyncio.wait(unfinished)


async def _despite_outages(handler: Handler, subject: str) -> None:
    """DBOS never repeats a workflow that raised, so a restart of the store would leave its work unfinished for good."""
    while True:
        try:
            return await handler(subject)
        except* OUTAGES:
            log.exception("store_unavailable", subject=subject)
            await asyncio.sleep(HEARTBEAT_SECONDS)
