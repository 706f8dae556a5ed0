"""A guarded query as the server itself parses it.

ClickHouse takes almost any keyword for a name, so it can find a table where the guard's parser saw none.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sqlglot import exp

from counterfoil.sql.script import parse_statement
from counterfoil.sql.tokens import Misread, tokenize

_TABLE = re.compile(r"TableIdentifier (.*?)( \(alias .*\))?", re.DOTALL)
_IN = re.compile(r"Function (global)?(not)?(null)?in(IgnoreSet)?\b", re.IGNORECASE)


def reads_alike(sql: str, syntax_tree: Sequence[str]) -> bool:
    """Whether the server finds no table that our parser does not. `syntax_tree` has the lines of EXPLAIN AST."""
    try:
        tree = parse_statement(sql, "clickhouse", tokenize(sql, "clickhouse")).tree
    except Misread:
        return False
    ours = Counter(".".join(part.name for part in table.parts) for table in tree.find_all(exp.Table))
    theirs = Counter(found[1] for line in syntax_tree if (found := _TABLE.fullmatch(line.lstrip())))
    return theirs <= ours and not any(_reads_unnamed(syntax_tree, at) for at in range(len(syntax_tree)))


def _reads_unnamed(lines: Sequence[str], at: int) -> bool:
    """Whether this node is a table function, or an IN that takes a table."""
    node = lines[at].lstrip()
    if node.startswith("TableExpression"):
        return any(re.match(r"Function (?!numbers )", child) for child in _children(lines, at))
    return bool(_IN.match(node)) and any(each.startswith("Identifier") for each in [*_children(lines, at + 1)][1:])


def _children(lines: Sequence[str], at: int) -> Iterator[str]:
    depth = _depth(lines[at]) + 1
    for line in lines[at + 1 :]:
        if _depth(line) < depth:
            return
        if _depth(line) == depth:
            yield line.lstrip()


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
