"""Find the database of each question: a file of the set, or else a configured source."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL

from counterfoil.errors import Invalid, NotFound
from counterfoil.interfaces.evaluation.questions import EvalQuestion
from counterfoil.platform.config import SourceConfig

MOST_ROWS = 200_000
_DIALECTS = {".sqlite": "sqlite", ".duckdb": "duckdb", ".sql": "postgres"}


@dataclass(frozen=True)
class Database:
    source: SourceConfig
    """It never has a `write_url`."""
    sha256: str = ""
    dump: Path | None = None
    """This is loaded into the scratch database before its questions are asked."""


def find_databases(
    folder: Path, questions: Sequence[EvalQuestion], configured: Mapping[str, SourceConfig], scratch: str | None
) -> dict[str, Database]:
    names = dict.fromkeys(question.db for question in questions)
    found = {name: _find(folder.resolve() / "databases", name, configured, scratch) for name in names}
    for question in questions:
        if question.dialect not in (None, dialect := found[question.db].source.dialect):
            fault = f"{question.id} is for {question.dialect}, but {question.db} is {dialect}"
            raise Invalid("other_dialect", f"{fault}; correct its dialect or its db")
    return found


def _find(folder: Path, name: str, configured: Mapping[str, SourceConfig], scratch: str | None) -> Database:
    for suffix, dialect in _DIALECTS.items():
        if (path := folder / f"{name}{suffix}").is_file():
            is_dump = dialect == "postgres"
            url = scratch if is_dump else URL.create(dialect, database=str(path)).render_as_string()
            source = SourceConfig.model_validate({"dialect": dialect, "url": url, "query_rows": MOST_ROWS})
            with path.open("rb") as file:
                return Database(source, hashlib.file_digest(file, "sha256").hexdigest(), path if is_dump else None)
    if name in configured and configured[name].url:
        for_reading = {"write_url": None, "refresh_minutes": None, "query_rows": MOST_ROWS}
        return Database(configured[name].model_copy(update=for_reading))
    advice = f"put {name}.sqlite, .duckdb or .sql into {folder}, or give the source {name} a url in counterfoil.yaml"
    raise NotFound("unknown_database", f'there is no database "{name}"; {advice}')
