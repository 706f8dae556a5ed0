"""A script: its statements, each as a slice of the stored text and as a tree."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import sqlglot
from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.parameters import Parameter, parameter_names, substitute

SAMPLE_BIZDATE = date(2024, 3, 15)


class Unparsable(Invalid):
    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__("syntax", message)
        self.line = line
        self.column = column


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    """A slice of the script, without its semicolon, with its placeholders."""
    line: int
    tree: exp.Expr
    """Parsed with a value for each placeholder. Shared by every rule, so copy it before changing it."""


@dataclass(frozen=True, slots=True)
class Script:
    sql: str
    dialect: Dialect
    statements: tuple[Statement, ...]

    def locate(self, node: exp.Expr) -> tuple[int, int]:
        """The line and column in `sql`, from 1, where a node starts."""
        start: int = min((part.meta["start"] for part in node.walk() if "start" in part.meta), default=0)
        return self.sql.count("\n", 0, start) + 1, start - self.sql.rfind("\n", 0, start)


def parse_script(sql: str, dialect: Dialect, parameters: Mapping[str, Parameter] | None = None) -> Script:
    values = {**dict.fromkeys(parameter_names(sql, dialect), "1"), "bizdate": SAMPLE_BIZDATE, **(parameters or {})}
    try:
        trees = [tree for tree in sqlglot.parse(substitute(sql, dialect, values), dialect) if tree]
    except sqlglot.errors.SqlglotError as error:
        raise Unparsable(str(error), 1, 1) from None
    texts = [text.strip() for text in sql.split(";") if text.strip()]
    return Script(sql, dialect, tuple(Statement(text, 1, tree) for text, tree in zip(texts, trees, strict=False)))
