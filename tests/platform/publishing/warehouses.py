"""A source on a real engine, whose jobs an admin requests and the desk's approver approves."""

import itertools
from dataclasses import dataclass

from tests.connectors.sync.conftest import Database
from tests.platform.publishing.desk import Desk
from tests.service import configure

_numbers = itertools.count(1)


@dataclass
class Source:
    desk: Desk
    database: Database
    name: str

    @classmethod
    def of(cls, desk, database, ddl, **settings):
        name, admin = f"{desk.shop.name}_{database.dialect}{next(_numbers)}", desk.shop.admin
        database.run(*ddl)
        entry = {"dialect": database.dialect, "url": database.url, "write_url": database.url, **settings}
        configure(desk.platform.home, "sources", name, entry)
        admin.sources.create(name, database.dialect)
        admin.sources.import_dump(name, ";\n".join(ddl).encode())
        admin.access.grant(desk.approver.name, name, ["*"])
        return cls(desk, database, name)

    def publish(self, sql, **settings):
        """Returns the desk of a new job."""
        shop = self.desk.shop
        job = Desk(shop, shop.admin, self.desk.approver, f"{self.name}_job{next(_numbers)}")
        revision = shop.admin.artifacts.create(self.name, "load", sql)
        confirm = [*revision.report.levels, *(risk.code for risk in revision.report.risks)]
        job.do("create", artifact=revision.artifact, confirm=confirm, **settings)
        return job
