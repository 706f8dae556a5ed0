"""A stored report, with the results that it pins."""

from collections.abc import Mapping
from dataclasses import dataclass

from counterfoil.errors import Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.reports.cells import CellRange, Sheet, result_address
from counterfoil.platform.reports.citing import sheets_of
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.filling import FilledChart, FilledFigure, FilledTable, Filling, chart_in, fill
from counterfoil.platform.reports.markdown import as_markdown
from counterfoil.platform.reports.models import REPORT, CitedCell, CitedFigure, CitedResult, FilledReport
from counterfoil.platform.reports.origins import with_inputs
from counterfoil.platform.reports.pins import split_pins
from counterfoil.platform.results.models import StoredResult
from counterfoil.platform.store.database import Db


@dataclass(frozen=True)
class OpenReport:
    revision: Revision
    document: ReportDocument
    fillings: Mapping[str, Filling | Invalid]
    cited: Mapping[str, StoredResult]
    """The cited results, by the names in the text."""
    results: Mapping[str, StoredResult]
    """The cited results and their inputs, by id and oldest first."""

    @property
    def sources(self) -> list[StoredResult]:
        """Charts add no data, so one is left out unless a figure or a table cites it."""
        citing = (filling for filling in self.fillings.values() if isinstance(filling, FilledFigure | FilledTable))
        needed = {place.result for filling in citing for place in filling.places}
        needed |= {filling.drawn_from.result for filling in self.fillings.values() if isinstance(filling, FilledChart)}
        return [result for result in self.results.values() if result.id in needed or not chart_in(result)]

    def filled(self) -> FilledReport:
        figures = [
            CitedFigure(
                line=slot.line,
                reference=slot.text,
                text=filling.text,
                cells=list(map(_cell, filling.places)),
                form=filling.form,
                reason=slot.reason,
            )
            for mark, slot in self.document.slots.items()
            if isinstance(filling := self.fillings[mark], FilledFigure)
        ]
        markdown, text = (as_markdown(self.document, self.fillings, address) for address in (result_address, None))
        sources = list(map(source_of, self.results.values()))
        return FilledReport(revision=self.revision, markdown=markdown, text=text, figures=figures, sources=sources)


def open_report(db: Db, actor: Actor, revision: Revision) -> OpenReport:
    require_report(revision)
    body, pins = split_pins(revision.sql)
    document = ReportDocument(body)
    sheets = sheets_of(db, actor, revision.source, document, pins)
    cited = {name: sheet.stored for name, sheet in sheets.items() if isinstance(sheet, Sheet)}
    return OpenReport(revision, document, fill(document, sheets), cited, with_inputs(db, actor, cited.values()))


def require_report(found: Artifact | Revision) -> None:
    if found.kind != REPORT:
        raise Invalid("not_a_report", f"{found.name} is SQL, not a report; name a report, or choose a new name")


def source_of(result: StoredResult) -> CitedResult:
    return CitedResult(id=result.id, name=result.name, sha256=result.sha256, rows=len(result.rows.rows))


def _cell(place: CellRange) -> CitedCell:
    row, column = (None if index is None else index + 1 for index in (place.row, place.column))
    return CitedCell(result=place.result, row=row, column=column)
