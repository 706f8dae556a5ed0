"""A comparison with NULL, which is never true."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.syntax import nodes_of
from counterfoil.sql.logic.wording import finding, quoted


def equals_null(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for scope in derivation.blocks:
        for null in nodes_of(scope, exp.Null):
            test = null.parent
            if isinstance(test, (exp.EQ, exp.NEQ)) and not isinstance(
                test.parent, (exp.Update, exp.OnConflict, exp.Partition)
            ):
                other = quoted(bound, test.this if null is test.expression else test.expression)
                suggestion = f"{other} IS {'NULL' if isinstance(test, exp.EQ) else 'NOT NULL'}"
                yield finding(bound, "equals_null", "risk", test, f"{quoted(bound, test)} is never true", suggestion)
            elif (
                null.arg_key == "this"
                and isinstance(test, exp.If)
                and isinstance(case := test.parent, exp.Case)
                and case.this
            ):
                suggestion = f"CASE WHEN {quoted(bound, case.this)} IS NULL"
                yield finding(bound, "equals_null", "risk", case, "WHEN NULL never matches", suggestion)
