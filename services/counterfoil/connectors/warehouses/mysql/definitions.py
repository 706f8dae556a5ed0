"""MySQL's tables and views as a change of definitions needs them. Its grants go by name, and so outlive a view."""

import math
import re
from collections.abc import Sequence

import pymysql

from counterfoil.connectors.warehouses.mysql.session import DEADLOCK, MysqlSession
from counterfoil.sql.ddl.cursor import Path
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.schema.live import Attachment, Live, LiveObject
from counterfoil.sql.schema.views import standing_on

_LOCK_WAIT_TIMEOUT = 1205
_MISSING = {1049, 1146}
_INDEX = re.compile(r"^\s*(UNIQUE |FULLTEXT |SPATIAL )?KEY `((?:[^`]|``)+)` (\(.*?),?$", re.MULTILINE)
_NEXT_NUMBER = re.compile(r"(?<=\n\) ENGINE=)(\w+) AUTO_INCREMENT=\d+")
_VIEWS = """
    SELECT table_schema, table_name, CONCAT('CREATE VIEW v AS ', view_definition) FROM information_schema.views
    WHERE table_schema NOT IN ('sys', 'mysql') AND view_definition <> ''
"""


def read(session: MysqlSession, paths: Sequence[Path]) -> Live:
    ((database,),) = session.fetch("SELECT DATABASE()")
    whole = {path: (database, *path)[-2:] for path in paths}
    # SHOW CREATE is a round trip for each view, so only those that stand on the tables are asked for.
    every = [LiveObject((schema, name), "view", sql) for schema, name, sql in session.fetch(_VIEWS)]
    views = (_shown(session, view.path, database) for view in standing_on(whole.values(), every, "mysql"))
    named = {path: _shown(session, whole[path], database) for path in paths}
    return Live(named, tuple(filter(None, views)), frozenset(name for (name,) in session.fetch("SHOW DATABASES")))


def limit_lock_wait(session: MysqlSession, seconds: float) -> None:
    session.cursor.execute("SET lock_wait_timeout = %s", [math.ceil(seconds)])


def is_lock_timeout(error: Exception) -> bool:
    return isinstance(error, pymysql.Error) and error.args[0] in (_LOCK_WAIT_TIMEOUT, DEADLOCK)


def _shown(session: MysqlSession, path: Path, database: str) -> LiveObject | None:
    try:
        create = session.fetch(f"SHOW CREATE TABLE {quote_path(path, 'mysql')}")[0][1]
    except pymysql.Error as error:
        if error.args[0] in _MISSING:
            return None
        raise
    path = path[1:] if path[0] == database else path
    if not create.startswith("CREATE TABLE"):
        return LiveObject(path, "view", create)
    indexes = (
        Attachment("index", f"CREATE {kind}INDEX `{name}` ON {quote_path(path, 'mysql')} {columns}", name)
        for kind, name, columns in _INDEX.findall(create)
    )
    return LiveObject(path, "table", _NEXT_NUMBER.sub(r"\1", create), tuple(indexes))
