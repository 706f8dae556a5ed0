from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from counterfoil.platform.access.roles import Role
from counterfoil.platform.models import Name, Request, Text, Title, View
from counterfoil.sql.protection import Mask, Protection


class User(View):
    name: str
    role: Role
    enabled: bool


class Stoppage(View):
    """Work that cannot run with the permissions that its owner has."""

    kind: Literal["job", "inspection", "operation"]
    name: str
    owner: str
    reason: str


class WithStops(View):
    stops: list[Stoppage] = []
    """What this change to access stops or, in a dry run, would stop."""


class ChangedUser(WithStops, User):
    pass


class UserChange(Request):
    role: Role | None = None
    enabled: bool | None = None


class Identity(View):
    name: str
    role: Role
    agent: bool


class NewToken(Request):
    user: Name
    role: Role
    agent: bool = False
    """A token made for an agent can neither approve, confirm nor accept."""


class Token(View):
    id: str
    user: str
    role: Role
    agent: bool
    created_at: datetime
    revoked_at: datetime | None


class IssuedToken(Token):
    token: str
    """Shown once. Only its hash is stored."""


class SignInLink(View):
    path: str
    """Opened on this server, it signs the token's user in to the workbench, once."""


class Members(Request):
    members: list[Name] = Field(max_length=10_000)


class Group(View):
    name: str
    members: list[str]


class ChangedGroup(WithStops, Group):
    pass


class NewGrant(Request):
    subject: Name
    toolset: Name | None = None
    source: Name | None = None
    tables: list[Title] = Field([], max_length=10_000)
    """Names, in which `*` stands for any text."""
    write: list[Title] = Field([], max_length=10_000)
    mask: dict[Title, Mask] = Field({}, max_length=10_000)
    """By `table.column`."""
    rows: dict[Title, Annotated[Text, Field(max_length=100_000)]] = Field({}, max_length=10_000)
    """For each table, the condition that a row must meet to be read."""

    @model_validator(mode="after")
    def _of_one_thing(self) -> Self:
        of_tables = self.source and "tables" in self.model_fields_set
        if any((self.source, self.tables, self.write, self.mask, self.rows)) if self.toolset else not of_tables:
            raise ValueError("give either a source and its tables, or only a toolset")
        return self


class Grant(View):
    id: str
    subject: str
    toolset: str | None = None
    source: str | None
    tables: list[str]
    write: list[str]
    mask: dict[str, Mask] = {}
    rows: dict[str, str] = {}

    def protections(self) -> Iterator[tuple[str, Protection]]:
        for name, mask in self.mask.items():
            table, _, column = name.rpartition(".")
            yield table, Protection({column.lower(): mask})
        for table, predicate in self.rows.items():
            yield table, Protection(filters=(predicate,))


class ChangedGrant(WithStops, Grant):
    pass
