"""Says where a join's safety rests on a convention that the DDL does not declare."""

from collections.abc import Iterator

from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.wording import finding, quoted


def assumed_history(derivation: Derivation) -> Iterator[Finding]:
    if all(len(scope.relations) < 2 for scope in derivation.blocks):
        return
    for block in derivation.blocks.values():
        for table, condition in {table: condition for condition, table in reversed(block.conventions)}.items():
            message = f"{quoted(derivation.bound, condition)} is taken to pick one version from {table}"
            suggestion = f"no key can declare that the periods in {table} never overlap, so test that in the data"
            yield finding(derivation.bound, "assumed_history", "note", condition, message, suggestion)
