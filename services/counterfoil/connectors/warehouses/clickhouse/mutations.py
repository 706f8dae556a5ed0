"""A DELETE or an UPDATE on a copy of a table, carried out by writing the rows again.

ClickHouse's own mutations run in the background. There they ignore the session's time zone, cannot see its temporary
tables, and go on after a cancel. An INSERT ... SELECT has none of those faults.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from secrets import token_hex

from sqlglot.tokenizer_core import TokenType

from counterfoil.connectors.warehouses.clickhouse.client import Connection, ServerError
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.tokens import tokenize

_DEPTHS = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}
_AS_THEY_ARE = "insert_allow_materialized_columns = 1, optimize_on_insert = 0, max_partitions_per_insert_block = 0"
# The second piece of a part's name is the number of the first insert that it holds.
_AS_INSERTED = "ORDER BY _partition_id, toInt64(splitByChar('_', _part)[2]), _part_offset"


@dataclass(frozen=True, slots=True)
class Mutation:
    table: str
    condition: str
    assignments: Mapping[str, str] | None = None
    """None for a DELETE."""

    def count(self, connection: Connection) -> int:
        """How many rows it would change. The server gives no count of those."""
        return int(connection.fetch(f"SELECT count() FROM {self.table} WHERE {self.condition}")[0][0])

    def write_outcome(self, connection: Connection, into: str, engine: str, among: str = "1") -> None:
        """Inserts what the rows that meet `among` would become into a table of the same columns.

        An engine that merges the rows of one key, such as ReplacingMergeTree, goes by the order of their inserts.
        """
        described = [row[:4] for row in connection.fetch(f"DESCRIBE TABLE {self.table}")]
        assigned, values = self.assignments or {}, {}
        stale = _stale_columns(described, assigned)
        for name, kind, role, _ in described:
            quoted = quote_name(name, "clickhouse")
            if name in assigned and role in ("", "DEFAULT"):
                values[quoted] = f"CAST(if({self.condition}, CAST(({assigned[name]}) AS {kind}), {quoted}) AS {kind})"
            elif role not in ("ALIAS", "EPHEMERAL") and name not in stale:
                values[quoted] = quoted
        if unknown := assigned.keys() - {name for name, _, role, _ in described if role in ("", "DEFAULT")}:
            raise ServerError("NO_SUCH_COLUMN_IN_TABLE", f"There is no column {min(unknown)} that can be updated")
        kept = among if self.assignments else f"{among} AND NOT ifNull({self.condition}, 0)"
        rows = f"SELECT {', '.join(values.values())} FROM {self.table} WHERE {kept}"
        settings = _AS_THEY_ARE
        if re.fullmatch(r"\w+MergeTree", engine):
            rows, settings = f"{rows} {_AS_INSERTED}", f"{settings}, max_insert_threads = 1"
        connection.command(f"INSERT INTO {into} ({', '.join(values)}) {rows} SETTINGS {settings}")

    def apply_to_temporary(self, connection: Connection) -> int:
        """Returns how many rows it changed."""
        if rows := self.count(connection):
            spare = f"counterfoil_spare_{token_hex(4)}"
            ((create,),) = connection.fetch(f"SHOW CREATE TEMPORARY TABLE {self.table}")
            entries = create.partition("\n")[2]
            connection.command(f"CREATE TEMPORARY TABLE {spare} {entries}")
            engine = named[1] if (named := re.search(r"^ENGINE = (\w+)", create, re.MULTILINE)) else ""
            self.write_outcome(connection, spare, engine)
            connection.command(f"TRUNCATE TEMPORARY TABLE {self.table}")
            Mutation(spare, "0").write_outcome(connection, self.table, engine)
            connection.command(f"DROP TEMPORARY TABLE {spare}")
        return rows


def _stale_columns(described: Sequence[Sequence[str]], assigned: Iterable[str]) -> set[str]:
    """The MATERIALIZED columns that must be computed again."""

    def computed_from(sources: set[str]) -> set[str]:
        found = set[str]()
        while more := {name for name, words in inputs.items() if words & (sources | found)} - found:
            found |= more
        return found

    inputs = {
        name: {word for token in tokenize(expression, "clickhouse") for word in (token.text, token.text.split(".")[0])}
        for name, _, role, expression in described
        if role in ("MATERIALIZED", "ALIAS")
    }
    stale = computed_from(set(assigned)) & {name for name, _, role, _ in described if role == "MATERIALIZED"}
    ephemeral = {name for name, _, role, _ in described if role == "EPHEMERAL"}
    if lost := {name for name in stale if inputs[name] & ephemeral}:
        cause = f"The column {min(lost)} cannot be computed again, because it needs an EPHEMERAL column"
        raise ServerError("CANNOT_UPDATE_COLUMN", cause)
    return stale


def mutation_of(sql: str) -> Mutation | None:
    """None for any other statement."""
    tokens = [token for token in tokenize(sql, "clickhouse") if token.token_type != TokenType.SEMICOLON]
    kinds = [token.token_type for token in tokens]
    if len(tokens) < 3 or kinds[0] not in (TokenType.DELETE, TokenType.UPDATE):
        return None
    outer = [place for place, depth in enumerate(accumulate(_DEPTHS.get(kind, 0) for kind in kinds)) if not depth]

    def find(kind: TokenType, otherwise: int) -> int:
        return next((place for place in outer if kinds[place] == kind), otherwise)

    def text(first: int, stop: int) -> str:
        return sql[tokens[first].start : tokens[stop - 1].end + 1]

    end = find(TokenType.SETTINGS, len(tokens))
    where, first = find(TokenType.WHERE, end), 2 if kinds[0] == TokenType.DELETE else 1
    table = text(first, first + (3 if kinds[first + 1 : first + 2] == [TokenType.DOT] else 1))
    condition = f"({text(where + 1, end)})" if where < end else "1"
    if kinds[0] == TokenType.DELETE:
        return Mutation(table, condition)
    start = find(TokenType.SET, where)
    commas = [place for place in outer if start < place < where and kinds[place] == TokenType.COMMA]
    bounds = pairwise([start, *commas, where])
    return Mutation(table, condition, {tokens[left + 1].text: text(left + 3, right) for left, right in bounds})
