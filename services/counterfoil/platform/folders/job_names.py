"""A job's name is unique across sources, so a folder that is released to a second source needs other names there."""

from collections.abc import Mapping

from counterfoil.platform.jobs.tables import JobRecord


def name_in(source: str, name: str, live: Mapping[str, JobRecord]) -> str:
    """The folder's own name, unless another source has taken it."""
    promoted = f"{name}.{source}"
    is_promoted = promoted in live and live[promoted].source == source
    return promoted if is_promoted or (name in live and live[name].source != source) else name


def name_in_folder(job: JobRecord) -> str:
    return job.name.removesuffix(f".{job.source}")
