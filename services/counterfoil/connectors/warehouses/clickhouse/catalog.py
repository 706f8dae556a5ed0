"""The catalog of ClickHouse."""

import re
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in
from counterfoil.connectors.warehouses.clickhouse.client import Connection
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.tokens import tokenize

OWN_TABLES = "^counterfoil_(stage|lock|kept)_"
"""The names of the tables that a load makes beside its targets."""
_DDL = f"""
    SELECT concat(database, '.', name), engine, engine_full, create_table_query FROM system.tables
    WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary AND name NOT LIKE '.inner%'
        AND engine != 'Dictionary' AND create_table_query != '' AND NOT match(name, '{OWN_TABLES}')
    ORDER BY engine LIKE '%View', database, name
"""
_ALIAS_COLUMNS = """
    SELECT concat(database, '.', table), name, type FROM system.columns
    WHERE (database, table) IN (SELECT database, name FROM system.tables WHERE engine = 'Alias') ORDER BY position
"""
"""The definition of an Alias table lists no columns."""
_OPAQUE = ("Merge", "MaterializedView", "Proxy", "Distributed", "Buffer", "Alias")
"""They show the rows of other tables, and no query could be read in their place."""
_PLACE_OF_DATABASE = {"Distributed": 1, "Buffer": 0, "Alias": 0}
"""These are another name for one table, which two of the engine's arguments give."""
_SECOND_LIST = re.compile(r"^(CREATE VIEW \S+ \(`.*?\)) \([\w`, ]+\)(?= (AS|DEFINER|SQL SECURITY) )")
"""A view that was made with a list of names is printed with that list after its columns."""


def read(request: CatalogRequest) -> tuple[Table, ...]:
    with closing(Connection(request.address, request.seconds, is_limited=False)) as connection:
        found = connection.fetch(_DDL)
        aliases: dict[str, list[Column]] = {name: [] for name, engine, *_ in found if engine == "Alias"}
        for name, column, kind in connection.fetch(_ALIAS_COLUMNS) if aliases else ():
            if name in aliases:
                aliases[name].append(Column(column, kind))
    opaque = {name for name, engine, *_ in found if engine in _OPAQUE}
    twins: dict[str, list[str]] = defaultdict(list)
    for name, engine, arguments, _ in found:
        if engine in _PLACE_OF_DATABASE and (beneath := _table_beneath(name, engine, arguments)):
            twins[name].append(beneath)
            twins[beneath].append(name)
    tables = tables_in([printed(create) for name, *_, create in found if name not in aliases], request.dialect)
    for name, columns in aliases.items():
        database, _, bare = name.partition(".")
        tables += (Table(bare, tuple(columns), (database,)),)
    tables = tuple(replace(table, inherits=_sharing_rows(table.qualified_name, twins)) for table in tables)
    return tuple(
        replace(table, kind="view", query=None) if table.qualified_name in opaque else table for table in tables
    )


def printed(create: str) -> str:
    """The server's own text of a definition, as a statement that the readers of DDL accept."""
    return _SECOND_LIST.sub(r"\1", create)


def _table_beneath(name: str, engine: str, engine_full: str) -> str | None:
    words = [token.text for token in tokenize(engine_full, "clickhouse")]
    arguments = words[2 : words.index(")") : 2][_PLACE_OF_DATABASE[engine] :] if ")" in words else []
    if len(arguments) == 1:
        arguments.insert(0, "")
    return f"{arguments[0] or name.partition('.')[0]}.{arguments[1]}" if arguments else None


def _sharing_rows(name: str, twins: dict[str, list[str]]) -> tuple[str, ...]:
    """A mask or a row filter on any name for the same rows then holds for all the others."""
    reached = [name]
    for each in reached:
        reached += [other for other in twins.get(each, ()) if other not in reached]
    return tuple(reached[1:])
