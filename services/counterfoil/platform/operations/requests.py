"""The fields from which each action builds its request."""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.json_schema import SkipJsonSchema

from counterfoil.connectors.schedulers.scheduler import Value
from counterfoil.errors import Invalid
from counterfoil.platform.jobs import schedule
from counterfoil.platform.jobs.models import Parameters, Settings
from counterfoil.platform.models import Name, Ordinal, Request, optional_fields
from counterfoil.platform.operations.models import Codes
from counterfoil.platform.store.columns import now
from counterfoil.sql.expectations.model import Guard
from counterfoil.validation import validated

TAKES_NO_BIZDATE = "takes no bizdate: each tick has its own. Give it with a run"
Repeat = Annotated[
    bool,
    Field(
        title="Load loaded days again, even if that may double their rows",
        description="Also run the loaded days of a job that is not safe to run twice.",
    ),
]
Rewind = Annotated[
    bool,
    Field(
        title="Its history table has been put back to before the first day",
        description="Backfill old days of a load that cannot go back, such as an SCD2, once its table has been reset.",
    ),
]


def changed_settings(base: Settings, request: BaseModel) -> Settings:
    """`request` has the fields of `Settings`. One that is None stays as it is. Parameters change one by one."""
    given = {name: value for name, value in request if name in Settings.model_fields and value is not None}
    if "cron" in given:
        given["cron"] = " ".join(given["cron"].split()) or None
    if "deadline" in given:
        given["deadline"] = given["deadline"] or None
    for name in given.keys() & {"after", "waive"}:
        given[name] = tuple(sorted(set(given[name])))
    settings = base.model_copy(update=given | {"parameters": _parameters_over(base, given.get("parameters"))})
    schedule.validate(settings.cron, settings.timezone)
    if settings.deadline and not settings.cron:
        raise Invalid("invalid_request", "a deadline follows each tick; give a cron too, or an empty deadline")
    return settings


def _parameters_over(settings: Settings, given: Mapping[str, Value] | None) -> dict[str, Value]:
    named = {name: value for name, value in (given or {}).items() if name != "bizdate"}
    return dict(sorted((settings.parameters | named).items()))


class OperationRequest(Request):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    action: str
    job: Name | None = Field(None, description="The job's name. apply and release need none.")
    scheduler: Name | None = Field(None, description="Default: embedded.")
    artifact: Name | None = None
    revision: Ordinal | None = Field(None, description="Default: the newest, or the live one if that was rejected.")
    confirm: Codes = []
    """The codes of risks, and the names of unchecked levels."""
    restated: SkipJsonSchema[dict[str, Any]] = {}
    """Settings that were given to an action which cannot change them. They must be those that the job has."""

    @classmethod
    def field_names(cls) -> set[str]:
        return {field.alias or name for name, field in cls.model_fields.items()}

    def require_no_change_to(self, settings: Settings) -> None:
        if self.restated:
            given = validated(WithSettings, {"action": self.action, **self.restated})
            given.refuse_bizdate()
            if changed := [name for name, value in given.settings_over(settings) if value != getattr(settings, name)]:
                cause = f"{self.action} cannot change a job's {changed[0]}"
                raise Invalid("invalid_request", f"{cause}; overwrite the job for that")


class WithParameters(OperationRequest):
    parameters: Parameters | None = Field(None, description=Settings.model_fields["parameters"].description)

    def parameters_over(self, settings: Settings) -> dict[str, Value]:
        return _parameters_over(settings, self.parameters)


if TYPE_CHECKING:
    _EachSetting = WithParameters
else:
    _EachSetting = create_model("_EachSetting", __base__=WithParameters, **optional_fields([Settings]))


class WithSettings(_EachSetting):
    """Takes each field of `Settings`. One that is left out stays as it is."""

    def settings_over(self, base: Settings) -> Settings:
        return changed_settings(base, self)

    def refuse_bizdate(self) -> None:
        if "bizdate" in (self.parameters or {}):
            raise Invalid("invalid_request", f"{self.action} {TAKES_NO_BIZDATE}")


class WithBizdate(WithParameters):
    from_: date | None = Field(None, alias="from", description="A run's bizdate (default: yesterday), or the first.")

    def given_bizdate(self) -> date | None:
        """It may also come as the parameter `bizdate`."""
        text = (self.parameters or {}).get("bizdate")
        if text is None:
            return self.from_
        try:
            day = date.fromisoformat(str(text))
        except ValueError:
            raise Invalid("invalid_parameter", f"bizdate is {text!r}; give a date as YYYY-MM-DD") from None
        if self.from_ not in (None, day):
            raise Invalid("invalid_request", "`from` and the parameter bizdate differ; give one of them")
        return day

    def bizdate_in(self, timezone: str) -> date:
        return self.given_bizdate() or schedule.bizdate_of(now(), timezone)


class WithUpstream(WithBizdate):
    ignore_upstream: bool = Field(False, description="Run or backfill without waiting for the jobs in `after`.")
    waive: tuple[Guard, ...] = Field((), max_length=10, description=Settings.model_fields["waive"].description)
