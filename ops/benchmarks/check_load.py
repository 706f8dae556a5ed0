"""Time the whole check of three right loads of about 350 lines, with their trials.

    python ops/benchmarks/check_load.py

The time is processor time, of the checking thread and of its scratch database, without start-up. The median of
several rounds counts.
"""

import gc
import statistics
from collections.abc import Iterator

from counterfoil.checks.check import Options, check
from counterfoil.connectors.scratch.pool import processor_seconds
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl

ROUNDS = 5
WINDOW = "BETWEEN ${bizdate-3} AND ${bizdate}"


def source(number: int) -> str:
    return f"""CREATE TABLE events_{number} (event_id BIGINT PRIMARY KEY, user_id BIGINT NOT NULL REFERENCES users,
        day DATE NOT NULL, status TEXT NOT NULL, channel TEXT, amount NUMERIC(12, 2) NOT NULL, rebate NUMERIC(9, 2));"""


def target(name: str, measures: list[str]) -> str:
    columns = "".join(f"{measure} NUMERIC(16, 2), " for measure in measures)
    return f"CREATE TABLE {name} (day DATE NOT NULL, user_id BIGINT NOT NULL, {columns}PRIMARY KEY (day, user_id));"


def summary(number: int, measures: int) -> str:
    sums = ",\n".join(
        f"  SUM(CASE WHEN e.status = 's{at % 7}' AND e.channel IN ('c{at}', 'd{at}')\n"
        f"      THEN e.amount - COALESCE(e.rebate, 0) ELSE 0 END) AS m{number}_{at}"
        for at in range(measures)
    )
    return (
        f"SELECT e.day, e.user_id,\n{sums}\nFROM events_{number} e\nJOIN users u ON u.user_id = e.user_id\n"
        f"WHERE e.day {WINDOW}\n  AND (u.tier = 'paid' OR u.tier = 'trial')\nGROUP BY e.day, e.user_id"
    )


def replacing(name: str, query: str) -> str:
    return f"DELETE FROM {name} WHERE day {WINDOW};\nINSERT INTO {name}\n{query};"


def loads() -> Iterator[tuple[str, str, str]]:
    """Each load's name, the definitions of its targets, and its SQL."""
    yield "one wide SELECT", target("wide", [f"m0_{at}" for at in range(171)]), replacing("wide", summary(0, 171))

    ctes = ",\n".join(f"s{number} AS (\n{summary(number, 7)})" for number in range(12))
    measures = [(number, f"m{number}_{at}") for number in range(12) for at in range(7)]
    outputs = ",\n".join(f"COALESCE(s{number}.{name}, 0)" for number, name in measures)
    joins = "\n".join(f"LEFT JOIN s{n} ON s{n}.day = s0.day AND s{n}.user_id = s0.user_id" for n in range(1, 12))
    query = f"WITH {ctes}\nSELECT s0.day, s0.user_id,\n{outputs}\nFROM s0\n{joins}"
    yield "12 CTEs joined", target("joined", [name for _, name in measures]), replacing("joined", query)

    targets = "".join(target(f"part_{n}", [f"m{n}_{at}" for at in range(11)]) for n in range(12))
    yield "12 targets", targets, "\n".join(replacing(f"part_{n}", summary(n, 11)) for n in range(12))


def main() -> None:
    gc.set_threshold(100_000)  # The command line does the same.
    sources = "CREATE TABLE users (user_id BIGINT PRIMARY KEY, tier TEXT NOT NULL);" + "".join(map(source, range(12)))
    for name, targets, sql in loads():
        catalog = Catalog.of("postgres", read_ddl(sources + targets, "postgres").tables)
        seconds = []
        for _ in range(ROUNDS):
            started = processor_seconds()
            logic = check(sql, catalog, Options()).report.levels["logic"]
            seconds.append(processor_seconds() - started)
        print(f"{name}: {len(sql.splitlines())} lines, {statistics.median(seconds):.2f} s, logic {logic.status}")


if __name__ == "__main__":
    main()
