import pytest

from tests.connectors.sync.conftest import Database
from tests.platform.releases.mart import Mart
from tests.platform.releases.test_mart import live_through_changes
from tests.service import configure


@pytest.mark.heavy
def test_a_mart_is_built_and_changed_with_its_jobs_on_airflow(service, airflow, postgres_url, tmp_path):
    mart = Mart.on(service, Database("postgres", postgres_url), tmp_path / "mart", scheduler="airflow")
    entry = airflow.entry(**{mart.source: airflow.connect(postgres_url)})
    configure(service.platform.home, "schedulers", "airflow", entry)
    live_through_changes(mart)
    assert {mart.author.jobs.get(job).scheduler for job in (mart.fct, mart.agg)} == {"airflow"}
