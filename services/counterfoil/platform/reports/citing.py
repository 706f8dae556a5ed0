"""From a text to its checked, pinned form: find the result behind each name, and run the check on them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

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
from counterfoil.platform.reports.cells import Sheet
from counterfoil.platform.reports.check import CheckedText, check
from counterfoil.platform.reports.definitions import definition_conflicts
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.models import REPORT
from counterfoil.platform.reports.origins import Origins, with_inputs
from counterfoil.platform.reports.pins import Pin, split_pins, with_pins
from counterfoil.platform.results.reading import named_results, visible_result
from counterfoil.platform.store.columns import is_id
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Caller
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
            # A text that cites nothing could be about any table.
            complete=bool(stored) and all(result.tables is not None for result in stored),
            results=tuple(sorted({result.id for result in stored})),
        )
        return CheckedRevision(self.source, with_pins(self.body, pins), REPORT, self.checked.report, Plan(), evidence)


@dataclass(frozen=True)
class Citer:
    catalogs: Catalogs

    def cite(
        self,
        db: Db,
        actor: Actor,
        source: str,
        body: str,
        pins: Mapping[str, Pin],
        requests: Sequence[str],
        beside: Iterable[str] = (),
    ) -> Cited:
        """`pins` has every name that the text may use. `requests` is what the user said. `beside` are the ids of
        results that are delivered with it, whose definitions it must share."""
        catalog = self.catalogs.granted(db, actor, source).catalog
        document = ReportDocument(body)
        sheets = sheets_of(db, actor, source, document, pins)
        found = {name: sheet for name, sheet in sheets.items() if isinstance(sheet, Sheet)}
        stored = [sheet.stored for sheet in found.values()]
        for result_id in beside:
            with suppress(NotFound):
                stored.append(visible_result(db, actor, result_id))
        origins = Origins(with_inputs(db, actor, stored), catalog.dialect)
        registry = visible_registry(db, actor, source)
        given = [*requests, *(definition.expr for definition in registry)]
        conflicts = definition_conflicts(origins, catalog, registry)
        return Cited(source, body, document, found, check(document, sheets, origins, given, conflicts))

    def cite_again(self, db: Db, actor: Actor, base: Revision, text: str) -> CheckedRevision:
        """A person's change. A name keeps its result unless the text pins it to another."""
        body, own = split_pins(text)
        pins = known_pins(db, outside_attempts(actor, base.source)) | split_pins(base.sql)[1] | own
        return self.cite(db, actor, base.source, body, pins, requests_behind(db, base.artifact)).as_revision()


def known_pins(db: Db, caller: Caller) -> dict[str, Pin]:
    return {name: Pin(result_id) for name, result_id in named_results(db, caller).items()}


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
