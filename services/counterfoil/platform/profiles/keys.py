"""Declare the key that a profile observed, once the whole table bears it out."""

from functools import partial

from counterfoil.checks.profiles.lookups import is_key
from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.definitions import Definitions
from counterfoil.platform.catalog.models import TableVersion
from counterfoil.platform.profiles.profiles import Profiles
from counterfoil.platform.querying.queries import Queries


class ObservedKeys:
    def __init__(self, definitions: Definitions, profiles: Profiles, queries: Queries) -> None:
        self._definitions = definitions
        self._profiles = profiles
        self._queries = queries

    def declare(self, actor: Actor, source: str, table: str) -> TableVersion:
        """A profile may be old or sampled, so the key is tested again on every row. Keys declared earlier stay."""
        version, dialect, declared = self._definitions.keys_to_change(actor, source, table)
        if actor.is_hidden(source, version.name):
            cause = f"your masks or row filters hide part of {version.name}, so its key cannot be tested as you"
            raise Forbidden("protected_table", f"{cause}; ask someone who sees all of it")
        key = self._profiles.get(actor, source, version.name).key
        if not key:
            raise Conflict("no_observed_key", f"no key was observed in {version.name}; see its profile")
        if not is_key(version.definition, dialect, partial(self._queries.measure, actor, source), key):
            cause = f"({', '.join(key)}) repeats or is NULL in today's rows of {version.name}"
            raise Conflict("key_broken", f"{cause}; measure its profile again")
        if version.definition.primary_key:
            known = any(set(key) == set(each) for each in version.definition.keys)
            keys = declared if known else declared.model_copy(update={"unique_keys": (*declared.unique_keys, key)})
        else:
            keys = declared.model_copy(update={"primary_key": key})
        return self._definitions.declare_keys(actor, source, version.name, keys)
