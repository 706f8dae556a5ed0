from datetime import datetime
from typing import Literal

from counterfoil.platform.models import View


class RecordHeader(View):
    format: Literal[1, 2] = 2
    store_version: str = "0001"
    """The migration that its rows had reached. A file of format 1 does not say."""
    job: str | None
    run: str | None
    """None for the record of a whole job."""
    exported_by: str
    exported_at: datetime
    withheld_operations: int = 0
    """Those on tables that the exporter is not granted. Their runs are left out too."""
    omitted_runs: int = 0

    @property
    def subject(self) -> str:
        return f"run {self.run}" if self.run else f"job {self.job}"
