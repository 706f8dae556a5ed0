"""Spellings that the engine refuses, and of which the tree keeps no trace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from counterfoil.sql.binding.calls import words_before
from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.kinds import kind_of
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.grammar import grammar_faults
from counterfoil.sql.tokens import words_of

_STRICT = "postgres mysql sqlite spark"


@dataclass(frozen=True, slots=True)
class Spelling:
    pattern: str
    """Over `words_of` the tokens, one space apart."""
    refused_by: str
    message: str


# fmt: off
SPELLINGS = (
    Spelling(r"LIMIT 0 ,", "postgres spark duckdb trino snowflake bigquery redshift",
             "has no LIMIT a, b; write LIMIT b OFFSET a"),
    Spelling(r"SELECT (?:DISTINCT )?TOP (?:0|\( 0 \))", f"{_STRICT} duckdb", "has no TOP; use LIMIT"),
    Spelling(r"LIMIT 0", "tsql oracle", "has no LIMIT; use FETCH FIRST n ROWS ONLY"),
    Spelling(r"LIMIT 's'", "mysql spark", "needs a number after LIMIT"),
    Spelling(r"(?:\.|JOIN|INTO|(?<=^ )UPDATE) 's'|FROM 's' (?:AS|WHERE|JOIN|$)", "mysql spark",
             "reads double quotes as text; put a name in backticks"),
    Spelling(r"EXTRACT \( (?:DOW|DOY|EPOCH|ISODOW|ISOYEAR|DECADE|CENTURY)", "mysql",
             "has no such unit; use a function such as DAYOFWEEK or UNIX_TIMESTAMP"),
    Spelling(r"EXTRACT \( (?:EPOCH|ISODOW|ISOYEAR|DECADE|CENTURY)", "spark",
             "has no such unit; use a function such as WEEKDAY or UNIX_TIMESTAMP"),
    Spelling(r"==", "postgres mysql tsql oracle trino", "has no ==; write ="),
    Spelling(r"::", "mysql sqlite hive bigquery oracle", "has no ::; write CAST(value AS type)"),
    Spelling(r"NULLS (?:FIRST|LAST)", "mysql tsql", "has no NULLS FIRST or LAST; sort by whether it IS NULL first"),
    Spelling(r"IS (?:NOT )?DISTINCT FROM", "mysql", "has no IS DISTINCT FROM; use <=>"),
    Spelling(r"(?:REGEXP|RLIKE) 's'", "postgres", "has no REGEXP; use ~"),
    Spelling(r"DIV 0", "postgres", "has no DIV operator; use div(a, b)"),
    Spelling(r"[<>=]+ (?:ANY|ALL|SOME) \( SELECT", "spark sqlite", "has no ANY or ALL; use IN, MIN or MAX"),
    Spelling(r"INTERVAL (?:- )?0 (?:YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND)S?", "postgres",
             "needs an interval in quotes, as in INTERVAL '1 day'"),
    Spelling(r"INTERVAL 's'(?! (?:YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|(?:MICRO)?SECOND))", "mysql",
             "needs the unit outside the quotes, as in INTERVAL 1 DAY"),
    Spelling(r"INTERVAL \S+ (?:YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND)S", "mysql", "names units in the singular"),
    Spelling(r"SEPARATOR 's'", "postgres sqlite spark", "has no SEPARATOR; pass it as the second argument"),
    Spelling(r"AS 's'", "postgres spark", "takes no string as an alias; quote it as a name"),
    Spelling(r"MINUS SELECT", "postgres sqlite", "has no MINUS; write EXCEPT"),
    Spelling(r", (?:FROM|WHERE|GROUP BY|ORDER BY|HAVING|LIMIT|,|\)|$)", f"{_STRICT} tsql oracle hive",
             "allows no comma here; remove it"),
    Spelling(r"(?:SELECT|\(|GROUP BY|ORDER BY) ,", _STRICT, "allows no comma here; remove it"),
    Spelling(r"(?:GROUP BY|AS) (?:\)|FROM (?!FROM)\S+|ORDER BY|$)", "mysql sqlite", "needs a name here"),
    Spelling(r"\* AS", "postgres mysql sqlite", "cannot give a star an alias"),
)
# fmt: on


def foreign_spellings(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect, tokens = bound.script.dialect, statement.statement.tokens
    pattern, spellings = _spellings_of(dialect)
    if not spellings or kind_of(statement.statement.tree) in (None, "function", "set"):
        return
    words = words_of(tokens)
    at, offset = 0, 0
    for match in pattern.finditer(f" {' '.join(words)} "):
        while offset < match.start():
            at, offset = at + 1, offset + len(words[at]) + 1
        spelling = spellings[(match.lastindex or 1) - 1]
        yield NodeFault("foreign_syntax", tokens[min(at, len(tokens) - 1)], f"{dialect} {spelling.message}")
    yield from grammar_faults(dialect, tokens, words)


def joins_without_condition(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes if bound.script.dialect in ("postgres", "tsql", "oracle", "duckdb") else ():
        for relation in scope.relations:
            join = relation.join_node
            is_bare = join and relation.join == "cross" and not join.method
            words = words_before(statement.statement.tokens, relation.node) if is_bare else []
            if words[1:] == ["JOIN"] and words[0] != "CROSS":
                yield NodeFault("syntax", relation.node, "JOIN needs ON or USING; to pair all rows, write CROSS JOIN")


@cache
def _spellings_of(dialect: str) -> tuple[re.Pattern[str], list[Spelling]]:
    spellings = [spelling for spelling in SPELLINGS if dialect in spelling.refused_by.split()]
    return re.compile(f" (?:{'|'.join(f'({spelling.pattern})' for spelling in spellings)})(?= |$)"), spellings
