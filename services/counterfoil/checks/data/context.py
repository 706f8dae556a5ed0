"""What each judge of a rehearsal works with."""

from dataclasses import dataclass
from datetime import date

from counterfoil.checks.data.findings import Findings
from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.guard.lineage import protected_behind
from counterfoil.sql.rehearsal.load import Load
from counterfoil.sql.tables import Table


@dataclass(frozen=True, slots=True)
class Context:
    workspace: Workspace
    load: Load
    findings: Findings
    day: date

    def is_open(self, table: Table) -> bool:
        """Whether the requester may read all of it. Only then may a judge read columns that the SQL does not name."""
        catalog = self.load.bound.catalog.unrestricted()
        return not protected_behind(table, catalog, self.workspace.options.protections)
