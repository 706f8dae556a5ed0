from typing import Literal

from counterfoil.platform.models import View
from counterfoil.sql.plan import Role


class Affected(View):
    """A job or a view that uses the column, or something that is computed from it."""

    kind: Literal["job", "view"]
    name: str
    source: str
    breaks: bool
    """It stops working if the column is renamed or dropped. Otherwise only its results depend on the column."""
    distance: int
    """1 if it uses the column itself, and one more for each job or view in between."""
    through: list[str]
    """The columns that it uses and that are affected, as `table.column`."""
    roles: list[Role]
    lines: list[int]
    affects: list[str]
    """The columns that it fills from them, or `table.*` where they decide which rows the table gets."""


class Impact(View):
    source: str
    table: str
    column: str
    items: list[Affected]
    """Nearest first."""
    hidden_jobs: int
    """How many more jobs are affected, whose tables the caller is not granted."""
