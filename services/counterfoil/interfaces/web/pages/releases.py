"""Preview and request the release of saved artifacts."""

from functools import partial

from fastapi import Response

from counterfoil.errors import Invalid
from counterfoil.interfaces.release_entries import release_entries
from counterfoil.interfaces.web.cards import dialect_of
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Fields, Form, Numbered, Visit, every
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.operations.parsing import NewOperation, parse_request

router = page_router()


@router.get("/releases/new")
def new(visit: Visit, command: str = "", artifact: str = "", revision: Numbered = None) -> Response:
    """Of all that a command delivered, or of one artifact. Each load brings the definitions that it relies on."""
    platform, actor = visit.platform, visit.actor
    saved = platform.commands.get(actor, command).artifacts if command else ()
    named = [(each.id, each.revision) for each in saved if each.delivered] if command else [(artifact, revision)]
    revisions = [platform.artifacts.revision(actor, *each) for each in named]
    revisions = [each for each in revisions if handler_of(each).action and not handler_of(each).gives_rows]
    if not revisions:
        raise Invalid("invalid_request", "there is no definition or load here to release")
    live = {job.name: job for job in every(partial(platform.jobs.page, actor, False))}
    definitions, jobs = release_entries([(None, each) for each in revisions], list(live.values()))
    return visit.render(
        "operations/new_release.html",
        revisions={each.artifact: each for each in revisions},
        definitions=definitions,
        jobs=jobs,
        live=live,
        schedulers=[EMBEDDED, *platform.config().schedulers],
    )


@router.post("/releases/preview")
def preview(visit: Visit, form: Form) -> Response:
    planner = visit.platform.planner
    plan = planner.shown_release(visit.actor, planner.plan(visit.actor, _request(form)))
    return visit.render("operations/release_preview.html", plan=plan, dialect=dialect_of(visit, plan.source))


@router.post("/releases")
def request(visit: Visit, form: Form) -> Response:
    return visit.go(
        url("approvals", visit.platform.operations.request(visit.actor, _request(form), form.key(visit.actor)))
    )


def _request(form: Fields) -> NewOperation:
    """A blank field keeps the job's value."""

    def entries(kind: str) -> list[dict[str, str]]:
        numbered = (form.named(f"{kind}.{number}.") for number in range(len(form.each(kind))))
        return [{name: text.strip() for name, text in fields.items() if text.strip()} for fields in numbered]

    listed = {"definitions": entries("definition"), "jobs": entries("job"), "confirm": form.each("confirm")}
    return parse_request({"action": "release", **listed, **form.filled(["from", "to", "ignore_upstream"])})
