"""A source's query editor, and stored results."""

from typing import Annotated

from fastapi import Query, Response

from counterfoil.interfaces.api.querying import download
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Form, Numbered, Paged, Visit
from counterfoil.platform.querying.models import ExportFormat, NewQuery
from counterfoil.platform.results.models import Queried

router = page_router()

ROWS_A_PAGE = 200


@router.get("/sources/{source}/query")
def editor(visit: Visit, source: str, paging: Paged) -> Response:
    found = visit.platform.sources.get(visit.actor, source)
    return visit.render(
        "results/query.html", source=found, page=visit.platform.results.page(visit.actor, source, paging)
    )


@router.post("/sources/{source}/query")
def run(visit: Visit, form: Form, source: str) -> Response:
    return visit.go(url("results", visit.platform.queries.query(visit.actor, source, form.read(NewQuery)).id))


@router.get("/results/{id}")
def result(
    visit: Visit, id: str, start: Annotated[int, Query(ge=0)] = 0, row: Numbered = None, column: Numbered = None
) -> Response:
    """`row` and `column` name the cell that a figure cites."""
    found = visit.platform.results.get(visit.actor, id)
    return visit.render(
        "results/result.html",
        result=found,
        source=visit.platform.sources.find(visit.actor, found.source),
        query=found.origin.sql if isinstance(found.origin, Queried) else None,
        start=(row - 1) // ROWS_A_PAGE * ROWS_A_PAGE if row else start,
        cited=(row, column),
        size=ROWS_A_PAGE,
    )


@router.get("/results/{id}/export")
def export(visit: Visit, id: str, format: ExportFormat = "csv") -> Response:
    return download(visit.platform.results.export(visit.actor, id, format))
