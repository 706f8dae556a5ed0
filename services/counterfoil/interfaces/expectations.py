"""Expectations as a person types them, on the command line or in the workbench."""

import re

import yaml

from counterfoil.checks.examples.yaml_text import read_yaml
from counterfoil.errors import Invalid

_SCALARS = {"bool": "true|false", "int": r"-?(0|[1-9]\d{0,30})", "float": r"-?(0|[1-9]\d*)\.\d+", "null": "null|~|"}


class _Loader(yaml.SafeLoader):
    """It takes NO, on and 010 for the text that they are."""

    yaml_implicit_resolvers = {}


for _tag, _pattern in _SCALARS.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def read_expectations(text: str) -> list[object]:
    """Takes a YAML list, the same under `expect:`, or one item alone. The platform validates each."""
    try:
        read_yaml(text)  # It refuses a repeated key, and aliases that expand without end.
        found = yaml.load(text, _Loader)
    except (ValueError, yaml.YAMLError) as error:
        raise Invalid("invalid_expectation", f"the expectations cannot be read: {error}") from None
    if isinstance(found, dict) and list(found) == ["expect"]:
        found = found["expect"]
    return [] if found is None else found if isinstance(found, list) else [found]
