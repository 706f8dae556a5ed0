"""Spellings that the engine refuses, and of which the tree keeps no trace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from sqlglot.tokens import Token, TokenType

from counterfoil.sql.binding.calls import words_before
from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.structure.faults import Fault

_STRICT = "postgres mysql sqlite spark"
_MASKS = {TokenType.STRING: "'s'", TokenType.NATIONAL_STRING: "'s'", TokenType.IDENTIFIER: '"q"', TokenType.NUMBER: "0"}
_CAST = r"(?::: |(?<=[^(] )AS (?=\w+ (?:\( [0, ]+\) )?\)))"
_STAGES = {
    TokenType.WHERE: 1,
    TokenType.GROUP_BY: 2,
    TokenType.HAVING: 3,
    TokenType.ORDER_BY: 4,
    TokenType.LIMIT: 5,
}
_RESTARTS = (TokenType.SELECT, TokenType.UPDATE, TokenType.DELETE, TokenType.INSERT, TokenType.ON, TokenType.SET)


@dataclass(frozen=True, slots=True)
class Spelling:
    pattern: str
    """Over the tokens in upper case, one space apart, with 's' for a string, "q" for a quoted name, 0 for a number."""
    refused_by: str
    message: str


# fmt: off
SPELLINGS = (
    Spelling(r"LIMIT 0 ,", "postgres spark duckdb trino snowflake bigquery redshift",
             "has no LIMIT a, b; write LIMIT b OFFSET a"),
    Spelling(r"SELECT (?:DISTINCT )?TOP (?:0|\( 0 \))", f"{_STRICT} duckdb", "has no TOP; use LIMIT"),
    Spelling(r"(?:LIMIT) 0", "tsql oracle", "has no LIMIT; use FETCH FIRST n ROWS ONLY"),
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
    Spelling(r"(?<![,(] )(?:DIV|XOR) (?![(,)]|FROM )\S+(?<=0)", "postgres", "has no DIV or XOR operator; use div() or <>"),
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
    Spelling(_CAST + r"(?:DATETIME2?|STRING|TINYINT|NUMBER|N?VARCHAR2|NVARCHAR|(?:UN)?SIGNED|INT64|FLOAT64|DOUBLE|LONG)",
             "postgres", "has no type of that name; use text, integer, numeric, double precision or timestamp"),
    Spelling(_CAST + r"(?:TEXT|STRING|BIGINT|SMALLINT|TINYINT|NUMERIC|TIMESTAMP|BOOLEAN|BOOL|VARCHAR(?= \)))", "mysql",
             "cannot cast to that type; use CHAR, SIGNED, DECIMAL, DOUBLE, DATE or DATETIME"),
    Spelling(_CAST + r"(?:TEXT|DATETIME|(?:UN)?SIGNED|NUMBER|DOUBLE PRECISION|(?:VAR)?CHAR(?! \())", "spark",
             "has no type of that name; use STRING, BIGINT, DECIMAL, DOUBLE or TIMESTAMP"),
)
# fmt: on


def foreign_spellings(bound: Bound, statement: BoundStatement) -> Iterator[Fault]:
    dialect, tokens = bound.script.dialect, statement.statement.tokens
    pattern, spellings = _spellings_of(dialect)
    if not spellings:
        return
    words = [
        _MASKS.get(token.token_type) or token.text.upper().replace("DOUBLE PRECISION", "FLOAT8") for token in tokens
    ]
    text = f" {' '.join(words)} "
    at, offset = 0, 0
    for match in pattern.finditer(text):
        while offset < match.start():
            at, offset = at + 1, offset + len(words[at]) + 1
        spelling = spellings[(match.lastindex or 1) - 1]
        yield Fault("foreign_syntax", tokens[min(at, len(tokens) - 1)], f"{dialect} {spelling.message}")


def clause_order(bound: Bound, statement: BoundStatement) -> Iterator[Fault]:
    """The parser takes a query's clauses in any order."""
    if bound.script.dialect not in (*_STRICT.split(), "duckdb") or not statement.scopes:
        return
    last: list[Token | None] = [None]
    for token in statement.statement.tokens:
        kind = token.token_type
        if kind == TokenType.L_PAREN:
            last.append(None)
        elif kind == TokenType.R_PAREN and len(last) > 1:
            last.pop()
        elif kind in _RESTARTS or kind == TokenType.PIPE_GT:
            last[-1] = None
        elif kind in _STAGES:
            if (before := last[-1]) and _STAGES[before.token_type] > _STAGES[kind]:
                yield Fault("syntax", token, f"{token.text.upper()} must come before {before.text.upper()}")
            last[-1] = token


def joins_without_condition(bound: Bound, statement: BoundStatement) -> Iterator[Fault]:
    for scope in statement.scopes if bound.script.dialect in ("postgres", "tsql", "oracle", "duckdb") else ():
        for relation in scope.relations:
            join = relation.join_node
            is_bare = join and relation.join == "cross" and not join.method
            words = words_before(statement.statement.tokens, relation.node) if is_bare else []
            if words[1:] == ["JOIN"] and words[0] != "CROSS":
                yield Fault("syntax", relation.node, "JOIN needs ON or USING; to pair all rows, write CROSS JOIN")


@cache
def _spellings_of(dialect: str) -> tuple[re.Pattern[str], list[Spelling]]:
    spellings = [spelling for spelling in SPELLINGS if dialect in spelling.refused_by.split()]
    return re.compile(f" (?:{'|'.join(f'({spelling.pattern})' for spelling in spellings)})(?= |$)"), spellings
