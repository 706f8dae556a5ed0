"""Time the same 50 example tests in `counterfoil check --examples` and in `sqlmesh test`.

    python ops/benchmarks/examples_vs_sqlmesh.py --sqlmesh PYTHON

Both test the demo's daily summary as a DuckDB query. The rows are random, and the expected results are worked out
here in Python. The two commands run in turn, after one run each that fills their caches. Each must also fail when one
expected figure is wrong.
"""

import argparse
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

DEMO = Path(__file__).parents[1] / "demo"
TESTS = 50
START = datetime(2024, 3, 10)
COLUMNS = {
    "orders": "order_id INT, customer_id INT",
    "customer_tiers": "customer_id INT, tier TEXT, valid_from TIMESTAMP, valid_to TIMESTAMP",
    "payments": "payment_id INT, order_id INT, status TEXT, amount DECIMAL(12,2), paid_at TIMESTAMP",
    "refunds": "refund_id INT, order_id INT, amount DECIMAL(12,2)",
}
Rows = list[dict[str, Any]]
Case = tuple[dict[str, Rows], Rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sqlmesh", type=Path, required=True, help="the Python of an environment that has SQLMesh")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    ours = [str(Path(sys.executable).with_name("counterfoil")), "check", "--dialect", "duckdb"]
    commands = {
        "counterfoil": [*ours, "--ddl", str(DEMO / "warehouse.sql"), "--examples", "examples.yaml", "summary.sql"],
        "sqlmesh": [str(arguments.sqlmesh.absolute().with_name("sqlmesh")), "test"],
    }
    cases = [random_case(random.Random(seed)) for seed in range(TESTS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases[-1][1][0]["net_revenue"] += 1
        write_projects(folder, cases)
        for command in commands.values():
            timed(command, folder, expect=1)
        cases[-1][1][0]["net_revenue"] -= 1
        write_projects(folder, cases)
        rounds = [{n: timed(c, folder, expect=0) for n, c in commands.items()} for _ in range(arguments.rounds)]
    medians = {n: [statistics.median(each[n][kind] for each in rounds) for kind in (0, 1)] for n in commands}
    for name, (wall, cpu) in medians.items():
        print(f"{name:12} {wall:6.2f} s wall {cpu:6.2f} s CPU")
    wall, cpu = (theirs / mine for mine, theirs in zip(*medians.values(), strict=True))
    print(f"sqlmesh takes {wall:.1f} times the wall time and {cpu:.1f} times the CPU time")


def random_case(chance: random.Random) -> Case:
    change = START + timedelta(hours=chance.randrange(96))
    tiers = [("basic", datetime(2023, 1, 1), change), ("gold", change, None)]
    given: dict[str, Rows] = {name: [] for name in COLUMNS}
    given["customer_tiers"] = [{"customer_id": 1, "tier": t, "valid_from": a, "valid_to": b} for t, a, b in tiers]
    totals: dict[tuple[object, str], Counter[str]] = defaultdict(Counter)
    for order in range(1, chance.randint(3, 6)):
        amount, paid = chance.randrange(50, 500), START + timedelta(hours=chance.randrange(96))
        given["orders"].append({"order_id": order, "customer_id": 1})
        for status, minutes in [("succeeded", 0), ("failed", -5), ("succeeded", 90)][: chance.randint(1, 3)]:
            payment = {"order_id": order, "status": status, "amount": amount}
            number, moment = len(given["payments"]) + 1, paid + timedelta(minutes=minutes)
            given["payments"].append({"payment_id": number, **payment, "paid_at": moment})
        refunds = [chance.randrange(1, 20) for _ in range(chance.randint(order == 1, 2))]
        for refund in refunds:
            given["refunds"].append({"refund_id": len(given["refunds"]) + 1, "order_id": order, "amount": refund})
        figures = {"gross_revenue": amount, "refunded": sum(refunds), "net_revenue": amount - sum(refunds)}
        totals[paid.date(), "gold" if paid >= change else "basic"].update(paid_orders=1, **figures)
    return given, [{"pay_date": day, "tier": tier, **figures} for (day, tier), figures in sorted(totals.items())]


def write_projects(folder: Path, cases: list[Case]) -> None:
    load = (DEMO / "daily_order_summary.sql").read_text()
    query = load[load.index("WITH") :].replace("${bizdate-30}", "'2024-02-14'").replace("${bizdate+1}", "'2024-03-16'")
    qualified = re.sub(rf"\b({'|'.join(COLUMNS)})\b", r"shop.\1", query)  # SQLMesh wants a schema
    examples = [{"name": f"case {n}", "given": given, "expect": rows} for n, (given, rows) in enumerate(cases)]
    tests = {
        f"test_{n}": {
            "model": "shop.summary",
            "inputs": {f"shop.{t}": r for t, r in given.items()},
            "outputs": {"query": rows},
        }
        for n, (given, rows) in enumerate(cases)
    }
    external = [
        {"name": f"shop.{name}", "columns": dict(column.split() for column in columns.split(", "))}
        for name, columns in COLUMNS.items()
    ]
    config = {"gateways": {"local": {"connection": {"type": "duckdb"}}}, "model_defaults": {"dialect": "duckdb"}}
    files = {
        "summary.sql": query,
        "examples.yaml": yaml.safe_dump(examples),
        "config.yaml": yaml.safe_dump({**config, "disable_anonymized_analytics": True}),
        "external_models.yaml": yaml.safe_dump(external),
        "models/summary.sql": f"MODEL (name shop.summary, kind FULL);\n{qualified}",
        "tests/test_summary.yaml": yaml.safe_dump(tests),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def timed(command: list[str], folder: Path, expect: int) -> tuple[float, float]:
    """Wall and CPU seconds, with those of the processes that it starts."""
    environment = {**os.environ, "SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "true", "SQLMESH_HOME": str(folder / "home")}
    before, start = _children_seconds(), time.monotonic()
    finished = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if finished.returncode != expect or (expect and "net_revenue" not in finished.stdout + finished.stderr):
        sys.exit(f"{command[0]} exited with {finished.returncode}:\n{finished.stdout}{finished.stderr}")
    return time.monotonic() - start, _children_seconds() - before


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
