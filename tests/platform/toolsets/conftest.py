import itertools
from dataclasses import dataclass

import pytest

from counterfoil.platform.accounts.tables import users
from tests.outside_services import Desk, ticket_desk
from tests.scripted_model import call
from tests.service import Service, configure

_numbers = itertools.count(1)


@dataclass
class Office:
    """The ticket desk as a toolset, with an author and an approver who are granted it and no source."""

    service: Service
    desk: Desk
    name: str
    admin: object
    author: object = None
    approver: object = None

    def configure(self, **more):
        configure(self.service.platform.home, "toolsets", self.name, self.desk.entry(**more))

    def user(self, role, **options):
        user = self.service.user(role, **options)
        user.grant = self.admin.access.grant_toolset(user.name, self.name)
        return user

    def call(self, tool, **arguments):
        return call(f"{self.name}__{tool}", **arguments)

    def ask(self, *turns, text="Read ticket 7, and create a ticket about it", user=None, **options):
        text = f"{text} ({self.name}, {next(_numbers)})"
        self.service.model.plays(text, *turns)
        return (user or self.author).commands.submit(None, text, agent="plugins", wait=60, **options)

    def ask_for_ticket(self, title="Fire", *more):
        command = self.ask([self.call("create_ticket", title=title)], *more, "Done.")
        assert command.status == "waiting", command.reason
        return command

    def settled(self, command):
        return self.author.commands.get(command.id, wait=60)

    def heard(self, command):
        return self.service.model.heard(command.text)

    def offered(self, command, turn=0):
        names = [tool["function"]["name"] for tool in self.service.model.requests[command.text][turn]["tools"]]
        return [name.partition("__")[2] for name in names if "__" in name]


@pytest.fixture(scope="module")
def running_desk():
    with ticket_desk() as desk:
        yield desk


@pytest.fixture
def desk(running_desk):
    running_desk.tickets.clear()
    running_desk.arrived.clear()
    running_desk.released.clear()
    yield running_desk
    running_desk.released.set()


@pytest.fixture
def office(service, desk):
    office = Office(service, desk, f"desk{next(_numbers)}", service.user("admin", name="admin"))
    office.configure()
    office.author, office.approver = office.user("author"), office.user("approver")
    yield office
    configure(service.platform.home, "toolsets", None, {})
    with service.platform.store.write() as db:
        db.execute(users.update().where(users.c.enabled, users.c.name != "admin").values(enabled=False))
