from dataclasses import dataclass

import pytest

from tests.platform.publishing.desk import Desk


@dataclass
class Floor:
    """Several jobs of one shop, known here without the prefix that keeps their names apart from other tests'."""

    shop: object

    def name(self, job):
        return f"{self.shop.name}_{job}"

    def desk(self, job):
        return Desk(self.shop, self.shop.admin, self.shop.admin, self.name(job))

    def publish(self, **scripts):
        admin = self.shop.admin
        for job, sql in scripts.items():
            revision = admin.artifacts.create(self.shop.name, job, sql)
            confirm = [*revision.report.levels, *(risk.code for risk in revision.report.risks)]
            self.desk(job).do("create", artifact=revision.artifact, confirm=confirm)

    def define(self, ddl, **options):
        self.shop.admin.sources.import_dump(self.shop.name, ddl.encode(), **options)

    def drift(self, job, user=None):
        return (user or self.shop.admin).jobs.get(self.name(job)).drift

    def codes(self):
        jobs = (job for job in self.shop.admin.jobs.list() if job.source == self.shop.name and job.drift)
        return {job.name.removeprefix(self.name("")): sorted({each.code for each in job.drift}) for job in jobs}


@pytest.fixture
def floor(shop):
    return Floor(shop)
