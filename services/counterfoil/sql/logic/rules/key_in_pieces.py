"""A DELETE that matches a key one column at a time, and so also takes the combinations that the source lacks."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import lasting_writes, writes_to
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import conjuncts
from counterfoil.sql.logic.wording import finding, listed, quoted


def key_in_pieces(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    for table, write in lasting_writes(bound):
        where = write.node.args.get("where") if isinstance(write.node, exp.Delete) else None
        pieces = _pieces(where)
        inserts = [each.node for each in writes_to(bound, table) if each.kind == "insert"]
        # An INSERT that chooses its rows in the same way recomputes every combination.
        if where and pieces and not any(_pieces(own) for node in inserts for own in node.find_all(exp.Where)):
            yield _report(bound, where, pieces)


def _pieces(where: exp.Expr | None) -> list[exp.In]:
    """Two or more tests of the form `x IN (SELECT y FROM ...)` whose subqueries read the same rows."""
    groups: dict[exp.Expr, list[exp.In]] = {}
    for test in conjuncts(where):
        query = test.args["query"].unnest() if isinstance(test, exp.In) and test.args.get("query") else None
        if isinstance(test, exp.In) and isinstance(query, exp.Select) and len(query.expressions) == 1:
            rows = query.copy()
            rows.set("expressions", [])
            groups.setdefault(rows, []).append(test)
    return next((tests for tests in groups.values() if len(tests) > 1), [])


def _report(bound: Bound, where: exp.Expr, pieces: list[exp.In]) -> Repair:
    queries = [test.args["query"].unnest() for test in pieces]
    query = queries[0].select(*(each.expressions[0].copy() for each in queries), append=False)
    whole = exp.In(this=exp.Tuple(expressions=[test.this.copy() for test in pieces]), query=query.subquery())
    rest = [test for test in conjuncts(where) if not any(test is piece for piece in pieces)]
    names = listed(quoted(bound, test.this) for test in pieces)
    message = f"this DELETE matches {names} one column at a time, so it also takes combinations that the source lacks"
    suggestion = f"match {names} together, with one IN or with EXISTS"
    found = finding(bound, "key_in_pieces", "risk", pieces[0], message, suggestion, where)
    return Repair(found, where.this, exp.and_(whole, *rest), "with the columns matched together")
