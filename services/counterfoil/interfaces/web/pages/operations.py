"""Operations: preview and request one, and confirm, approve or reject it."""

import contextlib
from functools import partial
from typing import get_args

from fastapi import Response

from counterfoil.errors import Invalid, NotFound
from counterfoil.interfaces.expectations import read_expectations
from counterfoil.interfaces.parameters import typed_value
from counterfoil.interfaces.release_entries import job_name_for
from counterfoil.interfaces.web.cards import dialect_of
from counterfoil.interfaces.web.inputs import inputs_of
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Fields, Form, Numbered, Paged, SignedIn, Visit, every
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.jobs.models import EMBEDDED, JobSummary, Settings
from counterfoil.platform.operations.models import (
    PENDING,
    CallOperation,
    Decision,
    NewConfirmation,
    Release,
    Resumption,
    Status,
)
from counterfoil.platform.operations.parsing import FIELD_NAMES, REQUESTS, NewOperation, parse_request
from counterfoil.sql.parameters import parameter_names

router = page_router()

MOST_ASKED = 20
DECIDED = [status for status in get_args(Status) if status not in PENDING]


@router.get("/approvals")
def inbox(visit: Visit, paging: Paged, past: bool = False) -> Response:
    page = visit.platform.operations.page(visit.actor, None, DECIDED if past else list(PENDING), paging)
    held = [] if past else visit.platform.jobs.on_hold(visit.actor)
    return visit.render("operations/inbox.html", page=page, past=past, held=held)


@router.get("/approvals/{id}")
def operation(visit: Visit, id: str) -> Response:
    found = visit.platform.operations.get(visit.actor, id)
    if isinstance(found, CallOperation):
        return visit.render("operations/call.html", operation=found)
    dialect = dialect_of(visit, found.source)
    if isinstance(found, Release):
        parts = (revision_if_visible(visit, part.artifact, part.revision) for part in found.parts[:MOST_ASKED])
        asked = dict.fromkeys(each.provenance.request for each in parts if each and each.provenance)
        return visit.render("operations/release.html", operation=found, dialect=dialect, asked=asked)
    revision = revision_if_visible(visit, found.artifact, found.revision)
    return visit.render("operations/operation.html", operation=found, revision=revision, dialect=dialect)


@router.post("/approvals/{id}/confirm")
def confirm(visit: Visit, form: Form, id: str) -> Response:
    visit.platform.operations.confirm(visit.actor, id, form.read(NewConfirmation, confirm=form.each("confirm")))
    return visit.go(url("approvals", id))


@router.post("/approvals/{id}/approve")
def approve(visit: Visit, form: Form, id: str) -> Response:
    visit.platform.approvals.approve(visit.actor, id, form.read(Decision))
    return visit.go(url("approvals", id))


@router.post("/approvals/{id}/reject")
def reject(visit: Visit, form: Form, id: str) -> Response:
    visit.platform.approvals.reject(visit.actor, id, form.read(Decision))
    return visit.go(url("approvals", id))


@router.post("/approvals/{id}/cancel")
def cancel(visit: Visit, _: Form, id: str) -> Response:
    visit.platform.controls.cancel(visit.actor, id)
    return visit.go(url("approvals", id))


@router.post("/approvals/{id}/resume")
def resume(visit: Visit, form: Form, id: str) -> Response:
    visit.platform.controls.resume(visit.actor, id, form.read(Resumption))
    return visit.go(url("approvals", id))


@router.get("/operations/new")
def new(
    visit: Visit, action: str | None = None, job: str = "", artifact: str = "", revision: Numbered = None
) -> Response:
    """With no action, it publishes a revision: the platform says whether that is a create or an overwrite."""
    platform, actor = visit.platform, visit.actor
    if action == "release":
        return visit.go(url("releases", "new", artifact=artifact, revision=revision))
    if not (request_class := REQUESTS.get(action or "create")):
        raise Invalid("invalid_request", f"action: choose one of {', '.join(REQUESTS)}")
    live: JobSummary | None = None
    if job:
        live = platform.jobs.get(actor, job)
    elif not action:
        live = _job_of(visit, artifact)
    if live and not artifact:
        artifact = live.artifact
        revision = live.revision if action else None
    subject = newest = platform.artifacts.revision(actor, artifact, revision)
    set_aside = None
    if revision is None:
        subject, set_aside = platform.jobs.default_revision(actor, newest, live.name if live else None)
    dialect = platform.sources.get(actor, subject.source).dialect
    settings = live or Settings(timezone=platform.config().publishing.timezone)
    names = sorted(parameter_names(subject.sql, dialect) - {"bizdate"})
    return visit.render(
        "operations/new.html",
        action=action,
        revision=subject,
        newest=newest,
        set_aside=set_aside,
        live=live,
        job=live.name if live else job_name_for(subject.name),
        settings=settings,
        takes=request_class.field_names(),
        inputs=inputs_of(request_class, besides=Settings.model_fields) if action else inputs_of(Settings),
        parameters={name: settings.parameters.get(name, "") for name in names},
        schedulers=[EMBEDDED, *platform.config().schedulers],
    )


@router.post("/operations/preview")
def preview(visit: Visit, form: Form) -> Response:
    planned = visit.platform.operations.plan(visit.actor, _request(form, action="preview", of=form["of"] or None))
    return visit.render(
        "operations/preview.html", planned=planned, dialect=dialect_of(visit, planned.shown_terms.source)
    )


@router.post("/operations")
def request(visit: Visit, form: Form) -> Response:
    operation_id = visit.platform.operations.request(visit.actor, _request(form, of=None), form.key(visit.actor))
    return visit.go(url("approvals", operation_id))


def revision_if_visible(visit: SignedIn, artifact: str, number: int) -> Revision | None:
    """Someone may see an operation and not its artifact, whose newest revision uses other tables."""
    with contextlib.suppress(NotFound):
        return visit.platform.artifacts.revision(visit.actor, artifact, number)
    return None


def _job_of(visit: SignedIn, artifact: str) -> JobSummary | None:
    jobs = every(partial(visit.platform.jobs.page, visit.actor, False))
    return next((job for job in jobs if job.artifact == artifact), None)


def _request(form: Fields, **chosen: object) -> NewOperation:
    """A blank field keeps the job's value, unless the form showed one there and the person took it out."""
    given: dict[str, object] = {
        "cron": form["cron"].strip(),
        "after": form.listed("after"),
        "deadline": form["deadline"].strip(),
        "waive": form.each("waive"),
    }
    given["expect"] = read_expectations(form["expect"]) + read_expectations(form["suggested"])
    fields = {name: value if value or name in form.each("shown") else None for name, value in given.items()}
    parameters = {name: typed_value(text) for name, text in form.named("parameter.").items() if text}
    return parse_request(
        form.filled(FIELD_NAMES) | fields | {"parameters": parameters, "confirm": form.each("confirm")} | chosen
    )
