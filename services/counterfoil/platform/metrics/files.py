"""The registry's YAML."""

from typing import Annotated, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from counterfoil.checks.examples.yaml_text import Located, read_yaml
from counterfoil.errors import Invalid, TooLarge
from counterfoil.platform.models import Request, Storable, Text, Title
from counterfoil.sql.metrics.model import Definition, Kind, name_key
from counterfoil.text import decode
from counterfoil.validation import explain

MOST_BYTES = 5_000_000
MOST_DEFINITIONS = 5_000


def _word(name: str) -> str:
    key = name_key(name)
    if not (f"_{key}".isidentifier() and name.isprintable() and name == name.strip() and any(map(str.isalpha, key))):
        raise ValueError("a name has a letter, and besides only digits, spaces, - and _; add others as synonyms")
    return name


Word = Annotated[str, Field(max_length=60), AfterValidator(_word)]
Expression = Annotated[Text, Field(max_length=20_000), AfterValidator(str.strip)]
Names = Annotated[
    tuple[Title, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given), Field(max_length=50)
]


class Entry(Request):
    expr: Expression
    table: Title
    description: Annotated[Storable, Field(max_length=2_000), AfterValidator(str.strip)] = ""

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError("write it as {table: ..., expr: ...}")
        if run_on := next((key for key in given if ")" in key), None):
            raise ValueError(f'YAML cut the expression at a comma, before "{run_on}"; put it in quotes')
        return {key: value for key, value in given.items() if value is not None}


class DimensionEntry(Entry):
    type: Literal["date", "timestamp", ""] = ""
    via: Names = ()
    synonyms: Names = ()


class MetricEntry(Entry):
    table: Title = ""
    filter: Expression = ""
    time: Title = ""
    via: Names = ()
    synonyms: Names = ()

    @model_validator(mode="after")
    def _rows_need_a_table(self) -> Self:
        if not self.table and (self.filter or self.time or self.via):
            raise ValueError(
                "without a `table` it is computed from other metrics, so give those the filter, time or via"
            )
        return self


class RegistryFile(Request):
    metrics: dict[Word, MetricEntry] | None = None
    dimensions: dict[Word, DimensionEntry] | None = None
    joins: dict[Word, Entry] | None = None


SECTIONS: dict[Kind, str] = {"metric": "metrics", "dimension": "dimensions", "join": "joins"}


def read_definitions(data: bytes, encoding: str | None = None) -> dict[Definition, int]:
    """Each with its line."""
    if len(data) > MOST_BYTES:
        raise TooLarge("too_large", f"the file is over {MOST_BYTES:,} bytes; send it in parts")
    try:
        document = read_yaml(decode(data, encoding, name="the registry's file"))
        if not isinstance(document, Located):
            raise ValueError("it must be one YAML document that has `metrics:` and `dimensions:`")
        file = RegistryFile.model_validate(document)
    except ValidationError as error:
        # In a place, `explain` takes a space for a missing colon, and a name may have one.
        faults = ({**it, "loc": [str(part).replace(" ", "_") for part in it["loc"]]} for it in error.errors()[:10])
        raise Invalid("invalid_file", explain(faults)) from None
    except ValueError as error:
        raise Invalid("invalid_file", f"the file cannot be read: {error}") from None
    found = {}
    for kind, section in SECTIONS.items():
        if isinstance(written := document.get(section), Located):
            for name, entry in getattr(file, section).items():
                found[Definition(kind, name, **dict(entry))] = written.lines[name]
    return found


def write_definitions(definitions: list[Definition]) -> str:
    """YAML that reads back as the same definitions."""
    fields = "table", *(name for name in MetricEntry.model_fields if name != "table"), "type"
    document: dict[str, dict[str, object]] = {section: {} for section in SECTIONS.values()}
    for each in definitions:
        document[SECTIONS[each.kind]][each.name] = {name: value for name in fields if (value := getattr(each, name))}
    filled = {section: entries for section, entries in document.items() if entries}
    return yaml.dump(filled, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=120)
