"""Expectations as a person types them, on the command line or in the workbench."""

from counterfoil.errors import Invalid
from counterfoil.interfaces.plain_yaml import read_plain_yaml


def read_expectations(text: str) -> list[object]:
    """Takes a YAML list, the same under `expect:`, or one item alone. The platform validates each."""
    try:
        found = read_plain_yaml(text)
    except ValueError as error:
        raise Invalid("invalid_expectation", f"the expectations cannot be read: {error}") from None
    if isinstance(found, dict) and list(found) == ["expect"]:
        found = found["expect"]
    return [] if found is None else found if isinstance(found, list) else [found]
