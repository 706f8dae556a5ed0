"""A run as an OpenLineage event. It holds names, SQL and counts, and never an engine's error, which may quote a row."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Self

from openlineage.client import facet_v2 as facets
from openlineage.client.event_v2 import InputDataset, Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.generated.base import DatasetFacet, JobFacet, OutputDatasetFacet, RunFacet
from openlineage.client.transport.http import HttpConfig, HttpTransport
from openlineage.client.uuid import generate_static_uuid

from counterfoil.errors import Unavailable
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.config import Config
from counterfoil.platform.config.lineage import LineageConfig
from counterfoil.platform.jobs.reading import stored_job
from counterfoil.platform.jobs.schedule import end_of_day
from counterfoil.platform.jobs.spans import days_before
from counterfoil.platform.lineage.naming import dataset_name
from counterfoil.platform.operations.reading import report_id_of, stored_operation
from counterfoil.platform.runs.tables import RunRecord
from counterfoil.platform.store.database import Db
from counterfoil.sql.table_ref import TableRef

PRODUCER = "pkg:pypi/counterfoil"
_ENDS = {"succeeded": RunState.COMPLETE, "failed": RunState.FAIL, "unknown": RunState.ABORT}


class Endpoint:
    def __init__(self, config: LineageConfig) -> None:
        auth = {"type": "api_key", "apiKey": config.api_key.reveal()} if config.api_key else {}
        # The store remembers what is undelivered, so the client need not try again.
        settings = {"endpoint": config.endpoint, "auth": auth, "retry": {"total": 0}}
        try:
            self._transport = HttpTransport(
                HttpConfig.from_dict({"url": config.url.reveal().rstrip("/") + "/", **settings})
            )
        except ValueError:
            raise Unavailable("invalid_url", "openlineage.url must start with http:// or https://") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._transport.close()

    def send(self, event: RunEvent) -> None:
        try:
            self._transport.emit(event)
        except OSError as error:  # Its message has the URL, which may hold a secret.
            response = getattr(error, "response", None)
            cause = type(error).__name__ if response is None else f"it answered {response.status_code}"
            raise Unavailable("lineage_undelivered", cause) from None


def event_of(db: Db, config: Config, run: RunRecord, *, is_end: bool) -> RunEvent:
    assert config.openlineage
    job, revision = stored_job(db, run.job), _revision_run(db, run)
    run_facets: dict[str, RunFacet] = {}
    if run.bizdate:
        start, end = (end_of_day(day, job.settings.timezone) for day in (days_before(run.bizdate, 1), run.bizdate))
        run_facets["nominalTime"] = facets.nominal_time_run.NominalTimeRunFacet(
            start.isoformat(), end.isoformat(), producer=PRODUCER
        )
    job_facets: dict[str, JobFacet] = {
        "jobType": facets.job_type_job.JobTypeJobFacet("BATCH", "COUNTERFOIL", "JOB", producer=PRODUCER)
    }
    if revision:
        job_facets["sql"] = facets.sql_job.SQLJobFacet(revision.sql, producer=PRODUCER)
    reads = revision.evidence.reads if revision else ()
    return RunEvent(
        eventType=_ENDS[run.status] if is_end else RunState.START,
        eventTime=((run.ended_at if is_end else run.started_at) or run.created_at).isoformat(),
        producer=PRODUCER,
        run=Run(str(generate_static_uuid(run.created_at, run.id.encode())), run_facets),
        job=Job(config.openlineage.namespace, job.name, job_facets),
        inputs=[InputDataset(*dataset_name(config, TableRef.parse(name, job.source))) for name in reads],
        outputs=list(_outputs(config, revision, run if is_end else None)) if revision else [],
    )


def _revision_run(db: Db, run: RunRecord) -> Revision | None:
    """None if an outside scheduler ran other SQL than the job's, unasked."""
    job = stored_job(db, run.job)
    if run.operation:
        operation = stored_operation(db, run.operation)
        if (subject := operation.terms.subject_of(run.job)) and subject.sha256 == run.sha256:
            return reported_revision(db, report_id_of(db, operation, subject))
    return reported_revision(db, job.report_id) if run.sha256 in (None, job.sha256) else None


def _outputs(config: Config, revision: Revision, ended: RunRecord | None) -> Iterator[OutputDataset]:
    """A run counts its rows over all its targets, so only a sole target gets that figure."""
    writes = revision.evidence.writes
    for name in writes:
        described: dict[str, DatasetFacet] = {}
        written: dict[str, OutputDatasetFacet] = {}
        if columns := _column_lineage(config, revision, name):
            described["columnLineage"] = facets.column_lineage_dataset.ColumnLineageDatasetFacet(
                columns, producer=PRODUCER
            )
        if ended and len(writes) == 1 and ended.rows is not None:
            statistics = facets.output_statistics_output_dataset.OutputStatisticsOutputDatasetFacet
            written["outputStatistics"] = statistics(rowCount=ended.rows, producer=PRODUCER)
        yield OutputDataset(*dataset_name(config, TableRef.parse(name, revision.source)), written, facets=described)


def _column_lineage(config: Config, revision: Revision, target: str) -> dict[str, facets.column_lineage_dataset.Fields]:
    lineage = facets.column_lineage_dataset
    sources = defaultdict[str, set[str]](set)
    for output in revision.plan.columns:
        if output.target == target and output.sources:
            sources[output.name].update(output.sources)

    def field_of(source: str) -> facets.column_lineage_dataset.InputField:
        table, _, column = source.rpartition(".")
        return lineage.InputField(*dataset_name(config, TableRef(revision.source, table)), column)

    return {name: lineage.Fields([*map(field_of, sorted(columns))]) for name, columns in sources.items()}
