"""Make sense of a request's fields. One that the action cannot honour is refused, never ignored."""

from collections.abc import Collection, Mapping
from datetime import date

from counterfoil.connectors.schedulers.scheduler import Value
from counterfoil.errors import Invalid
from counterfoil.platform.publishing import schedule
from counterfoil.platform.publishing.models import Action, NewOperation, Settings
from counterfoil.platform.store.columns import now

PLACING: tuple[Action, ...] = ("create", "overwrite")
RUNNING: tuple[Action, ...] = ("run", "backfill", "apply")
HALTING: tuple[Action, ...] = ("stop", "retire")
"""These need no passing report: a job that has gone wrong must be easy to stop."""
MOST_DAYS = 3_660


def refuse_unsupported(request: NewOperation) -> None:
    action = request.of or request.action
    if action != "backfill" and (request.downstream or request.to not in (None, request.from_)):
        raise Invalid("invalid_request", "`to` and `downstream` go with the action backfill")
    if action not in ("run", "backfill") and request.ignore_upstream:
        raise Invalid("invalid_request", "`ignore_upstream` goes with run or backfill; to end waiting, empty `after`")
    if request.of == "preview" or (request.of and request.action != "preview"):
        raise Invalid("invalid_request", "`of` goes with the action preview, and names another action")


def settings_for(action: Action, request: NewOperation, base: Settings) -> Settings:
    """`base` is the live job's settings, or the defaults."""
    given = request.model_dump(include=set(Settings.model_fields) - {"parameters"}, exclude_none=True)
    if "cron" in given:
        given["cron"] = " ".join(given["cron"].split()) or None
    if "after" in given:
        given["after"] = tuple(sorted(set(given["after"])))
    if action in PLACING:
        given["parameters"] = parameters_for(request, base)
    elif action == "apply":
        if given.get("cron") or given.get("after"):
            raise Invalid("invalid_request", "apply runs once; leave out `cron` and `after`")
    elif changed := [name for name, value in given.items() if value != getattr(base, name)]:
        raise Invalid("invalid_request", f"{action} cannot change a job's {changed[0]}; overwrite the job for that")
    elif action not in RUNNING and parameters_for(request, base) != base.parameters:
        raise Invalid("invalid_request", f"{action} cannot change a job's parameters; overwrite the job for that")
    settings = base.model_copy(update=given)
    schedule.validate(settings.cron, settings.timezone)
    return settings


def parameters_for(request: NewOperation, settings: Settings) -> dict[str, Value]:
    given = {name: value for name, value in (request.parameters or {}).items() if name != "bizdate"}
    return dict(sorted((settings.parameters | given).items()))


def bizdate_for(action: Action, request: NewOperation, timezone: str) -> date | None:
    days = {request.from_} - {None}
    if (text := (request.parameters or {}).get("bizdate")) is not None:
        try:
            days.add(date.fromisoformat(str(text)))
        except ValueError:
            raise Invalid("invalid_parameter", f"bizdate is {text!r}; give a date as YYYY-MM-DD") from None
    if len(days) > 1:
        raise Invalid("invalid_request", "`from` and the parameter bizdate differ; give one of them")
    if days and action not in RUNNING and request.action != "preview":
        raise Invalid("invalid_request", f"{action} takes no bizdate: each tick has its own. Give it with a run")
    if days:
        return days.pop()
    return schedule.bizdate_of(now(), timezone) if action in RUNNING else None


def last_bizdate(action: Action, request: NewOperation) -> date | None:
    if action != "backfill":
        return None
    if request.from_ is None or request.to is None:
        raise Invalid("invalid_request", "backfill needs `from` and `to`: its first and last bizdates")
    if request.to < request.from_:
        raise Invalid("invalid_request", f"`to` ({request.to}) is before `from` ({request.from_}); swap them")
    if (days := (request.to - request.from_).days + 1) > MOST_DAYS:
        cause = f"a backfill covers at most {MOST_DAYS:,} days, and this has {days:,}"
        raise Invalid("range_too_long", f"{cause}; check the years, or split it")
    return request.to


def match_parameters(request: NewOperation, values: Mapping[str, Value], placeholders: Collection[str]) -> None:
    if unused := sorted(set(request.parameters or ()) - {*placeholders, "bizdate"}):
        has = ", ".join(sorted(placeholders)) or "none"
        raise Invalid("unknown_parameter", f"the SQL has no ${{{unused[0]}}}; its parameters are: {has}")
    if missing := sorted(set(placeholders) - {*values, "bizdate"}):
        raise Invalid("missing_parameter", f"the SQL needs a value for {', '.join(missing)}; add it to the parameters")
