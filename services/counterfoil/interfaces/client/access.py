"""Users, tokens, groups and grants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.access.models import (
    ChangedGrant,
    ChangedGroup,
    ChangedUser,
    Grant,
    Group,
    Identity,
    IssuedToken,
    SignInLink,
    Token,
    User,
)
from counterfoil.platform.access.roles import Role


@dataclass(frozen=True)
class AccessClient:
    """A change answers with the work that it `stops`. With `dry_run` it gives the same answer, and changes nothing."""

    _http: Transport

    def me(self) -> Identity:
        return self._http.call(Identity, "GET", route("me"))

    def sign_in_link(self) -> str:
        """Return a link that signs this token's user in to the workbench, once."""
        return self._http.url + self._http.call(SignInLink, "POST", route("sign-in-links")).path

    def users(self) -> Iterator[User]:
        return self._http.pages(User, route("users"))

    def change_user(
        self, name: str, *, role: Role | None = None, enabled: bool | None = None, dry_run: bool = False
    ) -> ChangedUser:
        return self._http.call(
            ChangedUser, "PATCH", route("users", name), {"role": role, "enabled": enabled}, dry_run=dry_run
        )

    def issue_token(self, user: str, role: Role, *, agent: bool = False) -> IssuedToken:
        return self._http.call(IssuedToken, "POST", route("tokens"), {"user": user, "role": role, "agent": agent})

    def tokens(self) -> Iterator[Token]:
        return self._http.pages(Token, route("tokens"))

    def revoke_token(self, token_id: str) -> Token:
        return self._http.call(Token, "DELETE", route("tokens", token_id))

    def groups(self) -> Iterator[Group]:
        return self._http.pages(Group, route("groups"))

    def set_group(self, name: str, members: Sequence[str], *, dry_run: bool = False) -> ChangedGroup:
        return self._http.call(ChangedGroup, "PUT", route("groups", name), {"members": members}, dry_run=dry_run)

    def grant(
        self,
        subject: str,
        source: str,
        tables: Sequence[str],
        *,
        write: Sequence[str] = (),
        mask: Mapping[str, str] | None = None,
        rows: Mapping[str, str] | None = None,
        dry_run: bool = False,
    ) -> ChangedGrant:
        body = {"subject": subject, "source": source, "tables": tables, "write": write, "mask": mask, "rows": rows}
        return self._http.call(ChangedGrant, "POST", route("grants"), body, dry_run=dry_run)

    def grant_toolset(self, subject: str, toolset: str) -> Grant:
        return self._http.call(Grant, "POST", route("grants"), {"subject": subject, "toolset": toolset})

    def grants(self) -> Iterator[Grant]:
        return self._http.pages(Grant, route("grants"))

    def revoke_grant(self, grant_id: str, *, dry_run: bool = False) -> ChangedGrant:
        return self._http.call(ChangedGrant, "DELETE", route("grants", grant_id), dry_run=dry_run)
