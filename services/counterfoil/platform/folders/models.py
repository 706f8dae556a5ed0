from datetime import date

from pydantic import ConfigDict, Field

from counterfoil.checks.examples.model import Example
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.importing.models import ScriptFile
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.models import Name, Request, Title, View
from counterfoil.platform.operations.models import Codes, Release
from counterfoil.platform.operations.releasing.models import MOST_ITEMS, JobEntry


class FolderJob(JobEntry):
    sql: Title
    """The name of its file."""
    exported: Name | None = None
    """The hash of the job's settings when the folder was last exported."""
    overwrite: bool = False
    """Release it even over a change that was made to the job in Counterfoil."""


class FolderRelease(Request):
    """All that a folder holds. A file that no job names, and that only defines things, is a definition."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    files: list[ScriptFile] = Field(max_length=2 * MOST_ITEMS)
    jobs: dict[Name, FolderJob] = Field({}, max_length=MOST_ITEMS)
    keys: dict[Title, DeclaredKeys] = Field({}, max_length=MOST_ITEMS)
    examples: dict[Title, tuple[Example, ...]] = Field({}, max_length=MOST_ITEMS)
    """By the name of the file that they test."""
    retire: tuple[Name, ...] = Field((), max_length=MOST_ITEMS)
    from_: date | None = Field(None, alias="from")
    to: date | None = None
    ignore_upstream: bool = False
    confirm: Codes = []


class Released(View):
    operation: Release | None
    """None if there was nothing to do."""
    gone: tuple[str, ...] = ()
    """As in a plan."""


class ExportedJob(View):
    name: str
    """As a folder has it, which is without the ending that a promotion gave it."""
    artifact: str
    scheduler: str
    started: bool
    settings: Settings
    derives_after: bool
    """A release would give it the `after` that it has, so a folder need not."""
    released: Settings | None
    """Its settings when a folder last published it."""


class ExportedWork(View):
    """What a folder holds besides SQL."""

    timezone: str
    """Of a job that names none."""
    jobs: tuple[ExportedJob, ...]
    keys: dict[str, DeclaredKeys]
    examples: dict[str, tuple[Example, ...]]
    """By artifact."""
