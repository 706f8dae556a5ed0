"""A table's profile, and the stored values that answer a model's question."""

from fastapi import Response

from counterfoil.checks.profiles.wording import lists_all, literal, percent
from counterfoil.errors import Invalid
from counterfoil.interfaces.web.pages.conversations import back_to
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Form, SignedIn, Visit
from counterfoil.platform.commands.models import NewAnswer

router = page_router()


@router.get("/sources/{source}/profile")
def profile(visit: Visit, source: str, name: str) -> Response:
    """The table's page asks for this once it is drawn, so that it never waits for the warehouse."""
    found = visit.platform.profiles.get(visit.actor, source, name)
    table = visit.platform.definitions.get(visit.actor, source, name)
    is_declared = any(set(key) <= set(found.key) for key in table.definition.keys)
    given = {"source": source, "table": table, "profile": found, "is_declared": is_declared}
    return visit.render("sources/profile.html", **given, lists_all=lists_all, literal=literal, percent=percent)


@router.post("/sources/{source}/profile")
def measure_again(visit: Visit, form: Form, source: str) -> Response:
    found = visit.platform.profiles.get(visit.actor, source, form["table"], refresh=True)
    return visit.go(url("sources", source, "table", name=found.table))


@router.post("/sources/{source}/keys/observed")
def declare_observed_key(visit: Visit, form: Form, source: str) -> Response:
    version = visit.platform.observed_keys.declare(visit.actor, source, form["table"])
    return visit.go(url("sources", source, "table", name=version.name))


@router.get("/commands/{id}/choices")
def choices(visit: Visit, id: str) -> Response:
    return _choices(visit, id, "", {})


@router.post("/commands/{id}/choices")
def search_choices(visit: Visit, form: Form, id: str) -> Response:
    return _choices(visit, id, form["q"], _chosen(visit, form, id))


@router.post("/commands/{id}/chosen")
def answer_with_values(visit: Visit, form: Form, id: str) -> Response:
    """The model reads the values that were ticked, and none of the others."""
    lines = [f"{column}: {', '.join(values)}" for column, values in _chosen(visit, form, id).items() if values]
    if not (text := "\n".join([*lines, form["text"]]).strip()):
        raise Invalid("invalid_request", "choose a value, or write an answer")
    visit.platform.commands.answer(visit.actor, id, form.read(NewAnswer, text=text))
    return back_to(visit, id)


def _chosen(visit: SignedIn, form: Form, command_id: str) -> dict[str, list[str]]:
    """The ticked values of each column, as SQL literals."""
    columns = visit.platform.commands.get(visit.actor, command_id).asked_columns
    return {f"{each.table}.{each.column}": form.each(f"values{place}") for place, each in enumerate(columns)}


def _choices(visit: SignedIn, command_id: str, search: str, chosen: dict[str, list[str]]) -> Response:
    command = visit.platform.commands.get(visit.actor, command_id)
    found = visit.platform.value_choices.of(visit.actor, command.source, command.asked_columns, search)
    return visit.render("conversations/choices.html", found=found, search=search, chosen=chosen, literal=literal)
