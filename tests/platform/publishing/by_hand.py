"""A platform with no worker and no server, whose queued work a test takes in whatever order it likes."""

import sqlite3
from contextlib import closing

from counterfoil.bootstrap import Platform
from counterfoil.platform.access.models import NewGrant, NewToken
from counterfoil.platform.artifacts.models import NewArtifact
from counterfoil.platform.operations.parsing import parse_request
from tests.platform.publishing.desk import ANYTHING, LOG
from tests.service import configure


class ByHand:
    def __init__(self, home):
        self.warehouse = home.path / "log.db"
        url = f"sqlite:///{self.warehouse}"
        configure(home, "sources", "log", {"dialect": "sqlite", "url": url, "write_url": url})
        self.rows(LOG)
        self.platform = Platform(home)
        self.platform.definitions.read_new_sources()
        self._tokens = {}
        self.add_user("admin", "admin")

    def add_user(self, name, role, *, agent=False):
        request = NewToken(user=name, role=role, agent=agent)
        self._tokens[name, agent] = self.platform.accounts.issue_token(None, request).token

    def actor(self, name, *, agent=False):
        return self.platform.authenticator.authenticate(self._tokens[name, agent])

    def grant(self, name, write=("*",)):
        request = NewGrant(subject=name, source="log", tables=["*"], write=list(write))
        return self.platform.grants.add(self.actor("admin"), request).id

    def save(self, sql, source="log"):
        return self.platform.artifacts.create(self.actor("admin"), NewArtifact(source=source, name="load", sql=sql))

    def request(self, actor, action, confirm=ANYTHING, **fields):
        request = parse_request(dict(action=action, confirm=list(confirm), **fields))
        return self.operation(self.platform.operations.request(actor, request))

    def operation(self, operation_id):
        return self.platform.operations.get(self.actor("admin"), operation_id)

    def rows(self, sql):
        with closing(sqlite3.connect(self.warehouse)) as warehouse, warehouse:
            return warehouse.execute(sql).fetchall()
