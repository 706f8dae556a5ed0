"""Changes after which SQL still checks, and may give other results."""

from collections.abc import Iterator, Mapping

from counterfoil.platform.drift.changes import Change
from counterfoil.platform.drift.views import ViewState
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.flow import RESULT, ColumnUse, Flow, Place, trace_flow
from counterfoil.sql.sync.domains import domain_of
from counterfoil.sql.sync.losses import loss

REVIEW = "check its results, then overwrite the job to accept this"


def altered_results(
    new: Bound, then: Catalog, changes: Mapping[str, Change], views: Mapping[str, ViewState]
) -> Iterator[Finding]:
    flow = trace_flow(new)
    first_uses = {(use.place, use.role == "written"): use for use in reversed(flow.uses)}
    for use in reversed(first_uses.values()):
        if change := changes.get(key := table_key(use.place.table)):
            for code, severity, message in _of_column(use, change, views.get(key)):
                yield Finding(code, severity, "structure", f"{message}; {REVIEW}", *new.script.locate(use.node))
    for key, change in changes.items():
        if key in views and views[key].rows_altered:
            yield _risk("view_changed", f"the view {key} may now give other rows")
        for lost in change.lost_keys if key in map(table_key, flow.steers) else ():
            yield _risk("key_lost", f"({', '.join(lost)}) is no longer a key of {key}, so a rerun may repeat rows")
    if any(change.is_reshaped for change in changes.values()):
        yield from _rerouted(trace_flow(bind(new.script, then)), flow, changes)


def _of_column(use: ColumnUse, change: Change, view: ViewState | None) -> Iterator[tuple[str, Severity, str]]:
    name = ".".join(use.place)
    if types := change.retyped.get(use.place.column):
        old, new = (domain_of(each, change.dialect) for each in types)
        is_wider = old.kind == new.kind != "any" and old.zoned == new.zoned and not loss(old, new)
        yield "type_changed", "note" if is_wider else "risk", f"{name} was {types[0]} and is now {types[1]}"
    elif view and use.place.column in view.altered:
        yield "view_changed", "risk", f"{name} may now have other values, because of a change in or behind that view"
    if use.role == "written" and use.place.column in change.required:
        yield "column_required", "risk", f"{name} is now NOT NULL, so a run fails if it writes a NULL there"


def _rerouted(old: Flow, new: Flow, changes: Mapping[str, Change]) -> Iterator[Finding]:
    """Stars, positions and NATURAL JOIN follow the definition, not the SQL."""

    def keyed(place: Place) -> Place:
        return Place(table_key(place.table), place.column)

    def followed(place: Place) -> Place:
        change = changes.get(table_key(place.table))
        return keyed(place._replace(column=change.renamed.get(place.column, place.column)) if change else place)

    before = {followed(place): set(map(followed, sources)) for place, sources in old.feeds.items()}
    after = {keyed(place): set(map(keyed, sources)) for place, sources in new.feeds.items()}
    if before.keys() != after.keys():
        differences = ("gains", after.keys() - before.keys()), ("loses", before.keys() - after.keys())
        said = " and ".join(f"{verb} {_listed(places)}" for verb, places in differences if places)
        yield _risk("columns_changed", f"what it gives {said}, because it does not name its columns")
    elif list(_result(before)) != list(_result(after)):
        yield _risk("columns_changed", "the columns of its result are in another order")
    if moved := [place for place, sources in after.items() if before.get(place, sources) != sources]:
        now, then = _listed(after[moved[0]]), _listed(before[moved[0]])
        yield _risk("columns_shifted", f"{_listed({moved[0]})} now comes from {now}, and came from {then}")
    steered = {followed(place) for places in old.steers.values() for place in places}
    if steering := steered ^ {keyed(place) for places in new.steers.values() for place in places}:
        yield _risk("rows_changed", f"its rows are now matched or told apart differently, as to {_listed(steering)}")


def _result(feeds: Mapping[Place, set[Place]]) -> Iterator[Place]:
    return (place for place in feeds if place.table == RESULT)


def _listed(places: set[Place]) -> str:
    names = sorted(".".join(filter(None, place)) for place in places) or ["a constant"]
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def _risk(code: str, message: str) -> Finding:
    return Finding(code, "risk", "structure", f"{message}; {REVIEW}")
