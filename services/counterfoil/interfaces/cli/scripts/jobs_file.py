"""`jobs.yaml`: a folder's jobs and declared keys."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import Annotated
from unicodedata import normalize

from pydantic import BeforeValidator, Field, ValidationError

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.remote import read_bytes
from counterfoil.interfaces.plain_yaml import read_plain_yaml
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.models import Name, Request, Title
from counterfoil.platform.operations.releasing.models import JobEntry
from counterfoil.text import decode
from counterfoil.validation import explain

JOBS_FILE = "jobs.yaml"
MAX_BYTES = 16 * 2**20


def _file_name(path: object) -> object:
    """As a path is written on any system, with its `.sql` or without."""
    if not isinstance(path, str):
        return path
    name = PurePosixPath(normalize("NFC", path).replace("\\", "/")).as_posix()
    return name[: -len(".sql")] if name.lower().endswith(".sql") else name


def _keys(given: object) -> object:
    """A plain list is the primary key."""
    return {"primary_key": given} if isinstance(given, list) else given


def _mapping(given: object) -> object:
    return {} if given is None else given


class Entry(JobEntry):
    sql: Annotated[Title, BeforeValidator(_file_name)]

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_none=True).encode()).hexdigest()


class JobsFile(Request):
    defaults: JobEntry = JobEntry()
    """Settings for each job that does not give them."""
    jobs: Annotated[dict[Name, Entry], BeforeValidator(_mapping)] = Field({})
    keys: Annotated[dict[Title, Annotated[DeclaredKeys, BeforeValidator(_keys)]], BeforeValidator(_mapping)] = Field({})

    @property
    def entries(self) -> dict[str, Entry]:
        """With the defaults filled in."""
        defaults = {name: value for name, value in self.defaults if value is not None}
        return {
            name: entry.model_copy(
                update={key: value for key, value in defaults.items() if getattr(entry, key) is None}
            )
            for name, entry in self.jobs.items()
        }


def jobs_text(folder: Path, encoding: str | None) -> str:
    """Empty if the folder has no such file."""
    path = folder / JOBS_FILE
    if not path.is_file():
        if near := [
            each.name for each in folder.glob("*") if each.name.lower() in ("jobs.yml", JOBS_FILE, "jobs.yaml.txt")
        ]:
            raise Invalid("invalid_file", f"{folder / near[0]} is not read; make it a file named {JOBS_FILE}")
        return ""
    if path.stat().st_size > MAX_BYTES:
        raise Invalid("invalid_file", f"{path} is larger than {MAX_BYTES >> 20} MiB; split the folder")
    return decode(read_bytes(path), encoding, name=str(path))


def parse_jobs(text: str) -> JobsFile:
    try:
        return JobsFile.model_validate(_mapping(read_plain_yaml(text)))
    except ValidationError as error:
        raise Invalid("invalid_file", f"{JOBS_FILE}: {explain(error.errors()[:10])}") from None
    except ValueError as error:
        raise Invalid("invalid_file", f"{JOBS_FILE}: {error}") from None
