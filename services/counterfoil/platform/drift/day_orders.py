"""Work out how the days of a job depend on each other, for the jobs that were published before reports said so."""

from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.drift.history import History
from counterfoil.platform.drift.published import Published, published_jobs
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.database import Store
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.logic.dependence import day_dependence
from counterfoil.sql.plan import DayDependence
from counterfoil.sql.script import Unparsable, parse_script

_IS_DUE = stored_text(jobs.c.day_dependence) == "{}"
"""Only the migration leaves that, since a stored value names each of its fields."""


def derive_day_orders(store: Store, catalogs: Catalogs) -> None:
    with store.read() as db:
        history = History(db, catalogs)
        found = [(job, _derived(job, history.of(job.source).trusted.catalog)) for job in published_jobs(db, _IS_DUE)]
    for job, dependence in found:
        with store.write() as db:
            db.execute(jobs.update().filter_by(name=job.name).where(_IS_DUE).values(day_dependence=dependence))


def _derived(job: Published, catalog: Catalog) -> DayDependence:
    try:
        return day_dependence(bind(parse_script(job.sql, catalog.dialect, job.settings.parameters), catalog))
    except Unparsable:
        return DayDependence()
