"""NAME=VALUE, as people type masks and row filters."""

from collections.abc import Iterable

from counterfoil.errors import Invalid


def named_values(entries: Iterable[str], label: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for entry in filter(str.strip, entries):
        name, _, value = map(str.strip, entry.partition("="))
        if not value or name in values:
            raise Invalid("invalid_request", f'{label} takes NAME=VALUE, once for each name; mend "{entry}"')
        values[name] = value
    return values
