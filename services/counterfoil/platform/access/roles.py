"""Each role can do all that the ones before it can."""

from typing import Literal, get_args

Role = Literal["viewer", "author", "approver", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
