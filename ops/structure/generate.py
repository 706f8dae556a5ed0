"""Make unlabelled cases for one dialect from PostgreSQL seeds: translated, left untranslated, and mutated.

    generate.py DIALECT SEEDS.jsonl SCHEMAS COUNT [RANDOM_SEED] > cases.jsonl

A seed is {"dialect": "postgres", "schema": NAME, "sql": ...}, and SCHEMAS holds NAME.postgres.sql.
A mutation is only an intent: `label.py` asks an engine what the result really is.
"""

import json
import random
import sys
from functools import cache
from pathlib import Path

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.ddl.reader import read_ddl

TYPES = {"integer": "BIGINT", "decimal": "DECIMAL(18, 2)", "float": "DOUBLE", "boolean": "BOOLEAN", "date": "DATE"}
WRAPPERS = """
    SUM(?); MAX(?); AVG(?); COUNT(DISTINCT ?); ROUND(?, 2); LOWER(?); LENGTH(?); ABS(?, 1); COALESCE(?, 0);
    COALESCE(?, 'none'); ? + 1; ? || 'x'; CAST(? AS DATE); EXTRACT(YEAR FROM ?); SUBSTRING(?, 1, 4); NULLIF(?, 0);
    ROW_NUMBER() OVER (ORDER BY ?); SUM(?) OVER (); LAG(?); (SELECT ?, 1); CASE WHEN ? IS NULL THEN 0 ELSE ? END;
    ? - INTERVAL '1' DAY; ? > 0; ? = CURRENT_DATE; ? LIKE 'a%'; TRIM(?); GREATEST(?, 1)"""
FUNCTIONS = "nvl ifnull strftime datediff median len year date_trunc to_char array_agg instr summ stddev upper"


def main(dialect, seeds_path, schemas, count, random_seed="1"):
    chance = random.Random(random_seed)
    seeds = [json.loads(line) for line in Path(seeds_path).read_text().splitlines()]
    seeds = [seed for seed in seeds if seed["dialect"] == "postgres"]
    seen = set()
    while len(seen) < int(count):
        seed = chance.choice(seeds)
        tables = tables_of(Path(schemas, f"{seed['schema']}.postgres.sql"))
        mutation = chance.choice([None] * 6 + MUTATIONS)
        try:
            tree = sqlglot.parse_one(seed["sql"], "postgres")
            normalize_identifiers(tree, "postgres")
            for table in tree.find_all(exp.Table):
                table.set("db", None)
            if mutation:
                tree = mutation(tree, chance, tables) or tree
            sql = tree.sql(
                "postgres" if mutation is untranslated else dialect, unsupported_level=sqlglot.ErrorLevel.IGNORE
            )
        except (sqlglot.errors.SqlglotError, IndexError):
            continue  # The seed does not parse, or has nothing of the kind that the mutation changes.
        if sql not in seen:
            seen.add(sql)
            used = {table.name.lower() for table in tree.find_all(exp.Table)}
            ddl = [create(table, dialect) for table in tables if table.name.lower() in used]
            kind = mutation.__name__ if mutation else "translated"
            print(json.dumps({"dialect": dialect, "schema": seed["schema"], "ddl": ddl, "kind": kind, "sql": sql}))


@cache
def tables_of(path):
    return read_ddl(path.read_text(), "postgres").tables


@cache
def create(table, dialect):
    def quoted(name):
        return exp.to_identifier(name, quoted=True).sql(dialect)

    names = TYPES | {"timestamp": "DATETIME" if dialect == "mysql" else "TIMESTAMP"}
    names |= {"float": "DOUBLE PRECISION"} if dialect == "postgres" else {}
    text = "STRING" if dialect == "spark" else "VARCHAR(60)"
    items = [f"{quoted(c.name)} {names.get(declared_type(c.type, 'postgres').kind, text)}" for c in table.columns]
    if table.primary_key and dialect != "spark":
        items.append(f"PRIMARY KEY ({', '.join(map(quoted, table.primary_key))})")
    return f"CREATE TABLE {quoted(table.name)} ({', '.join(items)}){' USING parquet' if dialect == 'spark' else ''}"


def pick(tree, chance, *kinds):
    return chance.choice(list(tree.find_all(*kinds)))


def untranslated(tree, chance, tables):
    """Left in PostgreSQL's spelling."""


def other_column(tree, chance, tables):
    used = {table.name for table in tree.find_all(exp.Table)}
    table = chance.choice([table for table in tables if table.name in used])
    pick(tree, chance, exp.Column).set("this", exp.to_identifier(chance.choice(table.columns).name))


def misspelled_name(tree, chance, tables):
    name = pick(tree, chance, exp.Identifier)
    name.set("this", f"{name.name}s")


def dropped_qualifier(tree, chance, tables):
    chance.choice([column for column in tree.find_all(exp.Column) if column.table]).set("table", None)


def wrapped_column(tree, chance, tables):
    column = pick(tree, chance, exp.Column)
    wrapper = chance.choice(WRAPPERS.split(";")).replace("?", column.sql("postgres"))
    column.replace(sqlglot.parse_one(wrapper, "postgres"))


def other_function(tree, chance, tables):
    column = pick(tree, chance, exp.Column)
    arguments = [column.copy() for _ in range(chance.choice([1, 1, 2]))]
    column.replace(exp.Anonymous(this=chance.choice(FUNCTIONS.split()), expressions=arguments))


def other_constant(tree, chance, tables):
    constant = chance.choice(["7", "'n/a'", "TRUE", "CURRENT_DATE", "'2024-01-31'", "1.5"])
    pick(tree, chance, exp.Literal).replace(sqlglot.parse_one(constant))


def dropped_clause(tree, chance, tables):
    pick(tree, chance, exp.Group, exp.Join, exp.With, exp.TableAlias).pop()


def dropped_item(tree, chance, tables):
    lists = tree.find_all(exp.Select, exp.Group, exp.Tuple, exp.Schema)
    chance.choice(chance.choice([each for each in lists if len(each.expressions) > 1]).expressions).pop()


def added_output(tree, chance, tables):
    pick(tree, chance, exp.Select).append("expressions", pick(tree, chance, exp.Column).copy())


def made_distinct(tree, chance, tables):
    pick(tree, chance, exp.Order).parent.set("distinct", exp.Distinct())


def having_as_where(tree, chance, tables):
    having = pick(tree, chance, exp.Having)
    having.parent.where(having.pop().this, copy=False)


def made_subquery(tree, chance, tables):
    query = chance.choice([each for each in [tree] if isinstance(each, exp.Select)])
    return exp.select(f"q.{chance.choice(query.named_selects)}").from_(query.subquery("q"))


def made_insert(tree, chance, tables):
    query, table = chance.choice([each for each in [tree] if isinstance(each, exp.Select)]), chance.choice(tables)
    names = [column.name for column in table.columns[: len(query.expressions) + chance.choice([0, 0, 0, 1])]]
    return exp.insert(query, exp.table_(table.name, quoted=True), names)


MUTATIONS = [
    *(untranslated, other_column, other_column, misspelled_name, dropped_qualifier, other_function, other_constant),
    *(wrapped_column, wrapped_column, wrapped_column, dropped_clause, dropped_item, added_output, made_distinct),
    *(having_as_where, made_subquery, made_insert),
]

if __name__ == "__main__":
    main(*sys.argv[1:])
