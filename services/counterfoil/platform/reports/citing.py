"""From a text to its checked, pinned form: find the result behind each name, and run the check on them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sqlalchemy as sa

from counterfoil.checks.check import Options
from counterfoil.errors import Invalid, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import CheckedRevision
from counterfoil.platform.artifacts.models import Evidence, Revision
from counterfoil.platform.artifacts.tables import revisions
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.commands.reading import answers
from counterfoil.platform.metrics.reading import visible_registry
from counterfoil.platform.querying.checks import QueryChecks
from counterfoil.platform.reports.cells import Sheet
from counterfoil.platform.reports.check import CheckedText, check
from counterfoil.platform.reports.definitions import definition_conflicts
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.models import REPORT
from counterfoil.platform.reports.origins import Origins, with_inputs
from counterfoil.platform.reports.pins import Pin, split_pins, with_pins
from counterfoil.platform.reports.quotations import keep_quotations
from counterfoil.platform.results.models import StoredResult
from counterfoil.platform.results.reading import named_results, visible_result
from counterfoil.platform.store.columns import is_id
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Caller
from counterfoil.sql.findings import Finding, Level
from counterfoil.sql.plan import Plan


@dataclass(frozen=True)
class Cited:
    source: str
    body: str
    document: ReportDocument
    sheets: Mapping[str, Sheet]
    checked: CheckedText

    def as_revision(self) -> CheckedRevision:
        stored = [sheet.stored for sheet in self.sheets.values()]
        pins = {name: Pin(sheet.stored.id, sheet.stored.sha256) for name, sheet in self.sheets.items()}
        evidence = Evidence(
            reads=tuple(sorted({table for result in stored for table in result.tables or ()})),
            # A text that cites no table could be about any.
            complete=any(result.tables for result in stored) and all(result.tables is not None for result in stored),
            results=tuple(sorted({result.id for result in stored})),
        )
        return CheckedRevision(self.source, with_pins(self.body, pins), REPORT, self.checked.report, Plan(), evidence)


@dataclass(frozen=True)
class Citer:
    store: Store
    catalogs: Catalogs
    queries: QueryChecks

    def cite(
        self,
        caller: Caller,
        body: str,
        pins: Callable[[dict[str, Pin]], Mapping[str, Pin]],
        requests: Sequence[str],
        beside: Iterable[str] = (),
    ) -> Cited:
        """`pins` turns the caller's newest results into all the names that the text may use. `requests` is what the
        user said. `beside` are the ids of results that are delivered with it, whose definitions it must share.

        It runs queries, so no transaction may be open.
        """
        actor, source, document = caller.actor, caller.source, ReportDocument(body)
        keep_quotations(self.store, caller, document)
        with self.store.read() as db:
            catalog, registry = self.catalogs.granted(db, actor, source).catalog, visible_registry(db, actor, source)
            newest = {name: Pin(result_id) for name, result_id in named_results(db, caller).items()}
            sheets = sheets_of(db, actor, source, document, pins(newest))
            found = {name: sheet for name, sheet in sheets.items() if isinstance(sheet, Sheet)}
            origins = Origins(with_inputs(db, actor, (sheet.stored for sheet in found.values())), catalog.dialect)
            together = dict(origins.results)
            for result_id in beside:
                with suppress(NotFound):
                    together |= with_inputs(db, actor, [visible_result(db, actor, result_id)])
            faults = list(_replaced(db, actor, origins.results, newest))
        for result_id, text in definition_conflicts(
            Origins(dict(sorted(together.items())), catalog.dialect), catalog, registry
        ):
            faults.append((result_id, Finding("two_definitions", "error", "logic", text)))
        unproved: list[tuple[Level, str]] = []
        for result_id, report in self.queries.of_results(actor, origins.results.values(), caller.attempt).items():
            name = origins.results[result_id].name
            # A column that misuses a metric's name is already an error.
            own = (finding for finding in report.findings if finding.code != "metric_mismatch")
            faults += [(result_id, replace(each, message=f"in {name}, {each.message}")) for each in own]
            open_levels = (
                item for item in report.levels.items() if item[1].status == "unchecked" and not item[1].only_risks
            )
            unproved += [(level, f"in {name}, {verdict.reason}") for level, verdict in open_levels]
        origins.categories = self.queries.categories(actor, source, catalog, origins.trees.values())
        given = [*requests, *(definition.expr for definition in registry)]
        return Cited(source, body, document, found, check(document, sheets, origins, given, faults, unproved))

    def cite_again(self, actor: Actor, base: Revision, text: str) -> CheckedRevision:
        """A person's change. A name keeps its result unless the text pins it to another."""
        body, own = split_pins(text)
        with self.store.read() as db:
            requests = requests_behind(db, base.artifact)
        caller, pinned = outside_attempts(actor, base.source), split_pins(base.sql)[1] | own
        return self.cite(caller, body, lambda newest: newest | pinned, requests).as_revision()


def _replaced(
    db: Db, actor: Actor, results: Mapping[str, StoredResult], newest: Mapping[str, Pin]
) -> Iterator[tuple[str, Finding]]:
    """The results that have been made again, with other rows. `query` is the name of any that was given none."""
    for old in results.values():
        if old.name != "query" and old.name in newest and newest[old.name].result > old.id:
            with suppress(NotFound):
                new = visible_result(db, actor, newest[old.name].result)
                ours, theirs = set(old.rows.columns), set(new.rows.columns)
                is_alike = 2 * len(ours & theirs) >= min(len(ours), len(theirs))
                if is_alike and new.rows != old.rows and old.id not in with_inputs(db, actor, [new]):
                    message = (
                        f"{old.name} was made again with other rows, and this rests on the earlier ones; use {new.id}"
                    )
                    yield old.id, Finding("stale_result", "risk", "data", message)


def outside_attempts(actor: Actor, source: str) -> Caller:
    return Caller(actor, source, Options(), ())


def said_by_user(db: Db, caller: Caller) -> list[str]:
    if caller.assignment is None:
        return []
    return [caller.assignment.request, *(answer.text for answer in answers(db, caller.assignment.command))]


def requests_behind(db: Db, artifact: str) -> list[str]:
    """What was said for any of its revisions."""
    kept = db.scalars(sa.select(revisions.c.provenance).where(revisions.c.artifact == artifact))
    return [text for each in kept if each for text in (each.request, *(answer.text for answer in each.answers))]


def sheets_of(
    db: Db, actor: Actor, source: str, document: ReportDocument, pins: Mapping[str, Pin]
) -> dict[str, Sheet | Invalid]:
    def sheet(name: str) -> Sheet | Invalid:
        if (pin := pins.get(name, Pin(name) if is_id("res", name) else None)) is None:
            hint = f"there are {', '.join(list(pins)[-20:])}" if pins else "run its query first, under that name"
            return Invalid("unknown_result", f'there is no result "{name}"; {hint}')
        try:
            stored = visible_result(db, actor, pin.result)
        except NotFound as error:
            return Invalid(error.code, error.message)
        if stored.source != source:
            return Invalid("unknown_result", f"{name} is a result of {stored.source}, not of {source}")
        if pin.sha256 not in (None, stored.sha256):
            return Invalid("unknown_result", f"{name} does not have the hash that is pinned; take the hash out")
        return Sheet(name, stored)

    return {name: sheet(name) for name in document.names}
