from typing import Annotated, Literal

from pydantic import Field

from counterfoil.checks.report import Report
from counterfoil.platform.artifacts.models import Sql
from counterfoil.platform.models import Name, Ordinal, Request, Storable, Title, View

MAX_FILES = 100
Phrase = Annotated[Storable, Field(min_length=1, max_length=1_000)]
Status = Literal["created", "revised", "unchanged", "behind", "conflict", "unanswered", "refused"]


class ScriptFile(Request):
    name: Title
    """The file's path in the folder, without `.sql`."""
    sql: Sql
    artifact: Name | None = None
    base: Ordinal | None = None
    """If the file was exported, `artifact` and `base` name the revision that it came from."""
    overwrite: bool = False
    """Make it the newest revision, even over one that it has not seen."""


class NewImport(Request):
    source: Name
    files: list[ScriptFile] = Field(min_length=1, max_length=MAX_FILES)
    meanings: dict[Phrase, Phrase] = Field({}, max_length=10_000)
    """What each placeholder means, by a placeholder's spelling or its variable's name.

    Those that are used are remembered.
    """
    dry_run: bool = False
    """Say what would happen, and neither check nor save."""
    thorough: bool = True
    """When this is false, a rerun is tried on one set of rows, which is several times faster."""


class FoundPlaceholder(View):
    spelling: str
    name: str | None
    line: int
    is_name: bool
    meaning: str | None
    """This is None until a person says what the placeholder means."""
    said_by: str | None
    suggestion: str | None


class ImportedFile(View):
    name: str
    status: Status
    """`behind` has not seen a revision made in Counterfoil. In a `conflict`, the file has changed too."""
    reason: str | None = None
    placeholders: tuple[FoundPlaceholder, ...] = ()
    diff: str = ""
    """The changes from the file to what is saved."""
    artifact: str | None = None
    revision: int | None = None
    brought_back: bool = False
    """Whether its artifact was archived, and this import ends that."""
    renamed_to: str | None = None
    """Its artifact's name, if that is no longer the file's."""
    report: Report | None = None
    """The report on the newest revision, when the file matches it."""
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    unknown_tables: tuple[str, ...] = ()


class ExportedScript(View):
    id: str
    name: str
    revision: int
    sql: str
    tables: tuple[str, ...] | None = None
    imported: bool
    """Whether a file of this name stands for it, and not for another artifact of the same name."""
    files: tuple[str, ...] = ()
    """The names of the files that it was imported from, which differ from its own after a rename."""
