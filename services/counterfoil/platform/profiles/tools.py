"""A profile as an agent's tool."""

from typing import Any

from counterfoil.platform.profiles.profiles import Profiles
from counterfoil.platform.tools.tool import Arguments, Caller, Reading, Tool

READ_PROFILE = "read_profile"


class ReadProfile(Arguments):
    """Read what the platform measured of a table's rows: keys, versions, partitions, NULLs, formats and joins, and
    the stored values if the source allows that."""

    name: str


class ProfileTools:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles

    def tools(self) -> list[Tool[Any]]:
        return [Tool(READ_PROFILE, ReadProfile, self._read)]

    def _read(self, caller: Caller, arguments: ReadProfile) -> Reading:
        return self._profiles.reading(caller, arguments.name)
