"""Write a dialect's vocabulary by asking real engines: functions, their signatures, and reserved words.

    vocabulary.py postgres URL | mysql URL... | spark | duckdb | sqlite  > sql/binding/vocabularies/DIALECT.txt

Give `mysql` both a MySQL and a MariaDB server: the file allows what either allows. PostgreSQL needs a scratch
database, because its bundled extensions are installed there (and rolled back).
"""

import contextlib
import re
import sys
from collections import defaultdict

from engines import mysql_cursor, spark_session

PROBED = range(9)
POSTGRES_KINDS = {
    "boolean": "bool",
    "integer": "int2 int4 int8 oid",
    "decimal": "numeric",
    "float": "float4 float8",
    "text": "text varchar bpchar name char",
    "binary": "bytea",
    "date": "date",
    "time": "time timetz",
    "timestamp": "timestamp timestamptz",
    "interval": "interval",
    "json": "json jsonb",
    "uuid": "uuid",
    "array": "anyarray anycompatiblearray",
    "any": "any anyelement anynonarray anycompatible anycompatiblenonarray regclass regconfig",
}
KIND_OF = {name: kind for kind, names in POSTGRES_KINDS.items() for name in names.split()}
OPERATORS = ["+", "-", "*", "/", "%", "^", "~~", "~", "->", "->>"]
MYSQL_LISTINGS = (
    "name FROM mysql.help_topic",
    "name FROM mysql.help_keyword",
    "word FROM information_schema.keywords",
    "`function` FROM information_schema.sql_functions",
)
GRAMMAR_COUNTS = {"nullif": "2"}
"""The argument counts of those below that the parser does not count itself."""
# Calls that belong to the grammar, and so are in no catalog.
GRAMMAR = {
    "postgres": """array cast coalesce greatest grouping least nullif row trim treat current_time current_timestamp
        localtime localtimestamp xmlattributes xmlconcat xmlelement xmlforest xmlparse xmlpi xmlroot xmlserialize
        xmltable collation rollup cube""",
    "mysql": """cast convert extract position trim match json_table value default interval binary rollup median
        percentile_cont percentile_disc nextval lastval setval""",
    "spark": """cast try_cast extract position trim overlay identifier timestampadd timestampdiff timediff cube rollup
        json_table json_exists json_query json_value""",
    "duckdb": """array cast try_cast coalesce columns extract grouping grouping_id if ifnull position trim unnest
        unlist overlay try unpack date interval percentile_cont percentile_disc host family netmask network""",
    "sqlite": "cast",
}
# Names in releases after the one that is asked, from their release notes.
LATER = {
    "postgres": """any_value array_reverse array_sample array_shuffle array_sort casefold crc32 crc32c date_add
        date_subtract erf erfc gamma lgamma json_array json_arrayagg json_exists json_objectagg json_query json_scalar
        json_serialize json_table json_value json_agg_strict jsonb_agg_strict merge_action pg_input_error_info
        pg_input_is_valid random_normal to_bin to_oct uuid_extract_timestamp uuid_extract_version uuidv4 uuidv7""",
    "sqlite": """concat concat_ws if json_error_position json_pretty jsonb jsonb_extract octet_length string_agg
        timediff unhex unistr median percentile regexp""",
}


def main(dialect, *urls):
    credit, lines = globals()[dialect](*urls)
    known = {line.split()[0] for line in lines if not line.endswith(" reserved")}
    grammar = (name for name in GRAMMAR[dialect].split() if name not in known or dialect != "postgres")
    lines |= {f"{name} function {GRAMMAR_COUNTS.get(name, '0+')}" for name in grammar}
    lines |= {f"{name} later 0+" for name in LATER.get(dialect, "").split() if name not in known}
    print(f"# Written by ops/structure/vocabulary.py from {credit}.")
    print("# name role arguments [parameter,... result]")
    print(*sorted(lines), sep="\n")


def postgres(url):
    import psycopg

    functions = """
        SELECT proname, coalesce(aggkind, ' ') IN ('o', 'h'), prokind, pronargs - pronargdefaults, provariadic <> 0,
               ARRAY(SELECT typname::text FROM unnest(proargtypes) WITH ORDINALITY a (oid, at)
                     JOIN pg_type USING (oid) ORDER BY at),
               (SELECT typname FROM pg_type WHERE oid = prorettype)
        FROM pg_proc p LEFT JOIN pg_aggregate ON aggfnoid = p.oid
        WHERE pronamespace::regnamespace::text = %s
          AND coalesce(obj_description(p.oid, 'pg_proc'), '') NOT LIKE 'implementation of%%'"""
    operators = """
        SELECT oprname, l.typname, r.typname, o.typname FROM pg_operator JOIN pg_type l ON l.oid = oprleft
        JOIN pg_type r ON r.oid = oprright JOIN pg_type o ON o.oid = oprresult WHERE oprname = ANY(%s)"""
    lines = set()
    with psycopg.connect(url) as db, db.transaction(force_rollback=True):
        for name, ordered, kind, least, variadic, parameters, result in db.execute(functions, ["pg_catalog"]):
            if is_callable(parameters, result) and name not in KIND_OF:
                role = "ordered" if ordered else {"a": "aggregate", "w": "window"}.get(kind, "scalar")
                kinds = [*map(postgres_kind, parameters[:-1]), "any"] if variadic else map(postgres_kind, parameters)
                count = arity(least, None if variadic else len(parameters))
                typed = f"{count} {','.join(kinds) or '-'} {postgres_kind(result)}"
                lines.add(f"{name} {role} {'0+' if ordered else typed}")
        for name, left, right, result in db.execute(operators, [OPERATORS]):
            lines.add(f"{name} scalar 2 {postgres_kind(left)},{postgres_kind(right)} {postgres_kind(result)}")
        lines |= {f"{name} scalar 1 any {kind}" for name, kind in KIND_OF.items() if kind not in ("any", "array")}
        reserved = db.execute("SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')")
        lines |= {f"{word} reserved" for (word,) in reserved}
        for (extension,) in db.execute("SELECT name FROM pg_available_extensions").fetchall():
            with contextlib.suppress(psycopg.Error), db.transaction():
                db.execute(f'CREATE EXTENSION IF NOT EXISTS "{extension}" CASCADE')
        core = {line.split()[0] for line in lines}
        added = db.execute(functions, ["public"])
        lines |= {f"{row[0]} function 0+" for row in added if row[0] not in core and is_callable(*row[-2:])}
        return f"PostgreSQL {db.info.server_version // 10000} and its extensions (PostgreSQL Licence)", lines


def is_callable(parameters, result):
    hidden = re.compile(r"internal|cstring|trigger|.*_handler")
    return not any(hidden.fullmatch(name) for name in [*parameters, result])


def postgres_kind(name):
    return "array" if name.startswith("_") else KIND_OF.get(name, "other")


def mysql(*urls):
    import pymysql

    cursors = [mysql_cursor(url) for url in urls]

    def code(cursor, sql):
        try:
            cursor.execute("PREPARE probe FROM %s", [sql])
        except pymysql.Error as error:
            return error.args[0]
        return 0

    names, versions = set(), []
    for cursor in cursors:
        cursor.execute("SELECT version()")
        versions.append(re.sub(r"^([\d.]+)(-MariaDB)?.*", r"\1\2", cursor.fetchone()[0]))
        for listing in MYSQL_LISTINGS:
            with contextlib.suppress(pymysql.Error):
                cursor.execute(f"SELECT {listing}")
                words = (name.replace("\\", "").lower().removesuffix(" function") for (name,) in cursor.fetchall())
                names |= {word for word in words if re.fullmatch(r"[a-z]\w*", word)}
    lines = set()
    syntax, wrong_count, no_such_function = 1064, 1582, (1305, 1630, 1128)
    for name in names:
        if all(code(cursor, f"SELECT 1 AS {name}") == syntax for cursor in cursors):
            lines.add(f"{name} reserved")
        counts, exists = set(), False
        for cursor in cursors:
            if (
                code(cursor, f"SELECT {name}()") in no_such_function
                and code(cursor, f"SELECT {name}(1)") in no_such_function
            ):
                continue
            exists = True
            for count in PROBED:
                calls = (f"SELECT {name}({', '.join(['1'] * count)}){over}" for over in ("", " OVER (ORDER BY 1 + 1)"))
                if any(code(cursor, call) not in (syntax, wrong_count, *no_such_function) for call in calls):
                    counts.add(count)
        if counts:
            lines.add(f"{name} function {span(counts)}")
        elif exists and name in ("date_add", "date_sub", "timestampadd", "timestampdiff", "get_format"):
            lines.add(f"{name} function {3 if name.startswith('timestamp') else 2}")  # These take keywords.
    return f"the answers of MySQL servers {' and '.join(versions)}", lines


def spark():
    session = spark_session()
    lines = set()
    for (name,) in session.sql("SHOW SYSTEM FUNCTIONS").collect():
        if not re.fullmatch(r"\w+", name):
            continue
        counts = set()
        for count in PROBED:
            try:
                session._jsparkSession.sql(f"SELECT `{name}`({', '.join(['NULL'] * count)})")
            except Exception as error:
                if re.search("WRONG_NUM_ARGS|REQUIRED_PARAMETER_NOT_FOUND", str(error)[:200]):
                    continue
            counts.add(count)
        lines.add(f"{name} function {span(counts or set(PROBED))}")
    lines |= {f"{name} function 3" for name in ("dateadd", "date_add", "datediff", "date_diff")}  # With a unit first.
    return f"Apache Spark {session.version} (Apache License 2.0)", lines


def duckdb():
    import duckdb

    database = duckdb.connect(config={"enable_external_access": False, "autoinstall_known_extensions": False})

    def may_take(name, arguments):
        # NULL fits a parameter of any type, so only a wrong count leaves no overload.
        try:
            database.execute(f'DESCRIBE SELECT "{name}"({", ".join(arguments)})')
        except duckdb.Error as error:
            return not re.search("No function matches|does not support the supplied arguments", str(error))
        return True

    counts = defaultdict(set)
    for name, kind, count in database.sql(
        "SELECT lower(function_name), function_type, len(parameters) FROM duckdb_functions()"
    ).fetchall():
        if re.fullmatch(r"[a-z]\w*", name):
            counts[name] |= {count} if kind in ("scalar", "aggregate", "macro") else set(PROBED)
    for name, found in counts.items():
        found |= {count for count in PROBED if may_take(name, ["NULL"] * count)}
        # Some functions, such as struct_pack, take any number of arguments provided that they are named.
        if may_take(name, ["NULL"] * min(found) + [f"field{number} := NULL" for number in PROBED]):
            found.add(PROBED[-1])
    lines = {f"{name} function {span(found)}" for name, found in counts.items()}
    return f"DuckDB {duckdb.__version__} (MIT License)", lines


def sqlite():
    import sqlite3

    counts = defaultdict(set)
    for name, count in sqlite3.connect(":memory:").execute("SELECT name, narg FROM pragma_function_list"):
        if name.isidentifier():
            counts[name] |= set(PROBED) if count < 0 or name == "iif" else {count}
    lines = {f"{name} function {span(found)}" for name, found in counts.items()}
    return f"SQLite {sqlite3.sqlite_version} (public domain)", lines


def span(counts):
    return arity(min(counts), None if max(counts) >= PROBED[-2] else max(counts))


def arity(least, most):
    return f"{least}+" if most is None else str(least) if least == most else f"{least}-{most}"


if __name__ == "__main__":
    main(*sys.argv[1:])
