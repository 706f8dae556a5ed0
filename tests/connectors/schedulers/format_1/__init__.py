"""One job as format 1 placed it on each scheduler. The files here are records, and are never generated again."""

from pathlib import Path

from tests.connectors.schedulers.airflow.jobs import job

FOLDER = Path(__file__).parent
SQL = "INSERT INTO t (note) SELECT '${bizdate} ' || CAST(TIMESTAMPTZ '2024-03-01 20:00:00+00' AS date)"
JOB = job(SQL, name="released", dialect="postgres", cron="0 2 * * *", timezone="Asia/Shanghai")
