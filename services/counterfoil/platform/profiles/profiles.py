"""Give a reader the profile that their own queries would have measured, and a model only what it may learn."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property, lru_cache

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from counterfoil.checks.profiles.model import Profile
from counterfoil.checks.profiles.wording import LEGEND, describe_profile
from counterfoil.errors import Forbidden, Unavailable
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.trusted import Catalogs, GrantedTables
from counterfoil.platform.config import Config
from counterfoil.platform.profiles.measuring import Measurements, Outcome
from counterfoil.platform.profiles.subjects import LIFETIME, Subject, subject_of
from counterfoil.platform.profiles.tables import profiles
from counterfoil.platform.querying.queries import Queries, can_query
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import now, sha256, upsert
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Caller, Reading

WAIT_SECONDS = 2
"""The longest that a request waits for its profiles before the first model call."""
READ_SECONDS = 20
RENEW_AFTER = timedelta(hours=1)
"""An older profile is still used, while a new one is measured for the next request."""

_PROFILE = TypeAdapter(Profile)
_STORED = sa.select(*profiles.c["key", "profile"]).where(profiles.c.key.in_(sa.bindparam("keys", expanding=True)))


@dataclass(frozen=True)
class _Kept:
    """A profile with its two texts, each of which is written once."""

    profile: Profile

    @cached_property
    def with_values(self) -> str:
        return describe_profile(self.profile)

    @cached_property
    def without_values(self) -> str:
        return describe_profile(self.profile.without_values())


@dataclass(frozen=True)
class ReadAhead:
    """The profiles that a request wants. Some were kept, and the others are being measured."""

    caller: Caller
    subjects: Sequence[Subject]
    kept: Mapping[str, _Kept]
    started: Mapping[str, Future[Outcome]]
    has_values: bool

    async def wait(self) -> None:
        """It holds no thread and no transaction, so a slow warehouse delays no other request."""
        if self.started:
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.gather(*map(asyncio.wrap_future, self.started.values())), WAIT_SECONDS)

    def readings(self) -> tuple[list[Reading], list[str]]:
        """Those that are ready, and the names of the tables that are still being measured."""
        ready, pending = [], []
        for subject in self.subjects:
            if subject.key in self.kept:
                ready.append(_reading(self.caller, subject, self.kept[subject.key], has_values=self.has_values))
            elif not self.started[subject.key].done():
                pending.append(subject.version.name)
            elif isinstance(profile := self.started[subject.key].result(), Profile):
                ready.append(_reading(self.caller, subject, _Kept(profile), has_values=self.has_values))
        return ready, pending


class Profiles:
    def __init__(self, store: Store, config: Callable[[], Config], catalogs: Catalogs, queries: Queries) -> None:
        self._store = store
        self._config = config
        self._catalogs = catalogs
        self._measurements = Measurements(queries, self._keep)

    def get(self, actor: Actor, source: str, table: str, *, refresh: bool = False) -> Profile:
        """An agent's token gets the values only if the source lets them reach a model."""
        subject, kept = self._wait_for(actor, source, table, refresh=refresh)
        has_values = not actor.agent or self._config().values_to_models(source)
        with self._store.write() as db:
            text = kept.with_values if has_values else kept.without_values
            write_receipt(db, actor.name, None, _receipt(subject, text))
        return kept.profile if has_values else kept.profile.without_values()

    def reading(self, caller: Caller, table: str) -> Reading:
        """For a model."""
        settings = self._config().sources.get(caller.source)
        if settings and not settings.profiles:
            raise Forbidden("profiles_off", f"the operator has switched off the profiles of {caller.source}")
        subject, kept = self._wait_for(caller.actor, caller.source, table, refresh=False)
        has_values = self._config().values_to_models(caller.source)
        reading = _reading(caller, subject, kept, has_values=has_values)
        return reading if has_values else replace(reading, text=f"{reading.text}\n{LEGEND}")

    def read_ahead(self, db: Db, caller: Caller, tables: Sequence[str]) -> ReadAhead:
        """For a model. It starts to measure the profiles that are not kept, and does not wait for them."""
        config = self._config()
        subjects = self._subjects(
            db, caller.actor, caller.source, tables if has_profiles(config, caller.source) else ()
        )
        kept = self._find(db, subjects)
        started = {each.key: self._measurements.start(each, insist=False) for each in subjects if each.key not in kept}
        self._renew_old(subjects, kept)
        return ReadAhead(caller, subjects, kept, started, config.values_to_models(caller.source))

    def prune(self) -> None:
        expired = profiles.c.measured_at < now() - LIFETIME
        with self._store.read() as db:
            is_due = db.scalar(sa.select(profiles.c.key).where(expired).limit(1))
        if is_due:
            with self._store.write() as db:
                db.execute(profiles.delete().where(expired))

    def _wait_for(self, actor: Actor, source: str, table: str, *, refresh: bool) -> tuple[Subject, _Kept]:
        with self._store.read() as db:
            [subject] = self._subjects(db, actor, source, [table])
            found = {} if refresh else self._find(db, [subject])
        if found:
            self._renew_old([subject], found)
            return subject, found[subject.key]
        try:
            outcome = self._measurements.start(subject, insist=True).result(READ_SECONDS)
        except TimeoutError:
            message = f"{subject.version.name} is still being measured; ask again in a minute"
            raise Unavailable("profile_pending", message) from None
        if not isinstance(outcome, Profile):
            raise outcome
        return subject, _Kept(outcome)

    def _subjects(self, db: Db, actor: Actor, source: str, tables: Sequence[str]) -> list[Subject]:
        trusted = self._catalogs.trusted(db, visible_source(db, actor, source))
        granted = GrantedTables(trusted, actor)
        settings = self._config().sources.get(source)
        url = settings.reading() if settings else None
        return [subject_of(actor, trusted, granted.get(name), url) for name in tables]

    def _find(self, db: Db, subjects: Sequence[Subject]) -> dict[str, _Kept]:
        oldest = {each.key: now() - each.lifetime for each in subjects}
        stored = {row.key: _parsed(row.profile) for row in db.execute(_STORED, {"keys": list(oldest)})}
        return {key: kept for key, kept in stored.items() if kept and kept.profile.measured_at > oldest[key]}

    def _renew_old(self, subjects: Sequence[Subject], found: dict[str, _Kept]) -> None:
        for subject in subjects:
            if subject.key in found and found[subject.key].profile.measured_at < now() - RENEW_AFTER:
                self._measurements.start(subject, insist=False)

    def _keep(self, subject: Subject, profile: Profile) -> None:
        row = {"profile": _PROFILE.dump_json(profile).decode(), "measured_at": profile.measured_at}
        with self._store.write() as db:
            insert = upsert(db, profiles).values(key=subject.key, **row)
            db.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))


def has_profiles(config: Config, source: str) -> bool:
    """Whether requests to this source get profiles."""
    return can_query(config, source) and config.sources[source].url is not None and config.sources[source].profiles


@lru_cache(maxsize=512)
def _parsed(text: str) -> _Kept | None:
    with suppress(ValidationError):
        return _Kept(_PROFILE.validate_json(text))
    return None


def _reading(caller: Caller, subject: Subject, kept: _Kept, *, has_values: bool) -> Reading:
    text = kept.with_values if has_values else kept.without_values
    return Reading(caller, text, _receipt(subject, text))


def _receipt(subject: Subject, text: str) -> Receipt:
    return Receipt("read_profile", subject.version.name, subject.version.version, sha256(text))
