"""What a release lists. This module is light, because the client shares it."""

from typing import TYPE_CHECKING

from pydantic import Field, create_model

from counterfoil.checks.examples.model import MAX_EXAMPLES, Example
from counterfoil.platform.jobs.models import Parameters, Settings
from counterfoil.platform.models import Name, Ordinal, Request, optional_fields

MOST_ITEMS = 10_000
"""Of definitions, and of jobs, in one release."""

if TYPE_CHECKING:

    class _EachSetting(Request):
        timezone: str | None = None
        after: tuple[str, ...] | None = None
        parameters: Parameters | None = None

else:
    _EachSetting = create_model("_EachSetting", __base__=Request, **optional_fields([Settings]))


class JobEntry(_EachSetting):
    """Takes each field of `Settings`. Without `after`, a job waits for those that write what it reads."""

    scheduler: Name | None = Field(None, description="Default: the one that it is on, or embedded.")
    started: bool | None = Field(
        None, description="Whether its schedule is on. Default: as it is, or off if it is new."
    )


class ReleasedDefinition(Request):
    artifact: Name
    revision: Ordinal | None = None


class ReleasedJob(JobEntry):
    job: Name
    artifact: Name | None = Field(None, description="Default: the SQL that the job has.")
    revision: Ordinal | None = None


class ReleasedExamples(ReleasedDefinition):
    """All the examples that the artifact is to have."""

    examples: tuple[Example, ...] = Field(max_length=MAX_EXAMPLES)
