"""Measure profiles in the background: each once at a time, and only a few at once in one warehouse."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from threading import Lock, Semaphore, Thread

import structlog

from counterfoil.checks.profiles.measure import measure
from counterfoil.checks.profiles.model import Profile
from counterfoil.errors import CounterfoilError, Unavailable
from counterfoil.platform.profiles.subjects import Subject
from counterfoil.platform.querying.queries import Queries
from counterfoil.sql.guard.lineage import protected_behind
from counterfoil.sql.protection import protection_of

AT_ONCE = 3
"""In one source, for one process."""
MOST_WAITING = 64
SOURCE_PAUSE_SECONDS = 60
TABLE_PAUSE_SECONDS = 600

Outcome = Profile | CounterfoilError

log = structlog.get_logger()


class Measurements:
    def __init__(self, queries: Queries, keep: Callable[[Subject, Profile], None]) -> None:
        self._queries = queries
        self._keep = keep
        self._lock = Lock()
        self._running: dict[str, dict[str, Future[Outcome]]] = {}
        self._places: dict[str, Semaphore] = {}
        self._failures: dict[str, tuple[float, CounterfoilError]] = {}
        """By a source's name or a subject's key: until when it is left alone, and why."""

    def start(self, subject: Subject, *, insist: bool) -> Future[Outcome]:
        """Without `insist`, what failed a moment ago fails again at once, so no request waits for it a second time.

        The threads are daemons, because a shutdown has no reason to wait for a profile.
        """
        with self._lock:
            running = self._running.setdefault(subject.source, {})
            if subject.key in running:
                return running[subject.key]
            future: Future[Outcome] = Future()
            future.set_running_or_notify_cancel()  # A request that stops waiting cannot cancel it for the others.
            if not insist and (failure := self._recent_failure(subject)):
                future.set_result(failure)
            elif len(running) >= MOST_WAITING:
                future.set_result(Unavailable("profile_pending", "many profiles are being measured; ask again soon"))
            else:
                running[subject.key] = future
                places = self._places.setdefault(subject.source, Semaphore(AT_ONCE))
                Thread(target=self._run, args=(subject, places, future, insist), name="profile", daemon=True).start()
            return future

    def _run(self, subject: Subject, places: Semaphore, future: Future[Outcome], insist: bool) -> None:
        with places:
            outcome = (None if insist else self._recent_failure(subject)) or self._measure_and_keep(subject)
        with self._lock:
            del self._running[subject.source][subject.key]
        future.set_result(outcome)

    def _measure_and_keep(self, subject: Subject) -> Outcome:
        try:
            profile = self._measure(subject)
            self._keep(subject, profile)
        except CounterfoilError as error:
            log.info("profile_failed", source=subject.source, table=subject.version.name, reason=error.code)
            return self._pause(subject, error)
        except Exception as error:
            log.exception("profile_crashed", source=subject.source, table=subject.version.name)
            crash = CounterfoilError("internal_error", f"internal error ({type(error).__name__}); see the log")
            return self._pause(subject, crash)
        with self._lock:
            self._failures.pop(subject.source, None)
        return profile

    def _measure(self, subject: Subject) -> Profile:
        table, catalog = subject.version.definition, subject.trusted.catalog
        protections = subject.actor.protections(subject.source)
        read = partial(self._queries.measure, subject.actor, subject.source)
        masks = protection_of(table.qualified_name, protections).masks
        profile = measure(table, catalog.dialect, read, links=subject.links, masks=masks)
        return replace(profile, protected=bool(protected_behind(table, catalog, protections)))

    def _pause(self, subject: Subject, error: CounterfoilError) -> CounterfoilError:
        now = time.monotonic()
        with self._lock:
            self._failures = {name: failure for name, failure in self._failures.items() if failure[0] > now}
            if isinstance(error, Unavailable):
                self._failures[subject.source] = now + SOURCE_PAUSE_SECONDS, error
            else:
                self._failures[subject.key] = now + TABLE_PAUSE_SECONDS, error
        return error

    def _recent_failure(self, subject: Subject) -> CounterfoilError | None:
        failures = filter(None, map(self._failures.get, (subject.source, subject.key)))
        return next((error for until, error in failures if until > time.monotonic()), None)
