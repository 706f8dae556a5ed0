"""A join in which both sides repeat their key, so that a count of its rows is a count of neither side's."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.checks.data.context import Context
from counterfoil.sql.binding.model import Reference, Relation
from counterfoil.sql.logic.syntax import conjuncts, label, references
from counterfoil.sql.rehearsal.row_sources import RowSource


def judge_many_to_many(context: Context, source: RowSource, relation: Relation, calls: Sequence[exp.Expr]) -> None:
    """`calls` are the aggregates that a repeat changes. One that uses both sides is meant to be over pairs."""
    counting = next((call for call in calls if _counts_one_side(source, relation, call)), None)
    place = source.count_to(relation)
    tests = [*conjuncts(relation.condition), *source.filters(place)]
    if counting is None:
        return
    earlier, groups = set(source.relations[: place - 1]), _groups(source, place)
    if any(relation in used and used & earlier for _, used in groups):
        return
    if (keys := _equated(source, relation, tests)) is None:
        is_repeated = _ranges_overlap(context, source, relation, tests)
    else:
        is_repeated = _keys_repeat(context, source, relation, tests, keys)
    if is_repeated:
        name, names = label(relation), ", ".join(own for _, own in keys or ())
        cause = f"both sides of the join to {name} have several rows" + (f" for one ({names})" if keys else "")
        message = f"{cause}, so {source.quoted(counting)} counts each row once for every partner"
        suggestion = f"join on the whole key of {name}, reduce it to one row for each key first, or use EXISTS"
        context.findings.doubt("join_repeats_rows", relation.node, message, suggestion)


def _keys_repeat(
    context: Context, source: RowSource, relation: Relation, tests: Sequence[exp.Expr], keys: Sequence[tuple[str, str]]
) -> bool:
    place = source.count_to(relation)
    earlier, groups = set(source.relations[: place - 1]), _groups(source, place)

    def repeated(side: int, relations: set[Relation], tables: str) -> str:
        own = [pair[side] for pair in keys]
        outputs = ", ".join(["COUNT(*) AS n", *(f"{key} AS k{number}" for number, key in enumerate(own))])
        where = source.all_of([test for test in tests if source.used_by(test) <= relations])
        grouping = ", ".join([*own, *(key for key, used in groups if used and used <= relations)])
        return (
            f"(SELECT {outputs} FROM {tables} WHERE {where} {grouping and 'GROUP BY'} {grouping} HAVING COUNT(*) > 1)"
        )

    left, right = repeated(0, earlier, source.tables(place - 1)), repeated(1, {relation}, source.sql(relation.node))
    on = " AND ".join(f"a.k{number} = b.k{number}" for number in range(len(keys))) or "1 = 1"
    return bool(context.workspace.count(source.query("1 AS one", f"{left} AS a JOIN {right} AS b ON {on}", limit=1)))


def _ranges_overlap(context: Context, source: RowSource, relation: Relation, tests: Sequence[exp.Expr]) -> bool:
    """Whether, in a join by a range or the like, rows of each side meet several different values of the other."""
    place = source.count_to(relation)
    joined = set(source.relations[:place])
    tied = [found for test in tests if source.joins(test, relation) for found in references(source.load.bound, test)]
    tied += [column for pair in relation.using for column in pair]
    own = {source.column(column) for column in tied if column.relation is relation}
    theirs = {source.column(column) for column in tied if column.relation in joined - {relation}}
    groups = {key for key, used in _groups(source, place) if used and used <= joined}
    names = {key: f"k{number}" for number, key in enumerate(sorted(own | theirs | groups))}
    outputs = ", ".join(f"{key} AS {name}" for key, name in names.items())
    pairs = f"(SELECT DISTINCT {outputs} FROM {source.tables(place)} WHERE {source.all_of(tests)}) AS pairs"

    def meets_several(side: set[str]) -> bool:
        grouping = ", ".join(sorted(names[key] for key in side | groups))
        several = f"(SELECT 1 AS one FROM {pairs} GROUP BY {grouping} HAVING COUNT(*) > 1) AS several"
        return bool(context.workspace.count(source.query("1 AS one", several, limit=1)))

    return bool(own and theirs) and meets_several(own) and meets_several(theirs)


def _counts_one_side(source: RowSource, relation: Relation, call: exp.Expr) -> bool:
    """A condition on the joined rows may pick one of them."""
    whole = call.parent if isinstance(call.parent, exp.Filter) else call
    used = source.used_by(whole)
    return not used or (used == {relation} and not whole.find(exp.Predicate))


def _equated(source: RowSource, relation: Relation, tests: Sequence[exp.Expr]) -> list[tuple[str, str]] | None:
    """The earlier rows' keys, each with the relation's own. None if any other test ties the two."""
    keys = [(source.column(theirs), source.column(own)) for theirs, own in relation.using]
    for test in (test for test in tests if source.joins(test, relation)):
        if not isinstance(test, exp.EQ):
            return None
        theirs, own = sorted((test.left, test.right), key=lambda side: relation in source.used_by(side))
        if relation in source.used_by(theirs) or source.used_by(own) != {relation}:
            return None
        keys.append((source.sql(theirs), source.sql(own)))
    return keys


def _groups(source: RowSource, place: int) -> list[tuple[str, set[Relation]]]:
    """What the query groups by, with the relations that each uses. A later relation stands for what it is joined by."""

    def of_column(column: Reference) -> tuple[str, set[Relation]]:
        return source.column(column), {column.relation} if column.relation else set()

    groups = [
        of_column(key) if isinstance(key, Reference) else (source.sql(key), source.used_by(key))
        for key in source.scope.group_by
    ]
    for later in reversed(source.relations[place:]):
        if any(later in used for _, used in groups):
            columns = [found for test in conjuncts(later.condition) for found in references(source.load.bound, test)]
            groups += map(of_column, [*columns, *(theirs for theirs, _ in later.using)])
    return groups
