"""MySQL and MariaDB."""

from typing import TYPE_CHECKING

from counterfoil.connectors.warehouses.protocol import Capabilities, Warehouse

if TYPE_CHECKING:
    from counterfoil.connectors.warehouses.mysql import catalog, copies, definitions, planning, queries, session, sync

    _ = Capabilities(
        catalog=catalog,
        copies=copies,
        definitions=definitions,
        planning=planning,
        queries=queries,
        session=session,
        sync=sync,
    )

# A dump is often loaded into a database of another name. That is the same table, unless both databases are there.
_FIND_SCHEMA = """
    SELECT {name}, table_schema FROM information_schema.tables
    WHERE table_schema = DATABASE() AND table_name = {name}
        AND EXISTS (SELECT 1 FROM information_schema.schemata WHERE schema_name = {schema} OR {schema} = '')
"""

_TRANSACTIONAL = frozenset({"(", "DELETE", "INSERT", "REPLACE", "SELECT", "TABLE", "UPDATE", "USE", "VALUES", "WITH"})


def commits_itself(statement: str) -> bool:
    """MySQL commits before and after DDL and TRUNCATE."""
    from counterfoil.sql.tokens import Misread, tokenize

    try:
        words = [token.text.upper() for token in tokenize(statement, "mysql")[:4]] or [""]
    except Misread:
        return True
    if words[0] in ("CREATE", "DROP"):
        return [word for word in words[1:] if word not in ("OR", "REPLACE")][:1] != ["TEMPORARY"]
    if words[0] == "SET":  # Of what may be assigned, only autocommit commits.
        return "autocommit" in statement.lower()
    return words[0] not in _TRANSACTIONAL


WAREHOUSE = Warehouse(
    "MySQL",
    __name__,
    dialects=("mysql",),
    schemes=("mysql", "mariadb"),
    commits_itself=commits_itself,
    error_text=lambda error: str(error.args[-1] if error.args else error),
    find_schema=_FIND_SCHEMA,
)
