"""The names and the pieces of SQL in an expectation, made safe to stand inside a query."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.render import quote_name, quote_path
from counterfoil.sql.kinds import kind_of
from counterfoil.sql.literals import Parameter
from counterfoil.sql.script import Statement, parse_script
from counterfoil.sql.tables import Table

_DEPTH = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


@dataclass(frozen=True, slots=True)
class Fragments:
    """A name that the catalog lacks is passed on as it is, for the checks to report."""

    catalog: Catalog
    values: Mapping[str, Parameter]

    def expression(self, sql: str) -> str:
        """In brackets, which nothing in it can close."""
        statement = self._statement(f"SELECT {sql}")
        depths = accumulate(_DEPTH.get(token.token_type, 0) for token in statement.tokens)
        parts = {name for name, part in statement.tree.args.items() if part}
        if min(depths) < 0 or parts != {"expressions"} or len(statement.tree.expressions) != 1:
            raise Invalid("invalid_expectation", "write one SQL expression, with no clause around it")
        return f"({statement.text.removeprefix('SELECT').strip()})"

    def aggregate(self, sql: str) -> str:
        if not self._statement(f"SELECT {sql}").tree.find(exp.AggFunc, exp.Anonymous):
            raise Invalid("invalid_expectation", f"its value must sum up the rows, as SUM({sql.strip()[:40]}) would")
        return self.expression(sql)

    def query(self, sql: str) -> str:
        statement = self._statement(sql)
        if kind_of(statement.tree) != "query":
            raise Invalid("invalid_expectation", "write one SELECT")
        return f"({statement.text})"

    def column(self, table: Table | None, name: str) -> str:
        names = [column.name for column in table.columns] if table else []
        alike = (each for each in names if name not in names and each.casefold() == name.casefold())
        return quote_name(next(alike, name), self.catalog.dialect)

    def table_of(self, dotted: str) -> Table | None:
        return self.catalog.find(dotted.split(".")[:-1])

    def table_and_column(self, dotted: str) -> tuple[str, str]:
        *path, column = dotted.split(".")
        if not path or not all(path):
            raise Invalid("invalid_expectation", f"name the table and its column, as in orders.{column}")
        if table := self.table_of(dotted):
            stored = [*table.namespace, table.name][-len(path) :]
            path[-len(stored) :] = stored
        return quote_path(path, self.catalog.dialect), self.column(table, column)

    def _statement(self, sql: str) -> Statement:
        statements = parse_script(sql, self.catalog.dialect, self.values).statements
        if len(statements) != 1:
            raise Invalid("invalid_expectation", f"it reads as {len(statements)} statements, and must be one")
        return statements[0]
