"""The SQL in a definition: one expression, whose names are resolved against the catalog."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.metrics.model import Definition
from counterfoil.sql.script import parse_script
from counterfoil.sql.tables import Table


def fault(definition: Definition, cause: str) -> Invalid:
    return Invalid("invalid_definition", f"the {definition.kind} {definition.name}: {cause}")


def home_table(definition: Definition, catalog: Catalog) -> Table:
    if table := catalog.find(definition.table.split(".")):
        return table
    raise fault(
        definition, f'there is no table "{definition.table}"{_hint(definition.table, [t.name for t in catalog])}'
    )


def parsed(definition: Definition, text: str, dialect: Dialect) -> exp.Expr:
    """A tree of the caller's own."""
    try:
        return _parse(text, dialect).copy()
    except Invalid as error:
        raise fault(definition, error.message) from None


def resolved(definition: Definition, text: str, catalog: Catalog) -> exp.Expr:
    """Each column has its stored name, and as its `table` the qualified name of the table that holds it."""
    home = home_table(definition, catalog)
    # YAML takes the quotes off `expr: "Unit Price"`.
    if any(column.name == text for column in home.columns):
        return exp.column(text, home.qualified_name)
    try:
        tree = _resolved(definition, text, home, catalog)
    except Invalid:
        _refuse_unquoted(definition, text, home, catalog.dialect)
        raise
    for call in tree.find_all(exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Distinct):
        # SUM(2024) is valid, and is not the total of the column 2024.
        if not call.find(exp.Column):
            _refuse_unquoted(definition, call.sql(catalog.dialect), home, catalog.dialect)
    return tree


def _refuse_unquoted(definition: Definition, text: str, home: Table, dialect: Dialect) -> None:
    for name in (column.name for column in home.columns if not column.name.isidentifier()):
        if re.search(rf"""(?<![\w"'`[]){re.escape(name)}(?!\w)""", text):
            raise fault(definition, f"the column {name} needs quotes in SQL; write {quote_name(name, dialect)}")


def _resolved(definition: Definition, text: str, home: Table, catalog: Catalog) -> exp.Expr:
    holder = exp.Paren(this=parsed(definition, text, catalog.dialect))
    for column in list(holder.find_all(exp.Column)):
        *path, name = parts = [part.name for part in column.parts]
        members: list[exp.Expr] = []
        if not path or [step.casefold() for step in path] == [home.name.casefold()]:
            table = home
        elif other := catalog.find(path):
            table = other
        elif _stored_name(home, parts[0]):
            table, name, members = home, parts[0], [part.copy() for part in column.parts[1:]]
        else:
            raise fault(definition, f'there is no table "{".".join(path)}"; name a table in full, without an alias')
        if not (stored := _stored_name(table, name)):
            hint = _hint(name, [each.name for each in table.columns])
            raise fault(definition, f'{table.name} has no column "{name}"{hint}')
        found = exp.column(stored, table.qualified_name)
        column.replace(exp.Dot.build([found, *members]) if members else found)
    tree: exp.Expr = holder.this.pop()
    return tree


def written(tree: exp.Expr, dialect: Dialect, place: Callable[[exp.Column], tuple[str, str]]) -> str:
    """`place` gives the alias and the name by which the query knows a column."""

    def qualified(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        alias, name = (exp.Var(this=quote_name(part, dialect)) for part in place(node))
        return exp.Column(this=name, table=alias)

    return tree.transform(qualified).sql(dialect, comments=False)


def bracketed(tree: exp.Expr) -> exp.Expr:
    """Safe as an operand."""
    is_operation = isinstance(tree, exp.Binary | exp.Predicate | exp.Not | exp.Neg) and not isinstance(tree, exp.Dot)
    return exp.Paren(this=tree) if is_operation else tree


@lru_cache(maxsize=4_096)
def _parse(text: str, dialect: Dialect) -> exp.Expr:
    if "${" in text:
        raise Invalid("syntax", "a definition takes no ${parameter}; filter by a dimension when you ask for it")
    advice = "write one expression, with no alias, clause or statement after it"
    try:
        # Without brackets, T-SQL would read `status = 'paid'` as an alias.
        statements = parse_script(f"SELECT ({text}\n)", dialect).statements
    except Invalid as error:
        raise Invalid(error.code, f"{error.message}; {advice}") from None
    select = statements[0].tree
    is_alone = [key for key, value in select.args.items() if value] == ["expressions"] and len(statements) == 1
    if not is_alone or [type(each) for each in select.expressions] != [exp.Paren]:
        raise Invalid("syntax", advice)
    tree: exp.Expr = select.expressions[0].this
    if isinstance(tree, exp.Alias) or tree.is_star:
        raise Invalid("syntax", advice)
    if tree.find(exp.Query, exp.Window, exp.Placeholder, exp.Parameter):
        raise Invalid("syntax", "a subquery, window or variable cannot be regrouped; put it in a view, and use that")
    return tree


def _stored_name(table: Table, name: str) -> str | None:
    matches = [column.name for column in table.columns if column.name.casefold() == name.casefold()]
    return name if name in matches else next(iter(matches), None)


def _hint(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, 1)
    return f'; did you mean "{close[0]}"?' if close else "; correct the name, or import the DDL that defines it"
