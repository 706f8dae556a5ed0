"""CPU time to read generated dumps, beside `sqlglot.parse` on the same text. Run it with the project's Python."""

import time
from collections.abc import Callable

import sqlglot

from counterfoil.sql.ddl.reader import read_ddl

TYPES = ("bigint NOT NULL", "character varying(80)", "numeric(12,2) DEFAULT 0", "timestamp with time zone", "text")


def main() -> None:
    rows = "INSERT INTO public.t0 VALUES " + ", ".join(["(1, 'it''s; text', 2.5, NULL, 'x')"] * 100) + ";\n"
    inputs = {
        "1 table, 1,000 times": (schema(1), 1000),
        "1,000 tables": (schema(1000), 1),
        "10,000 tables": (schema(10_000), 1),
        "1 table, 100,000 rows": (schema(1) + rows * 1000, 1),
    }
    print(f"{'input':24}{'read_ddl':>10}{'sqlglot':>10}")
    for title, (text, repeats) in inputs.items():
        ours, theirs = (cpu_seconds(read, text, repeats) for read in (read_ddl, sqlglot.parse))
        print(f"{title:24}{ours:9.2f}s{theirs:9.2f}s")


def schema(tables: int) -> str:
    """Shaped like pg_dump's output: 15 columns a table, and its key in a later ALTER."""
    columns = ",\n".join(f"    c{number} {TYPES[number % len(TYPES)]}" for number in range(15))
    creates = [f"CREATE TABLE public.t{number} (\n{columns}\n);\n" for number in range(tables)]
    keys = [f"ALTER TABLE ONLY public.t{n}\n    ADD CONSTRAINT t{n}_pkey PRIMARY KEY (c0);\n" for n in range(tables)]
    return "".join(creates + keys)


def cpu_seconds(read: Callable[..., object], text: str, repeats: int) -> float:
    start = time.process_time()
    for _ in range(repeats):
        read(text, "postgres")
    return time.process_time() - start


if __name__ == "__main__":
    main()
