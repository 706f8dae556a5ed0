"""Someone acting, with their permissions as they stood when they were looked up."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from counterfoil.errors import Forbidden
from counterfoil.platform.access.policy import Action, Policy
from counterfoil.platform.access.roles import Role
from counterfoil.sql.protection import ANY_TABLE, Protection, Reach, protection_of
from counterfoil.sql.sync.names import split_name


@dataclass(frozen=True)
class Actor:
    name: str
    role: Role
    agent: bool
    policy: Policy = field(repr=False, compare=False)
    token: str | None = field(default=None, repr=False, compare=False)
    """The hash of the one that they came with."""

    def holds(self, role: Role) -> bool:
        return self.policy.includes(self.role, role)

    def sees(self, source: str) -> bool:
        return bool(self.policy.patterns(self.name, self.role, source, "read"))

    def granted(self, source: str, action: Action = "read") -> Callable[[str], bool]:
        """A test of qualified table names. The grants of another source decide on `that_source::table`."""
        own = self.granted_within(source, action)

        def test(name: str) -> bool:
            home, table = split_name(name, source)
            return own(name) if table == name else self.granted_within(home, action)(table)

        return test

    def granted_within(self, source: str, action: Action = "read") -> Callable[[str], bool]:
        """A test of the names in one source's own catalog."""
        return self.policy.matcher(self.policy.patterns(self.name, self.role, source, action))

    def sees_all(self, source: str, tables: Iterable[str] | None) -> bool:
        """None stands for tables that could not be derived, which only a grant of everything covers."""
        if tables is None:
            return "*" in self.policy.patterns(self.name, self.role, source, "read")
        return self.sees(source) and all(map(self.granted(source), tables))

    def protections(self, source: str) -> Mapping[str, Protection]:
        """Their masks and row filters, by the table names that grants give, in lower case. Admins have none."""
        return {} if self.holds("admin") else self.policy.protections(self.name, source)

    def sees_whole(self, source: str, tables: Collection[str] | None) -> bool:
        """With no mask or filter on any of them. A run's error or row count tells of every row."""
        places = (split_name(name, source) for name in tables or ())
        is_hidden = any(protection_of(table, own) for home, table in places if (own := self.protections(home)))
        return not is_hidden and self.sees_all(source, tables)

    def may_see(self, source: str, reach: Reach) -> bool:
        """Whether they could have read the same data themselves."""
        own = self.protections(source)
        if not self.sees_all(source, reach.tables) or (own and ANY_TABLE in reach.protections):
            return False
        return all(applied.hides_all_that(protection_of(table, own)) for table, applied in reach.protections.items())

    def require(self, role: Role) -> None:
        if not self.holds(role):
            raise Forbidden("role_required", f"this needs the {role} role, and you have {self.role}; ask an admin")

    def require_person(self, verb: str) -> None:
        if self.agent:
            raise Forbidden("person_required", f"an agent cannot {verb}; a person must do it with their own token")

    def require_admin_in_person(self, verb: str) -> None:
        self.require("admin")
        self.require_person(verb)

    def require_write(self, source: str, tables: Iterable[str]) -> None:
        may_write = self.granted(source, "write")
        if missing := sorted(table for table in tables if not may_write(table)):
            message = f"{self.name} has no write grant on {', '.join(missing)} in {source}; ask an admin for one"
            raise Forbidden("write_grant_required", message)
