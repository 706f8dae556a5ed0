"""A sync's part of `logic`: it writes one row a key, and deletes just the rows that it writes again."""

from collections.abc import Iterator, Sequence

from counterfoil.checks.sync.pairing import Pairing
from counterfoil.checks.sync.window import window_findings
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.dependencies import not_null, together
from counterfoil.sql.parameters import parameter_names


def rows_outcome(pairing: Pairing) -> Outcome:
    findings = [*window_findings(pairing), *_erasures(pairing)]
    unproved = []
    key = pairing.key or pairing.table.primary_key
    if key and pairing.places.keys() >= set(key) and not _identifies(pairing, key):
        listed = f"[{', '.join(key)}]"
        if keyless := _keyless(pairing):
            unproved.append(f"whether {listed} repeats cannot be told without a key of {', '.join(keyless)}")
        else:
            message = f"the query may give several rows for one {listed}, which would fail a run; keep one of each"
            findings.append(pairing.finding("duplicate_keys", "risk", "logic", message, "key"))
    return Outcome(findings, unproved, f"a rerun writes the same rows of {pairing.sync.into} again, and adds none")


def _identifies(pairing: Pairing, key: Sequence[str]) -> bool:
    shape = pairing.shape
    known = together(shape.values[pairing.places[name]].attribute for name in key)
    return shape.dependencies.implies(known | not_null(known), shape.row)


def _keyless(pairing: Pairing) -> list[str]:
    relations = (relation for scope in pairing.bound.statements[0].scopes for relation in scope.relations)
    tables = (relation.table for relation in relations if relation.table and not relation.table.keys)
    return sorted({table.qualified_name for table in tables})


def _erasures(pairing: Pairing) -> Iterator[Finding]:
    sync, script = pairing.sync, pairing.bound.script
    if sync.mode != "replace":
        return
    if not sync.window and "bizdate" in parameter_names(script.sql, script.dialect):
        message = f"each run empties {sync.into}, and the query depends on the day; add a `window`, or use upsert"
        yield pairing.finding("overwrite_erases", "risk", "logic", message, "mode")
    children = [
        table.qualified_name
        for table in pairing.catalog
        if any(pairing.catalog.find(key.table.split(".")) is pairing.table for key in table.foreign_keys)
    ]
    # The report is shown to whoever is granted the sync's own tables, so it names no other.
    if children:
        message = f"a foreign key refers to {sync.into}, so deleting its rows fails or cascades; use upsert"
        yield pairing.finding("referenced_target", "risk", "logic", message, "mode")
