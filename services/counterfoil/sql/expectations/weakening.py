"""Which bad rows a job's new expectations would let through that its old ones stopped."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from counterfoil.sql.expectations.model import Expectation, Guard, as_limit
from counterfoil.sql.parameters import PLACEHOLDER


def weakenings(before: Sequence[Expectation], after: Sequence[Expectation]) -> Iterator[str]:
    """A test whose SQL was edited counts, because nothing can tell that the new one is as strict."""
    for old in before:
        if all(any(_covers(new, part) for new in after) for part in _parts(old)):
            continue
        alike = (new for new in after if new not in before and (new.test == old.test or new.title == old.title))
        successor = min(alike, key=lambda new: new.title != old.title, default=None)
        yield f"{old} → {successor}" if successor else f"{old} is removed"


def changed_parameters(
    expectations: Sequence[Expectation], before: Mapping[str, object], after: Mapping[str, object]
) -> Iterator[str]:
    """A new value changes a test as an edit of its SQL does."""
    for expectation in expectations:
        used = {match["name"] for match in PLACEHOLDER.finditer(expectation.model_dump_json())}
        if changed := sorted(name for name in used & before.keys() if before[name] != after.get(name)):
            yield f"{expectation} gets another value for {', '.join(changed)}"


def newly_waived(before: Collection[Guard], after: Collection[Guard]) -> list[Guard]:
    return sorted(set(after) - set(before))


def _parts(expectation: Expectation) -> list[Expectation]:
    """One for each column, so that a list may be split. An `allow` is for all the columns together."""
    if expectation.not_null and not expectation.allow:
        return [expectation.model_copy(update={"not_null": (name,)}) for name in expectation.not_null]
    return [expectation]


def _covers(new: Expectation, old: Expectation) -> bool:
    if (new.test, new.table, new.where) != (old.test, old.table, old.where):
        return False
    if (new.severity, old.severity) == ("warn", "block") or not _is_within(new.allow, old.allow):
        return False
    if new.unique and old.unique:
        return set(new.unique) <= set(old.unique)
    if new.not_null and old.not_null:
        return set(new.not_null) >= set(old.not_null)
    if new.accepted and old.accepted:
        return all(name in new.accepted and set(new.accepted[name]) <= set(old.accepted[name]) for name in old.accepted)
    if new.rows and old.rows:
        keeps_max = old.rows.max is None or (new.rows.max is not None and new.rows.max <= old.rows.max)
        return keeps_max and (new.rows.min or 0) >= (old.rows.min or 0)
    if new.fresh and old.fresh:
        return new.fresh.column == old.fresh.column and new.fresh.hours <= old.fresh.hours
    if new.reconciles and old.reconciles:
        is_same = (new.reconciles.value, new.reconciles.with_) == (old.reconciles.value, old.reconciles.with_)
        return is_same and _is_within(new.reconciles.within, old.reconciles.within)
    return bool(getattr(new, new.test) == getattr(old, old.test))


def _is_within(new: float | str, old: float | str) -> bool:
    return all(mine <= theirs for mine, theirs in zip(as_limit(new), as_limit(old), strict=True))
