"""Random queries over a small schema, and their truth: what DuckDB makes of them on random rows that obey the keys."""

import itertools
import random
from dataclasses import dataclass

import duckdb

DDL = """
CREATE TABLE a (id INT PRIMARY KEY, x INT NOT NULL, y INT, amount INT NOT NULL);
CREATE TABLE b (id INT PRIMARY KEY, x INT NOT NULL UNIQUE, y INT, amount INT NOT NULL);
CREATE TABLE c (id INT PRIMARY KEY, x INT NOT NULL, y INT NOT NULL, amount INT NOT NULL, UNIQUE (x, y));
CREATE TABLE d (id INT PRIMARY KEY, x INT, y INT UNIQUE, amount INT NOT NULL);
"""
COLUMNS = ("id", "x", "y")


@dataclass(frozen=True)
class Query:
    total: str
    """Sums a column of one table."""
    repeats: str
    """The most times that one row of that table reaches one sum."""
    rows: str
    """The joined rows, as columns k0, k1 and so on."""


def random_query(seed):
    return _Writer(random.Random(seed)).query()


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.names = (f"t{number}" for number in itertools.count())

    def query(self):
        source, measured, aliases = self.joined(depth=1)
        keys = [self.column(aliases) for _ in range(self.rng.choice((0, 0, 1, 1, 2)))]
        group = f" GROUP BY {', '.join(keys)}" if keys else ""
        by_row = ", ".join([f"{measured}.rid", *keys])
        counts = f"SELECT COUNT({measured}.rid) AS n {source} GROUP BY {by_row}"
        columns = [f"{alias}.{name}" for alias in aliases for name in COLUMNS]
        self.rng.shuffle(columns)
        shown = ", ".join(f"{column} AS k{at}" for at, column in enumerate(columns[:5]))
        total = f"SELECT SUM({measured}.amount) {source}{group}"
        return Query(total, f"SELECT MAX(n) FROM ({counts})", f"SELECT {shown} {source}")

    def joined(self, depth):
        rng = self.rng
        count = rng.choice((2, 2, 3) if depth else (1, 2))
        position, aliases, text = rng.randrange(count), [], "FROM"
        for at in range(count):
            alias = next(self.names)
            relation = self.measured(depth) if at == position else self.other(depth)
            if aliases:
                tests = [f"{self.column([alias])} = {self.column(aliases)}" for _ in range(rng.choice((1, 1, 2)))]
                tests += [f"{self.column([alias])} = 1"] * (rng.random() < 0.15)
                kind = rng.choice(("", "", "", "LEFT", "LEFT", "RIGHT", "FULL"))
                text += f" {kind} JOIN {relation} AS {alias} ON {' AND '.join(tests)}"
            else:
                text += f" {relation} AS {alias}"
            aliases.append(alias)
        if rng.random() < 0.3:
            test = rng.choice(("= 1", "IS NULL", "IS NOT NULL", "> 0", f"= {self.column(aliases)}"))
            text += f" WHERE {self.column(aliases)} {test}"
        return text, aliases[position], aliases

    def measured(self, depth):
        """Offers `amount`, and in `rid` the row that it came from."""
        if depth and self.rng.random() < 0.4:
            source, measured, aliases = self.joined(depth - 1)
            columns = ", ".join(f"{self.column(aliases)} AS {name}" for name in COLUMNS)
            select = f"SELECT {self.rng.choice(('', '', 'DISTINCT'))} {columns}, {measured}.amount, {measured}.rid"
            return f"({select} {source})"
        return f"(SELECT *, id AS rid FROM {self.rng.choice('abcd')})"

    def other(self, depth):
        rng = self.rng
        inner = self.other(depth - 1) if depth and rng.random() < 0.3 else rng.choice("abcd")
        one, two, three = rng.sample(COLUMNS, 3)
        second, order = rng.choice("abcd"), "ORDER BY hash(id, x, y)"
        forms = (
            f"SELECT {one}, MAX({two}) AS {two}, MIN({three}) AS {three} FROM {inner} GROUP BY {one}",
            f"SELECT {one}, {two}, COUNT(*) AS {three} FROM {inner} GROUP BY 1, 2",
            f"SELECT DISTINCT {one}, {two}, 1 AS {three} FROM {inner}",
            f"SELECT * FROM {inner} QUALIFY ROW_NUMBER() OVER (PARTITION BY {one} {order}) <= {rng.choice((1, 1, 2))}",
            f"SELECT * FROM {inner} QUALIFY RANK() OVER (PARTITION BY {one} ORDER BY {two}) = 1",
            f"SELECT DISTINCT ON ({one}) * FROM {inner} ORDER BY {one}, hash(id, x, y)",
            f"SELECT * FROM {inner} {order} LIMIT {rng.choice((1, 3))}",
            f"SELECT * FROM {inner} WHERE {one} = 1",
            f"SELECT {one}, {two}, 0 AS {three} FROM {inner} UNION ALL SELECT {one}, {two}, 1 FROM {second}",
            f"SELECT {one}, 0 AS {two}, 1 AS {three} FROM {inner} UNION SELECT {one}, 0, 1 FROM {second}",
        )
        return f"({rng.choice(forms)})" if rng.random() < 0.5 else inner

    def column(self, aliases):
        return f"{self.rng.choice(aliases)}.{self.rng.choice(COLUMNS)}"


def random_databases(count):
    """Connections to as many sets of rows. Values are few, so that joins match and ties happen."""
    database = duckdb.connect(config={"threads": 1})
    for seed in range(count):
        rng, connection = random.Random(seed), database.cursor()
        connection.execute(f"CREATE SCHEMA s{seed}; USE s{seed}; {DDL}")
        values = range(rng.choice((2, 3, 3, 4)))
        for table in "abcd":
            rows = {}
            for key in rng.sample(range(len(values) + 1), len(values) + 1):
                x = rng.choice([*values, "NULL"] if table == "d" else values)
                y = rng.choice(values if table == "c" else [*values, "NULL"])
                unique = {"a": key, "b": x, "c": (x, y), "d": (key,) if y == "NULL" else y}[table]
                rows.setdefault(unique, f"({key}, {x}, {y}, {10 + key})")
            connection.execute(f"INSERT INTO {table} VALUES {', '.join(rows.values())}")
        yield connection
