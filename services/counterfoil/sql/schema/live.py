"""Tables and views as a warehouse prints them, with all that must be put back if one is made again."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from counterfoil.sql.ddl.cursor import Path


@dataclass(frozen=True, slots=True)
class Attachment:
    kind: Literal["index", "trigger", "comment", "access"]
    sql: str
    name: str = ""
    """The name of an index or a trigger, or of the column that a comment or a grant is about."""


@dataclass(frozen=True, slots=True)
class LiveObject:
    path: Path
    kind: Literal["table", "view"]
    create: str
    """One CREATE statement. A table's lists its keys and checks, with their names."""
    attachments: tuple[Attachment, ...] = ()
    is_materialized: bool = False
    bound: str | None = None
    """The rows that a partition takes, as in FOR VALUES IN (1)."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def sha256(self) -> str:
        return _hash(self.create, *(attachment.sql for attachment in self.attachments))

    @property
    def shape(self) -> str:
        """A hash of only what a file defines, so a new grant or comment leaves it as it is."""
        return _hash(self.create, *(each.sql for each in self.attachments if each.kind == "index"))


@dataclass(frozen=True, slots=True)
class Live:
    named: dict[Path, LiveObject | None]
    """What each name that was asked for means there."""
    views: tuple[LiveObject, ...] = ()
    """Each view that reads one of those, directly or through other views."""
    schemas: frozenset[str] = frozenset()
    named_schema: str | None = None
    """Where a name without a schema would be created, if the catalog would then know it only with that schema."""

    @property
    def hashes(self) -> dict[str, str | None]:
        """By name. None stands for a name that means nothing there."""
        named = {".".join(path): found.sha256 if found else None for path, found in self.named.items()}
        return {view.name: view.sha256 for view in self.views} | named


def _hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
