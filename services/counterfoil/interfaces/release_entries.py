"""From saved artifacts to the entries of their release, for the command line and the workbench."""

import re
from collections.abc import Sequence

from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.jobs.models import JobSummary

Entry = dict[str, object]


def release_entries(
    named: Sequence[tuple[str | None, Artifact | Revision]], live: Sequence[JobSummary]
) -> tuple[list[Entry], list[Entry]]:
    """Takes each artifact with the name of its job, if that was given. Returns the definitions and the jobs."""
    definitions: list[Entry] = []
    jobs: list[Entry] = []
    for job, each in named:
        sql: Entry = (
            {"artifact": each.id}
            if isinstance(each, Artifact)
            else {"artifact": each.artifact, "revision": each.revision}
        )
        if each.kind == "ddl" and job is None:
            definitions.append(sql)
        else:
            names = [job] if job else [known.name for known in live if known.artifact == sql["artifact"]]
            jobs += [{"job": name, **sql} for name in names or [job_name_for(each.name)]]
    return definitions, jobs


def job_name_for(artifact: str) -> str:
    return re.sub(r"\W+", "_", artifact).strip("_")
