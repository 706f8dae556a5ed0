import itertools
import shutil
from dataclasses import dataclass

import pytest

from counterfoil.platform.accounts.tables import users
from counterfoil.platform.commands.models import Browsed, Event
from tests.harbour_site import Site, harbour
from tests.scripted_model import call
from tests.service import Service, configure

_numbers = itertools.count(1)


@dataclass
class Trip:
    """The site as the one listed origin, with an author who may write to a source, and an approver."""

    service: Service
    site: Site
    source: str
    admin: object
    author: object = None
    approver: object = None

    def configure(self, **web):
        configure(self.service.platform.home, "web", None, {"origins": [self.site.url]} | web)

    def user(self, role, write=("*",)):
        user = self.service.user(role)
        user.grant = self.admin.access.grant_toolset(user.name, "web")
        self.admin.access.grant(user.name, self.source, ["*"], write=write)
        return user

    def open(self, path):
        return call("open_page", url=self.site.url + path)

    def order(self, name):
        return [self.open("/order"), call("fill_in", name="Name", value=name), call("click", name="Order")]

    def ask(self, *turns, user=None, wait=120, **options):
        text = f"Visit the harbour's site ({next(_numbers)})"
        self.service.model.plays(text, *turns)
        return (user or self.author).commands.submit(self.source, text, agent="web", wait=wait, **options)

    def approve(self, command):
        assert command.waiting_for, command.reason or self.heard(command)
        return self.approver.operations.approve(command.waiting_for, wait=120)

    def settled(self, command):
        return self.author.commands.get(command.id, wait=120)

    def heard(self, command):
        return self.service.model.heard(command.text)

    def steps(self, command):
        events = (item.data for item in self.author.commands.events(command.id) if isinstance(item, Event))
        return [data for data in events if isinstance(data, Browsed)]


@pytest.fixture
def trip(service):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with harbour() as site:
        trip = Trip(service, site, f"harbour{next(_numbers)}", service.user("admin", name="admin"))
        trip.configure()
        configure(service.platform.home, "sources", trip.source, {"dialect": "duckdb", "rows_to_models": True})
        trip.admin.sources.create(trip.source, "duckdb")
        trip.author, trip.approver = trip.user("author"), trip.user("approver")
        yield trip
        assert site.elsewhere.reached == []
    configure(service.platform.home, "web", None, {})
    with service.platform.store.write() as db:
        db.execute(users.update().where(users.c.enabled, users.c.name != "admin").values(enabled=False))
