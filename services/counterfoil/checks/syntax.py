"""The `content` level of SQL that did not parse: abridged, wrong, or beyond the parser."""

from collections.abc import Mapping

from counterfoil.checks.completeness import ELLIPSIS, elided
from counterfoil.checks.verdicts import Outcome
from counterfoil.connectors.warehouses.registry import BY_DIALECT
from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.parameters import Parameter, render
from counterfoil.sql.script import SAMPLE_BIZDATE, Unparsable, split
from counterfoil.sql.tokens import Misread


def unparsed_content(
    sql: str, dialect: Dialect, error: Invalid, parameters: Mapping[str, Parameter], static: bool
) -> Outcome:
    line, column = (error.line, error.column) if isinstance(error, Unparsable) else (1, 1)
    failure = Outcome([Finding(error.code, "error", "content", error.message, line, column)])
    if error.code != "syntax":
        return failure
    if sql.lstrip().startswith("```"):
        return Outcome([Finding("syntax", "error", "content", "this is Markdown; remove the ``` lines around the SQL")])
    values = {"bizdate": SAMPLE_BIZDATE, **parameters}
    try:
        statements = split(sql, dialect, values)
    except Misread:
        return failure
    for token in (token for tokens in statements for token in tokens):
        if ellipsis := ELLIPSIS.match(sql, token.start):
            return Outcome([elided(sql, token.start, ellipsis[0])])
    engine = BY_DIALECT.get(dialect)
    if static or engine is None or engine.parses is None:
        return failure
    texts = (sql[tokens[0].start : tokens[-1].end + 1] for tokens in statements)
    if not all(engine.parses(render(text, dialect, values, "(NULL)").text) for text in texts):
        return failure
    reason = (
        f"{engine.name} accepts this syntax, but the checks cannot read it; write it another way to have it checked"
    )
    return Outcome([Finding("unsupported_syntax", "note", "content", reason, line, column)], [f"line {line}: {reason}"])
