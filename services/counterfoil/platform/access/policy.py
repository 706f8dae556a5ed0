"""Roles, groups and table grants as one Casbin policy."""

import re
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Literal

import casbin

from counterfoil.platform.access.models import Grant, Group
from counterfoil.platform.access.roles import ROLES, Role
from counterfoil.platform.access.scopes import toolset_scope
from counterfoil.sql.catalog import table_key
from counterfoil.sql.protection import Protection

Action = Literal["read", "write"]

MODEL = """
[request_definition]
r = subject, source, table, action
[policy_definition]
p = subject, source, table, action
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.action == p.action && keyMatch(r.source, p.source) && g(r.subject, p.subject)
"""

_enforcing = threading.Lock()
"""`enforce` changes a dict that it also walks, which can fail the first requests that a process takes together."""


class AccessPolicy:
    """One revision of the policy. It never changes, so every decision is cached."""

    def __init__(self, groups: Iterable[Group], grants: Iterable[Grant]) -> None:
        self._enforcer = casbin.Enforcer(casbin.Enforcer.new_model(text=MODEL))
        inheritance = [[_role(higher), _role(lower)] for lower, higher in pairwise(ROLES)]
        self._members = {group.name: frozenset(group.members) for group in groups}
        memberships = [[member, group] for group, members in self._members.items() for member in members]
        self._enforcer.add_grouping_policies(inheritance + memberships)
        rules = {(_role(role), "*", "*", role) for role in ROLES} | {(_role("admin"), "*", "*", "write")}
        self._protecting: list[Grant] = []
        for grant in grants:
            self._protecting += [grant] if grant.mask or grant.rows else []
            scope = grant.source or toolset_scope(str(grant.toolset))
            rules |= {(grant.subject, scope, pattern, "read") for pattern in (["*"] if grant.toolset else grant.tables)}
            rules |= {(grant.subject, scope, pattern, "write") for pattern in grant.write}
        # `add_policies` looks each rule up among all the others, which is quadratic.
        self._enforcer.get_model()["p"]["p"].policy.extend(map(list, rules))
        self._permissions = cache(self._enforcer.get_implicit_permissions_for_user)
        self.includes = cache(self._includes)
        self.patterns = cache(self._patterns)
        self.matcher = cache(self._matcher)
        self.protections = cache(self._protections)

    def members_of(self, group: str) -> frozenset[str]:
        return self._members.get(group, frozenset())

    def _includes(self, role: Role, needed: Role) -> bool:
        with _enforcing:
            return bool(self._enforcer.enforce(_role(role), "*", "*", needed))

    def _patterns(self, user: str, role: Role, source: str, action: Action) -> frozenset[str]:
        """Whoever may write a table may also read it."""
        return frozenset(
            pattern
            for subject in (user, _role(role))
            for _, granted, pattern, allowed in self._permissions(subject)
            if granted in (source, "*") and allowed in (action, "write")
        )

    def _protections(self, user: str) -> Mapping[str, Mapping[str, Protection]]:
        """By source and table. No grant lifts another's, so that a broad grant to a group cannot undo one unnoticed."""
        subjects = {user, *self._enforcer.get_implicit_roles_for_user(user)}
        by_source: dict[str, dict[str, Protection]] = {}
        for grant in self._protecting:
            if grant.source and grant.subject in subjects:
                found = by_source.setdefault(grant.source, {})
                for table, protection in grant.protections():
                    found[table.lower()] = protection.with_grant(found.get(table.lower(), Protection()))
        return by_source

    def _matcher(self, patterns: frozenset[str]) -> Callable[[str], bool]:
        """One expression for all the patterns: `enforce` takes milliseconds, and a source has thousands of tables."""
        expression = re.compile("|".join(map(_expression, patterns)) or "(?!)", re.IGNORECASE | re.DOTALL)
        return lambda name: bool(expression.fullmatch(name) or expression.fullmatch(table_key(name)))


def _expression(pattern: str) -> str:
    """`ods_*` must not reach into a schema named `ods_private`, so only a last part that is all `*` spans dots."""
    *namespace, name = pattern.split(".")
    parts = ["[^.]*".join(map(re.escape, re.split(r"\*+", part))) for part in (*namespace, name)]
    if name == "*":
        parts[-1] = ".*"
    optional_schema = len(namespace) == 1 and table_key(pattern) == name != "*"
    return f"(?:{parts[0]}\\.)?{parts[1]}" if optional_schema else r"\.".join(parts)


def _role(role: Role) -> str:
    """No user or group can have a colon in its name."""
    return f"role:{role}"
