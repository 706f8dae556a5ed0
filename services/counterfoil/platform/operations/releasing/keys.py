"""Declared keys in a release: those that follow a changed table, and those that the release itself declares."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from counterfoil.errors import Invalid
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.catalog.versions import current_record, inherited_keys, with_keys
from counterfoil.platform.operations.planning import Planning
from counterfoil.platform.operations.releasing.blocks import Blocks
from counterfoil.platform.operations.releasing.future import Future
from counterfoil.platform.operations.steps import DeclareKeys
from counterfoil.sql.schema.following import unchanged


def plan_keys(
    planning: Planning, source: str, wanted: Mapping[str, DeclaredKeys], future: Future, blocks: Blocks
) -> list[DeclareKeys]:
    """It also gives each changed table in `future` the keys that it will have, since loads are judged by them."""
    steps, declared = [], set()
    catalog = planning.catalog(source, list(future)).restricted(planning.actor.granted_within(source))
    for name, keys in wanted.items():
        with blocks.about(f"the key of {name}"), planning.store.read() as db:
            if (table := catalog.find(name.split("."))) is None:
                raise Invalid("unknown_table", f"{source} has no such table; check its name")
            name, keys = table.qualified_name, keys.spelled_as_in(table)
            change = future.of(name)
            if keys != inherited_keys(db, source, name).renamed(change.renamed if change else {}):
                planning.actor.require_write(source, [name])
                stored = current_record(db, source, name)
                plain = stored.as_imported if stored and not change else table
                future.put(replace(change or unchanged(table), after=with_keys(plain, keys)))
                steps.append(DeclareKeys(description=_described(name, keys), source=source, table=name, keys=keys))
                declared.add(name)
    follow_keys(planning, source, future, declared)
    return steps


def follow_keys(planning: Planning, source: str, future: Future, but: Collection[str] = ()) -> None:
    """An edited CREATE does not have the keys that were declared on its table, and the table keeps them."""
    with planning.store.read() as db:
        for change in future:
            if change.before and change.after and change.name not in but:
                keys = inherited_keys(db, source, change.name).renamed(change.renamed)
                future.put(replace(change, after=with_keys(change.after, keys)))


def _described(table: str, keys: DeclaredKeys) -> str:
    listed = [f"({', '.join(key)})" for key in (keys.primary_key, *keys.unique_keys) if key]
    return f"Declare {' and '.join(listed)} as unique in {table}" if listed else f"Remove the declared keys of {table}"
