"""A script as data, so that a DAG file can fill in its placeholders without a SQL parser.

How a value is written in each place is learnt by asking `sql.parameters`, so the two cannot disagree.
"""

import hashlib
from collections.abc import Iterator, Mapping
from typing import TypedDict

from counterfoil.connectors.schedulers.airflow.runtime import form_of
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import Parameter, as_text
from counterfoil.sql.parameters import PLACEHOLDER, render
from counterfoil.sql.script import SAMPLE_BIZDATE, Script

_ESCAPABLE = "'\"\\\n\r${"
_SAMPLES: tuple[Parameter, ...] = (SAMPLE_BIZDATE, 7, -7, True, False, "é")


class Site(TypedDict):
    """A bare placeholder, or a string literal that holds some."""

    placeholders: list[tuple[str, str | None, str | None]]
    """The name, shift and format of each."""
    forms: dict[str, list[str]]
    """The text around the values, by `form_of` the first. `text` serves for any that is not listed."""
    escapes: dict[str, str]


Part = tuple[int, int] | Site


def statement_parts(script: Script) -> list[list[Part]]:
    return [list(parts_of(each.text, script.dialect, script.values, each.start)) for each in script.statements]


def parts_of(text: str, dialect: Dialect, values: Mapping[str, Parameter], offset: int = 0) -> Iterator[Part]:
    """`offset` is where the text starts in the SQL that the slices are taken from."""
    read = 0
    spans = [(start, end) for _, _, start, end in render(text, dialect, values).spans]
    uniform = PLACEHOLDER.sub("${v}", text)
    mark = hashlib.sha256(text.encode()).hexdigest()  # No text holds its own hash.
    probes = _written(uniform, dialect, mark + mark.join(_ESCAPABLE) + mark)
    samples = [(sample, _written(uniform, dialect, sample)) for sample in _SAMPLES]
    for index, (start, end) in enumerate(spans):
        pieces = probes[index].split(mark)
        forms = {"text": pieces[:: len(_ESCAPABLE) + 1]}
        if PLACEHOLDER.fullmatch(text, start, end):
            others = {form_of(sample): written[index].split(as_text(sample)) for sample, written in samples}
            forms |= {name: form for name, form in others.items() if form != forms["text"]}
        yield offset + read, offset + start
        yield Site(
            placeholders=[(m["name"], m["shift"], m["format"]) for m in PLACEHOLDER.finditer(text, start, end)],
            forms=forms,
            escapes={
                plain: escaped for plain, escaped in zip(_ESCAPABLE, pieces[1:], strict=False) if plain != escaped
            },
        )
        read = end
    yield offset + read, offset + len(text)


def _written(text: str, dialect: Dialect, value: Parameter) -> list[str]:
    rendered = render(text, dialect, {"v": value})
    return [rendered.text[start:end] for start, end, _, _ in rendered.spans]
