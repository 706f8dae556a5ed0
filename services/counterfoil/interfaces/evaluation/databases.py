"""Find the database of each question: a file of the set, or else a configured source."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import URL

from counterfoil.errors import Invalid, NotFound
from counterfoil.interfaces.evaluation.questions import EvalLoad, EvalQuestion
from counterfoil.platform.config import SourceConfig

MOST_ROWS = 200_000
_DIALECTS = {".sqlite": "sqlite", ".duckdb": "duckdb", ".sql": "postgres"}


@dataclass(frozen=True)
class Database:
    source: SourceConfig
    """It never has a `write_url`."""
    sha256: str = ""
    file: Path | None = None
    """The set's own file. A configured source has none."""
    copy: Path | None = None
    """Where a load's private copy of that file is made."""

    @property
    def dump(self) -> Path | None:
        """This is loaded into the scratch database before its questions are asked."""
        return self.file if self.source.dialect == "postgres" else None


def find_databases(
    folder: Path,
    questions: Sequence[EvalQuestion],
    configured: Mapping[str, SourceConfig],
    scratch: str | None,
    copies: Path,
) -> dict[str, Database]:
    """By each question's `source`. `copies` is the folder for the loads' private copies."""
    names = dict.fromkeys(question.db for question in questions)
    found = {name: _find(folder.resolve() / "databases", name, configured, scratch) for name in names}
    databases = {}
    for question in questions:
        database = found[question.db]
        if question.dialect not in (None, dialect := database.source.dialect):
            fault = f"{question.id} is for {question.dialect}, but {question.db} is {dialect}"
            raise Invalid("other_dialect", f"{fault}; correct its dialect or its db")
        if isinstance(question, EvalLoad) and database.file and not database.dump:
            # The copy keeps the file's name, because DuckDB names the database after it.
            copy = copies / question.source / database.file.name
            database = replace(database, source=_source(dialect, _url_of(copy)), copy=copy)
        databases[question.source] = database
    return databases


def _find(folder: Path, name: str, configured: Mapping[str, SourceConfig], scratch: str | None) -> Database:
    for suffix, dialect in _DIALECTS.items():
        if (path := folder / f"{name}{suffix}").is_file():
            source = _source(dialect, scratch if dialect == "postgres" else _url_of(path))
            with path.open("rb") as file:
                return Database(source, hashlib.file_digest(file, "sha256").hexdigest(), path)
    if name in configured and configured[name].url:
        for_reading = {"write_url": None, "refresh_minutes": None, "query_rows": MOST_ROWS}
        return Database(configured[name].model_copy(update=for_reading))
    advice = f"put {name}.sqlite, .duckdb or .sql into {folder}, or give the source {name} a url in counterfoil.yaml"
    raise NotFound("unknown_database", f'there is no database "{name}"; {advice}')


def _source(dialect: str, url: str | None) -> SourceConfig:
    return SourceConfig.model_validate({"dialect": dialect, "url": url, "query_rows": MOST_ROWS})


def _url_of(file: Path) -> str:
    return URL.create(_DIALECTS[file.suffix], database=str(file)).render_as_string()
