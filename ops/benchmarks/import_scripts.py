"""Time `counterfoil artifact import` on a generated warehouse of three layers, through a real server.

Every script is a distinct load with a date placeholder, so each also goes through the rerun check.
"""

import argparse
import os
import random
import resource
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("counterfoil"))
DAYS = ("'{{ ds }}'", "'${hivevar:dt}'", "'$[yyyy-MM-dd-1]'")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scripts", type=int, default=1_000)
    parser.add_argument("--dialect", choices=["postgres", "hive"], default="postgres")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        generate(root, options.scripts, options.dialect, random.Random(options.seed))
        measure(root, options.dialect)


def generate(root: Path, count: int, dialect: str, chance: random.Random) -> None:
    tables = [table("dim_customer", "customer_id BIGINT, tier VARCHAR(20), city VARCHAR(50)", "customer_id", dialect)]
    for number in range(count):
        subject, layer = divmod(number, 3)
        if layer == 0:
            measures = [f"amount_{index}" for index in range(chance.randint(3, 20))]
            typed = ", ".join(f"{name} DECIMAL(18, 2)" for name in measures)
            tables += [
                table(f"ods_{subject}", f"id BIGINT, customer_id BIGINT, state INT, seen INT, {typed}", "", dialect),
                table(f"dwd_{subject}", f"id BIGINT, customer_id BIGINT, state INT, {typed}", "id, dt", dialect),
                table(f"dws_{subject}", f"tier VARCHAR(20), orders BIGINT, {typed}", "", dialect),
                table(f"ads_{subject}", "tier VARCHAR(20), total DECIMAL(18, 2), place BIGINT", "", dialect),
            ]
        day = chance.choice(DAYS)
        target, columns, query = (detail, summary, ranking)[layer](subject, measures, day, dialect != "hive")
        if dialect == "hive":
            sql = f"INSERT OVERWRITE TABLE {target} PARTITION (dt = {day})\n{query};\n"
        else:
            clear = f"DELETE FROM {target} WHERE dt = {day};\n" if chance.random() > 0.05 else ""
            sql = f"{clear}INSERT INTO {target} ({', '.join(columns)}, dt)\n{query};\n"
        path = root / "scripts" / target[:3] / f"{target}.sql"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"-- Loads {target} for one day.\n{sql}")
    (root / "warehouse.sql").write_text("\n".join(tables))


def table(name: str, columns: str, key: str, dialect: str) -> str:
    is_daily = not name.startswith("dim")
    if dialect == "hive":
        return f"CREATE TABLE {name} ({columns}){' PARTITIONED BY (dt STRING)' * is_daily};"
    return f"CREATE TABLE {name} ({columns}{', dt DATE' * is_daily}{f', PRIMARY KEY ({key})' * bool(key)});"


def detail(subject: int, measures: list[str], day: str, with_day: bool) -> tuple[str, list[str], str]:
    cleaned = ",\n  ".join(f"COALESCE({name}, 0)" for name in measures)
    query = f"""SELECT id, customer_id, state,\n  {cleaned}{", dt" * with_day}
FROM (
  SELECT o.*, ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen DESC) AS newest
  FROM ods_{subject} o WHERE dt = {day} AND id IS NOT NULL
) ranked
WHERE newest = 1 AND state <> 9"""
    return f"dwd_{subject}", ["id", "customer_id", "state", *measures], query


def summary(subject: int, measures: list[str], day: str, with_day: bool) -> tuple[str, list[str], str]:
    sums = ",\n  ".join(f"SUM(CASE WHEN f.state IN (1, 2) THEN f.{name} ELSE 0 END)" for name in measures)
    query = f"""SELECT COALESCE(c.tier, 'none'), COUNT(*),\n  {sums}{", f.dt" * with_day}
FROM dwd_{subject} f
LEFT JOIN dim_customer c ON c.customer_id = f.customer_id
WHERE f.dt = {day}
GROUP BY COALESCE(c.tier, 'none'), f.dt"""
    return f"dws_{subject}", ["tier", "orders", *measures], query


def ranking(subject: int, measures: list[str], day: str, with_day: bool) -> tuple[str, list[str], str]:
    query = f"""SELECT tier, total, RANK() OVER (ORDER BY total DESC){", dt" * with_day}
FROM (SELECT tier, dt, SUM({" + ".join(measures)}) AS total FROM dws_{subject} WHERE dt = {day} GROUP BY tier, dt) t"""
    return f"ads_{subject}", ["tier", "total", "place"], query


def measure(root: Path, dialect: str) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("COUNTERFOIL_")}
    environment["COUNTERFOIL_HOME"] = str(root / "home")

    def counterfoil(*arguments: str) -> subprocess.CompletedProcess[str]:
        command = [COMMAND, *arguments]
        return subprocess.run(command, env=environment, cwd=root, input="", capture_output=True, text=True)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve = [COMMAND, "serve", "--port", str(port)]
    with subprocess.Popen(serve, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while counterfoil("source", "list").returncode and server.poll() is None:
                time.sleep(0.5)
            counterfoil("source", "import", "warehouse", "warehouse.sql", "--dialect", dialect).check_returncode()
            for label in "first import", "import again":
                began = time.perf_counter()
                result = counterfoil("artifact", "import", "scripts", "--suggested", "-p", "dt=bizdate")
                print(
                    f"{label}: {time.perf_counter() - began:.1f} s. {(result.stdout or result.stderr).splitlines()[-1]}"
                )
        finally:
            server.terminate()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"CPU of all processes, set-up included: {used.ru_utime + used.ru_stime:.1f} s. Load: {os.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    main()
