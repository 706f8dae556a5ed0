"""Jobs: their state, their runs, their chain and their counterfoil."""

from datetime import date
from typing import Annotated

from fastapi import Response
from pydantic import BeforeValidator

from counterfoil.interfaces.web import graphs
from counterfoil.interfaces.web.browser import HEADERS
from counterfoil.interfaces.web.pages.conversations import back_to
from counterfoil.interfaces.web.pages.operations import revision_if_visible
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Form, Paged, SignedIn, Visit
from counterfoil.platform.models import Paging
from counterfoil.platform.operations.models import PENDING, Operation

router = page_router("/jobs")

OPERATIONS_SHOWN = 25
DAYS_IN_THE_LIST = 7
DAYS_IN_THE_TABLE = 100
BlankOrDay = Annotated[date | None, BeforeValidator(lambda text: text or None)]


@router.get("")
def jobs(visit: Visit, paging: Paged, retired: bool = False) -> Response:
    page = visit.platform.jobs.page(visit.actor, retired, paging)
    recent = [] if retired else visit.platform.calendar.recent(visit.actor, DAYS_IN_THE_LIST, paging).items
    return visit.render("jobs/list.html", page=page, retired=retired, days={each.job: each.days for each in recent})


@router.get("/{name}")
def job(visit: Visit, name: str, paging: Paged) -> Response:
    runs = visit.platform.jobs.runs(visit.actor, name, paging)
    operations = visit.platform.operations
    unsettled = operations.page(visit.actor, name, [*PENDING, "running"], Paging(limit=OPERATIONS_SHOWN)).items
    return _tab(visit, name, "job", runs=runs, unsettled=[operations.get(visit.actor, item.id) for item in unsettled])


@router.get("/{name}/days")
def days(visit: Visit, name: str, first: BlankOrDay = None, last: BlankOrDay = None) -> Response:
    found = visit.platform.calendar.of_job(visit.actor, name, first, last)
    return _tab(visit, name, "days", days=found.days, first=first, last=last, most=DAYS_IN_THE_TABLE)


@router.get("/{name}/chain")
def chain(visit: Visit, name: str) -> Response:
    """The jobs that this one waits for, and those that wait for it, as far as the user may see them."""
    members, hidden = visit.platform.jobs.chain(visit.actor, name)
    picture = graphs.chain({member: job.after for member, job in members.items()})
    return _tab(visit, name, "chain", picture=picture, members=members, hidden=hidden)


@router.get("/{name}/counterfoil")
def counterfoil(visit: Visit, name: str, paging: Paged) -> Response:
    page = visit.platform.operations.page(visit.actor, name, [], Paging(after=paging.after, limit=OPERATIONS_SHOWN))
    done = [visit.platform.operations.get(visit.actor, item.id) for item in page.items if item.action != "preview"]
    keys = {(item.artifact, item.revision) for item in done if isinstance(item, Operation)}
    revisions = {key: revision_if_visible(visit, *key) for key in keys}
    return _tab(visit, name, "counterfoil", page=page, operations=done, revisions=revisions)


@router.get("/{name}/counterfoil.json")
def export(visit: Visit, name: str) -> Response:
    record = visit.platform.records.of_job(visit.actor, name)
    attachment = {"Content-Disposition": f"attachment; filename*=UTF-8''{url(name)[1:]}.counterfoil.json"}
    return Response(record, headers=HEADERS | attachment, media_type="application/json")


@router.post("/{name}/read-back")
def read_back(visit: Visit, _: Form, name: str) -> Response:
    visit.platform.watch.read_back(visit.actor, name)
    return visit.go(url("jobs", name))


@router.post("/{name}/mend")
def mend(visit: Visit, form: Form, name: str) -> Response:
    return back_to(visit, visit.platform.mending.request(visit.actor, name, form["run"] or None, form.key(visit.actor)))


def _tab(visit: SignedIn, name: str, template: str, **context: object) -> Response:
    found = visit.platform.jobs.get(visit.actor, name)
    revision = revision_if_visible(visit, found.artifact, found.revision)
    return visit.render(f"jobs/{template}.html", job=found, revision=revision, **context)
