"""Read a request as the class of its action. A field that the action cannot honour is refused, and never ignored."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from counterfoil.errors import Invalid
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.operations.actions import ACTIONS
from counterfoil.platform.operations.requests import TAKES_NO_BIZDATE, OperationRequest, WithBizdate
from counterfoil.validation import validated


class PreviewRequest(WithBizdate):
    """It also takes the fields of the action that it shows."""

    model_config = ConfigDict(extra="allow")

    action: Literal["preview"]
    of: str | None = Field(None, description="What to preview. Default: create, overwrite or apply, as fits.")


REQUESTS: dict[str, type[OperationRequest]] = {"preview": PreviewRequest}
REQUESTS |= {name: action.request for name, action in ACTIONS.items()}
_LISTS = "definitions", "jobs", "retire"
FIELD_NAMES = {name for request in REQUESTS.values() for name in request.field_names()}


def parse_request(given: Mapping[str, object]) -> OperationRequest:
    action = str(given.get("action"))
    if action not in REQUESTS:
        raise Invalid("invalid_request", f"action: choose one of {', '.join(REQUESTS)}")
    # Forms and models send every field that any action has, so one that says nothing is passed over.
    fields = {name: value for name, value in given.items() if not _says_nothing(name, value)}
    others = fields.keys() & FIELD_NAMES - REQUESTS[action].field_names()
    if action != "preview" and others:
        if refused := sorted(others - Settings.model_fields.keys()):
            raise Invalid("invalid_request", _refusal(action, refused[0]))
        fields["restated"] = {name: fields.pop(name) for name in others}
    return validated(REQUESTS[action], fields)


def _parse_body(body: Any) -> Any:
    return parse_request(body) if isinstance(body, dict) else body


def _says_nothing(name: str, value: object) -> bool:
    """False is the default of an action's own flags. For a setting it is a value, which may replace the job's."""
    if value is False:
        return name in FIELD_NAMES and name not in Settings.model_fields
    return (name in FIELD_NAMES and value in (None, {})) or (name in _LISTS and value == [])


def _refusal(action: str, name: str) -> str:
    if name == "from":
        return f"{action} {TAKES_NO_BIZDATE}"
    takers = [other for other in ACTIONS if name in REQUESTS[other].field_names()] or ["preview"]
    return f"`{name}` goes with {' or '.join(takers)}; leave it out"


if TYPE_CHECKING:
    NewOperation = OperationRequest
else:
    NewOperation = Annotated[
        reduce(or_, REQUESTS.values()), Field(discriminator="action"), BeforeValidator(_parse_body)
    ]
